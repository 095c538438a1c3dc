"""Secondary Mastery: how a second rating bears on a test."""

from fractions import Fraction

from msgspec import Struct

from crosstrain.core.dice import Faces
from crosstrain.mastery.rating import Rating

NEUTRAL_INDEX = 5


def secondary_modifier(rating: Rating) -> int:
    """Five points of EML for each Index past the neutral one. The lender's own penalties never reach it."""
    return (rating.index - NEUTRAL_INDEX) * 5


class SecondaryRoll(Struct, frozen=True):
    """`roll` is None where there was no mastery, and so no die."""

    skill: str
    target: int
    roll: int | None
    success: bool


class PreparedRoll(Struct, frozen=True, omit_defaults=True):
    """A Secondary Roll yet to be made. `role` names its die; winning it may add SV or spare fatigue."""

    role: str
    rating: Rating
    reward: int = 0
    spares: bool = False

    @property
    def chance(self) -> Fraction:
        return Fraction(min(self.rating.index, 10), 10)

    def grade(self, faces: Faces) -> SecondaryRoll:
        target = self.rating.index
        roll = faces(self.role, 10) if self.rating.has_mastery else None
        return SecondaryRoll(self.rating.name, target, roll, roll is not None and roll <= target)
