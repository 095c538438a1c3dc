"""Development: a flagged skill gets one roll to rise."""

from msgspec import Struct
from msgspec.structs import replace

from crosstrain.core.dice import Faces
from crosstrain.core.errors import Refused
from crosstrain.core.names import only
from crosstrain.mastery.character import Character
from crosstrain.mastery.rating import ATTRIBUTES
from crosstrain.mastery.rulebook import Rulebook
from crosstrain.mastery.skills import find_name, own_rating, skill_base, specialities

CAP_MULTIPLE = 7


class Development(Struct, frozen=True):
    who: str
    skill: str
    roll: int
    skill_base: int
    gained: bool
    ml: int

    def __str__(self) -> str:
        rolled = f"{self.who}'s {self.skill}: rolled {self.roll} + Skill Base {self.skill_base}"
        return f"{rolled}, rises to {self.ml}" if self.gained else f"{rolled}, stays at {self.ml}"


def is_capped(character: Character, skill: str, rulebook: Rulebook) -> bool:
    base = skill_base(character, skill, rulebook)
    return base is not None and own_rating(character, skill, rulebook).ml >= base * CAP_MULTIPLE


def flaggable(character: Character, typed: str, rulebook: Rulebook) -> str:
    """The skill that `typed` names, if it may be flagged."""
    skill = str(find_name(typed, character.mls, rulebook))
    skill = only(skill, specialities(character, skill) or [skill])
    ml = own_rating(character, skill, rulebook).ml
    if skill in ATTRIBUTES:
        raise Refused(f"{skill} is an attribute, and only skills develop.")
    if not ml:
        raise Refused(f"{character.name} has no mastery of {skill} to develop.", hint="Open it with: set.")
    if skill in character.flagged:
        raise Refused(f"{character.name}'s {skill} is flagged already, and gets one roll.")
    if is_capped(character, skill, rulebook):
        base = skill_base(character, skill, rulebook) or 0
        raise Refused(
            f"{character.name}'s {skill} is {ml}, and training stops at Skill Base {base} × {CAP_MULTIPLE}"
            f" = {base * CAP_MULTIPLE}."
        )
    return skill


def developed(character: Character, faces: Faces, rulebook: Rulebook) -> tuple[Character, list[Development]]:
    """Rolls for each flagged skill, in alphabetical order, and clears the flags."""
    results = []
    for skill in sorted(character.flagged):
        ml = own_rating(character, skill, rulebook).ml
        base = skill_base(character, skill, rulebook) or 0
        roll = faces(f"{character.name} develops {skill}", 100)
        gained = roll + base > ml and not is_capped(character, skill, rulebook)
        results.append(Development(character.name, skill, roll, base, gained, ml + gained))
    gains = {result.skill: result.ml for result in results if result.gained}
    return replace(character, flagged=frozenset(), mls=character.mls | gains), results
