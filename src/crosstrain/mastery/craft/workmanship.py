"""What an SV makes of an article: its grade, its time, and its masterwork."""

from fractions import Fraction
from typing import Literal, NamedTuple

from msgspec import Struct

from crosstrain.core.dice import Faces
from crosstrain.mastery import success
from crosstrain.mastery.craft.article import Article
from crosstrain.mastery.success import CF

Grade = Literal["flawed", "sound", "masterwork"]

GRADES: tuple[Grade, ...] = ("flawed", "sound", "masterwork")
LOWEST_SOUND = success.LOWEST_BASE_VALUE
LOWEST_REPAIR = 1
MOST_FASTER = 3
HOURS_A_DAY = 10


def grade_of(success_value: int) -> Grade:
    if success.diamonds(success_value):
        return "masterwork"
    return "sound" if success_value >= LOWEST_SOUND else "flawed"


class Work(Struct, frozen=True):
    """An article to make or mend, in a workshop of so many stars."""

    name: str
    article: Article
    workshop: int = 1
    repair: bool = False
    bought_heads: bool = False

    @property
    def cost(self) -> float:
        if self.repair:
            return 0
        return self.article.cost * 2 if self.bought_heads else self.article.cost

    @property
    def planned_hours(self) -> Fraction:
        listed = Fraction(str(self.article.hours))
        if self.repair:
            return listed / 10
        return listed / 2 if self.bought_heads else listed

    def hours(self, level: int, faster: int) -> Fraction:
        """The time factors multiply: each diamond on speed cuts a tenth, and a CF adds half."""
        hours = self.planned_hours * Fraction(10 - faster, 10)
        return hours * Fraction(3, 2) if level <= CF else hours

    def diamonds(self, success_value: int) -> int:
        """A repair restores its point and no more, so it has none to spend."""
        return 0 if self.repair else success.diamonds(success_value)

    def flaw(self, success_value: int, faces: Faces) -> int:
        """What a flawed article loses from both its quality and its modifier."""
        if self.article.kind == "weapon":
            return LOWEST_SOUND - success_value
        return faces("flaw", 2) * (2 if success_value <= 0 else 1)

    def successes(self, rolls: tuple[int, ...]) -> int:
        return min(self.article.cap, sum(roll <= self.workshop for roll in rolls))


class Masterwork(NamedTuple):
    quality: int
    modifier: int
    value: int  # The multiple of the usual price.


def masterwork(successes: int) -> Masterwork:
    return Masterwork(quality=(successes + 1) // 2, modifier=successes // 2, value=successes + 1)
