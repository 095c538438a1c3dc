"""The figures, the catalogue of fields and the named tasks, which house rules overlay."""

from functools import cached_property

from msgspec import Struct

from crosstrain.core.names import fold, same
from crosstrain.core.phrases import listed
from crosstrain.core.validation import Number, Pool
from crosstrain.fields.character import Character, Field, Named, Positive

GENERAL = "General"
CULTURE = "Culture"
ETIQUETTE = "Etiquette"

# Each kind of field, and the scores that its skills usually take.
KINDS = {
    "Art": ("Charisma", "Perception"),
    "Craft": ("Wisdom", "Willpower"),
    "Science": ("Intelligence", "Learning"),
    CULTURE: ("Intelligence", "Charisma"),
}
# A field that lists one of these as a subject fits every skill that ends in it.
FITTING_SUBJECTS = ("History", "Survival", "Government", "Hierarchy", ETIQUETTE)
OTHER_SPELLINGS = {"blacksmith": "Blacksmithing", "herbsandspices": "Herbs & Spices"}


class Listing(Struct, frozen=True, omit_defaults=True):
    """A field in the catalogue. `archetypes` is inferred, except for those under `attested`."""

    archetypes: tuple[str, ...] = ()
    attested: tuple[str, ...] = ()
    skills: tuple[str, ...] = ()
    subjects: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()

    def teaches(self, skill: str) -> bool:
        subject = subject_of(skill)
        return fold(skill) in map(fold, self.skills) or bool(subject and same(subject, self.subjects))


class Affinity(Struct, frozen=True):
    """Whose field it is, for one character. `doubt` is a note for whenever an inferred entry decides a cost."""

    label: str
    archetypal: bool
    cheap: bool
    doubt: str = ""


class Prices(Struct, frozen=True):
    """In mojo or in picks. The other fields are those that are neither General nor archetypal."""

    field: Positive
    other_field: Positive
    skill: Positive
    other_skill: Positive
    bonus: Positive

    def of_field(self, affinity: Affinity) -> int:
        return self.field if affinity.cheap else self.other_field

    def of_skill(self, affinity: Affinity) -> int:
        return self.skill if affinity.cheap else self.other_skill


class Start(Struct, frozen=True, omit_defaults=True):
    """What a new character needs and gets. The archetype's ability is added to `mojo`, as major."""

    ages: tuple[Number, ...]
    lowest_ability: Number
    native_bonus: Positive
    experience: Pool
    experience_from: Number
    mojo: Number | None = None


class Advancement(Struct, frozen=True):
    experience_a_mojo: Number
    experience_a_level: Positive
    mojo_a_level: Number


class Culture(Struct, frozen=True, omit_defaults=True):
    languages: tuple[str, ...] = ()
    etiquettes: tuple[str, ...] = ()


class Task(Struct, frozen=True, omit_defaults=True):
    test: str
    note: str = ""
    secret: bool = False


class Rulebook(Struct, frozen=True, dict=True, omit_defaults=True):
    prices: Prices
    pick_prices: Prices
    base_picks: dict[str, Number]
    start: Start
    advancement: Advancement
    fields: dict[str, Listing]
    cultures: dict[str, Culture] = {}
    tasks: dict[str, Task] = {}

    @cached_property
    def field_names(self) -> dict[str, str]:
        """By folded name or alias. `Culture` stands for every culture, and is no field itself."""
        named = {name: listing for name, listing in self.fields.items() if name != CULTURE}
        spellings = {fold(spelling): name for name, each in named.items() for spelling in (*each.aliases, name)}
        return {fold(name): name for name in self.cultures} | spellings

    @cached_property
    def skill_names(self) -> dict[str, str]:
        return OTHER_SPELLINGS | {fold(skill): skill for listing in self.fields.values() for skill in listing.skills}

    def listing(self, field: str) -> Listing | None:
        return self.fields.get(field) or (self.fields[CULTURE] if kind_of(field) == CULTURE else None)

    def teaching(self, skill: str) -> list[str]:
        """The fields that fit a skill by their list alone, which no Culture does."""
        return [name for name, listing in self.fields.items() if kind_of(name) != CULTURE and listing.teaches(skill)]

    def lists(self, skill: str) -> bool:
        return fold(skill) in self.skill_names or bool(self.teaching(skill))

    def unlearned(self, character: Character, field: str) -> tuple[str, ...]:
        """The skills that a field lists and the character does not hold in it."""
        listing, held = self.listing(field), character.fields.get(field, Field(0))
        own = self.cultures.get(field, Culture())
        skills = (*own.languages, *own.etiquettes, *(listing.skills if listing else ()))
        return tuple(skill for skill in skills if not held.holds(skill))

    def affinity(self, character: Character, field: str) -> Affinity:
        if field == character.borrowed_field:
            return Affinity("borrowed", archetypal=True, cheap=True)
        if (listing := self.listing(field)) is None:
            doubt = f"{field} is not in the list, so it is priced as another archetype's. House rules can add it."
            return Affinity("unlisted", archetypal=False, cheap=False, doubt=doubt)
        doubt = ""
        if not set(character.archetypes) <= set(listing.attested):
            whose = listed((f"a {archetype}'s" for archetype in listing.archetypes), "or") or "nobody's"
            who = GENERAL if GENERAL in listing.archetypes else whose
            doubt = f"{field} is listed as {who}. That is inferred, and house rules can change it."
        if set(character.archetypes) & set(listing.archetypes):
            return Affinity("archetypal", archetypal=True, cheap=True, doubt=doubt)
        if GENERAL in listing.archetypes:
            return Affinity(GENERAL, archetypal=False, cheap=True, doubt=doubt)
        return Affinity("another archetype's", archetypal=False, cheap=False, doubt=doubt)

    def cost(self, character: Character, step: Named, pick: bool = False) -> int:
        """In mojo, or in picks. Only in mojo does a +1 grow dearer with the bonus."""
        prices = self.pick_prices if pick else self.prices
        if not step.skill:
            return prices.bonus + (0 if pick else max(0, character.fields[step.field].bonus))
        affinity = self.affinity(character, step.field)
        return prices.of_skill(affinity) if step.field in character.fields else prices.of_field(affinity)

    def next_level_at(self, character: Character) -> int:
        """Each level is one step of experience longer than the last."""
        level = character.total_level
        return self.advancement.experience_a_level * level * (level + 1) // 2

    def level_due(self, character: Character) -> str:
        """The reminder that a level is due, or nothing."""
        if character.experience < self.next_level_at(character):
            return ""
        return f"{character.name} is due level {character.total_level + 1}, for the Guide to grant."


def last_word(name: str) -> str:
    return name.rpartition(" ")[2]


def subject_of(skill: str) -> str | None:
    return same(last_word(skill), FITTING_SUBJECTS)


def kind_of(field: str) -> str | None:
    return last if (last := last_word(field).title()) in KINDS else None
