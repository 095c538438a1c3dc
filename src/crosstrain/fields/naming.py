"""Finding a field or a skill by what was typed."""

from collections.abc import Iterable

from msgspec import Struct

from crosstrain.core.errors import Malformed, Unknown
from crosstrain.core.names import beginning, fold, only, proper, refuse_pair, refuse_slip, slips, suggestion
from crosstrain.core.notation import Quoted, spell
from crosstrain.core.wording import listed
from crosstrain.fields.character import Character
from crosstrain.fields.rulebook import CULTURE, KINDS, Rulebook, kind_of


class Named(Struct, frozen=True):
    """A skill, a field, or a skill under a field."""

    field: str = ""
    skill: str = ""

    def __str__(self) -> str:
        return ": ".join(filter(None, (self.field, self.skill)))

    @classmethod
    def of_purchase(cls, written: str) -> "Named":
        """`War Craft`, or `War Craft: Bowyer`."""
        field, _, skill = written.partition(":")
        return cls(field.strip(), skill.strip())

    def spelt(self) -> str:
        """As a test must write it."""
        literal = isinstance(self.skill or self.field, Quoted)
        return spell(Quoted(self) if literal else str(self), difficulties=True)


def filed_field(written: str, rulebook: Rulebook) -> str:
    """A field as the catalogue spells it, or else a table's own, whose last word must be its kind."""
    written = proper(written, "field's name")
    if known := rulebook.field_names.get(fold(written)):
        return known
    if meant := slips(written, rulebook.field_names.values()):
        raise Unknown(f'There is no field "{written}". Did you mean {listed(meant, "or")}?')
    if kind_of(written) is None or written.title() == CULTURE or ":" in written:
        raise Malformed(
            f'"{written}" is no field: a field has a name and then its kind, {listed(KINDS, "or")}. '
            + suggestion(written, rulebook.field_names.values())
        )
    return written


def filed_skill(written: str, rulebook: Rulebook) -> str:
    return rulebook.skill_names.get(fold(written)) or proper(written, "skill's name")


class Namer:
    """Reads names as one character's player would mean them."""

    def __init__(self, characters: Iterable[Character], rulebook: Rulebook) -> None:
        self.rulebook = rulebook
        self.fields = dict(rulebook.field_names)
        self.skills = dict(rulebook.skill_names)
        for character in characters:
            self.fields |= {fold(name): name for name in character.fields}
            self.skills |= {fold(skill): skill for field in character.fields.values() for skill in field.skills}
            if character.native:
                self.fields["nativeculture"] = character.native.culture
                self.skills["nativelanguage"] = character.native.language

    @property
    def names(self) -> list[str]:
        return [*self.skills.values(), *self.fields.values()]

    def find(self, typed: str) -> Named:
        """By name, then unique beginning. Anything else but a slip is a skill that nobody holds."""
        if fold(typed) in self.skills:
            return Named(skill=self.skills[fold(typed)])
        if fold(typed) in self.fields:
            return Named(field=self.fields[fold(typed)])
        field, _, skill = (part.strip() for part in typed.partition(":"))
        if field and skill:
            return Named(self.field(field), self.skill(Quoted(skill) if isinstance(typed, Quoted) else skill))
        if not isinstance(typed, Quoted):
            if fits := beginning(typed, self.names):
                return self.find(only(typed, fits))
            refuse_slip(typed, self.names)
            refuse_pair(typed, self.names)
        is_field = " " in typed and kind_of(typed)
        return Named(field=typed) if is_field else Named(skill=typed)

    def field(self, typed: str) -> str:
        if fold(typed) in self.fields:
            return self.fields[fold(typed)]
        if fits := beginning(typed, self.fields.values()):
            return only(typed, fits)
        refuse_slip(typed, self.fields.values())
        return filed_field(typed, self.rulebook)

    def skill(self, typed: str) -> str:
        if fold(typed) in self.skills:
            return self.skills[fold(typed)]
        if not isinstance(typed, Quoted):
            if fits := beginning(typed, self.skills.values()):
                return only(typed, fits)
            refuse_slip(typed, self.skills.values())
        return typed

    def knows(self, skill: str) -> bool:
        return fold(skill) in self.skills
