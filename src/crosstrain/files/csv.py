"""Spreadsheets saved as text: CSV and TSV."""

import csv
import io
from collections.abc import Iterable, Iterator

from crosstrain.core.errors import Malformed
from crosstrain.core.spreadsheet import Row, filled, is_header, refuse_cells

SEPARATORS = ",;\t|"
HEAD_LINES = 1000
END = "\x1a"  # A line of our own after the last, which only an unclosed quotation can swallow.


def rows(text: str) -> list[Row]:
    """Text with no header is not parsed at all, so a stray quotation mark in some other note is no fault."""
    return filled(_rows(text, separator)) if (separator := _separator(text)) else []


def refuse_swell(files: Iterable[bytes]) -> None:
    """Files that come packed together share one limit, or a small zip could hold a vast party."""
    refuse_cells(sum(max(map(data.count, SEPARATORS.encode())) for data in files))


def _separator(text: str) -> str | None:
    """Whichever splits out the widest header. csv.Sniffer is misled by a title row."""

    def width(separator: str) -> int:
        # Line by line, since under the wrong separator quotation marks need not pair off.
        lines = (line.split(separator, 100) for line in head if separator in line)
        return max((len(cells) for cells in lines if is_header(cells)), default=0)

    head = text.lstrip().split("\n", HEAD_LINES)[:HEAD_LINES]
    return max(filter(width, SEPARATORS), key=width, default=None)


def _rows(text: str, separator: str) -> Iterator[Row]:
    refuse_cells(text.count(separator) + text.count("\n"))  # At a glance, before one vast row can fill memory.
    reader = csv.reader(io.StringIO(f"{text}\n{END}"), delimiter=separator, skipinitialspace=True)
    number = 0
    try:
        for number, row in enumerate(reader, 1):
            if row == [END]:
                return
            if row and row[-1].endswith(f"\n{END}"):
                raise Malformed(f"In row {number}, a quotation mark is opened and never closed.")
            yield number, row
    except csv.Error as error:
        raise Malformed(f"Row {number + 1}: {error}. Is a quotation mark opened and never closed?") from None
