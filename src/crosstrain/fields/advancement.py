"""Advancing: what mojo and spare picks buy, awards, and levels."""

from collections.abc import Iterator, Sequence
from typing import ClassVar

from msgspec import Struct
from msgspec.structs import replace

from crosstrain.core.answer import Answer, Explanation, Grid, Line, as_json
from crosstrain.core.errors import Ambiguous, Malformed, Refused
from crosstrain.core.move import Edit, Outcome, SheetMove, Situation
from crosstrain.core.names import proper
from crosstrain.core.phrases import counted, listed
from crosstrain.core.request import Hint
from crosstrain.core.validation import LARGEST_NUMBER, LARGEST_POOL
from crosstrain.fields.abilities import find_archetype
from crosstrain.fields.character import LANGUAGE_SCIENCE, Character, Named
from crosstrain.fields.creation import at_creation, describe, picks_left
from crosstrain.fields.names import find_purchase, near_misses
from crosstrain.fields.rulebook import CULTURE, Rulebook

At = Situation[Character, Rulebook]


class Quote(Struct, frozen=True):
    """What a purchase would cost: in mojo, or with `pick` in picks. `held` is what there is to pay with."""

    who: str
    step: Named
    cost: int
    pick: bool
    held: int
    reason: str
    notes: tuple[str, ...]
    character: Character  # With the purchase, and before paying.

    @property
    def price(self) -> str:
        return counted(self.cost, "pick") if self.pick else f"{self.cost} mojo"

    @property
    def affordable(self) -> bool:
        return self.cost <= self.held

    @property
    def question(self) -> str:
        return f"Buy {describe(self.step)} for {self.price}?"

    @property
    def move(self) -> "Buy":
        """The purchase as it was quoted, to be played once it is confirmed."""
        quoted = Named(f'"{self.step.field}"', self.step.skill and f'"{self.step.skill}"')
        return Buy(str(quoted), self.pick, self.cost)

    def answer(self) -> Answer:
        left, purse = self.held - self.cost, "picks to spare" if self.pick else "mojo held"
        rest = f"which would leave {left}" if self.affordable else f"{-left} too few"
        explanation = Explanation(
            title=f"{self.who} · {self.step}",
            headline=self.price,
            lines=(Line(str(self.cost), self.reason), Line(str(self.held), f"{purse}, {rest}")),
            notes=self.notes,
        )
        data = {"purchase": str(self.step), "cost": self.cost, "reason": self.reason, "notes": self.notes}
        return Answer(data | {"picks" if self.pick else "mojo": self.held, "affordable": self.affordable}, explanation)


def quote(character: Character, typed: str, rulebook: Rulebook, pick: bool = False) -> Quote:
    return quote_step(character, find_purchase(typed, character, rulebook, look_up=True), rulebook, pick)


def quote_step(character: Character, step: Named, rulebook: Rulebook, pick: bool = False) -> Quote:
    """Raises `Refused` for what cannot be bought at any price."""
    # The native language was in its culture first, so having moved it is no reason to buy it there again.
    if (after := character.grown(step)) is None or character.with_language_at_home().grown(step) is None:
        raise _unbuyable(character, step, rulebook)
    notes: tuple[str, ...] = ()
    if step.skill:
        affinity = rulebook.affinity(character, step.field)
        reason = f"{'another skill' if step.field in character.fields else 'a new field at +1'} ({affinity.label})"
        notes = (*near_misses([step.skill], rulebook), *filter(None, [affinity.doubt]))
    else:
        bonus = character.fields[step.field].bonus
        reason = f"{bonus:+d} to {bonus + 1:+d}" + ("" if pick else f": {rulebook.prices.bonus} + the present bonus")
    cost = rulebook.cost(character, step, pick)
    return Quote(character.name, step, cost, pick, _held(character, rulebook, pick), reason, notes, after)


def _held(character: Character, rulebook: Rulebook, pick: bool) -> int:
    return picks_left(character, rulebook) if pick else character.mojo


def _unbuyable(character: Character, step: Named, rulebook: Rulebook) -> Refused:
    if step.skill:
        hint = Hint("For +1, name the field alone", ("buy", step.field), {"as": character.name})
        return Refused(f"{character.name} already has {step.skill} from {step.field}.", hint=hint)
    skills = rulebook.unlearned(character, step.field)
    example = f', as in "{step.field}: {skills[0]}". It teaches {listed(skills)}' if skills else ""
    return Refused(f"{step.field} is new to {character.name}, and opens with a skill{example}.")


class Ware(Struct, frozen=True):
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


