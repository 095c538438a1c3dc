"""A d100 character."""

from collections.abc import Iterator, Mapping
from typing import ClassVar, Literal

from msgspec import field

from crosstrain.core import character as core
from crosstrain.core.errors import Unknown
from crosstrain.core.names import same, suggestion
from crosstrain.core.validation import Number
from crosstrain.mastery.rating import ML_PER_SCORE, Rating
from crosstrain.mastery.rulebook import FatigueKind

GENERAL_FATE = "general"
UNLIMITED = "unlimited"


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
    personal_fatigue: Number = 5
    flagged: frozenset[str] = frozenset()
    fate: dict[str, Number | Literal["unlimited"]] = {}
    fatigue: dict[FatigueKind, Number] = {}
    scores: dict[str, Number] = field(default={}, name="attributes")
    mls: dict[str, Number] = field(default={}, name="skills")

    @property
    def attributes(self) -> Ratings:
        return Ratings({name: score * ML_PER_SCORE for name, score in self.scores.items()})

    @property
    def skills(self) -> Ratings:
        return Ratings(self.mls)

    @property
    def total_fatigue(self) -> int:
        return sum(self.fatigue.values())

    @property
    def fate_points(self) -> int:
        """Of all sources that can run out."""
        return sum(points for points in self.fate.values() if isinstance(points, int))
