"""A d20 character."""

from typing import Annotated, ClassVar

from msgspec import Meta, Struct

from crosstrain.core import character as core
from crosstrain.core.names import same
from crosstrain.core.validation import LARGEST_NUMBER, Number, Pool
from crosstrain.fields.abilities import ARCHETYPES, SAVES, major, minor, species_bonus

Positive = Annotated[int, Meta(ge=1, le=LARGEST_NUMBER)]
Signed = Annotated[int, Meta(ge=-LARGEST_NUMBER, le=LARGEST_NUMBER)]

SAVE_BASE = 4


class Field(Struct, frozen=True):
    """All of its skills share the one bonus."""

    bonus: Signed
    skills: tuple[str, ...] = ()

    def holds(self, skill: str) -> bool:
        return same(skill, self.skills) is not None


class Native(Struct, frozen=True):
    culture: str
    language: str
    etiquette: str


class Character(core.Character, frozen=True, kw_only=True):
    """`archetype` is the one at creation. With more than one, `levels` is given in place of `level`."""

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
    abilities: dict[str, Positive] = {}
    saves: dict[str, Signed] = {}
    native: Native | None = None
    fields: dict[str, Field] = {}

    @property
    def archetypes(self) -> dict[str, int]:
        """Each archetype, with its level."""
        return self.levels or {self.archetype: self.level}

    @property
    def archetypal_scores(self) -> list[str]:
        return [score for name in self.archetypes for score in (ARCHETYPES[name].ability, ARCHETYPES[name].save)]

    @property
    def total_level(self) -> int:
        return sum(self.archetypes.values())

    def score(self, name: str) -> int:
        """An ability, or a saving roll: as the sheet states it, or else worked out."""
        if name not in SAVES:
            return self.abilities[name]
        return self.saves[name] if name in self.saves else sum(self.save_parts(name).values())

    def save_parts(self, name: str) -> dict[str, int]:
        save = SAVES[name]
        levels = (level if ARCHETYPES[of].save == name else level // 2 for of, level in self.archetypes.items())
        return {
            "base": SAVE_BASE,
            save.major: major(self.abilities[save.major]),
            save.minor: minor(self.abilities[save.minor]),
            self.species: species_bonus(self.species, name, self.abilities["Intelligence"]),
            "level": sum(levels),
        }

    def holding(self, skill: str) -> list[str]:
        return sorted(name for name, field in self.fields.items() if field.holds(skill))
