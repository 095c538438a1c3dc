"""Fatigue: gained from tiring tasks, and cleared by rest."""

from typing import ClassVar

from msgspec import Struct
from msgspec.structs import replace

from crosstrain.core.move import Edit, Outcome, SheetMove, Situation
from crosstrain.core.names import pick
from crosstrain.core.roll import Change
from crosstrain.mastery.character import Character
from crosstrain.mastery.rulebook import Rulebook
from crosstrain.mastery.tasks import FatigueKind

SPARED_BY_SR = 5


class Toil(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """What a tiring task costs: its kind of fatigue, and each worker's personal fatigue."""

    kind: FatigueKind
    personal: dict[str, int]
    tireless_from: int | None = None  # The SV from which it costs nothing.

    def changes(self, spared: bool, success_value: int | None) -> tuple[Change, ...]:
        if self.tireless_from is not None and success_value is not None and success_value >= self.tireless_from:
            return ()
        relief = SPARED_BY_SR if spared else 0
        gains = {who: max(0, cost - relief) for who, cost in self.personal.items()}
        return tuple(Change(who, f"fatigue/{self.kind}", gain) for who, gain in gains.items() if gain)


class Length(Struct, frozen=True):
    """Of a rest. `clears` gives how much of each kind goes; None is all of it."""

    name: str
    clears: dict[FatigueKind, int | None]
    limit: str


RESTS = {
    "10m": Length("ten minutes' rest", {"windedness": 5}, "once an hour"),
    "4h": Length("four hours' rest", {"windedness": None, "weariness": 5}, "once a day"),
    "night": Length("a night's sleep", {"windedness": None, "weariness": 15}, "once a day"),
}
BREATHER = RESTS["10m"]


def rested(character: Character, length: Length) -> Character:
    left = {}
    for kind, amount in character.fatigue.items():
        cleared = length.clears.get(kind, 0)
        if cleared is not None and amount > cleared:
            left[kind] = amount - cleared
    return replace(character, fatigue=left)


class Rest(SheetMove, frozen=True):
    rules: ClassVar = "mastery"
    kind: ClassVar = "rest"
    what: ClassVar = "Resting off fatigue"
    for_everyone: ClassVar = True

    length: str

    def play(self, at: Situation[Character, Rulebook]) -> Outcome:
        length = RESTS[pick(self.length, RESTS, "rest")]
        # Non-player characters who were not tired would only crowd the entry.
        resting = [each for each in at.characters if each.total_fatigue or not each.npc] or at.characters
        return Outcome(
            [_rest_of(character, length) for character in resting],
            heading=f"{length.name.capitalize()} for",
            notes=[f"Such a rest counts {length.limit}; the GM keeps the clock."],
        )


def _rest_of(character: Character, length: Length) -> Edit:
    after = rested(character, length)
    before, left = character.total_fatigue, after.total_fatigue
    change = f" (fatigue {before} to {left})" if left < before else f" (fatigue stays {left})" if left else ""
    return Edit(after, f"{character.name}{change}", character.name)
