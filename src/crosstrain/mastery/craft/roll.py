"""A craft as a roll: one SV test and the piece that comes of it, or days of one piece after another."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from typing import Self

from msgspec.structs import replace

from crosstrain.core import roll as core
from crosstrain.core.answer import Explanation, Grid, Line, as_json, tone_of
from crosstrain.core.dice import Choices, Faces
from crosstrain.core.phrases import counted, figure, listed
from crosstrain.core.scene import Ruling
from crosstrain.mastery.craft.odds import CraftOdds, weigh
from crosstrain.mastery.craft.work import (
    GRADES,
    HOURS_A_DAY,
    MOST_FASTER,
    WITHOUT_MODIFIER,
    Effort,
    Grade,
    Piece,
    Repair,
    Work,
)
from crosstrain.mastery.roll import Prepared, Result

FASTER = "faster"  # The choice of how many diamonds go on speed, where the order left it open.
WORKINGS = ("tested", "effort", "piece")
UNFINISHED = "Ruling: the last one overran the days, so it is unfinished. Its materials are counted."


class PreparedCraft(core.Prepared, frozen=True):
    side: Prepared
    work: Work
    faster: int | None = 0  # The diamonds for speed, as ordered. None leaves them to be split later.
    workshops: tuple[Ruling, ...] = ()  # Those that the order gave.
    notes: tuple[str, ...] = ()

    @property
    def test(self) -> str:
        return self.side.test

    @property
    def sides(self) -> tuple[Prepared]:
        return (self.side,)

    @property
    def rulings(self) -> tuple[Ruling, ...]:
        return self.workshops

    def odds(self) -> CraftOdds:
        materials = [] if self.work.repair else [f"The materials cost {figure(self.work.planned_cost)} pence."]
        return weigh(self.side, self.work, self.faster or 0, [*materials, *self.notes])

    def grade(self, faces: Faces, choices: Choices) -> "Crafted":
        work, tested = self.work, self.side.grade(faces, choices)
        assert tested.success_value is not None
        diamonds = work.diamonds(tested.success_value)
        chosen = choices.get(FASTER) if self.faster is None else self.faster
        pending = bool(diamonds) and chosen is None
        faster = min(chosen or 0, diamonds)
        rolls = () if pending else tuple(faces(f"workshop {n + 1}", 10) for n in range(diamonds - faster))
        mishap = sum(faces(role, sides) for role, sides in work.flaw_dice(tested.success_value).items())
        effort = Effort(tested.level, tested.success_value, faster, sum(d10 <= work.workshop for d10 in rolls), mishap)
        return Crafted.of(self, tested, effort, rolls, pending)


class Crafted(core.Result, frozen=True):
    """A repair has no `grade`, and its `quality` is the points restored. `value` multiplies the usual price.

    While it is `pending`, its figures are those of no diamond spent.
    """

    tested: Result
    work: Work
    effort: Effort
    piece: Piece
    article: str
    summary: str
    grade: Grade | None
    repair: Repair | None
    pending: bool
    faster: int
    workshop: int
    workshop_rolls: tuple[int, ...]
    masterwork_successes: int
    quality: int
    modifier: int | None
    value: int
    effects: dict[str, int]
    hours: float
    days: float
    cost: float
    sale_pence: float | None
    notes: tuple[str, ...]

    @classmethod
    def of(cls, craft: PreparedCraft, tested: Result, effort: Effort, rolls: tuple[int, ...], pending: bool) -> Self:
        work, piece = craft.work, craft.work.piece(effort)
        to_split = f"{counted(work.diamonds(effort.success_value), 'diamond')} to split"
        return cls(
            tested=tested,
            work=work,
            effort=effort,
            piece=piece,
            article=work.name,
            summary=f"{_undecided(work)} · {to_split}" if pending else work.summary(piece),
            grade=piece.grade,
            repair=work.repair,
            pending=pending,
            faster=effort.faster,
            workshop=work.workshop,
            workshop_rolls=rolls,
            masterwork_successes=piece.successes,
            quality=piece.quality,
            modifier=None if work.article.kind in WITHOUT_MODIFIER else piece.modifier,
            value=piece.value,
            effects={} if piece.complexity is None else {"complexity": piece.complexity},
            hours=float(piece.hours),
            days=float(piece.hours / HOURS_A_DAY),
            cost=float(piece.cost),
            sale_pence=None if piece.sale is None else float(piece.sale),
            notes=craft.notes,
        )

    @property
    def sides(self) -> tuple[Result]:
        return (self.tested,)

    @property
    def waits(self) -> bool:
        return self.pending

    @property
    def most_faster(self) -> int:
        return min(self.work.diamonds(self.effort.success_value), MOST_FASTER)

    def as_json(self) -> dict[str, object]:
        """The roll's keys and the article's, side by side."""
        own = {key: as_json(getattr(self, key)) for key in self.__struct_fields__ if key not in WORKINGS}
        return {**as_json(self.tested), **own, "notes": [*self.tested.notes, *self.notes]}

    def explain(self) -> Explanation:
        test = replace(self.tested.explain(), title=self.tested.test)
        lines = () if self.pending else tuple(self._lines())
        return replace(self.explain_verdict(), headline=self.summary, lines=lines, parts=(test,), notes=self.notes)

    def explain_verdict(self) -> Explanation:
        """Even the quality is left out, since the SV could be read from it."""
        return Explanation(
            title=self.tested.prepared.roller.titled(self.work.title),
            headline=_undecided(self.work) if self.pending else self.piece.verdict,
            tone=tone_of(self.pending or self.piece.serves),
        )

    def _lines(self) -> Iterator[Line]:
        work, factors = self.work, ", ".join(self.work.time_factors(self.effort, self.piece))
        yield Line(figure(self.hours), f"hours, or {counted(self.days, 'day')}: {factors}")
        yield Line(figure(self.cost), f"pence in materials{', doubled by bought heads' if work.bought_heads else ''}")
        if self.sale_pence is not None:
            yield Line(figure(self.sale_pence), "pence if it is sold")
        if self.workshop_rolls:
            rolled = f"rolled {listed(self.workshop_rolls)} against {counted(work.workshop, 'star')}"
            cap = "" if work.repair else f", at most {work.cap}"
            yield Line(str(self.masterwork_successes), f"masterwork: {rolled}{cap}")
        if self.quality < 0:
            yield Line(f"{self.quality:+d}", f"for the flaw: {work.flaw_rule(self.effort)}")


def _undecided(work: Work) -> str:
    """The verdict while the diamonds have yet to be split."""
    return "Under repair" if work.repair else "Masterwork"


class PreparedDays(core.Prepared, frozen=True):
    """`later` is the test of each piece after the first, where a condition lasts for one test."""

    craft: PreparedCraft
    days: int
    later: Prepared | None = None

    @property
    def test(self) -> str:
        return self.craft.test

    @property
    def sides(self) -> tuple[Prepared]:
        return self.craft.sides

    @property
    def rulings(self) -> tuple[Ruling, ...]:
        return self.craft.rulings

    def odds(self) -> CraftOdds:
        odds, fit = self.craft.odds(), self.days * HOURS_A_DAY // self.craft.work.planned_hours
        note = f"These are the odds of the first piece. As planned, {counted(self.days, 'day')} can hold {fit}."
        return replace(odds, notes=(*odds.notes, note))

    def grade(self, faces: Faces, choices: Choices) -> "Worked":
        """A piece is begun if its planned time fits. One that overruns the last day stays unfinished."""
        craft, left = self.craft, Fraction(self.days * HOURS_A_DAY)
        begun: list[Crafted] = []
        while craft.work.planned_hours <= left:
            begun.append(craft.grade(_of_piece(faces, len(begun) + 1), {FASTER: 0, **choices}))
            left -= begun[-1].piece.hours
            craft = replace(craft, side=self.later or craft.side)
        finished = [each.piece for each in (begun[:-1] if left < 0 else begun)]
        sales = [piece.sale for piece in finished if piece.sale is not None]
        hours = self.days * HOURS_A_DAY - max(left, Fraction(0))
        return Worked(
            article=craft.work.name,
            workshop=craft.work.workshop,
            repair=craft.work.repair,
            allowed_days=self.days,
            pieces=tuple(begun),
            unfinished=left < 0,
            grades={grade: sum(piece.grade == grade for piece in finished) for grade in GRADES},
            hours=float(hours),
            days=float(hours / HOURS_A_DAY),
            cost=float(sum(each.piece.cost for each in begun)),
            sale_pence=float(sum(sales)) if sales else None,
        )


def _of_piece(faces: Faces, number: int) -> Faces:
    return lambda role, sides: faces(f"piece {number} {role}", sides)


class Worked(core.Result, frozen=True):
    """If `unfinished`, the last piece is not in `grades` or `sale_pence`, though its materials are in `cost`."""

    article: str
    workshop: int
    repair: Repair | None
    allowed_days: int
    pieces: tuple[Crafted, ...]
    unfinished: bool
    grades: dict[str, int]
    hours: float
    days: float
    cost: float
    sale_pence: float | None

    @property
    def sides(self) -> tuple[Result]:
        return self.pieces[0].sides

    @property
    def changes(self) -> tuple[core.Change, ...]:
        return tuple(change for piece in self.pieces for change in piece.changes)

    def explain(self) -> Explanation:
        first = self.pieces[0]
        totals = {"hours": self.hours, "pence in materials": self.cost, "pence if all are sold": self.sale_pence}
        tests = {each.tested.prepared.modifiers: each.tested.prepared for each in self.pieces[:2]}.values()
        rows = tuple(_row(number, piece) for number, piece in enumerate(self.pieces, 1))
        return replace(
            self.explain_verdict(),
            lines=tuple(Line(figure(total), words) for words, total in totals.items() if total is not None),
            grid=Grid(("#", "d100", "Outcome", "SV", "Hours", "Result"), rows),
            parts=tuple(Explanation(test.test, lines=tuple(test.lines())) for test in tests),
            notes=(*first.tested.prepared.notes, *first.notes, *([UNFINISHED] if self.unfinished else [])),
        )

    def explain_verdict(self) -> Explanation:
        first, finished = self.pieces[0], self.pieces[:-1] if self.unfinished else self.pieces
        made = Counter(each.piece.verdict.lower() for each in finished)
        return Explanation(
            first.tested.prepared.roller.titled(f"{first.work.title} · {counted(self.allowed_days, 'day')}"),
            listed(counted(n, words) if words == "base article" else f"{n} {words}" for words, n in made.most_common())
            or "Nothing finished",
        )


def _row(number: int, piece: Crafted) -> tuple[str, ...]:
    tested = piece.tested
    return str(number), str(tested.roll), tested.outcome, str(tested.success_value), figure(piece.hours), piece.summary
