"""Spreadsheets saved as xlsx."""

import io
import re
import warnings
from collections.abc import Iterator
from xml.parsers import expat
from zipfile import ZipFile

import openpyxl
from openpyxl.worksheet._read_only import ReadOnlyWorksheet

from crosstrain.core.errors import CrosstrainError, Malformed
from crosstrain.core.names import tidy
from crosstrain.core.phrases import listed
from crosstrain.core.spreadsheet import Row, Worksheet, filled, refuse_cells
from crosstrain.files.source import Source, damaged

MOST_ROWS = 10_000_000
CELL_TAGS = (b"<c ", b"<c>", b"<c/", b":c ", b":c>", b":c/")  # Some writers give a namespace prefix.
# A formula saved without its value, which openpyxl would give as an empty cell. A text result may be empty.
UNWORKED = re.compile(rb'<c r="([A-Z]+[0-9]+)"(?![^<>]*t="str")[^<>]*><f[^<>]*>[^<>]*</f>(?:<v ?/>|<v></v>)?</c>')


class Workbook:
    """The sheets and rows that show, and remarks on those that are hidden."""

    def __init__(self, source: Source) -> None:
        self.worksheets: list[Worksheet] = []
        self.remarks: list[str] = []
        self._cells = self._rows = 0
        try:
            with warnings.catch_warnings(action="ignore"):
                for sheet in openpyxl.load_workbook(_unpacked(source), read_only=True, data_only=True).worksheets:
                    self._add(sheet)
        except CrosstrainError:
            raise
        except Exception as error:
            # openpyxl has no error of its own for a damaged file: it lets out whatever zip or XML raised.
            raise damaged("workbook", error) from None

    def _add(self, sheet: ReadOnlyWorksheet) -> None:
        title = tidy(sheet.title)
        if sheet.sheet_state != "visible":
            self.remarks.append(f'The sheet "{title}" is hidden, and is left out.')
            return
        with sheet._get_source() as file:  # type: ignore[attr-defined]
            xml = file.read()
        _refuse_unworked(xml)
        hidden, rows = _Hidden(xml), filled(self._read(sheet))
        if left_out := [number for number, _ in rows if number in hidden.rows]:
            numbers = f"row{'s' * (len(left_out) > 1)} {listed(left_out, most=50)}"
            self.remarks.append(f'On the sheet "{title}", what is hidden is left out: {numbers}.')
        shown = [(number, cells) for number, cells in rows if number not in hidden.rows]
        self.worksheets.append(Worksheet(title, shown, frozenset(hidden.columns)))

    def _read(self, sheet: ReadOnlyWorksheet) -> Iterator[Row]:
        # The stated size may be wrong, and one stray cell would pad every row out to it.
        sheet.reset_dimensions()
        for number, row in enumerate(sheet.iter_rows(values_only=True), 1):
            self._rows += 1
            if self._rows > MOST_ROWS:
                raise Malformed(f"A workbook is limited to {MOST_ROWS:,} rows, empty ones included.")
            if row:
                self._cells += len(row)
                refuse_cells(self._cells)
                yield number, ["" if value is None else str(value) for value in row]


class _Hidden:
    """A sheet's hidden rows by number, and columns from 0. openpyxl tells of them only if it loads every cell."""

    LAST_COLUMN = 16_384

    def __init__(self, xml: bytes) -> None:
        self.rows: set[int] = set()
        self.columns: list[int] = []
        self._row = 0
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._see
        parser.Parse(xml, True)

    def _see(self, tag: str, attributes: dict[str, str]) -> None:
        tag, is_hidden = tag.rpartition(":")[2], attributes.get("hidden") in ("1", "true")
        if tag == "row":
            self._row = int(float(attributes.get("r", self._row + 1)))
            if is_hidden:
                self.rows.add(self._row)
        elif tag == "col" and is_hidden:
            span = range(int(attributes["min"]) - 1, int(attributes["max"]))
            self.columns += span[: self.LAST_COLUMN - len(self.columns)]


def _unpacked(source: Source) -> io.BytesIO:
    """The same archive uncompressed, so that openpyxl meets nothing that has not been measured."""
    unpacked, cells = io.BytesIO(), 0
    with ZipFile(unpacked, "w") as copy:
        for part in source.members("workbook"):
            if b"<!ENTITY" in part.data.replace(b"\0", b""):
                raise damaged("workbook", "it defines XML entities, which can swell without limit")
            if "worksheets/" in part.name:
                refuse_cells(cells := cells + sum(map(part.data.count, CELL_TAGS)))
            copy.writestr(part.name, part.data)
    return unpacked


def _refuse_unworked(sheet: bytes) -> None:
    if match := UNWORKED.search(sheet):
        raise Malformed(f"The formula in {match[1].decode()} has no value saved. Open the workbook and save it again.")
