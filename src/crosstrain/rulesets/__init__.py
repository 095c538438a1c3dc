"""Picks the rule set for a test, so that nothing above asks which game is being played."""

from crosstrain.rulesets.game import Game
from crosstrain.rulesets.registry import (
    DEFAULT,
    KINDS,
    Contest,
    Prepared,
    PreparedTest,
    Result,
    RuleSets,
    Side,
    find_rules,
)

__all__ = [
    "DEFAULT",
    "KINDS",
    "Contest",
    "Game",
    "Prepared",
    "PreparedTest",
    "Result",
    "RuleSets",
    "Side",
    "find_rules",
]
