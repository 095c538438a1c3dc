"""A d20 character, and the ways in which its fields grow."""

from typing import Annotated, ClassVar, Self

from msgspec import Meta, Struct
from msgspec.structs import replace

from crosstrain.core import character as core
from crosstrain.core.errors import Ambiguous, Refused
from crosstrain.core.names import fold, same
from crosstrain.core.request import Hint
from crosstrain.core.validation import LARGEST_NUMBER, Number, Pool, Signed
from crosstrain.fields.abilities import ABILITIES, ARCHETYPES, SAVES, major, minor, species_bonus

Positive = Annotated[int, Meta(ge=1, le=LARGEST_NUMBER)]

SAVE_BASE = 4
LANGUAGE_SCIENCE = "Language Science"


class Named(Struct, frozen=True):
    """A skill, a field, or a skill under a field. As a purchase, a field alone is +1 to it."""

    field: str = ""
    skill: str = ""

    def __str__(self) -> str:
        return ": ".join(filter(None, (self.field, self.skill)))

    @classmethod
    def of_purchase(cls, written: str) -> "Named":
        field, _, skill = written.partition(":")
        return cls(field.strip(), skill.strip())


class Field(Struct, frozen=True):
    """All of its skills share the one bonus."""

    bonus: Signed
    skills: tuple[str, ...] = ()

    def holds(self, skill: str) -> bool:
        return same(skill, self.skills) is not None

    def learning(self, *skills: str) -> "Field":
        new = {fold(skill): str(skill) for skill in skills if not self.holds(skill)}
        return replace(self, skills=(*self.skills, *new.values()))

    def without(self, skill: str) -> "Field":
        held = same(skill, self.skills)
        return replace(self, skills=tuple(each for each in self.skills if each != held))


class Native(Struct, frozen=True):
    culture: str
    language: str
    etiquette: str


class ScoreWanted(Ambiguous):
    """A non-player character was written down without a score that is now needed."""

    def __init__(self, who: str, score: str) -> None:
        hint = Hint("Write it on the sheet", ("set", f"{score} N"), {"as": who})
        super().__init__(f"What is {who}'s {score}? The sheet does not have it yet.", hint=hint)
        self.who, self.score = who, score


