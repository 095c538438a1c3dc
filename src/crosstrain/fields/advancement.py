"""Advancing: what mojo buys, and levels."""

import re
from collections.abc import Iterator
from typing import ClassVar, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from crosstrain.core.answer import Answer, as_json
from crosstrain.core.errors import Ambiguous, Malformed, Refused, Unknown
from crosstrain.core.explanation import Explanation, Grid, Line
from crosstrain.core.move import Edit, Outcome, SheetMove, Situation
from crosstrain.core.names import proper, suggestion
from crosstrain.core.notation import Quoted
from crosstrain.core.request import Hint
from crosstrain.core.validation import LARGEST_POOL
from crosstrain.core.wording import listed
from crosstrain.fields.abilities import find_archetype
from crosstrain.fields.character import Character
from crosstrain.fields.growth import grown, unlearned, with_language_moved
from crosstrain.fields.naming import Named, Namer
from crosstrain.fields.rulebook import CULTURE, LANGUAGE_SCIENCE, Rulebook
from crosstrain.fields.standing import standing


class Cost(NamedTuple):
    cheap: int  # In a General or archetypal field.
    dear: int  # In any other.


NEW_FIELD = Cost(11, 15)
NEW_SKILL = Cost(5, 7)
RAISE_BASE = 4
MOJO_A_LEVEL = 10
EXPERIENCE_STEP = 1000


class Price(Struct, frozen=True):
    purchase: str
    cost: int
    reason: str
    notes: tuple[str, ...] = ()

    def answer(self, character: Character) -> Answer:
        left = character.mojo - self.cost
        purse = f"mojo held, which would leave {left}" if left >= 0 else f"mojo held, {-left} too few"
        explanation = Explanation(
            title=f"{character.name} · {self.purchase}",
            headline=f"{self.cost} mojo",
            lines=(Line(str(self.cost), self.reason), Line(str(character.mojo), purse)),
            notes=self.notes,
        )
        return Answer(as_json(self) | {"mojo": character.mojo, "affordable": left >= 0}, explanation)


def find_purchase(typed: str, character: Character, rulebook: Rulebook) -> Named:
    """`War Craft` is +1, and `War Craft: Bowyer` a skill or a new field."""
    typed = proper(typed, "purchase").translate(str.maketrans("“”", '""'))
    namer = Namer([character], rulebook)
    typed = re.sub(r"\s*\+\s*1$", "", typed)
    if (bracketed := re.fullmatch(r"([^:(]+)\((.+)\)", typed)) and not namer.knows(typed):
        typed = f"{bracketed[1]}: {bracketed[2]}"
    step = namer.find(Quoted(typed.replace('"', "")) if '"' in typed else typed.rstrip(": "))
    if step.field:
        return replace(step, field=namer.field(step.field))
    if fields := sorted({*rulebook.teaching(step.skill), *character.holding(step.skill)}):
        choices = listed((f'"{field}: {step.skill}"' for field in fields), "or")
        raise Ambiguous(f"A skill is bought under a field: write {choices}.")
    raise Unknown(
        f'There is no field "{typed}". For a skill, write "FIELD: {typed}". {suggestion(typed, namer.fields.values())}'
    )


def price(character: Character, step: Named, rulebook: Rulebook) -> Price:
    """Raises `Refused` for what cannot be bought at any price."""
    grown(character, step, rulebook)
    if not step.skill:
        bonus = character.fields[step.field].bonus
        reason = f"{bonus:+d} to {bonus + 1:+d}: {RAISE_BASE} + the present bonus"
        return Price(str(step), RAISE_BASE + max(0, bonus), reason)
    stands = standing(character, step.field, rulebook)
    what, cost = ("another skill", NEW_SKILL) if step.field in character.fields else ("a new field at +1", NEW_FIELD)
    notes = (stands.doubt,) if stands.doubt else ()
    return Price(str(step), cost.cheap if stands.cheap else cost.dear, f"{what} ({stands.label})", notes)


def purchased(character: Character, step: Named, rulebook: Rulebook) -> tuple[Character, Price]:
    paid = price(character, step, rulebook)
    if paid.cost > character.mojo:
        raise Refused(
            f"{step} costs {paid.cost} mojo, and {character.name} has {character.mojo}.",
            hint=Hint("The Guide can award more", ("award",), {"mojo": "N"}),
        )
    after = grown(character, step, rulebook)
    return replace(after, mojo=character.mojo - paid.cost, bought=(*character.bought, str(step))), paid


class Offer(Struct, frozen=True):
    """A line of the menu. One that `needs_skill` is for any skill that the Guide accepts, such as `skills`."""

    field: str
    cost: int
    what: str
    needs_skill: bool
    skills: tuple[str, ...]
    affordable: bool
    inferred: bool

    @property
    def row(self) -> tuple[str, ...]:
        field = f"any {self.field}" if self.field == CULTURE else self.field
        what = f"{self.what} *" if self.inferred else self.what
        return field, what, str(self.cost), "yes" if self.affordable else ""


def offers(character: Character, rulebook: Rulebook) -> Iterator[Offer]:
    unopened = [name for name in rulebook.fields if name not in character.fields]
    for name in (*sorted(character.fields), *unopened):
        held, skills = character.fields.get(name), unlearned(character, name, rulebook)
        if held:
            cost = price(character, Named(name), rulebook).cost
            yield Offer(name, cost, f"raise to {held.bonus + 1:+d}", False, (), cost <= character.mojo, False)
        any_skill = price(character, Named(name, "?"), rulebook)
        what = "another skill" if held else "new field"
        yield Offer(name, any_skill.cost, what, True, skills, any_skill.cost <= character.mojo, bool(any_skill.notes))


