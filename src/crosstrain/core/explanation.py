"""What an answer says, as plain data. The terminal and the browser each draw it, and know no rule."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Literal

from msgspec import Struct

from crosstrain.core.condition import Condition
from crosstrain.core.request import Remedy
from crosstrain.core.wording import percent

Tone = Literal["good", "bad", "plain"]


class Line(Struct, frozen=True):
    """An amount and its source. A `total` sums the lines above it."""

    amount: str
    text: str
    total: bool = False


class Bar(Struct, frozen=True):
    label: str
    chance: Fraction
    tone: Tone = "plain"


class Grid(Struct, frozen=True):
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]


class Explanation(Struct, frozen=True):
    """Drawn in the order of its fields."""

    title: str = ""
    headline: str = ""
    tone: Tone = "plain"
    lines: tuple[Line, ...] = ()
    bars: tuple[Bar, ...] = ()
    grid: Grid | None = None
    parts: tuple["Explanation", ...] = ()
    notes: tuple[str, ...] = ()
    remedies: tuple[Remedy, ...] = ()  # With a result, the tests that are due.
    earned: tuple[Condition, ...] = ()  # Offered, and never added unasked.

    def __str__(self) -> str:
        return "\n".join(self._rows())

    def with_parts(self) -> Iterator["Explanation"]:
        """This one, and every one inside it."""
        yield self
        for part in self.parts:
            yield from part.with_parts()

    def _rows(self) -> Iterator[str]:
        yield from filter(None, (self.title, self.headline))
        yield from (f"{line.amount:>5}  {line.text}" for line in self.lines)
        yield from (f"{percent(bar.chance):>7}  {bar.label}" for bar in self.bars)
        if self.grid:
            yield from (" | ".join(row) for row in (self.grid.header, *self.grid.rows))
        yield from (f"\n{part}" for part in self.parts)
        yield from self.notes
        yield from (f"{remedy.label}: {remedy.test}" for remedy in self.remedies)
        yield from (f"It earns: {condition}" for condition in self.earned)


def tone_of(success: bool) -> Tone:
    return "good" if success else "bad"
