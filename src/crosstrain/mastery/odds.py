"""The exact odds of one d100 test and of its effects, and how they change as its tester tires."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial
from itertools import islice
from math import lcm
from typing import NamedTuple, Self

from msgspec import Struct
from msgspec.structs import replace

from crosstrain.core import odds as core
from crosstrain.core.answer import Bar, Explanation, Line, tone_of
from crosstrain.core.distribution import Distribution, Watcher
from crosstrain.core.errors import Malformed
from crosstrain.core.phrases import figure, percent
from crosstrain.mastery.success import (
    CF,
    CS,
    HIGHEST_EML,
    LEVELS,
    LOWEST_EML,
    MF,
    MS,
    OUTCOMES,
    SuccessTest,
    faces_by_level,
    held,
    spelt_out,
    toward_total,
    value_in_words,
)
from crosstrain.mastery.tasks.effects import Effect, Known, Plain, PreparedTask, exact, plain, word
from crosstrain.mastery.tasks.formulas import Handful

EXHAUSTED = -1  # Stands for every fatigue at which the EML is at its floor.
MOST_BRANCHES = 20_000
CERTAIN = Fraction(1)
HUNDREDTHS = [Fraction(faces, 100) for faces in range(101)]

EffectOdds = dict[str, dict[Plain, Fraction]]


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
    task: str | None
    effects: EffectOdds
    notes: tuple[str, ...]

    def tiring(self) -> core.Tiring | None:
        tires = self.prepared.toil and self.prepared.fatigue is not None
        return partial(_after_fatigue, self.prepared) if tires else None

    def repeated(self, times: int | None = None, reach: int | None = None, progress: Watcher = iter) -> Self:
        odds, track = super().repeated(times, reach, progress), self.prepared.track
        if odds is self or track is None or track.counting == self.counting:
            return odds
        instead = f"For those, start a track of {self.task}, and ask for its odds."
        return replace(odds, notes=(*odds.notes, f"These odds add up {self.counting}, not {track.counting}. {instead}"))

    def gains_over(self, other: core.Odds) -> Iterator[str]:
        yield from super().gains_over(other)
        assert isinstance(other, Odds)
        if self.prepared.sv and (gain := values(self.prepared).mean - values(other.prepared).mean):
            yield f"+{figure(gain)} mean SV"
        for roll in self.secondary_rolls:
            if roll not in other.secondary_rolls:
                yield f"{roll.skill} SR at {percent(roll.success)}"
        if (hope := Hope.of(self.prepared.task, self.effects)) and hope != Hope.of(other.prepared.task, other.effects):
            yield str(hope)

    def explain_one(self) -> Explanation:
        hope = Hope.of(self.prepared.task, self.effects)
        headlines = [str(hope)] if hope else []
        if not (hope and hope.is_chance and hope.figure == self.success):
            headlines.append(f"{percent(self.success)} to succeed")
        if self.success_value:
            headlines.append(f"mean SV {figure(values(self.prepared).mean)}")
        rolls = (Line("", f"{r.skill} SR: {percent(r.success)} against {r.target}") for r in self.secondary_rolls)
        bars = (Bar(spelt_out(OUTCOMES[n]), self.outcomes[OUTCOMES[n]], tone_of(n >= MS)) for n in LEVELS[::-1])
        falling = sorted((self.success_value or {}).items(), reverse=True)
        by_value = [Explanation(bars=tuple(Bar(value_in_words(sv), chance) for sv, chance in falling))]
        return Explanation(
            title=self.prepared.roller.titled(self.test),
            headline=" · ".join(headlines),
            lines=(*self.prepared.lines(), *rolls),
            bars=() if self.prepared.basic else tuple(bars),
            parts=(*effect_charts(self.prepared.task, self.effects), *(by_value if falling else ())),
            notes=self.notes,
        )


def weigh(test: SuccessTest) -> Odds:
    eml, by_value = test.eml, values(test) if test.sv else None
    added = Distribution({0: 100 - eml, 1: eml}) if by_value is None else _toward_total(by_value)
    return Odds(
        prepared=test,
        test=test.test,
        who=test.roller.who,
        eml=eml,
        success=HUNDREDTHS[eml],
        outcomes={OUTCOMES[n]: HUNDREDTHS[faces] for n, faces in zip(LEVELS, faces_by_level(eml), strict=True)},
        success_value=None if by_value is None else by_value.chances(),
        secondary_rolls=tuple(SecondaryOdds(r.rating.name, r.rating.index, r.chance) for r in test.rolls),
        total=added,
        counting="SV" if test.sv else "successes",
        task=test.task.name if test.task else None,
        effects={} if test.reads_contest else effect_odds(test),
        notes=test.notes,
    )


def _toward_total(by_value: Distribution) -> Distribution:
    if toward_total(by_value.lowest) == by_value.lowest:
        return by_value
    ways: dict[int, int] = defaultdict(int)
    for value, count in by_value.items():
        ways[toward_total(value)] += count
    return Distribution(ways)


def values(test: SuccessTest) -> Distribution:
    """The SV of one test, which alone may be below 0."""
    ways: dict[int, int] = defaultdict(int)
    for level, reward, _, count in outcomes(test, test.eml):
        ways[test.value(level, reward)] += count
    return Distribution(ways)


def outcomes(test: SuccessTest, eml: int) -> list[tuple[int, int, bool, int]]:
    """Each level, SV won, and whether fatigue is spared, with its number of ways."""
    ways = _secondary_ways(test).items()
    levels = zip(LEVELS, faces_by_level(eml), strict=True)
    return [(level, reward, spared, faces * count) for level, faces in levels for (reward, spared), count in ways]


def _secondary_ways(test: SuccessTest) -> dict[tuple[int, bool], int]:
    ways = {(0, False): 1}
    for roll in test.rolls:
        if roll.reward or roll.spares:
            won, faces = roll.chance.as_integer_ratio()
            before, ways = ways, Counter()
            for (reward, spared), count in before.items():
                ways[reward + roll.reward, spared or roll.spares] += count * won
                ways[reward, spared] += count * (faces - won)
            ways = {key: count for key, count in ways.items() if count}
    return ways


def columns(test: SuccessTest) -> list[tuple[str, int, int]]:
    """Each column of a table by outcome, best first, with its level and how many faces of the d100 give it."""
    eml = test.eml
    if test.basic:
        return [("MS", MS, eml), ("MF", MF, 100 - eml)]
    critical_failures, failures, successes, critical_successes = faces_by_level(eml)
    noughts = 10 - eml // 10
    by_level = [("CS", CS, critical_successes), ("MS", MS, successes), ("MF", MF, failures)]
    return [*by_level, ("CF5", CF, critical_failures - noughts), ("CF0", CF, noughts)]


class Branch(NamedTuple):
    """One way that a test can go: so many `faces` of the d100, `ways` of its SRs, and `luck` of its further dice."""

    column: str
    level: int
    value: int | None
    spared: bool
    known: Known
    faces: int
    ways: int
    luck: Fraction


def branches(test: SuccessTest, effects: Sequence[str], opponent: int | None = None) -> Iterator[Branch]:
    """With at least these effects read in each."""
    count, secondary_ways = 0, _secondary_ways(test)
    for column, level, faces in columns(test):
        read: dict[int | None, list[tuple[Known, Fraction]]] = {}  # Being spared fatigue changes no effect.
        for (reward, spared), ways in secondary_ways.items():
            value = test.value(level, reward) if test.sv else None
            if value not in read:
                readings = _readings(test.task, effects, test.numbers(column, level, value, opponent))
                read[value] = list(islice(readings, MOST_BRANCHES + 1))
            for known, luck in read[value]:
                if (count := count + 1) > MOST_BRANCHES:
                    raise Malformed(f"Odds are limited to {MOST_BRANCHES:,} ways that a task's dice can fall.")
                yield Branch(column, level, value, spared, known, faces, ways, luck)


class _Unthrown(Exception):
    def __init__(self, effect: str, handful: Handful) -> None:
        self.effect = effect
        number, sides, target = handful
        summed = Distribution(dict.fromkeys(range(1, sides + 1), 1))
        die = summed if target is None else Distribution.of_chance(Fraction(max(0, min(target, sides)), sides))
        self.chances = die.times(number).chances()


def _readings(task: PreparedTask | None, names: Sequence[str], numbers: Known) -> Iterator[tuple[Known, Fraction]]:
    """Reads the effects as a roll does. Where they ask for dice, it starts again with each total of those."""
    pending: list[tuple[dict[str, int], Fraction]] = [({}, CERTAIN)]
    while pending:
        totals, luck = pending.pop()
        try:
            yield task.known(numbers, partial(_total, totals), task.through(names)) if task else numbers, luck
        except _Unthrown as unthrown:
            effect = unthrown.effect
            pending += [(totals | {effect: total}, luck * chance) for total, chance in unthrown.chances.items()]


def _total(totals: Mapping[str, int], effect: str, handful: Handful) -> int:
    if effect not in totals:
        raise _Unthrown(effect, handful)
    return totals[effect]


def effect_odds(test: SuccessTest, opponent: SuccessTest | None = None) -> EffectOdds:
    """The chance of each value of each effect. Those of an effect that does not always arise sum to less than 1."""
    names = [effect.name for effect in test.task.effects if effect.odds] if test.task else []
    if not names:
        return {}
    against: Iterable[tuple[int | None, int]] = (
        [(n, faces) for _, n, faces in columns(opponent)] if opponent else [(None, 1)]
    )
    weighed = [
        (each, faces * each.faces * each.ways * each.luck)
        for level, faces in against
        for each in branches(test, names, level)
    ]
    total = sum(weight for _, weight in weighed)
    found: EffectOdds = {name: defaultdict(Fraction) for name in names}
    for branch, weight in weighed:
        for name in names:
            if weight and name in branch.known:
                found[name][plain(branch.known[name])] += weight / total
    return {name: dict(chances) for name, chances in found.items() if chances}


def _mean(chances: Mapping[Plain, Fraction]) -> Fraction | None:
    numbers = [(exact(value), chance) for value, chance in chances.items() if not isinstance(value, bool | str)]
    return (
        sum((Fraction(value) * chance for value, chance in numbers), Fraction(0))
        if len(numbers) == len(chances)
        else None
    )


class Hope(NamedTuple):
    """How well a task's main effect is likely to go: its mean, or the chance of what the tester hopes for."""

    effect: Effect
    figure: Fraction

    @classmethod
    def of(cls, task: PreparedTask | None, odds: EffectOdds) -> "Hope | None":
        if not (effect := task.main(odds) if task else None):
            return None
        chances = odds[effect.name]
        if isinstance(effect.best, tuple):
            hoped = set(map(word, effect.best))
            return cls(effect, sum((chance for value, chance in chances.items() if word(value) in hoped), Fraction(0)))
        return None if (mean := _mean(chances)) is None else cls(effect, mean)

    @property
    def is_chance(self) -> bool:
        return isinstance(self.effect.best, tuple)

    @property
    def merit(self) -> Fraction:
        return -self.figure if self.effect.best == "less" else self.figure

    def as_json(self) -> dict[str, object]:
        return {"name": self.effect.name, "chance" if self.is_chance else "mean": self.figure}

    @property
    def meaning(self) -> str:
        return f"{self.effect.label} ({self._hoped})" if self.is_chance else self.effect.label

    @property
    def _hoped(self) -> str:
        return " or ".join(map(_shown, self.effect.best)) if isinstance(self.effect.best, tuple) else ""

    @property
    def amount(self) -> str:
        return percent(self.figure) if self.is_chance else f"{figure(self.figure)} on average"

    def __str__(self) -> str:
        return f"{self.effect.label}: {self.amount} {self._hoped}".rstrip()


