"""An answer in both its forms: for a program, and for a person."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any, Protocol

from msgspec import Struct
from msgspec.structs import asdict, replace

from crosstrain.core.explanation import Explanation
from crosstrain.core.request import Hint

# What values carry for Python callers alone: too bulky to print.
UNPRINTED = frozenset({"prepared", "total"})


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
