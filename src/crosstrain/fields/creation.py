"""Making a character: where its picks come from, what they bought, and whether that is legal."""

from collections.abc import Iterable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from crosstrain.core.answer import Answer, Explanation, Line
from crosstrain.core.names import fold
from crosstrain.core.phrases import counted, listed
from crosstrain.fields.abilities import ARCHETYPES, major, minor
from crosstrain.fields.character import LANGUAGE_SCIENCE, Character, Field, Named
from crosstrain.fields.rulebook import CULTURE, Rulebook, kind_of

Item = tuple[int, str]  # A number of picks, and what for.


class Ledger(Struct, frozen=True):
    name: str
    sources: tuple[Item, ...] = ()
    spending: tuple[Item, ...] = ()
    faults: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def total(self) -> int:
        return sum(picks for picks, _ in self.sources)

    @property
    def spent(self) -> int:
        return sum(picks for picks, _ in self.spending)

    @property
    def left(self) -> int:
        return self.total - self.spent

    def answer(self) -> Answer:
        count = f" · {self.spent} of {counted(self.total, 'pick')} spent" if self.sources else ""
        left = f", {self.left} left" if self.left > 0 else ""
        explanation = Explanation(
            title=self.name,
            headline=f"{'Not legal' if self.faults else 'Legal'}{count}{left}",
            tone="bad" if self.faults else "good",
            parts=tuple(self._parts()),
            notes=self.notes,
        )
        picks = {"total": self.total, "spent": self.spent, "left": self.left}
        data = {"name": self.name, "legal": not self.faults, "faults": self.faults, "picks": picks}
        return Answer(data | {"notes": self.notes}, explanation)

    def _parts(self) -> Iterator[Explanation]:
        if self.faults:
            faults = (Line(f"{number}.", fault) for number, fault in enumerate(self.faults, 1))
            yield Explanation("To mend", tone="bad", lines=tuple(faults))
        if self.sources:
            earned = (Line(f"{picks:+d}", why) for picks, why in self.sources)
            yield Explanation(lines=(*earned, Line(str(self.total), "picks", total=True)))
            spent = (Line(str(picks), what) for picks, what in self.spending)
            yield Explanation(lines=(*spent, Line(str(self.spent), "spent", total=True)))


def pick_sources(character: Character, rulebook: Rulebook) -> list[Item]:
    scores = character.abilities
    sources = [
        (rulebook.base_picks[character.archetype], f"base, as a {character.archetype}"),
        (major(scores["Intelligence"]), f"Intelligence {scores['Intelligence']}, as major"),
        (minor(scores["Charisma"]), f"Charisma {scores['Charisma']}, as minor"),
        (minor(scores["Wisdom"]), f"Wisdom {scores['Wisdom']}, as minor"),
        (sum(character.age > age for age in rulebook.start.ages), f"age {character.age}"),
    ]
    short = -sum(picks for picks, _ in sources)
    return [*sources, (short, "ruling: never below 0")] if short > 0 else sources


def free_fields(character: Character, rulebook: Rulebook) -> dict[str, Field]:
    """What a character has before any pick."""
    free = {}
    if native := character.native:
        free[native.culture] = Field(rulebook.start.native_bonus, (native.language, native.etiquette))
    if character.species == "Dwarf":
        free["Survival Craft"] = Field(1, ("Spelunking",))
    return free


def at_creation(character: Character) -> tuple[Character, list[str]]:
    """The sheet with its native language at home and all that came later taken off, and what could not be."""
    character, unshown = character.with_language_at_home(), []
    # Bonuses come off first, so that a field's last skill closes it in whatever order they are listed.
    for written in sorted((*character.picked, *character.bought), key=lambda written: ":" in written):
        if earlier := character.shrunk(Named.of_purchase(written)):
            character = earlier
        else:
            unshown.append(written)
    return character, unshown


def ledger(character: Character, rulebook: Rulebook) -> Ledger:
    if character.lacking and character.npc:
        return Ledger(character.name, notes=("With no archetype or only some scores, there are no picks to count.",))
    if character.lacking:
        return Ledger(character.name, faults=(f"A player's character needs {listed(character.lacking)}.",))
    made, unshown = at_creation(character)
    free = free_fields(made, rulebook)
    spending = [_spent_on(made, name, free.get(name), rulebook) for name in made.fields]
    later = map(Named.of_purchase, character.picked)
    spending += [(rulebook.cost(character, step, pick=True), f"{describe(step)}, later") for step in later]
    counts = Ledger(character.name, tuple(pick_sources(made, rulebook)), tuple(spending))
    faults = [
        *(
            f'"{each}" is listed as bought, but the sheet does not show it. Add it, or strike it off.'
            for each in unshown
        ),
        *_origin_faults(made, rulebook),
        *_field_faults(made, free, character.language_has_moved),
    ]
    if counts.left < 0:
        faults.append(
            f"{counted(counts.spent, 'pick')} spent of {counts.total}. "
            f"Give up {-counts.left}: lower a bonus or drop a skill. What mojo paid for can be marked as bought."
        )
    return replace(counts, faults=tuple(faults), notes=tuple(_notes(character, made.fields.keys() - free, rulebook)))


def picks_left(character: Character, rulebook: Rulebook) -> int:
    return max(0, ledger(character, rulebook).left)


def describe(step: Named) -> str:
    return str(step) if step.skill else f"+1 to {step.field}"


def _notes(character: Character, opened: Iterable[str], rulebook: Rulebook) -> Iterator[str]:
    yield from filter(None, (rulebook.affinity(character, name).doubt for name in sorted(opened)))
    if character.language_has_moved:
        yield f"The native language has moved to {LANGUAGE_SCIENCE}, free."
    if character.bought:
        yield f"Bought with mojo, and so not picks: {listed(character.bought, most=50)}."


def _origin_faults(character: Character, rulebook: Rulebook) -> Iterator[str]:
    ability, lowest = ARCHETYPES[character.archetype].ability, rulebook.start.lowest_ability
    if character.abilities[ability] < lowest:
        yield (
            f"A {character.archetype} needs {ability} {lowest} or more, and has "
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


def _spent_on(character: Character, name: str, gift: Field | None, rulebook: Rulebook) -> Item:
    field, prices, affinity = character.fields[name], rulebook.pick_prices, rulebook.affinity(character, name)
    skills = Field(0).learning(*field.skills).skills
    start = gift or Field(1, skills[:1])
    opening = 0 if gift else prices.of_field(affinity)
    parts = [f"free at {gift.bonus:+d}" if gift else f"{opening} to open ({affinity.label})"]
    if raised := max(0, field.bonus - start.bonus) * prices.bonus:
        parts.append(f"{raised} for {field.bonus:+d}")
    further = [skill for skill in skills if not start.holds(skill)]
    if learnt := len(further) * prices.of_skill(affinity):
        parts.append(f"{learnt} for {listed(further)}")
    return opening + raised + learnt, f"{name}: {', '.join(parts)}"
