"""The odds of a craft, before the work."""

from collections.abc import Iterator
from fractions import Fraction

from msgspec import Struct
from msgspec.structs import replace

from crosstrain.core.distribution import Distribution
from crosstrain.core.explanation import Bar, Explanation, Grid, tone_of
from crosstrain.core.wording import counted, figure, percent
from crosstrain.mastery.craft.piece import PreparedCraft, described
from crosstrain.mastery.craft.workmanship import GRADES, LOWEST_REPAIR, MOST_FASTER, grade_of, masterwork
from crosstrain.mastery.odds import outcomes


class Split(Struct, frozen=True):
    """What to expect if up to `faster` diamonds go on speed. `improved` is one masterwork success or more."""

    faster: int
    hours: Fraction
    value: Fraction
    improved: Fraction


class CraftOdds(Struct, frozen=True):
    """For a repair, `restored` is the chance that it works, and there are no `grades`."""

    prepared: PreparedCraft
    article: str
    test: str
    eml: int
    grades: dict[str, Fraction]
    restored: Fraction | None
    improved: Fraction
    splits: tuple[Split, ...]

    def explain(self) -> Explanation:
        side, work = self.prepared.side, self.prepared.work
        title = side.roller.titled(described(work))
        test = (replace(side.odds().explain(), title=self.test, bars=(), parts=()),)
        if self.restored is not None:
            headline = f"{percent(self.restored)} to restore the point, in {figure(self.splits[0].hours)} hours"
            return Explanation(title, headline, parts=test)
        rows = [(str(s.faster), figure(s.hours), f"×{figure(s.value)}", percent(s.improved)) for s in self.splits]
        return Explanation(
            title=title,
            headline=f"{percent(self.grades['masterwork'])} masterwork · {percent(self.improved)} improved",
            bars=tuple(Bar(grade.title(), self.grades[grade], tone_of(grade != "flawed")) for grade in GRADES[::-1]),
            grid=Grid(("Diamonds on speed", "Mean hours", "Mean value", "Improved"), tuple(rows)),
            parts=test,
            notes=(f"{figure(work.cost)} pence in materials, in a workshop of {counted(work.workshop, 'star')}.",),
        )


def weigh_craft(craft: PreparedCraft, faster: int = 0) -> CraftOdds:
    repair = craft.work.repair
    splits = tuple(_split(craft, number) for number in range(1 if repair else MOST_FASTER + 1))
    grades: dict[str, Fraction] = dict.fromkeys(GRADES, Fraction(0))
    restored = Fraction(0)
    for _, success_value, chance in _results(craft):
        grades[grade_of(success_value)] += chance
        if success_value >= LOWEST_REPAIR:
            restored += chance
    return CraftOdds(
        prepared=craft,
        article=craft.work.name,
        test=craft.side.test,
        eml=craft.side.eml,
        grades={} if repair else grades,
        restored=restored if repair else None,
        improved=splits[0 if repair else faster].improved,
        splits=splits,
    )


def _results(craft: PreparedCraft) -> Iterator[tuple[int, int, Fraction]]:
    """Each level and SV, with its chance."""
    ways = list(outcomes(craft.side, craft.side.eml))
    denominator = sum(count for *_, count in ways)
    for level, reward, _, count in ways:
        yield level, craft.side.value(level, reward), Fraction(count, denominator)


def _split(craft: PreparedCraft, faster: int) -> Split:
    work = craft.work
    one_die = Distribution.of_chance(Fraction(work.workshop, 10))
    hours = value = improved = Fraction(0)
    for level, success_value, chance in _results(craft):
        diamonds = work.diamonds(success_value)
        on_speed = min(faster, diamonds)
        hours += chance * work.hours(level, on_speed)
        for rolled, share in one_die.times(diamonds - on_speed).chances().items():
            successes = min(rolled, work.article.cap)
            value += chance * share * masterwork(successes).value
            if successes:
                improved += chance * share
    return Split(faster, hours, value, improved)
