"""Finding a score, a task, a field or a skill by what was typed."""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property

from crosstrain.core.errors import Ambiguous, Malformed, Unknown
from crosstrain.core.names import (
    beginning,
    fold,
    only,
    proper,
    refuse_pair,
    refuse_slip,
    same,
    slips,
    suggestion,
)
from crosstrain.core.notation import Quoted, Vocabulary, plain, spell
from crosstrain.core.phrases import listed
from crosstrain.fields.abilities import ABILITIES, SAVES, SCORES, score_named
from crosstrain.fields.character import Character, Named
from crosstrain.fields.rulebook import CULTURE, ETIQUETTE, KINDS, Rulebook, kind_of, last_word

NATIVE_CULTURE = "Native Culture"
NATIVE_LANGUAGE = "Native Language"


def spelt(named: Named) -> str:
    """As a test must write it."""
    literal = isinstance(named.skill or named.field, Quoted)
    return spell(Quoted(named) if literal else str(named), difficulties=True)


def culture_of(people: str) -> str:
    """`Dwarven` and `Dwarven Culture` both name the field."""
    if ":" in people or '"' in people:
        raise Malformed("A culture's name cannot hold a colon or a quotation mark.")
    return _ending_in(CULTURE, proper(people, "culture"))


def etiquette_of(manners: str) -> str:
    """`Court` and `Court Etiquette` both name the skill."""
    return _ending_in(ETIQUETTE, proper(manners, "etiquette"))


def _ending_in(word: str, name: str) -> str:
    return name if fold(last_word(name)) == fold(word) else f"{name} {word}"


def filed_field(written: str, rulebook: Rulebook) -> str:
    """A field as the catalogue spells it, or else a table's own, whose last word must be its kind."""
    written = proper(written, "field's name")
    if known := rulebook.field_names.get(fold(written)):
        return known
    if meant := slips(written, rulebook.fields):
        raise Unknown(f'There is no field "{written}". Did you mean {listed(meant, "or")}?')
    if written.title() == CULTURE:
        raise Malformed('A culture is named for its people, as in "Fen Culture".')
    if kind_of(written) is None or written.title() in KINDS or ":" in written:
        raise Malformed(
            f'"{written}" is no field: a field has a name and then its kind, {listed(KINDS, "or")}. '
            + suggestion(written, rulebook.field_names.values())
        )
    return written


def filed_skill(written: str, rulebook: Rulebook) -> str:
    return rulebook.skill_names.get(fold(written)) or proper(written, "skill's name")


def near_misses(skills: Iterable[str], rulebook: Rulebook) -> Iterator[str]:
    """A skill is written down as it was typed, so one that is nearly a listed one is pointed out."""
    known = set(rulebook.skill_names.values())
    for skill in skills:
        if fold(skill) not in rulebook.skill_names and (meant := slips(skill, known) or beginning(skill, known)):
            yield f'"{skill}" is kept as a skill of its own. Was {listed(meant, "or", most=4)} meant?'


def with_native_names(named: Named, character: Character) -> Named:
    """With what `Native Culture` and `Native Language` mean for one character."""
    field, skill, native = named.field, named.skill, character.native
    if native and field == NATIVE_CULTURE:
        field = native.culture
    if native and skill == NATIVE_LANGUAGE:
        skill = native.language
    return Named(field, skill)


def as_rolled_by(named: Named, character: Character) -> Named:
    """In a roll, `Etiquette` too means the character's own."""
    named = with_native_names(named, character)
    if fold(last_word(named.skill)) == fold(ETIQUETTE) and not character.holding(named.skill):
        return Named(named.field, _etiquette(named, character))
    return named


def _etiquette(named: Named, character: Character) -> str:
    native = character.native.etiquette if character.native else None
    skills = character.fields[named.field].skills if named.field in character.fields else character.skills
    held = {etiquette_of(skill): skill for skill in skills if skill in (native, etiquette_of(skill))}
    if fold(named.skill) != fold(ETIQUETTE):
        return held.get(same(named.skill, held) or "", named.skill)
    if len(held) > 1:
        raise Ambiguous(f"Which etiquette? {character.name} has {listed(held.values())}.")
    return next(iter(held.values()), named.skill)


