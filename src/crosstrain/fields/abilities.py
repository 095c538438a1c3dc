"""Abilities, what they contribute, and the archetypes and saving rolls that rest on them."""

from collections.abc import Callable
from typing import NamedTuple

from crosstrain.core.names import fold, pick, same

ABILITIES = ("Charisma", "Intelligence", "Wisdom", "Endurance", "Agility", "Strength")


class Archetype(NamedTuple):
    ability: str
    save: str


class Save(NamedTuple):
    major: str
    minor: str


class Species(NamedTuple):
    """What it adds to the abilities of a new character, and to saving rolls."""

    abilities: dict[str, int]
    saves: dict[str, int]


ARCHETYPES = {
    "Warrior": Archetype("Strength", "Fortitude"),
    "Monk": Archetype("Charisma", "Perception"),
    "Prophet": Archetype("Wisdom", "Willpower"),
    "Thief": Archetype("Agility", "Evasion"),
    "Sorceror": Archetype("Intelligence", "Learning"),
}
SAVES = {
    "Health": Save("Endurance", "Strength"),
    "Fortitude": Save("Strength", "Endurance"),
    "Willpower": Save("Wisdom", "Charisma"),
    "Evasion": Save("Agility", "Intelligence"),
    "Learning": Save("Intelligence", "Agility"),
    "Perception": Save("Charisma", "Wisdom"),
}
SCORES = (*ABILITIES, *SAVES)
LATER_NAMES = {"reason": "Learning"}

# A Gnome's saving rolls depend on Intelligence.
SPECIES = {
    "Human": Species({}, {}),
    "Dwarf": Species({"Endurance": 1, "Charisma": -1}, {"Health": 2}),
    "Elf": Species({"Agility": 1, "Endurance": -1}, {"Perception": 2}),
    "Half-Elf": Species({}, {"Perception": 1}),
    "Halfling": Species({"Agility": 1, "Strength": -1}, {"Health": 1}),
    "Gnome": Species({"Intelligence": 1, "Wisdom": -1}, {}),
    "Pixie": Species({"Agility": 2, "Endurance": -1, "Strength": -3}, {"Perception": 1, "Willpower": -1}),
    "Goblin": Species({"Endurance": 1, "Strength": -1}, {}),
    "Half-Orc": Species({"Strength": 1, "Endurance": 1, "Charisma": -1}, {}),
}

# From each lowest score up. Past the tables, the contribution follows a formula.
MAJOR = {15: 2, 12: 1, 9: 0, 6: -1, 4: -2, 3: -3, 2: -4, 0: -5}
MINOR = {15: 1, 6: 0, 4: -1, 2: -2, 0: -3}
PAST_THE_TABLES = 17


def major(score: int) -> int:
    return score - 14 if score >= PAST_THE_TABLES else _looked_up(MAJOR, score)


def minor(score: int) -> int:
    return (score - 11) // 3 if score >= PAST_THE_TABLES else _looked_up(MINOR, score)


def _looked_up(table: dict[int, int], score: int) -> int:
    return next(amount for lowest, amount in table.items() if score >= lowest)


def species_bonus(species: str, save: str, ability: Callable[[str], int]) -> int:
    if (species, save) == ("Gnome", "Perception"):
        return ability("Intelligence") * 2 // 7
    return SPECIES[species].saves.get(save, 0)


def score_named(typed: str) -> str | None:
    return LATER_NAMES.get(fold(typed)) or same(typed, SCORES)


def find_archetype(typed: str) -> str:
    return "Sorceror" if fold(typed) == "sorcerer" else pick(typed, ARCHETYPES, "archetype")


def find_species(typed: str) -> str:
    return pick(typed, SPECIES, "species")
