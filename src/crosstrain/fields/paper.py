"""A d20 sheet written by hand: in one line, as corrections to it, or as a row of a spreadsheet."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, ClassVar

from msgspec.structs import replace

from crosstrain.core.errors import Ambiguous, Malformed, Refused, Unknown
from crosstrain.core.move import Edit, Outcome, SheetMove, Situation
from crosstrain.core.names import beginning, fold, only, proper, same, suggestion
from crosstrain.core.notation import Quoted, Setting, Vocabulary, parse_ratings
from crosstrain.core.phrases import listed
from crosstrain.core.request import Hint
from crosstrain.core.validation import LARGEST_NUMBER, LARGEST_POOL, yes_or_no
from crosstrain.fields.abilities import (
    ABILITIES,
    ARCHETYPES,
    SAVES,
    SCORES,
    SPECIES,
    find_archetype,
    find_species,
    score_named,
)
from crosstrain.fields.character import LANGUAGE_SCIENCE, Character, Field, Named, Native
from crosstrain.fields.creation import at_creation
from crosstrain.fields.names import (
    Namer,
    culture_of,
    etiquette_of,
    filed_field,
    filed_skill,
    find_purchase,
    near_misses,
    with_native_names,
)
from crosstrain.fields.rulebook import Rulebook, kind_of

# The lowest and the highest that each figure can be.
RANGES = {
    **dict.fromkeys((*ABILITIES, *ARCHETYPES, "level"), (1, LARGEST_NUMBER)),
    **dict.fromkeys(SAVES, (-LARGEST_NUMBER, LARGEST_NUMBER)),
    **dict.fromkeys(("mojo", "experience"), (0, LARGEST_POOL)),
    "age": (0, LARGEST_NUMBER),
}
NATIVE = Native.__struct_fields__
WORDED = ("archetype", "species", *NATIVE, "borrowed", "bought", "player", "NPC")
OTHER_NAMES = {"sorcerer": "Sorceror", "borrowedfield": "borrowed", "xp": "experience"}


class Pen:
    """Writes on one sheet. `changes` has each in words, with what it was before."""

    def __init__(self, character: Character, rulebook: Rulebook, new: bool = False) -> None:
        self.character, self._rulebook, self._new = character, rulebook, new
        self.changes: list[tuple[str, object]] = []
        self._first = character
        self._native: dict[str, str] = {}  # The parts given so far, for a sheet with no native culture.
        self._written: set[str] = set()

    @property
    def _namer(self) -> Namer:
        return Namer([self.character], self._rulebook)

    def read(self, text: str) -> list[Setting]:
        namer = self._namer
        worded = [*WORDED, "borrowed field", "Sorcerer", *ARCHETYPES, *SPECIES, *namer.fields.values()]
        return parse_ratings(text, Vocabulary(namer.names), worded, most=LARGEST_POOL)

    def write(self, settings: Iterable[Setting]) -> None:
        """The native culture goes first, since the rest may speak of it."""
        for setting in sorted(settings, key=lambda setting: fold(setting.name) not in NATIVE):
            if setting.form == "opening" or setting.unit == "ML":
                raise Malformed(f"{setting.name} is written as for the mastery (d100) rules, and this is a d20 sheet.")
            part = self._part(setting)
            if part and setting.skills:
                raise Malformed(f'Only a field has skills after it, as in "War Craft +2 (Bowyer)", and {part} is none.')
            if part in ARCHETYPES and setting.form == "words":
                self._in_words("archetype", f"{part} {setting.words}".strip())
            elif part in SPECIES and setting.form == "words":
                self._in_words("species", f"{part} {setting.words}".strip())
            elif part in RANGES:
                self._figure(part, setting)
            elif part in WORDED and setting.form in ("words", "none"):
                self._in_words(part, setting.words if setting.form == "words" else None)
            elif part:
                raise Malformed(f"{part.capitalize()} takes no number.")
            elif setting.form == "none":
                self._strike(setting.name)
            else:
                self._field(setting)

    def finish(self) -> tuple[Character, list[str]]:
        """The sheet, and remarks on it."""
        if missing := [part for part in NATIVE if self._native and part not in self._native]:
            raise Ambiguous(f"A native culture comes with a language and an etiquette. Give the {listed(missing)} too.")
        character = self.character.with_native_culture(self._rulebook.start.native_bonus)
        unfinished_before = not self._new and not self._first.npc and self._first.lacking
        if character.lacking and not character.npc and not unfinished_before:
            hint = Hint("A non-player character can do without", options={"npc": True}) if self._new else None
            raise Ambiguous(f"As a player's character, {character.name} needs {listed(character.lacking)}.", hint=hint)
        remarks = list(near_misses((s for s in character.skills if not self._first.holding(s)), self._rulebook))
        for gone in at_creation(character)[1]:
            character = replace(character, **_without(character, gone))
            remarks.append(f'"{gone}" is no longer marked as bought, since the sheet does not show it.')
        if character.species != self._first.species and not self._new:
            remarks.append("The abilities are left as they were: a sheet has the species' adjustments in them.")
        return character, remarks

    def _part(self, setting: Setting) -> str | None:
        """The part of the sheet that is named, unless that is a field or a skill."""
        name, parts = setting.name, (*RANGES, *WORDED, *SPECIES)
        is_skill = self.character.holding(name) and (isinstance(name, Quoted) or not same(name, self.character.saves))
        if is_skill and setting.form == "none":
            return None
        if part := score_named(name) or OTHER_NAMES.get(fold(name)) or same(name, parts):
            return part
        if setting.form in ("value", "change") and not self._namer.knows(name):
            fits = beginning(name, (*SCORES, "mojo", "experience", "level", *self.character.fields))
            if fits and only(name, fits) in RANGES:
                return fits[0]
        return None

    def _note(self, part: str, told: str, was: object = None) -> None:
        if part in self._written:
            raise Malformed(f"{part[:1].upper()}{part[1:]} is given twice. Keep one.")
        self._written.add(part)
        self.changes.append((told, was))

    def _figure(self, part: str, setting: Setting) -> None:
        character, (lowest, highest) = self.character, RANGES[part]
        if part == "level" and character.levels:
            raise Ambiguous(f'{character.name} has several archetypes. Name one, as in "{character.archetype} 2".')
        if part in SCORES:
            was = character.known_score(part)
        else:
            was = character.archetypes.get(part) if part in ARCHETYPES else getattr(character, part)
        number: int | None = None if setting.form == "none" else setting.number
        if setting.form == "change":
            if self._new or was is None:
                raise Malformed(f"There is no {part} to change yet. Write it with no sign.")
            number = was + setting.number
        if number is None and part not in (*character.abilities, *character.saves, *character.archetypes):
            raise Malformed(f"{character.name} has no {part} written down that could be taken off.")
        if number is not None and not lowest <= number <= highest:
            raise Malformed(
                f"{character.name}'s {part} would be {number:,}, and must be from {lowest:,} to {highest:,}."
            )
        self.character = _with_figure(character, part, number)
        told = f"{setting.number:+,}" if setting.form == "change" else "taken off" if number is None else f"{number:,}"
        self._note(
            part, f"{part} {told}", f"{was:,}, now {number:,}" if setting.form == "change" else was and f"{was:,}"
        )

    def _in_words(self, part: str, words: str | None) -> None:
        """`words` is None for "none"."""
        character = self.character
        if part == "NPC":
            npc = words is not None and yes_or_no(words or "yes", part)
            self.character = replace(character, npc=npc)
            return self._note(part, "a non-player character" if npc else "a player's character")
        if words == "" or (words is None and part not in ("borrowed", "bought", "player")):
            raise Malformed(f'Say which {part}: write its name after "{part}".')
        if part == "bought":
            return self._bought(words)
        if part in NATIVE:
            return self._native_part(part, words or "")
        key = "borrowed_field" if part == "borrowed" else part
        find: dict[str, Callable[[str], str]] = {
            "archetype": find_archetype,
            "species": find_species,
            "borrowed": self._field_named,
            "player": proper,
        }
        value, was = find[part](words) if words else "", getattr(character, key)
        self.character = replace(character, **{key: value})
        if part == "archetype" and character.levels and value not in character.levels:
            levels = {value if name == was else name: level for name, level in character.levels.items()}
            self.character = self.character.with_levels(levels)
        return self._note(part, f"{part} {value or 'taken off'}", was or None)

    def _bought(self, words: str | None) -> None:
        """Marks what the sheet has already as paid for with mojo, so that it is not counted as picks."""
        before = self.character
        step = str(find_purchase(words, before, self._rulebook)) if words else None
        self.character = replace(before, bought=(*before.bought, step) if step else ())
        if len(at_creation(self.character)[1]) > len(at_creation(before)[1]) and step:
            raise Refused(f"{before.name}'s sheet does not show {step}, so it cannot be marked as bought.")
        self.changes.append((f"{step} marked as bought" if step else "nothing marked as bought", None))

    def _native_part(self, part: str, words: str) -> None:
        native = self.character.native
        if part == "culture":
            name = filed_field(culture_of(words), self._rulebook)
            name = same(name, self.character.fields.keys() - {native and native.culture}) or name
        else:
            name = filed_skill(etiquette_of(words) if part == "etiquette" else words, self._rulebook)
        self._note(part, f"{part} {name}", native and getattr(native, part))
        if native:
            self.character = _with_native(self.character, native, replace(native, **{part: name}))
            return
        self._native[part] = name
        if len(self._native) == len(NATIVE):
            self.character = replace(self.character, native=Native(**self._native))
            self.character = self.character.with_native_culture(self._rulebook.start.native_bonus)

    def _field_named(self, typed: str) -> str:
        held = beginning(typed, self.character.fields) if not kind_of(typed) else []
        name = self._namer.written_field(only(typed, held) if held else typed)
        return with_native_names(Named(name), self.character).field

    def _field(self, setting: Setting) -> None:
        """A field's number is its bonus, with or without a sign. Its skills are added to those that it has."""
        typed = Named.of_purchase(setting.name)
        self._refuse_stranger(typed.field)
        name = self._field_named(Quoted(typed.field) if isinstance(setting.name, Quoted) else typed.field)
        held = self.character.fields.get(name)
        skills = [self._skill_named(each) for each in (typed.skill, setting.words, *setting.skills) if each]
        if setting.form == "words" and not skills:
            raise Malformed(f'{name} needs its bonus or a skill, as in "{name} +1".')
        bonus = (held or Field(1)).bonus if setting.form == "words" else setting.number
        if not 1 <= bonus <= LARGEST_NUMBER:
            raise Malformed(f"The bonus of {name} must be from +1 to {LARGEST_NUMBER:+,}.")
        self.character = self.character.with_field(name, replace(held or Field(1), bonus=bonus).learning(*skills))
        if setting.form == "words":
            self.changes.append((f"{name}: {listed(skills)}", None))
        else:
            taught = f" with {listed(skills)}" if skills else ""
            self._note(name, f"{name} {bonus:+d}{taught}", f"{held.bonus:+d}" if held and held.bonus != bonus else None)

    def _skill_named(self, typed: str) -> str:
        return with_native_names(Named(skill=self._namer.written_skill(typed)), self.character).skill

    def _refuse_stranger(self, typed: str) -> None:
        if fold(typed) in self._namer.fields or kind_of(typed) or beginning(typed, self.character.fields):
            return
        if fields := self.character.holding(typed) or self._rulebook.teaching(typed):
            skill = self._namer.written_skill(typed)
            raise Ambiguous(f'{skill} is a skill, and only its field has a bonus: write "{fields[0]} +1 ({skill})".')
        near = suggestion(typed, [*RANGES, *WORDED, *self._rulebook.field_names.values()])
        raise Unknown(f'A d20 sheet has no score or field "{typed}". {near}')

    def _strike(self, typed: str) -> None:
        """Takes off a field, a skill, or a skill under one field."""
        character, named = self.character, Named.of_purchase(typed)
        field = same(named.field, character.fields)
        skill = named.skill if named.skill or field else named.field
        holding = [name for name in character.holding(skill) if name == field or not named.skill] if skill else []
        if not (holding if skill else field):
            raise Absent(
                f'{character.name} has no "{typed}". {suggestion(typed, [*character.fields, *character.skills])}'
            )
        if len(holding) > 1:
            choices = listed((f'"{name}: {skill} none"' for name in holding), "or")
            raise Ambiguous(f"{character.name} has {skill} in more than one field. Write {choices}.")
        name = holding[0] if skill else str(field)
        if name == LANGUAGE_SCIENCE and not skill:
            character = character.with_language_at_home()
        after = character.with_field(name, character.fields[name].without(skill) if skill else None)
        if after.with_native_culture(1) != after:
            raise Refused('The native culture comes by itself. It can be corrected, as in "language Anglish".')
        self.character = after
        self.changes.append((f"{same(skill, character.skills) if skill else name} taken off", None))


