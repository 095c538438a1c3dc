"""Spreadsheets saved as text: CSV and TSV."""

import csv
import io
from collections.abc import Iterator

from crosstrain.core.errors import Malformed
from crosstrain.files.grid import Row, is_header, read_grid, refuse_cells
from crosstrain.files.source import Reading, Source
from crosstrain.rulesets import RuleSets

SEPARATORS = ",;\t|"
END = "\x1a"  # A line of our own after the last, which only an unclosed quotation can swallow.


def read(source: Source, rulesets: RuleSets) -> Reading:
    text = source.text()
    # csv.Sniffer is misled by a title row. The separator is whichever one splits a header out.
    splitting = (each for each in SEPARATORS if each in text and any(is_header(row) for _, row in _rows(text, each)))
    return read_grid(_rows(text, next(splitting, ",")), source.path.stem, rulesets.mastery.rulebook)


def _rows(text: str, separator: str) -> Iterator[Row]:
    refuse_cells(text.count(separator))
    reader = csv.reader(io.StringIO(f"{text}\n{END}"), delimiter=separator, skipinitialspace=True)
    cells = number = 0
    try:
        for row in filter(None, reader):
            if row == [END]:
                return
            if row[-1].endswith(f"\n{END}"):
                raise Malformed(f"After row {number}, a quotation mark is opened and never closed.")
            refuse_cells(cells := cells + len(row))
            yield (number := reader.line_num), row
    except csv.Error as error:
        raise Malformed(f"Row {reader.line_num}: {error}.") from None
