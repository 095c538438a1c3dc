"""Resolves tabletop role-playing skill tests in which more than one skill matters."""

from crosstrain import fields, mastery
from crosstrain.core.contest import ContestOdds
from crosstrain.core.distribution import Distribution, total
from crosstrain.core.errors import Ambiguous, Barred, CrosstrainError, Malformed, Refused, Unknown
from crosstrain.core.explanation import Explanation
from crosstrain.core.party import Party
from crosstrain.library import Character, Odds, Result, contest_odds, load, odds, roll, success_values

__all__ = [
    "Ambiguous",
    "Barred",
    "Character",
    "ContestOdds",
    "CrosstrainError",
    "Distribution",
    "Explanation",
    "Malformed",
    "Odds",
    "Party",
    "Refused",
    "Result",
    "Unknown",
    "contest_odds",
    "fields",
    "load",
    "mastery",
    "odds",
    "roll",
    "success_values",
    "total",
]
