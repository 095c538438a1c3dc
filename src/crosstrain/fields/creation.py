"""Making a character: where its picks come from, what they bought, and whether that is legal."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from crosstrain.core.answer import Answer
from crosstrain.core.errors import Faults
from crosstrain.core.explanation import Explanation, Line
from crosstrain.core.names import fold
from crosstrain.core.wording import counted, listed
from crosstrain.fields.abilities import ARCHETYPES, major, minor
from crosstrain.fields.character import Character, Field
from crosstrain.fields.growth import language_has_moved, shrunk, with_language_in
from crosstrain.fields.naming import Named
from crosstrain.fields.rulebook import CULTURE, LANGUAGE_SCIENCE, Rulebook, kind_of
from crosstrain.fields.standing import standing

AGES = (20, 30, 50, 80, 120, 170, 230, 300)
LOWEST_ARCHETYPE_ABILITY = 9
NATIVE_BONUS = 2

Entry = tuple[int, str]  # A number of picks, and what for.


def pick_sources(character: Character) -> list[Entry]:
    scores = character.abilities
    sources = [
        (ARCHETYPES[character.archetype].picks, f"base, as a {character.archetype}"),
        (major(scores["Intelligence"]), f"Intelligence {scores['Intelligence']}, as major"),
        (minor(scores["Charisma"]), f"Charisma {scores['Charisma']}, as minor"),
        (minor(scores["Wisdom"]), f"Wisdom {scores['Wisdom']}, as minor"),
        (sum(character.age > age for age in AGES), f"age {character.age}"),
    ]
    short = -sum(picks for picks, _ in sources)
    return [*sources, (short, "ruling: never below 0")] if short > 0 else sources


def free_fields(character: Character) -> dict[str, Field]:
    """What a character has before any pick."""
    free = {}
    if native := character.native:
        free[native.culture] = Field(NATIVE_BONUS, (native.language, native.etiquette))
    if character.species == "Dwarf":
        free["Survival Craft"] = Field(1, ("Spelunking",))
    return free


def opening_picks(character: Character, field: str, rulebook: Rulebook) -> int:
    return 1 if standing(character, field, rulebook).cheap else 2


class Ledger(Struct, frozen=True):
    name: str
    sources: tuple[Entry, ...]
    spending: tuple[Entry, ...]
    faults: tuple[str, ...]
    notes: tuple[str, ...]

    @property
    def total(self) -> int:
        return sum(picks for picks, _ in self.sources)

    @property
    def spent(self) -> int:
        return sum(picks for picks, _ in self.spending)

    def answer(self) -> Answer:
        left = self.total - self.spent
        count = f"{self.spent} of {counted(self.total, 'pick')} spent"
        if left > 0:
            count += f", {left} left"
        explanation = Explanation(
            title=self.name,
            headline=f"{'Not legal' if self.faults else 'Legal'} · {count}",
            tone="bad" if self.faults else "good",
            parts=tuple(self._parts()),
            notes=self.notes,
        )
        picks = {"total": self.total, "spent": self.spent, "left": left}
        data = {
            "name": self.name,
            "legal": not self.faults,
            "faults": self.faults,
            "picks": picks,
            "notes": self.notes,
        }
        return Answer(data, explanation)

    def _parts(self) -> Iterator[Explanation]:
        if self.faults:
            faults = (Line(f"{number}.", fault) for number, fault in enumerate(self.faults, 1))
            yield Explanation("To mend", tone="bad", lines=tuple(faults))
        earned = (Line(f"{picks:+d}", why) for picks, why in self.sources)
        yield Explanation(lines=(*earned, Line(str(self.total), "picks", total=True)))
        spent = (Line(str(picks), what) for picks, what in self.spending)
        yield Explanation(lines=(*spent, Line(str(self.spent), "spent", total=True)))


def ledger(character: Character, rulebook: Rulebook) -> Ledger:
    faults = Faults()
    moved = language_has_moved(character)
    made = _at_creation(character, faults)
    free = free_fields(made)
    faults.extend(_origin_faults(made))
    faults.extend(_field_faults(made, free, moved))
    spending = tuple(_spent_on(made, name, free.get(name), rulebook) for name in made.fields)
    notes = [standing(made, name, rulebook).doubt for name in made.fields if name not in free]
    if moved:
        notes.append(f"The native language has moved to {LANGUAGE_SCIENCE}, free.")
    if character.bought:
        notes.append(f"Bought with mojo, and so not picks: {listed(character.bought, most=50)}.")
    counts = Ledger(character.name, tuple(pick_sources(made)), spending, (), tuple(filter(None, notes)))
    if (over := counts.spent - counts.total) > 0:
        faults.append(
            f"{counted(counts.spent, 'pick')} spent of {counts.total}. Give up {over}: lower a bonus, drop a skill, "
            "or list what mojo paid for under bought."
        )
    return replace(counts, faults=tuple(faults))


def _at_creation(character: Character, faults: Faults) -> Character:
    """The sheet with its native language back home, and its purchases taken off."""
    if character.native and language_has_moved(character):
        character = with_language_in(character, LANGUAGE_SCIENCE, character.native.culture)
    steps = map(Named.of_purchase, character.bought)
    # Bonuses come off first, so that a field's last skill closes it in whatever order they are listed.
    for step in sorted(steps, key=lambda step: bool(step.skill)):
        with faults.gathering():
            character = shrunk(character, step)
    return character


def _origin_faults(character: Character) -> Iterator[str]:
    ability = ARCHETYPES[character.archetype].ability
    if character.abilities[ability] < LOWEST_ARCHETYPE_ABILITY:
        yield (
            f"A {character.archetype} needs {ability} {LOWEST_ARCHETYPE_ABILITY} or more, and has "
            f"{character.abilities[ability]}. Raise it, or take another archetype."
        )
    if character.native is None:
        yield "There is no native culture. Name its culture, language and etiquette; they are free."
    elif kind_of(character.native.culture) != CULTURE:
        yield f"The native culture, {character.native.culture}, must be a Culture field. Name it for its people."


def _field_faults(character: Character, free: dict[str, Field], moved: bool) -> Iterator[str]:
    for name, gift in free.items():
        field = character.fields.get(name, Field(0))
        if field.bonus < gift.bonus:
            yield f"{name} comes free at {gift.bonus:+d}. Give it that bonus or more."
        if missing := [skill for skill in gift.skills if not field.holds(skill)]:
            yield f"{name} lacks {listed(missing)}, which comes free. Add it."
    for name, field in character.fields.items():
        if not field.skills and name not in free:
            besides = " besides the native language" if moved and name == LANGUAGE_SCIENCE else ""
            yield f"{name} has no skill{besides}. Name the one that it opened with, or drop the field."
        if field.bonus < 1 and name not in free:
            yield f"{name} is at {field.bonus:+d}, and a field opens at +1. Raise it, or drop the field."
        if len(set(map(fold, field.skills))) < len(field.skills):
            yield f"{name} lists a skill twice. Strike one out."


def _spent_on(character: Character, name: str, gift: Field | None, rulebook: Rulebook) -> Entry:
    field = character.fields[name]
    skills = list({fold(skill): skill for skill in field.skills}.values())
    if gift:
        opening, start, parts = 0, gift, [f"free at {gift.bonus:+d}"]
    else:
        opening, start = opening_picks(character, name, rulebook), Field(1, tuple(skills[:1]))
        parts = [f"{opening} to open ({standing(character, name, rulebook).label})"]
    if raised := max(0, field.bonus - start.bonus):
        parts.append(f"{raised} for {field.bonus:+d}")
    if further := [skill for skill in skills if not start.holds(skill)]:
        parts.append(f"{len(further)} for {listed(further)}")
    return opening + raised + len(further), f"{name}: {', '.join(parts)}"