def effect_charts(task: PreparedTask | None, odds: EffectOdds) -> Iterator[Explanation]:
    for effect in task.effects if task else ():
        if chances := odds.get(effect.name):
            mean = _mean(chances)
            rows = chances.items() if mean is None else sorted(chances.items(), reverse=True)
            title = effect.label if mean is None else f"{effect.label}: {figure(mean)} on average"
            yield Explanation(title, bars=tuple(Bar(_shown(value), chance) for value, chance in rows))


def _shown(value: Plain) -> str:
    return ("no", "yes")[value] if isinstance(value, bool) else str(value)


def fatigue_gained(test: SuccessTest, spared: bool, value: int | None) -> int:
    return sum(change.amount for change in test.toil.changes(spared, value)) if test.toil else 0


def _scores(test: SuccessTest, eml: int) -> dict[int, Counter[int]]:
    """What one test adds to a total of SVs or successes, by the fatigue that is gained."""
    scores: dict[int, Counter[int]] = defaultdict(Counter)
    for level, reward, spared, count in outcomes(test, eml):
        value = test.value(level, reward) if test.sv else None
        scores[fatigue_gained(test, spared, value)][int(level >= MS) if value is None else toward_total(value)] += count
    return scores


def _after_fatigue(test: SuccessTest, gained: int) -> dict[int, Distribution]:
    """From the fatigue that the testers have gained so far, each next fatigue and the scores that lead to it."""
    crew, rested = max(1, len(test.roller.names)), test.unheld_eml + test.own_fatigue

    def eml(gained: int) -> int:
        return LOWEST_EML if gained == EXHAUSTED else held(rested - ((test.fatigue or 0) + gained) // crew)

    following: dict[int, Counter[int]] = defaultdict(Counter)
    for gain, scores in _scores(test, eml(gained)).items():
        after = gained + gain
        following[EXHAUSTED if gained == EXHAUSTED or eml(after) == LOWEST_EML else after].update(scores)
    return {after: Distribution(scores) for after, scores in following.items()}


class TaskPace(core.Pace):
    """Fatigue changes the faces that give each outcome. What an outcome gains changes only with Move, if at all."""

    def __init__(self, test: SuccessTest) -> None:
        self._test = test
        self._read = [track.adds, *track.when, *track.setback] if (track := test.track) else []
        effects = test.task.through(self._read) if test.task else ()
        self._reads_move = "Move" in self._read or any(effect.may_read_move for effect in effects)
        # A test of numbers alone has no sheet to keep fatigue or setbacks on.
        is_tiring = test.toil and any(test.toil.personal.values()) and test.fatigue is not None
        self._tires = bool(is_tiring and test.roller.names)
        self._setback = test.task.setback if test.task and test.roller.names else None
        self._learns = bool(self._setback and self._setback.amount > 0)  # House rules may have a failure help.
        self._by_move: dict[int, Counter[tuple[str, core.Stride]]] = {}

    def strides(self, fatigue: int, for_good: bool) -> dict[core.Stride, int]:
        test = self._test.tired(fatigue)
        if test.overwhelmed:
            return {}
        if (move := test.move * self._reads_move) not in self._by_move:
            self._by_move[move] = self._by_column(test)
        faces = {column: faces for column, _, faces in columns(test)}
        tires, sets_back = self._what_tells(test, move) if for_good else (True, True)
        found: dict[core.Stride, int] = {}
        for (column, (progress, gained, setbacks)), ways in self._by_move[move].items():
            if faces[column]:
                stride = core.Stride(progress, gained * tires, setbacks * sets_back)
                found[stride] = found.get(stride, 0) + faces[column] * ways
        is_stuck = for_good and not self._learns and not any(stride.progress for stride in found)
        return {} if is_stuck else found

    def _what_tells(self, test: SuccessTest, move: int) -> tuple[bool, bool]:
        """Whether more fatigue, and more setbacks, could still change the test."""
        can_fall = test.eml > LOWEST_EML or bool(test.task and test.task.overwhelmed)
        unit = self._setback.unit if self._setback else None
        if self._learns:
            return True, unit != "" or self._tires or test.eml < HIGHEST_EML
        return can_fall or move > 0, {None: False, "": can_fall, "ML": test.rating.has_mastery, "SV": True}[unit]

    def _by_column(self, test: SuccessTest) -> Counter[tuple[str, core.Stride]]:
        """The ways of the other dice, for each face of the d100 in each column."""
        every, track = list(branches(test, self._read)), test.track
        scale = lcm(*(each.luck.denominator for each in every))
        found: Counter[tuple[str, core.Stride]] = Counter()
        for each in every:
            stride = core.Stride(
                test.progress(each.level, each.value, each.known),
                fatigue_gained(test, each.spared, each.value) if self._tires else 0,
                track.sets_back(each.known) if track and self._setback else 0,
            )
            found[each.column, stride] += each.ways * each.luck.numerator * scale // each.luck.denominator
        return found
