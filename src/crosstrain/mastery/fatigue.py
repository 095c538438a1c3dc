"""Fatigue: gained from tiring tasks, and cleared by rest."""

from msgspec import Struct
from msgspec.structs import replace

from crosstrain.core.scene import Change
from crosstrain.mastery.character import Character
from crosstrain.mastery.rulebook import FatigueKind

SPARED_BY_SR = 5


class Toil(Struct, frozen=True):
    """What a tiring task costs: its kind of fatigue, and each worker's personal fatigue."""

    kind: FatigueKind
    personal: dict[str, int]

    def changes(self, spared: bool) -> tuple[Change, ...]:
        relief = SPARED_BY_SR if spared else 0
        gains = {who: max(0, cost - relief) for who, cost in self.personal.items()}
        return tuple(Change(who, f"fatigue/{self.kind}", gain) for who, gain in gains.items() if gain)


class Rest(Struct, frozen=True):
    """`clears` gives how much of each kind goes; None is all of it."""

    name: str
    clears: dict[FatigueKind, int | None]
    limit: str


RESTS = {
    "10m": Rest("ten minutes' rest", {"windedness": 5}, "once an hour"),
    "4h": Rest("four hours' rest", {"windedness": None, "weariness": 5}, "once a day"),
    "night": Rest("a night's sleep", {"windedness": None, "weariness": 15}, "once a day"),
}


def rested(character: Character, rest: Rest) -> Character:
    left = {}
    for kind, amount in character.fatigue.items():
        cleared = rest.clears.get(kind, 0)
        if cleared is not None and amount > cleared:
            left[kind] = amount - cleared
    return replace(character, fatigue=left)
