"""The d20 rules: fields and skills."""

from crosstrain.fields.character import Character, Field
from crosstrain.fields.contest import Contest, PreparedContest
from crosstrain.fields.success import Odds, Prepared, Result

__all__ = ["Character", "Contest", "Field", "Odds", "Prepared", "PreparedContest", "Result"]
