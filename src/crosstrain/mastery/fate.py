"""Fate: a second chance for a result, bought with a Fate Point."""

from collections.abc import Iterator
from fractions import Fraction
from typing import ClassVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from crosstrain.core.answer import as_json
from crosstrain.core.errors import Refused
from crosstrain.core.move import Edit, Offer, Outcome, RollMove, RollSituation
from crosstrain.core.names import fold, pick
from crosstrain.core.phrases import a_chance, counted
from crosstrain.core.request import Hint
from crosstrain.mastery.character import GENERAL_FATE, UNLIMITED, Character
from crosstrain.mastery.roll import Prepared
from crosstrain.mastery.rulebook import Rulebook, base_of
from crosstrain.mastery.skills import built_on, group_of
from crosstrain.mastery.success import CF, CS, MS, held, outcome, spelt_out, success_level

FATE_BASE = 50

At = RollSituation[Character, Rulebook]


class FateTest(Struct, frozen=True):
    """`source` is where the point comes from: `general`, or the skill that it is tied to."""

    target: int
    roll: int
    outcome: str
    source: str

    @property
    def level(self) -> int:
        return success_level(self.roll, self.target)

    @property
    def needs_choice(self) -> bool:
        return self.level == CS

    def levels_gained(self, spend: bool) -> int:
        return {MS: 1, CS: 2 if spend else 1}.get(self.level, 0)

    def takes_point(self, spend: bool) -> bool:
        return self.level in (CF, MS) or (self.level == CS and spend)