class Namer:
    """Reads names as the players of some characters would mean them."""

    def __init__(self, characters: Iterable[Character], rulebook: Rulebook) -> None:
        self.characters, self.rulebook = list(characters), rulebook
        self.fields = dict(rulebook.field_names)
        self.skills = rulebook.skill_names | {fold(ETIQUETTE): ETIQUETTE}
        for character in self.characters:
            self.fields |= {fold(name): name for name in character.fields}
            self.skills |= {fold(skill): skill for skill in character.skills}
        self.fields[fold(NATIVE_CULTURE)] = NATIVE_CULTURE
        self.skills[fold(NATIVE_LANGUAGE)] = NATIVE_LANGUAGE

    @cached_property
    def names(self) -> list[str]:
        return [*self.skills.values(), *self.fields.values()]

    def vocabulary(self, people: Collection[str] = ()) -> Vocabulary:
        return Vocabulary([*SCORES, *self.rulebook.tasks, *self.names], people, difficulties=True)

    def knows(self, skill: str) -> bool:
        return fold(skill) in self.skills

    def task(self, typed: str) -> str | None:
        """By its name, or by a beginning that nothing else has."""
        if task := same(typed, self.rulebook.tasks):
            return task
        tasks = [] if isinstance(typed, Quoted) else beginning(typed, self.rulebook.tasks)
        return only(typed, tasks) if tasks and not beginning(typed, [*SCORES, *self.names]) else None

    def score(self, typed: str) -> str | None:
        """By its name, or a unique beginning that is no skill. In quotes, Learning is the skill."""
        if self.knows(typed):
            return None if isinstance(typed, Quoted) else score_named(typed)
        if score := score_named(typed):
            return score
        if scores := beginning(typed, SCORES):
            return only(typed, scores)
        refuse_slip(typed, [*SCORES, *self.rulebook.tasks])
        return None

    def called(self, typed: str) -> Named:
        """What stands in the parentheses, where a score would pass for a skill that nobody has, and cost a roll."""
        if isinstance(typed, Quoted) or self.knows(typed) or beginning(typed, self.names):
            score = same(typed, ABILITIES)
        else:
            score = self.score(typed)
        if score in SAVES:
            raise Ambiguous(f"{typed} is a saving roll, and so goes first. If it is a skill, put it in double quotes.")
        if score:
            raise Ambiguous(f'How much does {score} contribute? Write "{score} major" or "{score} minor".')
        return self.find(typed)

    def find(self, typed: str) -> Named:
        """By name, then unique beginning. Anything else but a slip is a skill that nobody holds."""
        if fold(typed) in self.skills:
            return Named(skill=self.skills[fold(typed)])
        if fold(typed) in self.fields:
            return Named(field=self.fields[fold(typed)])
        field, _, skill = (part.strip() for part in typed.partition(":"))
        if field and skill:
            return Named(self.field(field), self._skill(Quoted(skill) if isinstance(typed, Quoted) else skill))
        if not isinstance(typed, Quoted):
            if fits := beginning(typed, self.names):
                return self.find(only(typed, fits))
            refuse_slip(typed, self.names)
            refuse_pair(typed.replace("/", "&"), self.names)
            if meant := same(typed.lower().removesuffix(" skill"), self.names):
                raise Unknown(f'"{typed}" is not known. Did you mean {meant}?')
        is_field = " " in typed and kind_of(typed)
        return Named(field=typed) if is_field else Named(skill=typed)

    def field(self, typed: str) -> str:
        if fold(typed) not in self.fields and (fits := beginning(typed, self.fields.values())):
            return only(typed, fits)
        return self.written_field(typed)

    def _skill(self, typed: str) -> str:
        if not self.knows(typed) and not isinstance(typed, Quoted):
            if fits := beginning(typed, self.skills.values()):
                return only(typed, fits)
            refuse_slip(typed, self.skills.values())
        return self.skills.get(fold(typed), typed)

    def written_field(self, typed: str) -> str:
        """For a sheet, where no beginning is completed."""
        if known := self.fields.get(fold(typed)):
            return known
        if not isinstance(typed, Quoted) and kind_of(typed) == CULTURE:
            refuse_slip(typed, self.fields.values())
        return filed_field(str(typed), self.rulebook)

    def written_skill(self, typed: str) -> str:
        return self.skills.get(fold(typed)) or proper(typed, "skill's name")


def find_purchase(typed: str, character: Character, rulebook: Rulebook, *, look_up: bool = False) -> Named:
    """`War Craft` is +1, and `War Craft: Bowyer` a skill or a new field. A `look_up` may cut the field's name short."""
    typed, namer = plain(proper(typed, "purchase")), Namer([character], rulebook)
    bracketed = re.fullmatch(r"([^:(]+)\((.+)\)", typed)
    step = Named.of_purchase(f"{bracketed[1]}: {bracketed[2]}" if bracketed else typed)
    field = step.field.replace('"', "")
    if not step.skill:
        field = re.sub(r" ?\+ ?1$", "", field)
        _refuse_bare_skill(field, character, namer)
    elif '"' not in step.skill and not namer.knows(step.skill):
        if re.search(r"[,;]|\+ ?[0-9]| - ?[0-9]", step.skill):
            raise Malformed("A purchase is one skill, or +1 to a field. If this is one skill, put it in double quotes.")
        if all(map(namer.knows, re.split(r" and | ?& ?", step.skill))):
            raise Malformed(f'"{step.skill}" is more than one skill. Buy each by itself.')
    skill = step.skill and namer.written_skill(step.skill.replace('"', ""))
    field = Quoted(field) if '"' in step.field else field
    field = namer.field(field) if look_up else namer.written_field(field)
    return with_native_names(Named(field, skill), character)


def _refuse_bare_skill(typed: str, character: Character, namer: Namer) -> None:
    if fold(typed) in namer.fields or (" " in typed and kind_of(typed)):
        return
    if fields := sorted({*namer.rulebook.teaching(typed), *character.holding(typed)}):
        choices = listed((f'"{field}: {namer.written_skill(typed)}"' for field in fields), "or")
        raise Ambiguous(f"A skill is bought under a field: write {choices}.")
    if not beginning(typed, namer.fields.values()):
        near = suggestion(typed, namer.rulebook.field_names.values())
        raise Unknown(f'There is no field "{typed}". A skill goes after its field, as in "War Craft: Bowyer". {near}')
