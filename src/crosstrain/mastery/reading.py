"""Makes a character from what a file or a paper sheet says, with every name as the catalogue has it."""

from typing import ClassVar, get_args

from msgspec.structs import replace

from crosstrain.core.errors import Malformed, Refused
from crosstrain.core.move import Edit, Outcome, SheetMove, Situation
from crosstrain.core.names import fold, only, proper, same
from crosstrain.core.notation import Quoted, Rated, Vocabulary, parse_ratings
from crosstrain.mastery.character import Character
from crosstrain.mastery.rating import ATTRIBUTES, ML_PER_SCORE, typed_ml
from crosstrain.mastery.rulebook import FatigueKind, Rulebook
from crosstrain.mastery.skills import find_name, specialities

# A character, and what its reader should be told of how it was read.
Reading = tuple[Character, list[str]]

FATIGUES: dict[str, FatigueKind] = {kind: kind for kind in get_args(FatigueKind)}


def corrected(character: Character, text: str, rulebook: Rulebook) -> tuple[Character, list[str]]:
    """The sheet with `Fletching 62, Dexterity 14` written on it, and each change in words."""
    changes = []
    seen = set()
    for rated in parse_ratings(text, Vocabulary([*character.mls, *rulebook.skills])):
        character, name, change = _corrected(character, rated, rulebook)
        if name in seen:
            raise Malformed(f"{name} is given twice.")
        seen.add(name)
        changes.append(change)
    return character, changes


def _corrected(character: Character, rated: Rated, rulebook: Rulebook) -> tuple[Character, str, str]:
    """The sheet with one number changed, what that number is called, and the change in words."""
    assert rated.number is not None
    number = rated.number
    typed = rated.name if isinstance(rated.name, Quoted) else rated.name.removesuffix(":")
    before: int | None
    name: str
    if kind := FATIGUES.get(fold(typed)):
        name, before = kind, character.fatigue.get(kind, 0)
        fatigue = character.fatigue | {kind: number}
        after = replace(character, fatigue={each: amount for each, amount in fatigue.items() if amount})
    elif same(typed, ["personal fatigue"]):
        name, before = "personal fatigue", character.personal_fatigue
        after = replace(character, personal_fatigue=number)
    elif (name := proper(find_name(typed, character.mls, rulebook))) in ATTRIBUTES:
        number, odd = divmod(typed_ml(name, number, rated.unit), ML_PER_SCORE)
        if odd:
            raise Malformed(f"{name} is kept as a score, so its ML must be a multiple of {ML_PER_SCORE}.")
        before = character.scores.get(name)
        after = replace(character, scores=character.scores | {name: number})
    else:
        name = only(name, specialities(character, name) or [name])
        before = character.mls.get(name)
        after = replace(character, mls=character.mls | {name: typed_ml(name, number, rated.unit)})
    return after, name, f"{name} {number}" if before is None else f"{name} {number} (was {before})"


class Set(SheetMove, frozen=True):
    """Writes `Stealth 80` on a sheet. A player may copy in their own ratings, in sight of the whole table."""

    rules: ClassVar = "mastery"
    kind: ClassVar = "set"
    what: ClassVar = "A sheet of ratings"
    roles: ClassVar = ("gm", "player")

    text: str

    def play(self, at: Situation[Character, Rulebook]) -> Outcome:
        return Outcome([self._written(character, at) for character in at.characters])

    def _written(self, before: Character, at: Situation[Character, Rulebook]) -> Edit:
        after, changes = corrected(before, self.text, at.rulebook)
        if not at.by_gm and replace(before, scores=after.scores, mls=after.mls) != after:
            raise Refused("Only the GM can change fatigue.")
        told = ", ".join(change.partition(" (was")[0] for change in changes)
        return Edit(after, f"{after.name}: {', '.join(changes)}", f"{after.name}: {told}")
