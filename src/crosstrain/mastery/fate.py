"""Fate: a second chance for a result, bought with a Fate Point."""

from msgspec import Struct
from msgspec.structs import replace

from crosstrain.core.errors import Refused
from crosstrain.core.names import fold, pick
from crosstrain.mastery.character import GENERAL_FATE, UNLIMITED, Character
from crosstrain.mastery.grading import Prepared
from crosstrain.mastery.rating import held
from crosstrain.mastery.rulebook import Rulebook, base_of
from crosstrain.mastery.success import CF, CS, MS, outcome, success_level

FATE_BASE = 50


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
    name, skill = prepared.rating.name, rulebook.skill(prepared.rating.name)
    if rulebook.fate == "nobody":
        raise Refused("This campaign's house rules allow nobody Fate.")
    if rulebook.fate == "players" and character.npc:
        raise Refused(f"This campaign's house rules allow Fate for players only, and {character.name} is an NPC.")
    if not character.scores.get("Aura"):
        raise Refused(f"{character.name} has no Aura, and so no Fate.")
    if name == "Aura" or "Aura" in skill.attributes:
        raise Refused("There is no Fate on a test of Aura, or of a skill based on it.")
    if skill.group == "mystical":
        raise Refused(f"There is no Fate on a mystical skill such as {name}.")
    held_sources = {fold(source): source for source, points in character.fate.items() if points}
    keys = dict.fromkeys(map(fold, (name, prepared.roller.subject, base_of(name), GENERAL_FATE)))
    if sources := [held_sources[key] for key in keys if key in held_sources]:
        return sources
    raise Refused(
        f"{character.name} has 0 Fate Points that apply to {name}.",
        hint="The GM gives them with: award --fate N.",
    )


def chosen_source(sources: list[str], typed: str | None) -> str:
    return pick(typed, sources, "Fate Point for this test called") if typed else sources[0]


def with_fate(character: Character, source: str, amount: int) -> Character:
    """With `amount` more points of `source`, which no unlimited source notices."""
    points = character.fate.get(source, 0)
    if points == UNLIMITED:
        return character
    if int(points) + amount < 0:
        raise Refused(f"{character.name} has {points} Fate Points ({source}), and this takes {-amount}.")
    fate = character.fate | {source: int(points) + amount}
    return replace(character, fate={name: left for name, left in fate.items() if left})
