"""A d100 character."""

from collections.abc import Iterator, Mapping
from typing import ClassVar, Literal, Self

from msgspec import field
from msgspec.structs import replace

from crosstrain.core import character as core
from crosstrain.core.errors import Unknown
from crosstrain.core.names import same, suggestion
from crosstrain.core.validation import Number, Signed
from crosstrain.mastery.rating import ML_PER_SCORE, Rating
from crosstrain.mastery.rulebook import FatigueKind

GENERAL_FATE = "general"
UNLIMITED = "unlimited"
USUAL_MOVE = 50


class NoSuchRating(Unknown, KeyError):
    """Also a KeyError, so that ratings behave as any mapping does."""


class Ratings(Mapping[str, Rating]):
    """Name to rating, whatever the letter case or accents."""

    def __init__(self, mls: Mapping[str, int]) -> None:
        self._mls = mls

    def __getitem__(self, typed: str) -> Rating:
        if (name := same(typed, self._mls)) is None:
            raise NoSuchRating(f'The sheet has no "{typed}". {suggestion(typed, self._mls)}')
        return Rating(name, self._mls[name])

    def __iter__(self) -> Iterator[str]:
        return iter(self._mls)

    def __len__(self) -> int:
        return len(self._mls)


class Character(core.Character, frozen=True, kw_only=True):
    rules: ClassVar[str] = "mastery"

    beast: bool = False
    move: Number = USUAL_MOVE
    personal_fatigue: Number = 5
    flagged: frozenset[str] = frozenset()
    fate: dict[str, Number | Literal["unlimited"]] = {}
    fatigue: dict[FatigueKind, Number] = {}
    scores: dict[str, Number] = field(default={}, name="attributes")
    mls: dict[str, Number] = field(default={}, name="skills")
    aptitudes: dict[str, Signed] = {}  # On the EML of a skill, or of a group, as in "craft group".
    boons: dict[str, Signed] = {}  # On one skill's ML.
    spells: dict[str, Number] = {}  # The level of each, which is 0 for one that takes no penalty.
    follows: dict[str, str] = {}  # Each spell or speciality that has another skill's ML, and that skill.

    @property
    def attributes(self) -> Ratings:
        return Ratings({name: score * ML_PER_SCORE for name, score in self.scores.items()})

    @property
    def skills(self) -> Ratings:
        """As they are tested, boons included."""
        return Ratings({name: self.with_boon(Rating(name, ml)).ml for name, ml in self.mls.items()})

    @property
    def total_fatigue(self) -> int:
        return sum(self.fatigue.values())

    @property
    def move_now(self) -> int:
        """Feet in a round, less fatigue."""
        return max(0, self.move - self.total_fatigue)

    @property
    def fate_points(self) -> int:
        """Of all sources that can run out."""
        return sum(points for points in self.fate.values() if isinstance(points, int))

    def lineage(self, skill: str) -> tuple[str, ...]:
        """A skill, and any whose ML it has. What bears on that one bears on both."""
        return (skill, self.follows[skill]) if skill in self.follows else (skill,)

    def with_boon(self, rating: Rating) -> Rating:
        """A boon is on the ML, so the Index follows. It gives no mastery where there is none."""
        boon = sum(self.boons.get(skill, 0) for skill in self.lineage(rating.name))
        if not boon or not rating.has_mastery:
            return rating
        ml = max(0, rating.ml + boon)
        return rating.at(ml, f"A boon of {boon:+d} takes {self.name}'s {rating.name} from ML {rating.ml} to {ml}.")

    def with_ml(self, skill: str, ml: int) -> Self:
        """The sheet with a skill at this ML, and with it all that follows that skill."""
        followers = [name for name, leader in self.follows.items() if leader == skill]
        return replace(self, mls=self.mls | dict.fromkeys([skill, *followers], ml))
