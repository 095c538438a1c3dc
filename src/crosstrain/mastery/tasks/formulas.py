"""What an effect is read from, and the effects that fit no common shape."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from math import ceil
from typing import NamedTuple

Figure = int | Fraction
Value = bool | Figure | str

FAILURES = ("CF0", "CF5", "MF")
COLUMNS = (*FAILURES, "MS", "CS")  # Of a table by outcome.
WORKING_DAYS_A_MONTH = 24


class Lacking(LookupError):
    """An effect needs something that was not given, and so is left out."""


class Handful(NamedTuple):
    """Further dice. With a `target` they are a pool, whose successes are counted; otherwise they are summed."""

    number: int
    sides: int
    target: int | None = None


class Graded:
    """A graded test as one effect sees it: the facts, the test's own numbers, and the effects before this one."""

    def __init__(self, known: Mapping[str, Value], throw: Callable[[Handful], int]) -> None:
        self.known = known
        self._throw = throw

    def __getitem__(self, name: str) -> Value:
        if name not in self.known:
            raise Lacking(name)
        return self.known[name]

    def number(self, name: str) -> Figure:
        value = self[name]
        if isinstance(value, str):
            raise Lacking(name)
        return value

    def whole(self, name: str) -> int:
        return int(self.number(name))

    @property
    def outcome(self) -> str:
        return str(self["outcome"])[:2]

    @property
    def success(self) -> bool:
        return self["outcome"] not in FAILURES

    @property
    def half_move(self) -> int:
        return self.whole("Move") // 2 // 5 * 5

    def dice(self, number: int, sides: int) -> int:
        return self._throw(Handful(number, sides))

    def pool(self, number: int, target: int) -> int:
        return self._throw(Handful(number, 10, target)) if number else 0


FORMULAS: dict[str, Callable[[Graded], Value]] = {}


def formula(function: Callable[[Graded], Value]) -> Callable[[Graded], Value]:
    """Campaigns store a formula by its name, so a name keeps its meaning for good."""
    FORMULAS[function.__name__] = function
    return function


# The body


@formula
def easy_climb_feet(at: Graded) -> Value:
    return 0 if at.outcome == "CF" else at.half_move


@formula
def climb_feet(at: Graded) -> Value:
    steps = max(0, at.whole("SV") - at.whole("need") + 1)
    return steps * {"steep": 2 * at.whole("Move"), "very steep": at.whole("Move")}.get(str(at["face"]), at.half_move)


@formula
def piton_minutes(at: Graded) -> Value:
    return 10 * ceil(Fraction(at.number("height"), 30))


@formula
def balance_feet(at: Graded) -> Value:
    return 0 if at.outcome == "CF" else min(5 * at.whole("diamonds"), at.half_move)


@formula
def leap_across(at: Graded) -> Value:
    return max(0, at.whole("SV") + 5 + min(at.whole("run"), at.whole("Move")) // 5)


@formula
def swim_feet(at: Graded) -> Value:
    feet = (0, 80, 100, 120, 140, 160, 180, 200, 230, 260, 300)[max(0, min(10, at.whole("SV")))]
    return feet // 2 if at["slow"] else feet


# Stealth and deceit


@formula
def watcher(at: Graded) -> Value:
    if not at["opposed"]:
        return {"CF": "aware", "MF": "confused"}.get(at.outcome, "unaware")
    lead = at.whole("lead")
    if lead < 0 or (lead == 0 and at.success):
        return "aware"
    return "confused" if lead <= 1 else "unaware"


@formula
def seen(at: Graded) -> Value:
    return bool(at["opponent succeeds"]) and at.whole("lead") <= 0


@formula
def lock_rounds(at: Graded) -> Value:
    quick = at.outcome == "CS"
    return ceil(at.dice(3, 6) / (2 if quick else 1))


# The wild


@formula
def cut_needed(at: Graded) -> Value:
    return at.number("toughness") * (2 if at["stage"] == "bucking" else 1) + 1


@formula
def fish_caught(at: Graded) -> Value:
    value, diamonds = at.whole("SV"), at.whole("diamonds")
    successes = at.pool(4 if value >= 3 else 2 if value >= 1 else 0, at.whole("target"))
    doublings = (diamonds and successes == 4, at.known.get("net"), at.known.get("offshore"))
    return (successes + diamonds) << sum(map(bool, doublings))


@formula
def watches_foreseen(at: Graded) -> Value:
    return at.dice(2, 3) if at.outcome == "CS" else int(at.outcome != "CF")


@formula
def training_boosts(at: Graded) -> Value:
    successes = at.pool(at.whole("diamonds"), at.whole("reasoning"))
    return min(successes, ceil(at.number("creativity") / 2)) if "creativity" in at.known else successes


@formula
def training_months(at: Graded) -> Value:
    return 6 + (at.dice(1, 3) if at.outcome == "CF" else 0)


@formula
def potion_power(at: Graded) -> Value:
    return max(0, at.whole("SV")) * at.number("multiple")


@formula
def potion_doses(at: Graded) -> Value:
    return max(1, at.whole("Index") // 2)


# Learning and company


@formula
def meal_hours(at: Graded) -> Value:
    return ceil(Fraction(at.number("diners"), 5))


# Wounds and sickness


@formula
def bleeds(at: Graded) -> Value:
    return not at.success and at["severity"] == "grievous" and at["aspect"] != "fire"


@formula
def may_impair(at: Graded) -> Value:
    rate, aspect, severity = at.whole("healing_rate"), str(at["aspect"]), at["severity"]
    if severity == "grievous":
        return rate <= (3 if aspect == "fire" else 4)
    return severity == "serious" and rate <= {"blunt": 4, "piercing": 3}.get(aspect, 0)


@formula
def course_state(at: Graded) -> Value:
    states = {0: "dead", 6: "recovered"}
    if at["kind"] == "affliction":
        states |= {1: "unconscious", 2: "incapacitated", 3: "stunned"}
    return states.get(at.whole("healing_rate"), "ongoing")


@formula
def course_weakness(at: Graded) -> Value:
    by_rate = {"affliction": {1: 10, 2: 10, 3: 10, 4: 10, 5: 5}, "infection": {1: 10, 2: 10, 3: 5, 4: 5}}
    return by_rate.get(str(at["kind"]), {}).get(at.whole("healing_rate"), 0)


@formula
def shock_recovery(at: Graded) -> Value:
    if at.outcome == "CF" and at["unconscious"]:
        return "coma"
    return {"MS": "stunned", "CS": "recovered"}.get(at.outcome, "extended shock")


# Large works


@formula
def design_bonus(at: Graded) -> Value:
    return -1 if at["design"] == "flawed" else min(2, at.whole("successes"))


@formula
def design_days(at: Graded) -> Value:
    return at.number("listed days") * Fraction(10 - max(0, at.whole("successes") - 2), 10)


@formula
def worker_months(at: Graded) -> Value:
    return at.number("labour") * at.number("time_factor")


@formula
def building_cost(at: Graded) -> Value:
    return at.number("pounds") * at.number("cost_factor")


@formula
def building_months(at: Graded) -> Value:
    return Fraction(at.number("worker_months"), max(1, at.whole("workers")))


@formula
def building_days(at: Graded) -> Value:
    return at.number("months") * WORKING_DAYS_A_MONTH