class Character(core.Character, frozen=True, kw_only=True):
    """`archetype` is the one at creation. With more than one, `levels` is given in place of `level`.

    A non-player character may have no archetype, and only some scores.
    """

    rules: ClassVar[str] = "fields"

    archetype: str = ""
    species: str = "Human"
    age: Number = 0
    borrowed_field: str = ""
    level: Positive = 1
    levels: dict[str, Positive] = {}
    mojo: Pool = 0
    experience: Pool = 0
    bought: tuple[str, ...] = ()
    picked: tuple[str, ...] = ()  # Picks spent in a field that mojo had opened.
    abilities: dict[str, Positive] = {}
    saves: dict[str, Signed] = {}
    native: Native | None = None
    fields: dict[str, Field] = {}

    @property
    def archetypes(self) -> dict[str, int]:
        """Each archetype, with its level."""
        return self.levels or ({self.archetype: self.level} if self.archetype else {})

    @property
    def archetypal_scores(self) -> list[str]:
        return [score for name in self.archetypes for score in ARCHETYPES[name]]

    @property
    def total_level(self) -> int:
        return sum(self.levels.values()) or self.level

    @property
    def skills(self) -> list[str]:
        return sorted({skill for field in self.fields.values() for skill in field.skills}, key=fold)

    @property
    def lacking(self) -> list[str]:
        """What a player's character must have, and this one has not."""
        abilities = [name for name in ABILITIES if name not in self.abilities]
        return abilities if self.archetype else ["an archetype", *abilities]

    def score(self, name: str) -> int:
        """An ability, or a saving roll: as the sheet states it, or else worked out."""
        if (score := self.known_score(name)) is None:
            raise ScoreWanted(self.name, name)
        return score

    def known_score(self, name: str) -> int | None:
        if name not in SAVES or name in self.saves:
            return (self.abilities | self.saves).get(name)
        try:
            return sum(self.save_parts(name).values())
        except ScoreWanted:
            return None

    def save_parts(self, name: str) -> dict[str, int]:
        save = SAVES[name]
        levels = [level if ARCHETYPES[of].save == name else level // 2 for of, level in self.archetypes.items()]
        return {
            "base": SAVE_BASE,
            save.major: major(self.score(save.major)),
            save.minor: minor(self.score(save.minor)),
            self.species: species_bonus(self.species, name, self.score),
            "level": sum(levels) if levels else self.level // 2,
        }

    def holding(self, skill: str) -> list[str]:
        return sorted(name for name, field in self.fields.items() if field.holds(skill))

    def with_levels(self, levels: dict[str, int]) -> Self:
        archetype = self.archetype if self.archetype in levels else next(iter(levels), "")
        if len(levels) > 1:
            return replace(self, archetype=archetype, level=1, levels=levels)
        return replace(self, archetype=archetype, level=levels.get(archetype, self.level), levels={})

    def with_field(self, name: str, field: Field | None) -> Self:
        fields = {**self.fields, name: field}
        return replace(self, fields={key: kept for key, kept in fields.items() if kept})

    def with_native_culture(self, bonus: int) -> Self:
        """The native culture comes by itself, with its etiquette, and its language unless that has moved."""
        if (native := self.native) is None:
            return self
        free = (native.etiquette,) if self.language_has_moved else (native.language, native.etiquette)
        return self.with_field(native.culture, self.fields.get(native.culture, Field(bonus)).learning(*free))

    def grown(self, step: Named) -> Self | None:
        """With +1 to a field, another skill, or a new field. None if it has the skill, or no such field to raise."""
        field = self.fields.get(step.field)
        if not step.skill:
            return None if field is None else self.with_field(step.field, replace(field, bonus=field.bonus + 1))
        if field and field.holds(step.skill):
            return None
        return self.with_field(step.field, (field or Field(1)).learning(step.skill))

    def shrunk(self, step: Named) -> Self | None:
        """As it was before `step`, or None if the sheet does not show that step."""
        field = self.fields.get(step.field)
        if field is None or not (field.holds(step.skill) if step.skill else field.bonus > 1):
            return None
        field = field.without(step.skill) if step.skill else replace(field, bonus=field.bonus - 1)
        closed = step.skill and not field.skills and field.bonus <= 1
        return self.with_field(step.field, None if closed else field)

    @property
    def language_has_moved(self) -> bool:
        return self._native_language_in() == (False, True)

    @property
    def can_move_language(self) -> bool:
        return LANGUAGE_SCIENCE in self.fields and self._native_language_in() == (True, False)

    def _native_language_in(self) -> tuple[bool, bool]:
        """Whether it is in the native culture, and whether in Language Science."""
        holding = self.holding(self.native.language) if self.native else []
        return bool(self.native and self.native.culture in holding), LANGUAGE_SCIENCE in holding

    def with_language_moved(self) -> Self:
        """The native language moves to Language Science, free. Each field keeps its bonus and its other skills."""
        if LANGUAGE_SCIENCE not in self.fields:
            raise Refused(f"{self.name} needs {LANGUAGE_SCIENCE} before the native language can move there.")
        if self.native and LANGUAGE_SCIENCE in self.holding(self.native.language):
            raise Refused(f"{self.native.language} is in {LANGUAGE_SCIENCE} already.")
        if self.native is None or not self.can_move_language:
            raise Refused(f"{self.name}'s native culture holds no native language to move.")
        return self._carrying(self.native.language, self.native.culture, LANGUAGE_SCIENCE)

    def with_language_at_home(self) -> Self:
        if self.native and self.language_has_moved:
            return self._carrying(self.native.language, LANGUAGE_SCIENCE, self.native.culture)
        return self

    def _carrying(self, skill: str, source: str, target: str) -> Self:
        learnt = self.with_field(target, self.fields.get(target, Field(0)).learning(skill))
        return learnt.with_field(source, self.fields[source].without(skill))