class Absent(Unknown):
    """What was to be taken off a sheet is not on it."""


def _with_figure(character: Character, part: str, number: int | None) -> Character:
    def written(table: dict[str, int]) -> dict[str, int]:
        return {name: value for name, value in (table | {part: number}).items() if value is not None}

    if part in ABILITIES:
        return replace(character, abilities=written(character.abilities))
    if part in SAVES:
        return replace(character, saves=written(character.saves))
    if part in ARCHETYPES:
        return character.with_levels(written(character.archetypes))
    return replace(character, **{part: number})


def _without(character: Character, gone: str) -> dict[str, Any]:
    key = "bought" if gone in character.bought else "picked"
    steps = list(getattr(character, key))
    steps.remove(gone)
    return {key: tuple(steps)}


def _with_native(character: Character, old: Native, new: Native) -> Character:
    """The culture's field, and all that was added to it, follows a corrected name."""
    for was, now in ((old.language, new.language), (old.etiquette, new.etiquette)):
        holding = character.holding(was)
        for name in [old.culture] if old.culture in holding else holding[:1] if was != now else []:
            character = character.with_field(name, character.fields[name].without(was).learning(now))
    if old.culture != new.culture and (moved := character.fields.get(old.culture)):
        there = character.fields.get(new.culture, moved)
        merged = Field(max(moved.bonus, there.bonus), moved.skills).learning(*there.skills)
        character = character.with_field(old.culture, None).with_field(new.culture, merged)

    def followed(steps: Sequence[str]) -> tuple[str, ...]:
        named = map(Named.of_purchase, steps)
        return tuple(str(replace(step, field=new.culture) if step.field == old.culture else step) for step in named)

    return replace(character, native=new, bought=followed(character.bought), picked=followed(character.picked))


