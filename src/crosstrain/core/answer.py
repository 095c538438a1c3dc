"""An answer in both its forms: data for a program, and an explanation for a person.

An explanation is plain data too. The terminal and the browser each draw it, and know no rule.
"""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any, Literal, Protocol

from msgspec import Struct
from msgspec.structs import asdict, replace

from crosstrain.core.names import fold
from crosstrain.core.phrases import percent
from crosstrain.core.request import Hint, Remedy
from crosstrain.core.scene import Condition

Tone = Literal["good", "bad", "plain"]

# What values carry for Python callers alone: too bulky to print.
UNPRINTED = frozenset({"prepared", "total"})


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


class Answer(Struct, frozen=True):
    data: Mapping[str, Any]
    explanation: Explanation
    hints: Sequence[Hint] = ()

    def __str__(self) -> str:
        return str(self.explanation)

    def with_notes(self, notes: Sequence[str]) -> "Answer":
        explanation = replace(self.explanation, notes=(*self.explanation.notes, *notes))
        return Answer({**self.data, "remarks": [*self.data.get("remarks", ()), *notes]}, explanation, self.hints)


class Explained(Protocol):
    def explain(self) -> Explanation: ...


def answer(value: Explained) -> Answer:
    """The answer whose JSON keys are the value's attributes."""
    return Answer(as_json(value), value.explain())


def said(headline: str, *notes: str, hint: Hint | None = None, **data: object) -> Answer:
    """A one-line answer, such as an action's receipt."""
    return Answer({"message": headline, **data}, Explanation(headline=headline, notes=notes), [hint] if hint else [])


def as_json(value: object) -> Any:
    """Plain data, with each chance as a fraction in text."""
    match value:
        case Struct() if hasattr(value, "as_json"):
            return value.as_json()
        case Struct():
            return {key: as_json(item) for key, item in asdict(value).items() if key not in UNPRINTED}
        case Mapping():
            return {_key(key): as_json(item) for key, item in value.items()}
        case list() | tuple():
            return [as_json(item) for item in value]
        case Fraction():
            # str() refuses an int of over 4,300 digits, which a thousand tests can reach.
            return f"{Decimal(value.numerator)}/{Decimal(value.denominator)}".removesuffix("/1")
    return value


def _key(key: object) -> str:
    return str(key).lower() if isinstance(key, bool) else str(key)


class Catalogue(Struct, frozen=True):
    header: tuple[str, ...]
    rows: Sequence[tuple[object, ...]]
    notes: tuple[str, ...] = ()

    def answer(self, what: str, containing: Sequence[str] = ()) -> Answer:
        """The rows that hold every one of the words; in JSON, a list of objects under `what`."""
        rows = [row for row in self.rows if all(_mentions(row, word) for word in containing)]
        data = {what: [dict(zip(map(str.lower, self.header), row, strict=True)) for row in rows]}
        return Answer(data, self.explain(rows, bool(containing)) if rows else Explanation(headline=f"No {what}"))

    def explain(self, rows: Sequence[tuple[object, ...]], searched: bool) -> Explanation:
        return Explanation(grid=Grid(self.header, tuple(tuple(map(_cell, row)) for row in rows)), notes=self.notes)


def _mentions(row: tuple[object, ...], word: str) -> bool:
    return any(fold(word) in fold(_cell(value)) for value in row)


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else ""
    return ", ".join(value) if isinstance(value, list) else str(value)
