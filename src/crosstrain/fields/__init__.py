"""The d20 rules: fields and skills."""

from crosstrain.fields.character import Character, Field
from crosstrain.fields.contest import Contest, PreparedContest
from crosstrain.fields.grading import Odds, Prepared, Result
from crosstrain.fields.ruleset import Fields

__all__ = ["Character", "Contest", "Field", "Fields", "Odds", "Prepared", "PreparedContest", "Result"]
