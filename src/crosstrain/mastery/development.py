"""Development: a flagged skill gets one roll to rise."""

from typing import ClassVar

from msgspec import Struct
from msgspec.structs import replace

from crosstrain.core.answer import as_json
from crosstrain.core.dice import Faces
from crosstrain.core.errors import Malformed, Refused
from crosstrain.core.move import Edit, Outcome, SheetMove, Situation
from crosstrain.core.names import only
from crosstrain.core.request import Hint
from crosstrain.core.validation import LARGEST_NUMBER
from crosstrain.core.wording import counted, listed
from crosstrain.mastery.character import GENERAL_FATE, Character
from crosstrain.mastery.fate import with_fate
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
        raise Refused(
            f"{character.name} has no mastery of {skill} to develop.", hint=Hint("Open it", ("set", f"{skill} ML"))
        )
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


class Flag(SheetMove, frozen=True):
    rules: ClassVar = "mastery"
    kind: ClassVar = "flag"
    what: ClassVar = "Development"
    wraps_up: ClassVar = True

    skills: tuple[str, ...]

    def play(self, at: Situation[Character, Rulebook]) -> Outcome:
        if not self.skills:
            raise Malformed("Name a skill to flag.")
        return Outcome([self._flagged(character, at.rulebook) for character in at.characters])

    def _flagged(self, character: Character, rulebook: Rulebook) -> Edit:
        flagged = {flaggable(character, typed, rulebook) for typed in self.skills}
        return Edit(
            replace(character, flagged=character.flagged | flagged),
            f"{character.name} flags {listed(sorted(flagged))} for development",
            # A skill may have been rolled only in secret.
            f"{character.name} flags {counted(len(flagged), 'skill')} for development",
        )


class Develop(SheetMove, frozen=True):
    """Rolls for every flagged skill."""

    rules: ClassVar = "mastery"
    kind: ClassVar = "develop"
    what: ClassVar = "Development"
    for_everyone: ClassVar = True
    wraps_up: ClassVar = True

    def play(self, at: Situation[Character, Rulebook]) -> Outcome:
        throw = at.dice.throw()
        rolled = [developed(each, throw, at.rulebook) for each in at.characters if each.flagged]
        data = {"results": [as_json(result) for _, results in rolled for result in results]}
        if not rolled:
            return Outcome([], heading="No skill is flagged", data=data, hints=[Hint("Flag one", ("flag", "SKILL"))])
        edits = [Edit(after, "; ".join(map(str, results)), _told(results)) for after, results in rolled]
        return Outcome(edits, data=data)


def _told(results: list[Development]) -> str:
    risen = [result.skill for result in results if result.gained]
    return f"{results[0].who} improves {listed(risen) or 'no skill'}"


class Award(SheetMove, frozen=True):
    """A negative amount takes back. `skill` ties the Fate Points."""

    rules: ClassVar = "mastery"
    kind: ClassVar = "award"
    what: ClassVar = "An award of Fate"
    wraps_up: ClassVar = True

    fate: int = 0
    skill: str | None = None

    def play(self, at: Situation[Character, Rulebook]) -> Outcome:
        if not self.fate:
            raise Malformed("Say how many Fate Points to award.")
        if abs(self.fate) > LARGEST_NUMBER:
            raise Malformed(f"An award of Fate is limited to {LARGEST_NUMBER:,}.")
        return Outcome([self._awarded(character, at.rulebook) for character in at.characters])

    def _awarded(self, character: Character, rulebook: Rulebook) -> Edit:
        source = str(find_name(self.skill, character.mls, rulebook)) if self.skill else GENERAL_FATE
        after = with_fate(character, source, self.fate)
        told = f"{after.name} gets {self.fate:+d} Fate ({source})"
        return Edit(after, f"{told}, now {after.fate.get(source, 0)}", told)
