"""Draws explanations as rows of text. Users' text is never markup here, and never a control character."""

import io
import re
import textwrap
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import click

from crosstrain.cli.terminal import printable
from crosstrain.core.condition import Condition
from crosstrain.core.explanation import Bar, Explanation, Grid, Line
from crosstrain.core.request import Remedy
from crosstrain.core.wording import percent

NARROWEST_AMOUNT = 5
NARROWEST_BAR, WIDEST_BAR = 10, 40
COLOURS = {"good": "green", "bad": "red", "plain": "cyan"}
NUMERIC = re.compile(r"[-+×<>]?[0-9.,]+%?")

Rows = list[str]

bold = partial(click.style, bold=True)


def wrapped(text: str, width: int, first: str = "", rest: str = "") -> Rows:
    """`first` and `rest` begin the rows. A long word, such as a path, is left whole so that it can be copied."""
    return textwrap.wrap(
        printable(text),
        width,
        initial_indent=first,
        subsequent_indent=rest,
        break_on_hyphens=False,
        break_long_words=False,
    )


def clauses(text: str) -> list[str]:
    """What happened to several characters reads best with a row for each."""
    return re.split(r"(?<=;) ", text)


class Drawing:
    def __init__(self, width: int, command_for: Callable[[Remedy | Condition], str]) -> None:
        self._width = width
        self._command_for = command_for

    def explanation(self, shown: Explanation) -> Rows:
        rows: Rows = []
        for block in filter(None, self._blocks(shown)):
            rows += ["", *block] if rows else block
        return rows

    def complaint(self, label: str, message: str, remedies: Sequence[Remedy] = ()) -> Rows:
        first, *rest = message.split("\n")
        rows = wrapped(f"{label}: {first}", self._width)
        rows[0] = bold(f"{label}:", fg="red") + rows[0].removeprefix(f"{label}:")
        for line in rest:
            if line.startswith("  - "):
                rows += wrapped(line, self._width, rest="    ")
            elif line.startswith("  "):
                rows.append(printable(line).rstrip())  # It points at a place, and must keep its shape.
            else:
                rows += wrapped(line, self._width)
        return [*rows, "", *self._remedies(remedies)] if remedies else rows

    def _blocks(self, shown: Explanation) -> Iterator[Rows]:
        """Groups of rows, to be set apart by blank lines."""
        title = [bold(row) for row in wrapped(shown.title, self._width)]
        headline = [row for clause in clauses(shown.headline) for row in wrapped(clause, self._width)]
        if headline:
            yield title + [bold(row, fg=COLOURS[shown.tone]) for row in headline]
            yield self._lines(shown.lines)
        else:
            yield title + self._lines(shown.lines)
        if shown.bars:
            yield self._bars(shown.bars)
        if shown.grid:
            yield self._table(shown.grid)
        for part in shown.parts:
            yield from self._blocks(part)
        note_lines = (line for note in shown.notes for line in note.split("\n"))
        yield [row for line in note_lines for row in wrapped(line, self._width, rest="  ")]
        yield self._remedies([*shown.remedies, *shown.earned])

    def _lines(self, lines: Sequence[Line]) -> Rows:
        column = max([NARROWEST_AMOUNT, *(len(line.amount) + 1 for line in lines)])
        rows: Rows = []
        for line in lines:
            own = wrapped(line.text, self._width, f"{line.amount:>{column}}  ", " " * (column + 2))
            rows += map(bold, own) if line.total else own
        return rows

    def _bars(self, bars: Sequence[Bar]) -> Rows:
        column = max(len(bar.label) for bar in bars)
        labels = [f"  {printable(bar.label):<{column}} {percent(bar.chance):>6}" for bar in bars]
        room = max(NARROWEST_BAR, min(WIDEST_BAR, self._width - len(labels[0]) - 3))
        tallest = max(bar.chance for bar in bars)
        rows = []
        for bar, label in zip(bars, labels, strict=True):
            if bar.chance:
                drawn = "█" * round(bar.chance / tallest * room) or "▏"
                label += f"  {click.style(drawn, fg=COLOURS[bar.tone])}"
            rows.append(label)
        return rows

    def _table(self, grid: Grid) -> Rows:
        # Imported here because a roll has no table, and need not wait for them.
        from rich import box
        from rich.console import Console
        from rich.table import Table
        from rich.text import Text

        table = Table(box=box.SIMPLE_HEAD, show_edge=False, collapse_padding=True)
        for at, title in enumerate(grid.header):
            cells = [row[at] for row in grid.rows if row[at]]
            is_numeric = bool(cells) and all(map(NUMERIC.fullmatch, cells))
            table.add_column(Text(printable(title)), justify="right" if is_numeric else "left", overflow="fold")
        for row in grid.rows:
            table.add_row(*(Text(printable(cell)) for cell in row))
        page = io.StringIO()
        Console(file=page, width=self._width, color_system=None, force_terminal=False).print(table)
        return [row.rstrip() for row in page.getvalue().splitlines()]

    def _remedies(self, remedies: Sequence[Remedy | Condition]) -> Rows:
        rows: Rows = []
        for remedy in remedies:
            label = remedy.label if isinstance(remedy, Remedy) else f"It earns the condition {remedy.name}"
            rows += wrapped(f"{label}:", self._width)
            rows.append(click.style(f"  {printable(self._command_for(remedy))}", fg="cyan"))
        return rows
