"""Secondary Mastery: how a second rating bears on a test. The modifier, the roll, the proxy and the bar."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from crosstrain.core.dice import Faces
from crosstrain.core.errors import Ambiguous, Malformed, Refused
from crosstrain.core.names import fold
from crosstrain.core.notation import Quoted, Rated, Secondary, Side, spell
from crosstrain.core.phrases import listed
from crosstrain.core.request import Hint, Untrained
from crosstrain.core.roll import Amount
from crosstrain.mastery.character import ATTRIBUTES, Character, Rating
from crosstrain.mastery.rulebook import Rulebook
from crosstrain.mastery.skills import crew_name, rating_of

NEUTRAL_INDEX = 5
MOST_REWARD = 100  # Keeps the number of possible SVs, and so the time that odds take, small.
UNTRAINED: dict[Untrained, str] = {
    "fail": "Ruling: with no mastery of {}, its SR fails. The GM may waive it instead.",
    "waive": "Ruling: with no mastery of {}, its SR is waived.",
}


def secondary_modifier(rating: Rating) -> int:
    """Five points of EML for each Index past the neutral one. The lender's own penalties never reach it."""
    return (rating.index - NEUTRAL_INDEX) * 5


def lent(rating: Rating, whence: str) -> Amount:
    return Amount(rating.name, secondary_modifier(rating), f"{whence} (ML {rating.ml}, Index {rating.index})")


def given_back(rating: Rating, penalty: int) -> Iterator[Amount]:
    """A Secondary Modifier that only eases a penalty: it counts if it is positive, and never for more than that."""
    if (amount := min(secondary_modifier(rating), -penalty)) > 0:
        yield replace(lent(rating, " gives back"), amount=amount)


class SecondaryRoll(Struct, frozen=True):
    """`roll` is None where there was no mastery, and so no die."""

    skill: str
    target: int
    roll: int | None
    success: bool


class PreparedRoll(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A Secondary Roll yet to be made. `role` names its die; winning it may add SV or spare fatigue."""

    role: str
    rating: Rating
    reward: int = 0
    spares: bool = False

    @property
    def chance(self) -> Fraction:
        return Fraction(min(self.rating.index, 10), 10)

    def grade(self, faces: Faces) -> SecondaryRoll:
        target = self.rating.index
        roll = faces(self.role, 10) if self.rating.has_mastery else None
        return SecondaryRoll(self.rating.name, target, roll, roll is not None and roll <= target)


class AttributeWanted(Ambiguous):
    """A Secondary Roll of an attribute that is not on the sheet."""

    def __init__(self, who: str, attribute: str) -> None:
        super().__init__(
            f'{who}\'s sheet has no {attribute}. Give the score, as in "{attribute} 12 SR".',
            hint=Hint("If there truly is none, say what becomes of the SR", options={"untrained": "fail|waive"}),
        )
        self.who = who
        self.attribute = str(attribute)


def untrained_roll(
    secondary: Secondary, testers: Sequence[Character], asked: Untrained | None, rulebook: Rulebook
) -> Untrained:
    """What becomes of a Secondary Roll with no mastery. An attribute is asked for, since it may not be copied yet."""
    for option in secondary.options:
        absent = option.number is None and not any(option.name in tester.scores for tester in testers)
        if option.name in ATTRIBUTES and absent and asked is None:
            raise AttributeWanted(crew_name(testers), option.name)
    return asked or rulebook.untrained


def lent_skills(side: Side) -> list[str]:
    return [option.name for secondary in side.secondaries if not secondary.roll for option in secondary.options]


def unnamed_proxy(people: Sequence[str]) -> int | None:
    """`Metalcraft by 70` is somebody with no sheet, at that number."""
    plain = len(people) == 1 and not isinstance(people[0], Quoted)
    return int(people[0]) if plain and people[0].isdecimal() and len(people[0]) <= 4 else None


def with_proxy(side: Side, skill: str, proxy: tuple[str, ...]) -> Side:
    """`proxy` supplies `skill` wherever it is a Secondary Modifier, even if the tester's own is higher."""

    def supplied(secondary: Secondary) -> Secondary:
        options = (
            Rated(option.name, by=proxy, times=option.times) if option.name == skill else option
            for option in secondary.options
        )
        return secondary if secondary.roll else replace(secondary, options=tuple(options))

    typed = side.secondaries
    if skill not in lent_skills(side):
        typed = (*typed, Secondary((Rated(spell(skill)),)))  # It is a task's, and has not been typed.
    return replace(side, secondaries=tuple(map(supplied, typed)))


def no_proxy_for_a_roll(skill: str) -> Refused:
    return Refused(f"A Secondary Roll takes no proxy: the tester makes the {skill} SR.")


def refuse_impossible(side: Side) -> None:
    if not side.sv and (any(m.unit == "SV" for m in side.modifiers) or any(s.reward for s in side.secondaries)):
        raise Malformed(f'Only a Success Value test has an SV to add to: write "{side.tested.name} SV" first.')
    if sum(abs(secondary.reward) for secondary in side.secondaries) > MOST_REWARD:
        raise Malformed(f"What a test's Secondary Rolls can win is limited to {MOST_REWARD} SV in all.")
    called = [(fold(option.name), secondary.roll) for secondary in side.secondaries for option in secondary.options]
    for secondary in side.secondaries:
        for option in secondary.options:
            if secondary.roll and option.by:
                raise no_proxy_for_a_roll(option.name)
            if called.count((fold(option.name), secondary.roll)) > 1:
                raise Malformed(f"{option.name} is called for twice in the parentheses.")


class Supplier(NamedTuple):
    who: str
    skill: str
    ml: int


class Lack(Struct, frozen=True):
    """Mastery that a test needs and `who` has not. Any one of `skills` would do."""

    skills: tuple[str, ...]
    who: str
    tested: bool = False
    lowered: int = 0  # What the test takes off the ML, where that is what leaves none.

    def suppliers(self, party: Sequence[Character], rulebook: Rulebook) -> list[Supplier]:
        """Those who have the mastery, best first."""
        rated = (
            Supplier(who.name, skill, rating_of(who, skill, rulebook).ml) for who in party for skill in self.skills
        )
        return sorted((supplier for supplier in rated if supplier.ml > self.lowered), key=lambda supplier: -supplier.ml)

    def bar(self, suppliers: Sequence[Supplier], has_party: bool) -> str:
        skills = listed(self.skills, "or")
        lacking = f"{self.who} has no mastery of {skills}" if self.who else f"ML 0 is no mastery of {skills}"
        if self.lowered:
            lacking = f"The modifiers leave {self.who or 'the tester'} no ML in {skills}"
        barring = f"{lacking}, which bars the test."
        if not suppliers:
            return (
                f"{barring} Nobody in the party can {'make it' if self.tested else 'supply it'}."
                if has_party
                else barring
            )
        able = listed((f"{supplier.who} (ML {supplier.ml})" for supplier in suppliers), "or", most=5)
        return f"{barring} {able} could {'make the test' if self.tested else 'supply it'}."
