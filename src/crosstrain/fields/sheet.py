"""A d20 sheet: read from our own format with every name as the catalogue has it, and laid out to be read."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import partial
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from crosstrain.core.answer import Answer, Catalogue, Explanation, Grid, Line, as_json
from crosstrain.core.errors import Faults
from crosstrain.core.names import fold, pick
from crosstrain.core.notation import Quoted, Rated, spell
from crosstrain.core.phrases import counted
from crosstrain.core.validation import Document, validated
from crosstrain.fields.abilities import ABILITIES, LATER_NAMES, SAVES, SCORES, find_archetype, find_species, score_named
from crosstrain.fields.character import Character, Field, Named, Native
from crosstrain.fields.names import NATIVE_CULTURE, NATIVE_LANGUAGE, filed_field, filed_skill, near_misses
from crosstrain.fields.rulebook import CULTURE, Rulebook, kind_of

T = TypeVar("T")

INFERRED = "Who each field is for is partly inferred, not the game's own word. House rules can change it."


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
        if self._native and fold(written) == fold(NATIVE_CULTURE):
            written = self._native.culture
        name = filed_field(written, self._rulebook)
        return self._spellings.setdefault(fold(name), name)

    def skill(self, written: str) -> str:
        if self._native and fold(written) == fold(NATIVE_LANGUAGE):
            written = self._native.language
        return filed_skill(written, self._rulebook)

    def purchase(self, written: str) -> str:
        step = Named.of_purchase(written)
        return str(Named(self.field(step.field), step.skill and self.skill(step.skill)))


def from_document(document: Document, rulebook: Rulebook) -> tuple[Character, list[str]]:
    sheet = validated(document, Character).with_proper_names()
    filer = _Filer(sheet.native, rulebook)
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
        species=filer.name("species", sheet.species, find_species),
        borrowed_field=sheet.borrowed_field and filer.name("borrowed_field", sheet.borrowed_field, filer.field),
        bought=tuple(filer.name("bought", purchase, filer.purchase) for purchase in sheet.bought),
        picked=tuple(filer.name("picked", purchase, filer.purchase) for purchase in sheet.picked),
        abilities=filer.table("abilities", sheet.abilities, partial(pick, names=ABILITIES, what="ability")),
        saves=filer.table("saves", sheet.saves, _find_save),
        native=native,
        fields=fields,
    )
    if not character.npc and not character.archetype:
        filer.faults.append('"archetype" is missing.')
    if not character.npc:
        filer.faults += [f"abilities: {name} is missing." for name in ABILITIES if name not in character.abilities]
    filer.faults.raise_any()
    character = character.with_native_culture(rulebook.start.native_bonus)
    return character, list(near_misses(character.skills, rulebook))


def _find_save(written: str) -> str:
    return LATER_NAMES.get(fold(written)) or pick(written, SAVES, "saving roll")


def _with_archetypes(sheet: Character, filer: _Filer) -> Character:
    levels = filer.table("levels", sheet.levels, find_archetype)
    archetype = sheet.archetype and filer.name("archetype", sheet.archetype, find_archetype)
    if levels and archetype and archetype not in levels:
        filer.faults.append(f"levels: there is none for {archetype}, the sheet's archetype.")
    if levels and sheet.level not in (1, sum(levels.values())):
        filer.faults.append(f"level is {sheet.level}, and levels come to {sum(levels.values())}. Give only one.")
    sheet = replace(sheet, archetype=archetype)
    return sheet.with_levels(levels) if levels else sheet


class Rollable(Struct, frozen=True):
    """Something on a sheet that a roll can begin with. `text` is how a test writes it."""

    name: str
    number: str
    text: str


def rollables(character: Character, rulebook: Rulebook) -> dict[str, list[Rollable]]:
    """By heading. A name is unique only under its heading, since Learning is a skill as well as a saving roll."""

    def skill(name: str) -> Rollable:
        best = max(character.fields[field].bonus for field in character.holding(name))
        return Rollable(name, f"{best:+d}", _written(Quoted(name) if score_named(name) else name))

    scores = [Rollable(name, str(score), name) for name in SCORES if (score := character.known_score(name)) is not None]
    return {
        "Skills": list(map(skill, character.skills)),
        "Abilities": [each for each in scores if each.name in ABILITIES],
        "Saving rolls": [each for each in scores if each.name in SAVES],
        "Tasks": [Rollable(name, "", _written(name)) for name in sorted(rulebook.tasks)],
    }


def _written(name: str) -> str:
    return str(Rated(spell(name, difficulties=True)))


def sheet(character: Character, rulebook: Rulebook, picks_left: int) -> Answer:
    levels = ", ".join(f"{name} {level}" for name, level in character.archetypes.items()) or f"level {character.level}"
    age = f", age {character.age}" if character.age else ""
    explanation = Explanation(
        title=f"{character.name} · {character.species} {levels}{age}",
        headline=status(character, rulebook, picks_left),
        parts=(Explanation(grid=_scores(character)), *([_fields(character, rulebook)] if character.fields else [])),
        notes=tuple(filter(None, [rulebook.level_due(character)])),
    )
    worked_out = {
        "rules": character.rules,
        "level": character.total_level,
        "levels": character.archetypes,
        "level_due": bool(rulebook.level_due(character)),
        "picks_left": picks_left,
        "saves": {save: score for save in SAVES if (score := character.known_score(save)) is not None},
    }
    return Answer(as_json(character) | worked_out, explanation)


def status(character: Character, rulebook: Rulebook, picks_left: int) -> str:
    experience = f"Experience {character.experience:,} of {rulebook.next_level_at(character):,}"
    picks = f" · {counted(picks_left, 'pick')} unspent" if picks_left > 0 else ""
    return f"Mojo {character.mojo} · {experience}{picks}"


def _scores(character: Character) -> Grid:
    def cells(name: str) -> tuple[str, str]:
        return name, "-" if (score := character.known_score(name)) is None else str(score)

    rows = ((*cells(ability), *cells(save)) for ability in ABILITIES for save in SAVES if SAVES[save].major == ability)
    return Grid(("Ability", "Score", "Saving roll", "Score"), tuple(rows))


def _fields(character: Character, rulebook: Rulebook) -> Explanation:
    lines = []
    for name, field in sorted(character.fields.items()):
        affinity = rulebook.affinity(character, name)
        label = f"{name} ({affinity.label})" if affinity.archetypal else name
        lines += [Line(f"{field.bonus:+d}", label, total=True), Line("", ", ".join(field.skills) or "no skill")]
    return Explanation(lines=tuple(lines))


def lists(rulebook: Rulebook, character: Character | None) -> dict[str, Catalogue]:
    tasks = [(name, task.test, task.note, task.secret) for name, task in sorted(rulebook.tasks.items())]
    return {
        "skills": _list_skills(rulebook, character),
        "fields": _list_fields(rulebook, character),
        "tasks": Catalogue(("Name", "Test", "Note", "Secret"), tasks),
    }


def _list_fields(rulebook: Rulebook, character: Character | None) -> Catalogue:
    header: tuple[str, ...] = ("Name", "Kind", "Archetypes", "Skills")
    rows = []
    for name, entry in sorted(rulebook.fields.items()):
        skills = [*entry.skills, *(f"any {subject}" for subject in entry.subjects)]
        marks = [rulebook.affinity(character, name).label] if character else []
        rows.append((name, kind_of(name), list(entry.archetypes), skills, *marks))
    if character:
        header += ("Standing",)
    return Catalogue(header, rows, (INFERRED, f"{CULTURE} stands for any number of fields, each named for its people."))


def _list_skills(rulebook: Rulebook, character: Character | None) -> Catalogue:
    """Which fields teach each skill; for a character, which of those are archetypal and what is held."""
    teaching = defaultdict(list)
    for name, entry in sorted(rulebook.fields.items()):
        for skill in entry.skills:
            teaching[skill].append(name)
    if character is None:
        return Catalogue(("Name", "Fields"), sorted(teaching.items()))
    rows = []
    for skill, fields in sorted(teaching.items()):
        archetypal = [field for field in fields if rulebook.affinity(character, field).archetypal]
        rows.append((skill, fields, archetypal, bool(character.holding(skill))))
    return Catalogue(("Name", "Fields", "Archetypal", "Held"), rows, (INFERRED,))
