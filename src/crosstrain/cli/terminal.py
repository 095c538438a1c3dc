"""Draws explanations in a terminal. Users' text is never markup here, and never a control character."""

import codecs
import io
import json
import re
import sys
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from anyascii import anyascii
from rich.console import Console, RenderableType
from rich.text import Text

from crosstrain.core.explanation import Bar, Explanation, Grid, Line, Remedy
from crosstrain.core.names import UNPRINTABLE
from crosstrain.core.wording import percent

WIDEST_BAR = 40
LONG_ENOUGH_FOR_PROGRESS = 100
COLOURS = {"good": "green", "bad": "red", "plain": "cyan"}
NUMERIC = re.compile(r"[-+×<>]?[0-9.,]+%?|")


def prepare_streams() -> None:
    """A console that lacks a character gets its nearest ASCII, not a crash."""

    def nearest(error: UnicodeError) -> tuple[str, int]:
        assert isinstance(error, UnicodeEncodeError)
        return anyascii(error.object[error.start : error.end]) or "?", error.end

    codecs.register_error("nearest", nearest)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="nearest")


def is_interactive() -> bool:
    return sys.stdin is not None and sys.stdin.isatty() and sys.stdout.isatty()


def printable(text: str) -> str:
    return UNPRINTABLE.sub(" ", text)


def write_json(data: object) -> None:
    print(json.dumps(data, indent=2), flush=True)


def write_document(lines: Iterable[str]) -> None:
    """Text that is meant for a file, and so is UTF-8 unless it is going to a console."""
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8")
    for line in lines:
        print(printable(line))


def with_progress(paths: list[Path]) -> Iterable[Path]:
    if len(paths) < LONG_ENOUGH_FOR_PROGRESS or not sys.stderr.isatty():
        return paths
    from rich.progress import track

    return track(paths, "Reading", console=Console(stderr=True), transient=True)


class Terminal:
    def __init__(self, command_for: Callable[[Remedy], str], *, stderr: bool = False) -> None:
        self._console = Console(stderr=stderr, highlight=False, markup=False, emoji=False)
        self._command_for = command_for

    def show(self, explanation: Explanation) -> None:
        for at, block in enumerate(self._blocks(explanation)):
            if at:
                self._console.print()
            for row in block:
                self._console.print(row, soft_wrap=isinstance(row, Text))

    def complain(self, label: str, message: str, remedies: Sequence[Remedy] = ()) -> None:
        first, *rest = message.split("\n")
        rows = self._wrapped(f"{label}: {first}")
        rows[0].stylize("bold red", 0, len(label) + 1)
        for line in rest:
            # A line that points at a place must keep its shape.
            is_pointer = line.startswith("  ") and not line.startswith("  - ")
            rows += [Text(printable(line))] if is_pointer else self._wrapped(line, "    " * line.startswith(" "))
        for row in (*rows, *[Text()] * bool(remedies), *self._remedies(remedies)):
            self._console.print(row, soft_wrap=True)

    def _blocks(self, shown: Explanation) -> Iterator[Sequence[RenderableType]]:
        """Groups of rows, to be set apart by blank lines."""
        head = self._wrapped(shown.title, style="bold") + self._wrapped(
            shown.headline, style=f"bold {COLOURS[shown.tone]}"
        )
        lines = list(self._lines(shown.lines))
        # A bare title is the heading of its lines; a headline stands by itself.
        yield from filter(None, (head, lines) if shown.headline else (head + lines,))
        if shown.bars:
            yield list(self._bars(shown.bars))
        if shown.grid:
            yield [_table(shown.grid)]
        for part in shown.parts:
            yield from self._blocks(part)
        if shown.notes:
            yield [row for note in shown.notes for line in note.split("\n") for row in self._wrapped(line, "  ")]
        if shown.remedies:
            yield list(self._remedies(shown.remedies))

    def _wrapped(self, text: str, indent: str = "", style: str = "", first: str = "") -> list[Text]:
        width = max(30, self._console.width)
        rows = textwrap.wrap(
            printable(text),
            width,
            initial_indent=first,
            subsequent_indent=indent,
            break_on_hyphens=False,
            break_long_words=False,
        )
        return [Text(row, style) for row in rows]

    def _lines(self, lines: Sequence[Line]) -> Iterator[Text]:
        width = max([5, *(len(line.amount) + 1 for line in lines)])
        for line in lines:
            yield from self._wrapped(line.text, " " * (width + 2), "bold" * line.total, f"{line.amount:>{width}}  ")

    def _bars(self, bars: Sequence[Bar]) -> Iterator[Text]:
        labels = [printable(bar.label) for bar in bars]
        width = max(map(len, labels))
        room = max(10, min(WIDEST_BAR, self._console.width - width - 12))
        tallest = max(bar.chance for bar in bars) or 1
        for bar, label in zip(bars, labels, strict=True):
            length = round(bar.chance / tallest * room)
            drawn = "█" * length or "▏" * (bar.chance > 0)
            row = Text.assemble(f"  {label:<{width}} {percent(bar.chance):>6}  ", (drawn, COLOURS[bar.tone]))
            row.rstrip()
            yield row

    def _remedies(self, remedies: Sequence[Remedy]) -> Iterator[Text]:
        for remedy in remedies:
            yield from self._wrapped(f"{remedy.label}:")
            yield Text(f"  {printable(self._command_for(remedy))}", "cyan")


def _table(grid: Grid) -> RenderableType:
    from rich import box
    from rich.table import Table

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, collapse_padding=True)
    for at, title in enumerate(grid.header):
        cells = [row[at] for row in grid.rows]
        is_numeric = any(cells) and all(NUMERIC.fullmatch(cell) for cell in cells)
        table.add_column(Text(title), justify="right" if is_numeric else "left", overflow="fold")
    for row in grid.rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    return table
