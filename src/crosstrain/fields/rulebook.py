"""The catalogue of fields, which house rules overlay."""

from functools import cached_property

from msgspec import Struct

from crosstrain.core.names import fold

GENERAL = "General"
CULTURE = "Culture"
LANGUAGE_SCIENCE = "Language Science"

# Each kind of field, and the scores that its skills usually take.
KINDS = {
    "Art": ("Charisma", "Perception"),
    "Craft": ("Wisdom", "Willpower"),
    "Science": ("Intelligence", "Learning"),
    CULTURE: ("Intelligence", "Charisma"),
}
OTHER_SPELLINGS = {"blacksmith": "Blacksmithing", "herbsandspices": "Herbs & Spices"}


class Listing(Struct, frozen=True, omit_defaults=True):
    """A field in the catalogue. `archetypes` is inferred, except for those under `attested`."""

    archetypes: tuple[str, ...] = ()
    attested: tuple[str, ...] = ()
    skills: tuple[str, ...] = ()
    subjects: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()


class Rulebook(Struct, frozen=True, dict=True):
    fields: dict[str, Listing]

    @cached_property
    def field_names(self) -> dict[str, str]:
        """By folded name or alias. `Culture` stands for every culture, and is no field itself."""
        named = {name: listing for name, listing in self.fields.items() if name != CULTURE}
        return {fold(spelling): name for name, listing in named.items() for spelling in (*listing.aliases, name)}

    @cached_property
    def skill_names(self) -> dict[str, str]:
        return OTHER_SPELLINGS | {fold(skill): skill for listing in self.fields.values() for skill in listing.skills}

    def listing(self, field: str) -> Listing | None:
        return self.fields.get(field) or (self.fields[CULTURE] if kind_of(field) == CULTURE else None)

    def teaching(self, skill: str) -> list[str]:
        """The fields that fit a skill by their list alone, which no Culture does."""
        return [
            name
            for name, listing in self.fields.items()
            if kind_of(name) != CULTURE and fold(skill) in map(fold, listing.skills)
        ]


def kind_of(field: str) -> str | None:
    last = field.split()[-1].title()
    return last if last in KINDS else None
