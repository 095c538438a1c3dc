"""What a contest is in both games: two sides, and a winner."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Literal

from msgspec.structs import replace

from crosstrain.core.errors import Malformed
from crosstrain.core.explanation import Bar, Explanation
from crosstrain.core.odds import Odds, Tiring
from crosstrain.core.scene import Roller
from crosstrain.core.wording import percent

Winner = Literal["first", "second", "tie", "neither"]


def side_names(rollers: Sequence[Roller]) -> tuple[str, str]:
    first, second = (roller.who or roller.subject for roller in rollers)
    return (first, second) if first != second else (f"{first} (first)", f"{second} (second)")


def announce(winner: Winner, names: Sequence[str]) -> str:
    return {
        "first": f"{names[0]} wins",
        "second": f"{names[1]} wins",
        "tie": "A tie",
        "neither": "Neither wins: both fail",
    }[winner]


class ContestOdds(Odds, frozen=True, kw_only=True):
    """`success` is the first side's chance to win."""

    first: Fraction
    second: Fraction
    tie: Fraction
    neither: Fraction
    sides: tuple[Odds, ...]
    names: tuple[str, str]

    def tiring(self) -> Tiring | None:
        if any(side.tiring() for side in self.sides):
            raise Malformed("A contest of tasks that tire cannot be repeated; ask for each side alone.")
        return None

    def explain_one(self) -> Explanation:
        chances: dict[Winner, Fraction] = {
            "first": self.first,
            "second": self.second,
            "tie": self.tie,
            "neither": self.neither,
        }
        return Explanation(
            title=self.test,
            headline=f"{percent(self.first)} that {announce('first', self.names)}",
            bars=tuple(Bar(announce(winner, self.names), chance) for winner, chance in chances.items()),
            parts=tuple(replace(side.explain_one(), bars=(), parts=()) for side in self.sides),
        )
