"""Abilities, what they contribute, and the archetypes and saving rolls that rest on them."""

from typing import NamedTuple

from crosstrain.core.names import fold, pick

ABILITIES = ("Charisma", "Intelligence", "Wisdom", "Endurance", "Agility", "Strength")


class Archetype(NamedTuple):
    picks: int
    ability: str
    save: str


class Save(NamedTuple):
    major: str
    minor: str


ARCHETYPES = {
    "Warrior": Archetype(3, "Strength", "Fortitude"),
    "Monk": Archetype(3, "Charisma", "Perception"),
    "Prophet": Archetype(3, "Wisdom", "Willpower"),
    "Thief": Archetype(4, "Agility", "Evasion"),
    "Sorceror": Archetype(4, "Intelligence", "Learning"),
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

# What each species adds to saving rolls. A Gnome's depends on Intelligence.
SPECIES: dict[str, dict[str, int]] = {
    "Human": {},
    "Dwarf": {"Health": 2},
    "Elf": {"Perception": 2},
    "Half-Elf": {"Perception": 1},
    "Halfling": {"Health": 1},
    "Gnome": {},
    "Pixie": {"Perception": 1, "Willpower": -1},
    "Goblin": {},
    "Half-Orc": {},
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


def species_bonus(species: str, save: str, intelligence: int) -> int:
    if (species, save) == ("Gnome", "Perception"):
        return intelligence * 2 // 7
    return SPECIES[species].get(save, 0)


def find_archetype(typed: str) -> str:
    return "Sorceror" if fold(typed) == "sorcerer" else pick(typed, ARCHETYPES, "archetype")