def menu(character: Character, rulebook: Rulebook) -> Answer:
    items = sorted(offers(character, rulebook), key=lambda offer: offer.cost)
    doubt = "* Who this field is for is inferred, not the game's own word. House rules can change it."
    explanation = Explanation(
        title=character.name,
        headline=f"{character.mojo} mojo to spend",
        grid=Grid(("Field", "Purchase", "Mojo", "Affordable"), tuple(offer.row for offer in items)),
        notes=(doubt,) if any(offer.inferred for offer in items) else (),
    )
    return Answer({"mojo": character.mojo, "menu": as_json(items)}, explanation)


def next_level_at(character: Character) -> int:
    """Each level is one step of experience longer than the last."""
    level = character.total_level
    return EXPERIENCE_STEP * level * (level + 1) // 2


def level_due(character: Character) -> str:
    """The reminder that a level is due, or nothing."""
    if character.experience < next_level_at(character):
        return ""
    return f"{character.name} is due level {character.total_level + 1}, for the Guide to grant."


def levelled(character: Character, archetype: str | None) -> Character:
    if archetype is None and len(character.archetypes) > 1:
        raise Ambiguous(
            f"{character.name} has several archetypes: is the level for {listed(character.archetypes, 'or')}?",
            hint=Hint("Say which", options={"archetype": "NAME"}),
        )
    rising = find_archetype(archetype) if archetype else character.archetype
    levels = character.archetypes | {rising: character.archetypes.get(rising, 0) + 1}
    if len(levels) > 1:
        character = replace(character, levels=levels, level=1)
    else:
        character = replace(character, level=levels[rising])
    return replace(character, mojo=character.mojo + MOJO_A_LEVEL + character.total_level)


class Award(SheetMove, frozen=True):
    """A negative amount takes back. `archetype` takes the level."""

    rules: ClassVar = "fields"
    kind: ClassVar = "award"
    what: ClassVar = "An award of mojo, experience or a level"
    wraps_up: ClassVar = True

    mojo: int = 0
    experience: int = 0
    level: bool = False
    archetype: str | None = None

    def play(self, at: Situation[Character, Rulebook]) -> Outcome:
        if self.archetype and not self.level:
            raise Malformed("An archetype goes with a level.")
        if not (self.mojo or self.experience or self.level):
            raise Malformed("Say what to award: mojo, experience or a level.")
        if max(abs(self.mojo), abs(self.experience)) > LARGEST_POOL:
            raise Malformed(f"An award is limited to {LARGEST_POOL:,}.")
        edits = [self._awarded(character) for character in at.characters]
        due = (level_due(edit.character) for edit in edits if isinstance(edit.character, Character))
        return Outcome(edits, notes=[*filter(None, due)])

    def _awarded(self, character: Character) -> Edit:
        gains = {}
        for pool, amount in (("mojo", self.mojo), ("experience", self.experience)):
            held = getattr(character, pool)
            if held + amount < 0:
                raise Refused(f"{character.name} has {held} {pool}, so {-amount} cannot be taken.")
            if amount:
                character = replace(character, **{pool: held + amount})
                gains[f"{amount:+d} {pool}"] = held + amount
        if self.level:
            before, character = character, levelled(character, self.archetype)
            gains[f"level {character.total_level} and {character.mojo - before.mojo:+d} mojo"] = character.mojo
        words = ", and ".join(f"{gain}, now {total}" for gain, total in gains.items())
        return Edit(character, f"{character.name} gets {words}", f"{character.name} gets {listed(gains)}")


class Buy(SheetMove, frozen=True):
    rules: ClassVar = "fields"
    kind: ClassVar = "buy"
    what: ClassVar = "Buying with mojo"
    roles: ClassVar = ("gm", "player")
    wraps_up: ClassVar = True

    purchase: str

    def play(self, at: Situation[Character, Rulebook]) -> Outcome:
        before = at.character
        step = find_purchase(self.purchase, before, at.rulebook)
        after, paid = purchased(before, step, at.rulebook)
        what = step if step.skill else f"{step} {after.fields[step.field].bonus:+d}"
        told = f"{after.name} buys {what} for {paid.cost} mojo"
        may_move = step.field == LANGUAGE_SCIENCE and step.field not in before.fields
        return Outcome(
            [Edit(after, f"{told}, leaving {after.mojo}", told)],
            data={"cost": paid.cost, "mojo": after.mojo},
            notes=paid.notes,
            hints=[Hint(f"The native language may now move to {LANGUAGE_SCIENCE}, free", ("move-language",))]
            * may_move,
        )


class MoveLanguage(SheetMove, frozen=True):
    rules: ClassVar = "fields"
    kind: ClassVar = "move"
    what: ClassVar = "Moving a language"
    roles: ClassVar = ("gm", "player")
    wraps_up: ClassVar = True

    def play(self, at: Situation[Character, Rulebook]) -> Outcome:
        after = with_language_moved(at.character)
        assert after.native
        words = f"{after.name} moves {after.native.language} to {LANGUAGE_SCIENCE}"
        return Outcome([Edit(after, words, words)])
