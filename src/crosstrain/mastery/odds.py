"""The exact odds of one d100 test."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from msgspec import Struct

from crosstrain.core import odds as core
from crosstrain.core.distribution import Distribution
from crosstrain.core.explanation import Bar, Explanation, Line, tone_of
from crosstrain.core.wording import figure, percent
from crosstrain.mastery import success
from crosstrain.mastery.rating import LOWEST_EML, held
from crosstrain.mastery.success import LEVELS, MS, OUTCOMES, SuccessTest, faces_by_level, spelt_out

EXHAUSTED = -1  # Stands for every fatigue at which the EML is at its floor.


class SecondaryOdds(Struct, frozen=True):
    skill: str
    target: int
    success: Fraction


class Odds(core.Odds, frozen=True, kw_only=True):
    prepared: SuccessTest
    who: str | None
    eml: int
    outcomes: dict[str, Fraction]
    success_value: dict[int, Fraction] | None
    secondary_rolls: tuple[SecondaryOdds, ...]
    notes: tuple[str, ...]

    def tiring(self) -> core.Tiring | None:
        return partial(_after_fatigue, self.prepared) if self.prepared.toil else None

    def gains_over(self, other: core.Odds) -> Iterator[str]:
        yield from super().gains_over(other)
        assert isinstance(other, Odds)
        if self.prepared.sv and (gain := values(self.prepared).mean - values(other.prepared).mean):
            yield f"+{figure(gain)} mean SV"
        for roll in self.secondary_rolls:
            if roll not in other.secondary_rolls:
                yield f"{roll.skill} SR at {percent(roll.success)}"

    def explain_one(self) -> Explanation:
        headline = f"{percent(self.success)} to succeed"
        if self.success_value:
            headline += f" · mean SV {figure(values(self.prepared).mean)}"
        rolls = (Line("", f"{r.skill} SR: {percent(r.success)} against {r.target}") for r in self.secondary_rolls)
        bars = (Bar(spelt_out(OUTCOMES[n]), self.outcomes[OUTCOMES[n]], tone_of(n >= MS)) for n in LEVELS[::-1])
        return Explanation(
            title=self.prepared.roller.titled(self.test),
            headline=headline,
            lines=(*self.prepared.lines(), *rolls),
            bars=() if self.prepared.basic else tuple(bars),
            parts=tuple(self._value_charts()),
            notes=self.notes,
        )

    def _value_charts(self) -> Iterator[Explanation]:
        if not self.success_value:
            return
        falling = sorted(self.success_value.items(), reverse=True)
        yield Explanation(bars=tuple(Bar(success.value_in_words(sv), chance) for sv, chance in falling))
        if (task := self.prepared.task) and task.table:
            readings: dict[str, Fraction] = defaultdict(Fraction)
            for sv, chance in falling:
                readings[task.reading(sv) or "Not enough."] += chance
            yield Explanation(lines=tuple(Line(percent(chance), text) for text, chance in readings.items()))


def weigh(prepared: SuccessTest) -> Odds:
    eml = prepared.eml
    return Odds(
        prepared=prepared,
        test=prepared.test,
        who=prepared.roller.who,
        eml=eml,
        success=Fraction(eml, 100),
        outcomes={OUTCOMES[n]: Fraction(faces, 100) for n, faces in zip(LEVELS, faces_by_level(eml), strict=True)},
        success_value=values(prepared).chances() if prepared.sv else None,
        secondary_rolls=tuple(SecondaryOdds(r.rating.name, r.rating.index, r.chance) for r in prepared.rolls),
        total=Distribution(sum(_scores(prepared, eml).values(), Counter())),
        counting="SV" if prepared.sv else "successes",
        notes=prepared.notes,
    )


def values(prepared: SuccessTest) -> Distribution:
    """The SV of one test, which alone may be below 0."""
    ways: Counter[int] = Counter()
    for level, reward, _, count in outcomes(prepared, prepared.eml):
        ways[prepared.value(level, reward)] += count
    return Distribution(ways)


def outcomes(prepared: SuccessTest, eml: int) -> Iterator[tuple[int, int, bool, int]]:
    """Each level, SV won, and whether fatigue is spared, with its number of ways."""
    ways = Counter({(0, False): 1})
    for roll in prepared.rolls:
        if roll.reward or roll.spares:
            won, faces = roll.chance.as_integer_ratio()
            before, ways = ways, Counter()
            for (reward, spared), count in before.items():
                ways[reward + roll.reward, spared or roll.spares] += count * won
                ways[reward, spared] += count * (faces - won)
    for level, faces in zip(LEVELS, faces_by_level(eml), strict=True):
        yield from ((level, reward, spared, faces * count) for (reward, spared), count in ways.items() if count)


def _scores(prepared: SuccessTest, eml: int) -> dict[bool, Counter[int]]:
    """What one test adds to a total, by whether fatigue is spared."""
    scores: dict[bool, Counter[int]] = defaultdict(Counter)
    for level, reward, spared, count in outcomes(prepared, eml):
        score = success.toward_total(prepared.value(level, reward)) if prepared.sv else int(level >= MS)
        scores[spared][score] += count
    return scores


def _after_fatigue(prepared: SuccessTest, gained: int) -> dict[int, Distribution]:
    """From the fatigue that the testers have gained so far, each next fatigue and the scores that lead to it."""
    assert prepared.toil
    crew = len(prepared.toil.personal)
    rested = prepared.unheld_eml + prepared.fatigue // crew

    def eml(gained: int) -> int:
        if gained == EXHAUSTED:
            return LOWEST_EML
        return held(rested - (prepared.fatigue + gained) // crew)

    following: dict[int, Counter[int]] = defaultdict(Counter)
    for spared, scores in _scores(prepared, eml(gained)).items():
        after = gained + sum(change.amount for change in prepared.toil.changes(spared))
        following[EXHAUSTED if gained == EXHAUSTED or eml(after) == LOWEST_EML else after].update(scores)
    return {after: Distribution(scores) for after, scores in following.items()}
