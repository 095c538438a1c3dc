"""The d100 rules, with Secondary Mastery."""

from crosstrain.mastery.character import Character
from crosstrain.mastery.contest import Contest, PreparedContest
from crosstrain.mastery.craft.days import PreparedDays, Worked
from crosstrain.mastery.craft.piece import Crafted, PreparedCraft
from crosstrain.mastery.grading import Prepared, Result
from crosstrain.mastery.odds import Odds
from crosstrain.mastery.rating import Rating
from crosstrain.mastery.ruleset import Mastery

__all__ = [
    "Character",
    "Contest",
    "Crafted",
    "Mastery",
    "Odds",
    "Prepared",
    "PreparedContest",
    "PreparedCraft",
    "PreparedDays",
    "Rating",
    "Result",
    "Worked",
]
