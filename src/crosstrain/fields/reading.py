"""Makes a character from what a file says, with every name as the catalogue has it."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import ClassVar, TypeVar

from msgspec.structs import replace

from crosstrain.core.errors import Faults, Malformed
from crosstrain.core.move import Edit, Outcome, SheetMove, Situation
from crosstrain.core.names import fold, likely_slips, pick, same
from crosstrain.core.notation import Vocabulary, parse_ratings
from crosstrain.core.validation import Document, validated
from crosstrain.fields.abilities import ABILITIES, SAVES, SCORES, SPECIES, find_archetype
from crosstrain.fields.character import Character, Field, Native
from crosstrain.fields.growth import with_field
from crosstrain.fields.naming import Named, filed_field, filed_skill
from crosstrain.fields.rulebook import Rulebook

T = TypeVar("T")


class _Filer:
    """Files each name, gathering the faults instead of stopping at one."""

    def __init__(self, native: Native | None, rulebook: Rulebook) -> None:
        self.faults = Faults()
        self._native = native
        self._rulebook = rulebook
        self._spellings: dict[str, str] = {}

    def name(self, place: str, written: str, find: Callable[[str], str]) -> str:
        with self.faults.gathering(place):
            return find(written)
        return written

    def table(self, place: str, table: Mapping[str, T], find: Callable[[str], str]) -> dict[str, T]:
        filed: dict[str, T] = {}
        for written, value in table.items():
            if (name := self.name(place, written, find)) in filed:
                self.faults.append(f"{place}: {name} is given twice.")
            filed[name] = value
        return filed

    def field(self, written: str) -> str:
        if self._native and fold(written) == "nativeculture":
            written = self._native.culture
        name = filed_field(written, self._rulebook)
        return self._spellings.setdefault(fold(name), name)

    def skill(self, written: str) -> str:
        if self._native and fold(written) == "nativelanguage":
            written = self._native.language
        return filed_skill(written, self._rulebook)

    def purchase(self, written: str) -> str:
        step = Named.of_purchase(written)
        return str(Named(self.field(step.field), step.skill and self.skill(step.skill)))


def from_document(document: Document, rulebook: Rulebook) -> tuple[Character, list[str]]:
    sheet = validated(document, Character).with_proper_names()
    filer = _Filer(sheet.native, rulebook)
    abilities = filer.table("abilities", sheet.abilities, partial(pick, names=ABILITIES, what="ability"))
    filer.faults.extend(f"abilities: {name} is missing." for name in ABILITIES if name not in abilities)
    fields = {
        name: Field(field.bonus, tuple(filer.name(f"fields.{name}", skill, filer.skill) for skill in field.skills))
        for name, field in filer.table("fields", sheet.fields, filer.field).items()
    }
    native = sheet.native and Native(
        filer.name("native.culture", sheet.native.culture, filer.field),
        filer.name("native.language", sheet.native.language, filer.skill),
        filer.name("native.etiquette", sheet.native.etiquette, filer.skill),
    )
    character = replace(
        _with_archetypes(sheet, filer),
        species=filer.name("species", sheet.species, partial(pick, names=SPECIES, what="species")),
        borrowed_field=sheet.borrowed_field and filer.name("borrowed_field", sheet.borrowed_field, filer.field),
        bought=tuple(filer.name("bought", purchase, filer.purchase) for purchase in sheet.bought),
        abilities=abilities,
        saves=filer.table("saves", sheet.saves, partial(pick, names=SAVES, what="saving roll")),
        native=native,
        fields=fields,
    )
    filer.faults.raise_any()
    return character, _doubts(character, rulebook)


def _with_archetypes(sheet: Character, filer: _Filer) -> Character:
    levels = filer.table("levels", sheet.levels, find_archetype)
    archetype = filer.name("archetype", sheet.archetype, find_archetype) if sheet.archetype else next(iter(levels), "")
    if not archetype:
        filer.faults.append('"archetype" is missing.')
    if levels and archetype not in levels:
        filer.faults.append(f"levels: there is none for {archetype}, the sheet's archetype.")
    if levels and sheet.level not in (1, sum(levels.values())):
        filer.faults.append(f"level is {sheet.level}, and levels come to {sum(levels.values())}. Give only one.")
    if len(levels) > 1:
        return replace(sheet, archetype=archetype, level=1, levels=levels)
    return replace(sheet, archetype=archetype, level=levels.get(archetype, sheet.level), levels={})


def _doubts(character: Character, rulebook: Rulebook) -> list[str]:
    skills = (skill for field in character.fields.values() for skill in field.skills)
    unlisted = (skill for skill in skills if fold(skill) not in rulebook.skill_names)
    return likely_slips(unlisted, rulebook.skill_names.values())


def corrected(character: Character, text: str) -> tuple[Character, list[str]]:
    """The sheet with `Strength 16, War Craft 3, mojo 5` written on it, and each change in words."""
    changes = []
    pools = ("mojo", "experience", "age")
    for rated in parse_ratings(text.replace("+", " "), Vocabulary(character.fields)):
        assert rated.number is not None
        name = same(rated.name, pools) or pick(rated.name, (*SCORES, *character.fields, *pools), "score or field")
        if rated.number < 1 and name in (*ABILITIES, *character.fields):
            raise Malformed(f"{name} must be 1 or more.")
        if name in pools:
            before = getattr(character, name)
            character = replace(character, **{name: rated.number})
        elif name in ABILITIES:
            before = character.score(name)
            character = replace(character, abilities=character.abilities | {name: rated.number})
        elif name in SAVES:
            before = character.score(name)
            character = replace(character, saves=character.saves | {name: rated.number})
        else:
            before = character.fields[name].bonus
            character = with_field(character, name, replace(character.fields[name], bonus=rated.number))
        changes.append(f"{name} {rated.number} (was {before})")
    return character, changes


class Set(SheetMove, frozen=True):
    rules: ClassVar = "fields"
    kind: ClassVar = "set"
    what: ClassVar = "Changing a d20 sheet"

    text: str

    def play(self, at: Situation[Character, Rulebook]) -> Outcome:
        return Outcome([self._written(character) for character in at.characters])

    def _written(self, before: Character) -> Edit:
        after, changes = corrected(before, self.text)
        told = ", ".join(change.partition(" (was")[0] for change in changes)
        return Edit(after, f"{after.name}: {', '.join(changes)}", f"{after.name}: {told}")
