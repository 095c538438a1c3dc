"""Crafting: one SV test, and the article that comes of it."""

from collections.abc import Iterator

from msgspec.structs import replace

from crosstrain.core import roll as core
from crosstrain.core.answer import as_json
from crosstrain.core.dice import Choices, Faces
from crosstrain.core.explanation import Explanation, Line, tone_of
from crosstrain.core.wording import counted, figure, listed
from crosstrain.mastery.craft.workmanship import (
    HOURS_A_DAY,
    LOWEST_REPAIR,
    MOST_FASTER,
    Grade,
    Work,
    grade_of,
    masterwork,
)
from crosstrain.mastery.roll import Prepared, Result
from crosstrain.mastery.success import CF

FASTER = "faster"  # The choice of how many diamonds go on speed. Without it, a masterwork waits.
FEET_A_STEP = 30


class PreparedCraft(core.Prepared, frozen=True):
    side: Prepared
    work: Work
    faster: int | None = 0  # The diamonds for speed, as ordered. None leaves them to be split later.

    @property
    def test(self) -> str:
        return self.side.test

    @property
    def sides(self) -> tuple[Prepared]:
        return (self.side,)

    def grade(self, faces: Faces, choices: Choices) -> "Crafted":
        work, tested = self.work, self.side.grade(faces, choices)
        assert tested.success_value is not None
        diamonds = work.diamonds(tested.success_value)
        chosen = choices.get(FASTER, self.faster)
        pending = bool(diamonds) and chosen is None
        faster = min(chosen or 0, diamonds, MOST_FASTER)
        rolls = () if pending else tuple(faces(f"workshop {n + 1}", 10) for n in range(diamonds - faster))
        grade = None if work.repair else grade_of(tested.success_value)
        quality, modifier, value = masterwork(work.successes(rolls))
        if work.repair:
            quality = int(tested.success_value >= LOWEST_REPAIR)
        elif grade == "flawed":
            quality = modifier = -work.flaw(tested.success_value, faces)
        hours = work.hours(tested.level, faster)
        return Crafted(
            tested=tested,
            work=work,
            grade=grade,
            pending=pending,
            faster=faster,
            workshop_rolls=rolls,
            masterwork_successes=work.successes(rolls),
            quality=quality,
            modifier=modifier,
            value=value,
            hours=float(hours),
            days=float(hours / HOURS_A_DAY),
            cost=work.cost,
        )


class Crafted(core.Result, frozen=True):
    """A repair has no `grade`; its `quality` is the point restored. `value` multiplies the usual price."""

    tested: Result
    work: Work
    grade: Grade | None
    pending: bool
    faster: int
    workshop_rolls: tuple[int, ...]
    masterwork_successes: int
    quality: int
    modifier: int
    value: int
    hours: float
    days: float
    cost: float

    @property
    def sides(self) -> tuple[Result]:
        return (self.tested,)

    @property
    def waits(self) -> bool:
        return self.pending

    @property
    def most_faster(self) -> int:
        return min(self.tested.diamonds or 0, MOST_FASTER)

    @property
    def summary(self) -> str:
        if self.grade is None:
            return "Repaired: 1 quality restored" if self.quality else "Not repaired"
        if self.pending:
            return f"Masterwork · {counted(self.tested.diamonds or 0, 'diamond')} to split"
        if not self.quality:
            return self.grade.title()
        is_bow = self.work.article.kind == "bow"
        modifier = f"range {self.modifier * FEET_A_STEP:+d} feet" if is_bow else f"impact {self.modifier:+d}"
        value = f", value ×{self.value}" if self.value > 1 else ""
        return f"{self.grade.title()} · quality {self.quality:+d}, {modifier}{value}"

    def as_json(self) -> dict[str, object]:
        """The roll's keys and the article's, side by side."""
        own = {key: as_json(getattr(self, key)) for key in self.__struct_fields__ if key != "tested"}
        return {**as_json(self.tested), **own, "article": self.work.name}

    def explain(self) -> Explanation:
        test = self.tested.explain()
        return Explanation(
            title=self.tested.prepared.roller.titled(described(self.work)),
            headline=self.summary,
            tone=tone_of(self.quality > 0 if self.work.repair else self.grade != "flawed"),
            lines=tuple(self._lines()),
            parts=(replace(test, title=self.tested.test),),
        )

    def explain_verdict(self) -> Explanation:
        whole = self.explain()
        return Explanation(whole.title, whole.headline, whole.tone)

    def _lines(self) -> Iterator[Line]:
        work = self.work
        yield Line(figure(self.hours), f"hours, or {counted(self.days, 'day')}: {', '.join(self._time_factors())}")
        doubled = ", doubled by bought heads" if work.bought_heads else ""
        yield Line(figure(self.cost), f"pence in materials{doubled}")
        if self.workshop_rolls:
            against = f"against {counted(work.workshop, 'star')}, at most {work.article.cap}"
            yield Line(str(self.masterwork_successes), f"masterwork: rolled {listed(self.workshop_rolls)} {against}")
        if self.grade == "flawed":
            is_weapon = work.article.kind == "weapon"
            rule = "1 for each point of SV under 3" if is_weapon else "a d2, doubled at SV 0 or less"
            yield Line(f"{self.quality:+d}", f"for the flaw: {rule}")

    def _time_factors(self) -> Iterator[str]:
        yield f"{figure(self.work.article.hours)} as listed"
        if self.work.repair:
            yield "a tenth for a repair"
        if self.work.bought_heads:
            yield "halved by bought heads"
        if self.tested.level <= CF:
            yield "half as long again for the Critical Failure"
        if self.faster:
            yield f"{self.faster * 10}% less for {counted(self.faster, 'diamond')}"


def described(work: Work) -> str:
    name = f"{work.name} (a dozen)" if work.article.kind == "projectile" else work.name
    return f"Repair of {name}" if work.repair else name
