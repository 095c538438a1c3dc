"""Exact odds, beside icepool and dyce, and against the clock.

Method: each library does the same work through its public calls, from the rules to exact answers. The peers' dice are
built once for each EML in a run and put in lowest terms, which is their quickest way. All three must agree before any
is timed. No die or answer outlives a repeat. The libraries take turns, the least wall time counts, and the ratio is
to the faster peer. Memory is the peak resident size of a process that does that one work of ours.
"""

import sys
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import partial
from itertools import product
from math import log

from common import Report, best_times, characters, ms, peak_megabytes

import crosstrain
from crosstrain.core.request import Request
from crosstrain.core.scene import Scene
from crosstrain.mastery.contest import share
from crosstrain.game import Game, RuleSets
from crosstrain.planning import who_should_try

EMLS = range(5, 96)
EML, INDEX = 63, 6
DIFFERING = [EMLS[step * 37 % len(EMLS)] for step in range(300)]
WINNERS = FIRST, SECOND, TIE, NEITHER = range(4)
WHO = "Fletching SV (Metalcraft, Woodworking, Dexterity SR)"


def level(eml: int, roll: int) -> int:
    """From -1, a critical failure, to 2, a critical success."""
    critical = roll % 5 == 0
    return 1 + critical if roll <= eml else -critical


def success_value(eml: int, roll: int) -> int:
    return max(0, INDEX + level(eml, roll) - 1)


def winner(first: int, second: int) -> int:
    if first < 1 and second < 1:
        return NEITHER
    return FIRST if first > second else SECOND if second > first else TIE


class Ours:
    def contests(self) -> list[tuple[Fraction, ...]]:
        share.cache_clear()  # Every repeat reduces its own fractions.
        return [crosstrain.contest_odds(first, second) for first, second in product(EMLS, EMLS)]

    def equal(self, times: int) -> Mapping[int, int]:
        return crosstrain.success_values(EML, INDEX).times(times)

    def differing(self) -> Mapping[int, int]:
        tests = {eml: crosstrain.success_values(eml, INDEX) for eml in set(DIFFERING)}
        return crosstrain.total(tests[eml] for eml in DIFFERING)


class Icepool:
    def __init__(self) -> None:
        import icepool  # Here, so that neither peer counts in our memory.

        self.icepool = icepool

    def die(self, rule: Callable[[int, int], int], eml: int):
        return self.icepool.Die([rule(eml, roll) for roll in range(1, 101)]).simplify()

    def contests(self) -> list[tuple[Fraction, ...]]:
        levels = [self.die(level, eml) for eml in EMLS]
        dice = (self.icepool.map(winner, first, second, star=False) for first, second in product(levels, levels))
        return [tuple(map(die.probability, WINNERS)) for die in dice]

    def equal(self, times: int) -> Mapping[int, int]:
        return times @ self.die(success_value, EML)

    def differing(self) -> Mapping[int, int]:
        tests = {eml: self.die(success_value, eml) for eml in set(DIFFERING)}
        return sum(tests[eml] for eml in DIFFERING)


class Dyce:
    def __init__(self) -> None:
        import dyce

        self.d100 = dyce.H(100)

    def die(self, rule: Callable[[int, int], int], eml: int):
        return self.d100.apply(partial(rule, eml)).lowest_terms()

    def contests(self) -> list[tuple[Fraction, ...]]:
        levels = [self.die(level, eml) for eml in EMLS]
        dice = (first.apply(winner, second) for first, second in product(levels, levels))
        return [tuple(Fraction(die.get(each, 0), die.total) for each in WINNERS) for die in dice]

    def equal(self, times: int) -> Mapping[int, int]:
        return times @ self.die(success_value, EML)

    def differing(self) -> Mapping[int, int]:
        tests = {eml: self.die(success_value, eml) for eml in set(DIFFERING)}
        return sum(tests[eml] for eml in DIFFERING)


def asking_who(size: int) -> Callable[[], object]:
    party = crosstrain.Party.of(characters(size))
    return lambda: who_should_try(Game(Scene(party), RuleSets()), Request(WHO))


# Each work, how many times as fast we must be, and the repeats.
RACES = {
    "Contests, every pair of EMLs": (lambda library: library.contests(), 3, 5),
    "30 equal SV tests": (lambda library: library.equal(30), 3, 30),
    "300 equal SV tests": (lambda library: library.equal(300), 50, 5),
    "300 SV tests at differing EMLs": (lambda library: library.differing(), 3, 5),
}
# What makes each work ready, and its most seconds.
DEADLINES = {
    "1,000 equal SV tests": (lambda: partial(crosstrain.odds, "Climbing 63 SV", times=1000), 0.1),
    "100 tiring tests": (lambda: partial(crosstrain.odds, "Difficult Climb", who=CLIMBER, times=100), 1),
    "who, of 700": (lambda: asking_who(700), 1),
}
CLIMBER = crosstrain.mastery.Character(name="Climber", scores={"Endurance": 14}, mls={"Climbing": 95})


def chances(answer: object) -> object:
    """An answer in a form that does not depend on whose it is."""
    if not isinstance(answer, Mapping):
        return answer
    ways = sum(answer.values())
    return {total: Fraction(count, ways) for total, count in answer.items() if count}


def main() -> bool:
    libraries = Ours(), Icepool(), Dyce()
    for name, (work, _, _) in RACES.items():
        ours, icepool, dyce = (chances(work(library)) for library in libraries)
        assert ours == icepool == dyce, f"The answers differ: {name}"
    report = Report()
    for name, (work, target, repeats) in RACES.items():
        ours, icepool, dyce = best_times(*(partial(work, library) for library in libraries), repeats=repeats)
        detail = f"{ms(ours)}; icepool {ms(icepool)}; dyce {ms(dyce)}"
        report.at_least(name, min(icepool, dyce) / ours, target, "times", detail)
    for name, (ready, seconds) in DEADLINES.items():
        report.at_most(name, *best_times(ready(), repeats=5), seconds, "s")
    few, many = best_times(asking_who(700), asking_who(4900), repeats=3)
    report.at_most("who, of 4,900 over 700 (n log n)", many / few, round(7 * log(4900) / log(700), 1), "times")
    for name in (*RACES, *DEADLINES):
        report.at_most(f"{name}, memory", peak_megabytes([sys.executable, __file__, name]), 150, "MB")
    return report.missed


def do_alone(name: str) -> None:
    if name in RACES:
        RACES[name][0](Ours())
    else:
        DEADLINES[name][0]()()


if __name__ == "__main__":
    sys.exit(do_alone(sys.argv[1]) if sys.argv[1:] else main())