def from_line(name: str, text: str, npc: bool, rulebook: Rulebook) -> tuple[Character, list[str]]:
    pen = Pen(Character(name=proper(name), npc=npc), rulebook, new=True)
    pen.write(pen.read(text) if text.strip() else [])
    return pen.finish()


class Set(SheetMove, frozen=True):
    rules: ClassVar = "fields"
    kind: ClassVar = "set"
    what: ClassVar = "Changing a d20 sheet"

    text: str

    def play(self, at: Situation[Character, Rulebook]) -> Outcome:
        edits, notes, passed_over = [], [], []
        for before in at.characters:
            pen = Pen(before, at.rulebook)
            try:
                pen.write(pen.read(self.text))
            except Absent as error:
                if at.named:
                    raise
                passed_over.append(error)
                notes.append(f"{before.name} is left as before. {error.cause}")
                continue
            after, remarks = pen.finish()
            words = (told if was is None else f"{told} (was {was})" for told, was in pen.changes)
            told = ", ".join(told for told, _ in pen.changes)
            edits.append(Edit(after, f"{after.name}: {', '.join(words)}", f"{after.name}: {told}"))
            notes += remarks
        if passed_over and not edits:
            raise passed_over[0]
        return Outcome(edits, notes=list(dict.fromkeys(notes)))