def wares(character: Character, rulebook: Rulebook, pick: bool = False) -> Iterator[Ware]:
    """For each field that is held, +1 and another skill; then each field that could be opened."""
    held = _held(character, rulebook, pick)
    unopened = [name for name in (*rulebook.fields, *rulebook.cultures) if name not in character.fields]
    for name in (*sorted(character.fields), *dict.fromkeys(unopened)):
        if field := character.fields.get(name):
            cost = rulebook.cost(character, Named(name), pick)
            yield Ware(name, cost, f"raise to {field.bonus + 1:+d}", False, (), cost <= held, False)
        cost, skills = rulebook.cost(character, Named(name, "any"), pick), rulebook.unlearned(character, name)
        inferred = bool(rulebook.affinity(character, name).doubt)
        yield Ware(name, cost, "another skill" if field else "new field", True, skills, cost <= held, inferred)


def menu(character: Character, rulebook: Rulebook, pick: bool = False) -> Answer:
    items, held = sorted(wares(character, rulebook, pick), key=lambda ware: ware.cost), _held(character, rulebook, pick)
    doubt = "* Who this field is for is inferred, not the game's own word. House rules can change it."
    explanation = Explanation(
        title=character.name,
        headline=f"{counted(held, 'pick') if pick else f'{held} mojo'} to spend",
        grid=Grid(("Field", "Purchase", "Picks" if pick else "Mojo", "Affordable"), tuple(ware.row for ware in items)),
        notes=(doubt,) if any(ware.inferred for ware in items) else (),
    )
    return Answer({"picks" if pick else "mojo": held, "menu": as_json(items)}, explanation)


class Buy(SheetMove, frozen=True):
    """With `pick`, it spends picks that were left at creation. `price` is the one that was confirmed."""

    rules: ClassVar = "fields"
    kind: ClassVar = "buy"
    what: ClassVar = "Buying with mojo"
    roles: ClassVar = ("gm", "player")
    wraps_up: ClassVar = True

    purchase: str
    pick: bool = False
    price: int | None = None

    def play(self, at: At) -> Outcome:
        before, rulebook = at.character, at.rulebook
        quoted = quote_step(before, find_purchase(self.purchase, before, rulebook), rulebook, self.pick)
        step, after, left = quoted.step, self._paid(before, quoted), quoted.held - quoted.cost
        what = step if step.skill else f"{step} {after.fields[step.field].bonus:+d}"
        # The price of a +1 would tell what the bonus was.
        told = f"{after.name} buys {describe(step)}" + (f" for {quoted.price}" if step.skill else "")
        move = Hint(
            f"The native language may now move to {LANGUAGE_SCIENCE}, free", ("move-language",), {"as": after.name}
        )
        return Outcome(
            [Edit(after, f"{after.name} buys {what} for {quoted.price}, leaving {left}", told)],
            data={"cost": quoted.cost, "mojo": after.mojo} | ({"picks": left} if self.pick else {}),
            notes=quoted.notes,
            hints=[move] if after.can_move_language and not before.can_move_language else [],
        )

    def _paid(self, before: Character, quoted: Quote) -> Character:
        step, after = quoted.step, quoted.character
        if self.price not in (None, quoted.cost):
            raise Refused(f"The price of {describe(step)} is now {quoted.price}, not {self.price}. Nothing was bought.")
        if not quoted.affordable:
            hint = None if self.pick else Hint("The Guide can award more", ("award",), {"mojo": "N"})
            raise Refused(f"{step} costs {quoted.price}, and {before.name} has {quoted.held}.", hint=hint)
        if after.fields[step.field].bonus > LARGEST_NUMBER:
            raise Malformed(f"A bonus is limited to {LARGEST_NUMBER:,}.")
        if not self.pick:
            return replace(after, mojo=before.mojo - quoted.cost, bought=(*before.bought, str(step)))
        made = at_creation(before)[0].fields
        opened_with_mojo = step.field in before.fields and step.field not in made
        return replace(after, picked=(*before.picked, str(step))) if opened_with_mojo else after


class MoveLanguage(SheetMove, frozen=True):
    rules: ClassVar = "fields"
    kind: ClassVar = "move"
    what: ClassVar = "Moving a language"
    roles: ClassVar = ("gm", "player")
    wraps_up: ClassVar = True

    def play(self, at: At) -> Outcome:
        after = at.character.with_language_moved()
        words = f"{after.name} moves the native language to {LANGUAGE_SCIENCE}"
        return Outcome([Edit(after, words, words)])


def levelled(character: Character, archetype: str | None, rulebook: Rulebook) -> Character:
    """One level higher, with its mojo."""
    levels = character.archetypes
    if archetype is None and len(levels) > 1:
        raise Ambiguous(
            f"{character.name} has several archetypes: is the level for {listed(levels, 'or')}?",
            hint=Hint("Say which", options={"archetype": "NAME"}),
        )
    if character.total_level >= LARGEST_NUMBER:
        raise Malformed(f"A level is limited to {LARGEST_NUMBER:,}.")
    rising = find_archetype(archetype) if archetype else character.archetype
    if levels:
        risen = character.with_levels(levels | {rising: levels.get(rising, 0) + 1})
    else:
        risen = replace(character, archetype=rising, level=character.level + 1)
    return replace(risen, mojo=min(risen.mojo + rulebook.advancement.mojo_a_level + risen.total_level, LARGEST_POOL))