def fate_target(character: Character) -> int:
    aura = held(character.attributes["Aura"].ml - character.total_fatigue)
    return held(FATE_BASE + aura // 2)


def fate_test(character: Character, source: str, roll: int) -> FateTest:
    target = fate_target(character)
    return FateTest(target, roll, outcome(success_level(roll, target)), source)


def fate_sources(character: Character, prepared: Prepared, rulebook: Rulebook) -> list[str]:
    """The points that apply to this test, narrowest first. Raises `Refused` where Fate cannot be tried."""
    name = prepared.rating.name
    if rulebook.fate == "nobody":
        raise Refused("This campaign's house rules allow nobody Fate.")
    if rulebook.fate == "players" and character.npc:
        raise Refused(f"This campaign's house rules allow Fate for players only, and {character.name} is an NPC.")
    if not character.scores.get("Aura"):
        raise Refused(f"{character.name} has no Aura, and so no Fate.")
    if name == "Aura" or any("Aura" in built_on(character, each, rulebook) for each in character.lineage(name)):
        raise Refused("There is no Fate on a test of Aura, or of a skill based on it.")
    if prepared.task and not prepared.task.fate:
        raise Refused(f"There is no Fate on {prepared.task.name}.")
    if group_of(character, name, rulebook) == "mystical":
        raise Refused(f"There is no Fate on a mystical skill such as {name}.")
    held_sources = {fold(source): source for source, points in character.fate.items() if points}
    keys = dict.fromkeys(map(fold, (name, prepared.roller.subject, base_of(name), GENERAL_FATE)))
    if sources := [held_sources[key] for key in keys if key in held_sources]:
        return sources
    raise Refused(
        f"{character.name} has 0 Fate Points that apply to {name}.",
        hint=Hint("The GM can award some", ("award",), {"fate": "N"}),
    )


def with_fate(character: Character, source: str, amount: int) -> Character:
    """With `amount` more points of `source`, which no unlimited source notices."""
    points = character.fate.get(source, 0)
    if points == UNLIMITED:
        return character
    if int(points) + amount < 0:
        raise Refused(f"{character.name} has {points} Fate Points ({source}), and this takes {-amount}.")
    return character.with_fate_points(source, int(points) + amount)


class Fate(RollMove, frozen=True):
    """Makes the Fate Test. After a CS it waits for `spend`, unless that was said beforehand with the dice."""

    rules: ClassVar = "mastery"
    kind: ClassVar = "fate"
    what: ClassVar = "Fate"
    dice: ClassVar = (100,)

    point: str | None = None
    spend: bool | None = None
    overrule: str | None = None

    @property
    def settles(self) -> bool:
        return self.spend is not None

    @property
    def overruled(self) -> bool:
        return self.overrule is not None

    def suits(self, at: At) -> bool:
        return not self.settles or _waiting(at) is not None

    def play(self, at: At) -> Outcome:
        if self.spend is not None and (test := _waiting(at)):
            return self._settled(at, test, "")
        if self.spend is not None and not at.dice.given:
            raise Refused("No Fate Test is waiting for a choice.", hint=Hint("Make one", ("fate",)))
        sources = _open_sources(at)
        source = pick(self.point, sources, "Fate Point for this test called") if self.point else sources[0]
        test = fate_test(at.character, source, at.dice.throw()("fate", 100))
        tried = f"calls on Fate (rolled {test.roll} against {test.target}, {spelt_out(test.outcome)}) and "
        return self._settled(at, test, tried)

    def _settled(self, at: At, test: FateTest, tried: str) -> Outcome:
        """Applies the Fate Test, or leaves it waiting. `tried` tells of it, if it has only now been made."""
        role, spend = _prepared(at).fate_role, bool(self.spend)
        pending = test.needs_choice and self.spend is None
        roll = replace(at.roll, memos=at.roll.memos | {role: msgspec.to_builtins(test)})
        character = at.character
        if not pending:
            roll = roll.after({role: test.levels_gained(spend)}, at.dice)
            character = with_fate(character, test.source, -1) if test.takes_point(spend) else character
        words = f"{character.name} {tried}{_choice(test) if pending else _effect(test, spend)}"
        if self.overrule:
            words += f". The GM allows it: {self.overrule}"
        data = {
            "fate": as_json(test),
            "pending": pending,
            "fate_points": character.fate_points,
            "result": as_json(roll.result),
        }
        left = f"{character.name} has {counted(character.fate_points, 'Fate Point')} left."
        return Outcome([Edit(character, words, words)], roll, data=data, notes=[] if pending else [left])


def offers(at: At) -> Iterator[Offer]:
    if test := _waiting(at):
        yield Offer("Spend the point", Fate(spend=True), f"+{counted(test.levels_gained(True), 'level')}")
        yield Offer("Keep the point", Fate(spend=False), f"+{counted(test.levels_gained(False), 'level')}")
        return
    if not isinstance(prepared := at.side.prepared, Prepared):
        return
    try:
        sources = _open_sources(at)
    except Refused as refusal:
        if any(at.character.fate.values()) and prepared.fate_role not in at.roll.memos:
            yield Offer(refusal.cause)
        return
    target = fate_target(at.character)
    for source in sources:
        label = "Call on Fate" if len(sources) == 1 else f"Call on Fate ({source})"
        yield Offer(label, Fate(source), f"{target} or under: {a_chance(Fraction(target, 100))} to raise the result")


def _prepared(at: At) -> Prepared:
    prepared = at.side.prepared
    if not isinstance(prepared, Prepared) or prepared.roller.names != (at.name,):
        raise Refused(f"Fate is for a test that {at.character.name} made alone.")
    return prepared


def _waiting(at: At) -> FateTest | None:
    """A Fate Test that was a CS, whose player has yet to spend or keep the point."""
    prepared = at.side.prepared
    if not isinstance(prepared, Prepared) or prepared.fate_role in at.roll.choices:
        return None
    return msgspec.convert(at.roll.memos.get(prepared.fate_role), FateTest | None)


def _open_sources(at: At) -> list[str]:
    prepared, who = _prepared(at), at.character.name
    if at.roll.request.order.get("days"):
        raise Refused("Fate changes one result, and days of work are many. Craft the article alone to call on it.")
    if _waiting(at):
        raise Refused(f"{who} has yet to spend or keep the point.", hint=Hint("Choose", ("fate",), {"spend": True}))
    if prepared.fate_role in at.roll.memos:
        raise Refused(f"{who} has tried Fate on that roll, and each roll gets one try.")
    if prepared.weakness_role in at.roll.choices:
        raise Refused(f"{who} has taken that roll's weakness. Undo that first, to call on Fate.")
    return fate_sources(at.character, prepared, at.rulebook)


def _choice(test: FateTest) -> str:
    return f"may spend the point for {test.levels_gained(True)} levels, or keep it for {test.levels_gained(False)}"


def _effect(test: FateTest, spend: bool) -> str:
    levels, taken = test.levels_gained(spend), test.takes_point(spend)
    if levels:
        return f"{'spends' if taken else 'keeps'} the point, for {counted(levels, 'level')}"
    return f"{'loses' if taken else 'keeps'} the point, with no level gained"
