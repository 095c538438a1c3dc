"""A table to look things up in."""

from collections.abc import Sequence

from msgspec import Struct

from crosstrain.core.answer import Answer
from crosstrain.core.explanation import Explanation, Grid
from crosstrain.core.names import fold


class Catalogue(Struct, frozen=True):
    header: tuple[str, ...]
    rows: Sequence[tuple[object, ...]]
    notes: tuple[str, ...] = ()

    def answer(self, what: str, containing: Sequence[str] = ()) -> Answer:
        """The rows that hold every one of the words; in JSON, a list of objects under `what`."""
        rows = [row for row in self.rows if all(_mentions(row, word) for word in containing)]
        data = {what: [dict(zip(map(str.lower, self.header), row, strict=True)) for row in rows]}
        grid = Grid(self.header, tuple(tuple(map(_cell, row)) for row in rows))
        return Answer(data, Explanation(grid=grid, notes=self.notes) if rows else Explanation(headline=f"No {what}"))


def _mentions(row: tuple[object, ...], word: str) -> bool:
    return any(fold(word) in fold(_cell(value)) for value in row)


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else ""
    return ", ".join(value) if isinstance(value, list) else str(value)