class Award(SheetMove, frozen=True):
    """A negative amount takes back. A level is for those who are due, unless the Guide gives a reason in `overrule`."""

    rules: ClassVar = "fields"
    kind: ClassVar = "award"
    what: ClassVar = "An award of mojo, experience or a level"
    wraps_up: ClassVar = True

    mojo: int = 0
    experience: int = 0
    level: bool = False
    archetype: str | None = None  # Which takes the level.
    split: bool = False
    reason: str | None = None
    overrule: str | None = None

    def play(self, at: At) -> Outcome:
        self._check()
        shares, notes = self._shares(len(at.characters))
        paid = [_paid(character, shares) for character in at.characters]
        rising = self._rising(paid, at.rulebook)
        awarded = [levelled(each, self.archetype, at.rulebook) if each.name in rising else each for each in paid]
        changed = [(old, new) for old, new in zip(paid, awarded, strict=True) if shares or new.name in rising]
        if self.level and (waiting := [each.name for each in paid if each.name not in rising]):
            notes.append(f"No level is due to {listed(waiting)}.")
        notes += _levels_due(awarded, at.rulebook)
        totals = [
            {"who": each.name, "mojo": each.mojo, "experience": each.experience, "level": each.total_level}
            for _, each in changed
        ]
        return Outcome([self._edit(old, new, shares) for old, new in changed], data={"awarded": totals}, notes=notes)

    def _check(self) -> None:
        if not (self.mojo or self.experience or self.level):
            raise Malformed("Say what to award: mojo, experience or a level.")
        if not self.level and (self.archetype is not None or self.overrule is not None):
            raise Malformed(f"{'Overruling' if self.archetype is None else 'An archetype'} goes only with a level.")
        if self.split and not (self.mojo or self.experience):
            raise Malformed("Only mojo and experience can be split.")

    def _shares(self, among: int) -> tuple[dict[str, int], list[str]]:
        """What each gets, and what a split leaves over."""
        shares, notes = {}, []
        for pool, amount in (("mojo", self.mojo), ("experience", self.experience)):
            share, over = divmod(abs(amount), among if self.split else 1)
            if over and not share:
                raise Refused(f"{abs(amount)} {pool} is too little to split among {among}.")
            if share:
                shares[pool] = share if amount > 0 else -share
            if over:
                notes.append(f"Split among {among} and rounded down, which leaves {over} {pool} over.")
        return shares, notes

    def _rising(self, characters: Sequence[Character], rulebook: Rulebook) -> set[str]:
        if not self.level:
            return set()
        if due := {each.name for each in characters if self.overrule is not None or rulebook.level_due(each)}:
            return due
        short = (f"{each.name} has {each.experience:,} of {rulebook.next_level_at(each):,}" for each in characters)
        raise Refused(
            f"No level is due: {listed(short)} experience.",
            hint=Hint("The Guide can grant it anyway", options={"overrule": "REASON"}),
        )

    def _edit(self, paid: Character, after: Character, shares: dict[str, int]) -> Edit:
        told = [f"{share:+,} {pool}" for pool, share in shares.items()]
        words = [f"{gain}, now {getattr(paid, pool):,}" for gain, pool in zip(told, shares, strict=True)]
        if after is not paid:
            told.append("a level")
            words.append(f"level {after.total_level} and {after.mojo - paid.mojo:+d} mojo, now {after.mojo:,}")
        why = "" if self.reason is None else f" ({proper(self.reason, 'reason')})"
        if self.overrule is not None:
            why += f". The Guide allows it: {proper(self.overrule, 'reason')}"
        return Edit(after, f"{after.name} gets {', and '.join(words)}{why}", f"{after.name} gets {listed(told)}{why}")


def _levels_due(characters: Sequence[Character], rulebook: Rulebook) -> list[str]:
    due = [each for each in characters if rulebook.level_due(each)]
    if len(due) > 1:
        return [f"{listed(each.name for each in due)} are each due a level, for the Guide to grant."]
    return [*map(rulebook.level_due, due)]


def _paid(character: Character, shares: dict[str, int]) -> Character:
    for pool, share in shares.items():
        held = getattr(character, pool)
        if held + share < 0:
            raise Refused(f"{character.name} has {held} {pool}, so {-share} cannot be taken.")
        if held + share > LARGEST_POOL:
            raise Malformed(f"A character's {pool} is limited to {LARGEST_POOL:,}.")
        character = replace(character, **{pool: held + share})
    return character
