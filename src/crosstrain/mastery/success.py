"""The Success Test: a d100 against the EML, the Success Value that it comes to, and assistance."""

from collections.abc import Iterator, Mapping

from crosstrain.core.explanation import Line
from crosstrain.core.roll import Amount, PreparedSide, Roller
from crosstrain.core.wording import counted
from crosstrain.mastery.fatigue import Toil
from crosstrain.mastery.rating import Rating, held
from crosstrain.mastery.rulebook import Task
from crosstrain.mastery.secondary import PreparedRoll

CF, MF, MS, CS = LEVELS = (-1, 0, 1, 2)
OUTCOMES = {CF: "CF", MF: "MF", MS: "MS", CS: "CS"}
SPELT_OUT = {
    "CF": "Critical Failure",
    "MF": "Marginal Failure",
    "MS": "Marginal Success",
    "CS": "Critical Success",
}
LOWEST_BASE_VALUE = 3
HIGHEST_BASE_VALUE = 4
MOST_DIAMONDS = 5
MOST_ASSISTANCE = 10


def success_level(roll: int, eml: int) -> int:
    critical = roll % 5 == 0
    if roll <= eml:
        return CS if critical else MS
    return CF if critical else MF


def faces_by_level(eml: int) -> tuple[int, int, int, int]:
    """How many of the hundred faces give CF, MF, MS and CS."""
    critical = eml // 5
    return 20 - critical, 80 - eml + critical, eml - critical, critical


def basic_level(level: int) -> int:
    """A basic test knows only success and failure."""
    return MS if level >= MS else MF


def unopposed_stars(level: int) -> int:
    """MS earns one Victory Star and CS two."""
    return max(0, level - MF)


def outcome(level: int) -> str:
    """A shifted level keeps counting: 3 is CS+1."""
    nearest = max(CF, min(CS, level))
    return OUTCOMES[nearest] + (f"{level - nearest:+d}" if level != nearest else "")


def spelt_out(outcome: str) -> str:
    return f"{SPELT_OUT[outcome[:2]]} {outcome[2:]}".strip() if outcome[:2] in SPELT_OUT else outcome.title()


def victory_stars(stars: int) -> str:
    return f"{counted(stars, 'Victory Star')} {'★' * stars}"


def success_value(index: int, level: int, bonus: int) -> int:
    return index + level - MS + bonus


def toward_total(value: int) -> int:
    """A bad test adds nothing to a long task, and takes nothing from it."""
    return max(0, value)


def diamonds(value: int) -> int:
    return max(0, min(MOST_DIAMONDS, value - HIGHEST_BASE_VALUE))


def value_in_words(value: int) -> str:
    if value > HIGHEST_BASE_VALUE:
        return f"SV {value}, Bonus Value {'◆' * diamonds(value)}"
    if value >= LOWEST_BASE_VALUE:
        return f"SV {value}, Base Value"
    return f"SV {value}, Little Value" if value > 0 else f"SV {value}, No Value"


def qualifies(helper: Rating, tested: Rating) -> bool:
    return helper.has_mastery and helper.ml * 2 >= tested.ml


def assistance(helpers: Mapping[str, Rating], tested: Rating) -> tuple[list[Amount], list[str]]:
    """What each helper adds, and why any adds nothing."""
    amounts, notes = [], []
    left = MOST_ASSISTANCE
    for name, rating in helpers.items():
        if not qualifies(rating, tested):
            needed = max(1, (tested.ml + 1) // 2)
            notes.append(f"{name} adds nothing: a helper needs {tested.name} {needed}, and has {rating.ml}.")
            continue
        worth = min(rating.index, left)
        left -= worth
        limit = f"; +{MOST_ASSISTANCE} at most in all" if worth < rating.index else ""
        amounts.append(Amount(name, worth, f" assists (ML {rating.ml}, Index {rating.index}{limit})"))
        notes.extend(filter(None, [rating.note]))
    return amounts, notes


class SuccessTest(PreparedSide, frozen=True):
    """Every number of one side of a test, and where it came from. It needs no sheet any more."""

    test: str
    roller: Roller
    seat: int  # 1, or 2 for the second side of a contest.
    rating: Rating
    modifiers: tuple[Amount, ...] = ()
    fatigue: int = 0  # Of all the testers together; their share is among the modifiers.
    rolls: tuple[PreparedRoll, ...] = ()
    sv: bool = False
    sv_bonuses: tuple[Amount, ...] = ()
    basic: bool = False
    task: Task | None = None
    toil: Toil | None = None
    notes: tuple[str, ...] = ()
    opposed: bool = False

    @property
    def dice(self) -> tuple[int, ...]:
        return (100, *(10 for roll in self.rolls if roll.rating.has_mastery))

    @property
    def unheld_eml(self) -> int:
        return self.rating.ml + sum(modifier.amount for modifier in self.modifiers)

    @property
    def eml(self) -> int:
        return held(self.unheld_eml)

    @property
    def fate_role(self) -> str:
        return f"{self.seat} fate"

    def value(self, level: int, reward: int) -> int:
        """The SV at this level, with `reward` from the Secondary Rolls that were won."""
        return success_value(self.rating.index, level, reward + sum(b.amount for b in self.sv_bonuses))

    def lines(self, then: str = "") -> Iterator[Line]:
        """How the ML comes to the EML."""
        yield Line(str(self.rating.ml), f"{self.rating.name} (Index {self.rating.index})")
        yield from (Line(f"{m.amount:+d}", m.source + m.detail) for m in self.modifiers)
        held = f" (held from {self.unheld_eml})" if self.unheld_eml != self.eml else ""
        yield Line(str(self.eml), f"EML{held}{then}", total=True)
