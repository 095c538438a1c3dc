"""Makes a character from what a file or a paper sheet says, with every name as the catalogue has it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from string import ascii_uppercase
from typing import ClassVar, get_args

from msgspec.structs import replace

from crosstrain.core.errors import Faults, Malformed, Refused
from crosstrain.core.move import Edit, Outcome, SheetMove, Situation
from crosstrain.core.names import fold, likely_slips, only, proper, same, suggestion
from crosstrain.core.notation import Quoted, Rated, Vocabulary, parse_ratings
from crosstrain.core.validation import Document, validated
from crosstrain.mastery.character import GENERAL_FATE, Character
from crosstrain.mastery.rating import ATTRIBUTES, ML_PER_SCORE, typed_ml
from crosstrain.mastery.rulebook import FatigueKind, Rulebook, base_of
from crosstrain.mastery.skills import HELD_MANY_TIMES, filed_name, find_name, opening_ml, specialities

# A character, and what its reader should be told of how it was read.
Reading = tuple[Character, list[str]]

FATIGUES: dict[str, FatigueKind] = {kind: kind for kind in get_args(FatigueKind)}


def from_document(document: Document, rulebook: Rulebook) -> Reading:
    """Our own format."""
    sheet = validated(document, Character).with_proper_names()
    faults = Faults()
    scores = _filed(sheet.scores.items(), "attributes", rulebook, faults)
    mls = _filed(sheet.mls.items(), "skills", rulebook, faults)
    faults.extend(
        f'attributes: "{name}" is not an attribute. {suggestion(name, ATTRIBUTES)}'
        for name in scores
        if name not in ATTRIBUTES
    )
    faults.extend(
        f"skills: {name} is an attribute, so its score goes under attributes." for name in mls if name in ATTRIBUTES
    )
    faults.raise_any()

    spellings = {fold(name): name for name in (*mls, GENERAL_FATE)}

    def on_sheet(name: str) -> str:
        filed = filed_name(proper(name), rulebook)
        return spellings.get(fold(filed), filed)

    character = replace(
        sheet,
        scores=scores,
        mls=mls,
        flagged=frozenset(map(on_sheet, sheet.flagged)),
        fate={on_sheet(source): points for source, points in sheet.fate.items() if points},
        fatigue={kind: amount for kind, amount in sheet.fatigue.items() if amount},
    )
    return character, doubts(mls, rulebook)


def _filed(numbers: Iterable[tuple[str, int]], table: str, rulebook: Rulebook, faults: Faults) -> dict[str, int]:
    filed: dict[str, tuple[str, int]] = {}
    for written, number in numbers:
        name = filed_name(written, rulebook)
        if fold(name) in filed:
            faults.append(f"{table}: {name} is given twice.")
        filed[fold(name)] = name, number
    return dict(filed.values())


def doubts(skills: Iterable[str], rulebook: Rulebook) -> list[str]:
    return likely_slips((name for name in skills if base_of(name) not in rulebook.skills), rulebook.names.values())


def from_ratings(blank: Character, ratings: Sequence[tuple[str, int | None]], rulebook: Rulebook) -> Reading:
    """Other programs' files: attributes at their scores, and skills at their MLs or at None, to be opened."""
    found: dict[str, list[tuple[str, int | None]]] = defaultdict(list)
    for written, number in ratings:
        name = filed_name(written, rulebook)
        found[fold(name)].append((name, number))
    numbers: dict[str, int | None] = {}
    remarks = []
    for repeats in found.values():
        name, stored = repeats[0][0], [number for _, number in repeats if number is not None]
        if len(repeats) > 1 and name in HELD_MANY_TIMES:
            numbers |= {f"{name}: {_letters(at)}": number for at, (_, number) in enumerate(repeats)}
            continue
        numbers[name] = max(stored, default=None)
        if len(repeats) > 1:
            remarks.append(f"{name} is listed {len(repeats)} times; the highest is kept.")
    scores = {name: number for name, number in numbers.items() if name in ATTRIBUTES and number is not None}
    character = replace(blank.with_proper_names(), scores=scores)
    mls = {
        name: opening_ml(character, name, rulebook) if number is None else number
        for name, number in numbers.items()
        if name not in ATTRIBUTES
    }
    return replace(character, mls=mls), remarks


def _letters(at: int) -> str:
    return ascii_uppercase[at % 26] + (str(at // 26 + 1) if at >= 26 else "")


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
