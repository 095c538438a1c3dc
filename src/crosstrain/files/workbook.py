"""Spreadsheets saved as xlsx."""

import io
import re
import warnings
from collections import defaultdict
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

import openpyxl
from msgspec.structs import replace

from crosstrain.core.errors import CrosstrainError, Malformed, located
from crosstrain.core.names import tidy
from crosstrain.core.party import refuse_crowd
from crosstrain.files.grid import read_grid
from crosstrain.files.source import NotACharacter, Reading, Source, refuse_size
from crosstrain.files.table import Row, is_header, refuse_cells
from crosstrain.game import RuleSets

MOST_ROWS = 10_000_000
CELL_TAGS = (b"<c ", b"<c>", b"<c/", b":c ", b":c>", b":c/")  # Some writers give a namespace prefix.
# A formula saved without its value, which openpyxl would give as an empty cell. A text result may be empty.
UNWORKED = re.compile(rb'<c r="([A-Z]+[0-9]+)"(?![^<>]*t="str")[^<>]*><f[^<>]*>[^<>]*</f>(?:<v ?/>|<v></v>)?</c>')


def read(source: Source, rulesets: RuleSets) -> Reading:
    """Every sheet that holds a party is read."""
    sheets = {title: rows for title, rows in _sheets(source).items() if any(is_header(row) for _, row in rows)}
    rulebook = rulesets["mastery"].rulebook
    if len(sheets) <= 1:
        return read_grid(next(iter(sheets.values()), []), source, rulebook)
    reading = Reading([], [])
    for title, rows in sheets.items():
        try:
            with located(f"sheet {title}"):
                # Among several, a sheet is met as a file is in a folder.
                part = read_grid(rows, replace(source, asked=False), rulebook, title)
        except NotACharacter as error:
            part = Reading([], [f"{error} It is left out."])
        reading.characters.extend(part.characters)
        reading.remarks.extend(part.remarks)
        refuse_crowd(len(reading.characters))
    if not reading.characters:
        raise NotACharacter("This is not a party: no sheet has a known skill or attribute.")
    return reading


def _sheets(source: Source) -> dict[str, list[Row]]:
    try:
        with warnings.catch_warnings(action="ignore"):
            return _rows(openpyxl.load_workbook(_unpacked(source.data), read_only=True, data_only=True))
    except CrosstrainError:
        raise
    except Exception as error:
        # openpyxl has no error of its own for a damaged file: it lets out whatever zip or XML raised.
        raise Malformed(
            f"This cannot be read as an xlsx workbook ({tidy(str(error)[:100])}). Save it again, with no password."
        ) from None


def _unpacked(data: bytes) -> io.BytesIO:
    """The same archive uncompressed, so that openpyxl meets nothing that has not been measured."""
    unpacked, cells = io.BytesIO(), 0
    with ZipFile(io.BytesIO(data)) as archive, ZipFile(unpacked, "w") as copy:
        refuse_size(sum(member.file_size for member in archive.infolist()), "An unpacked workbook")
        for member in archive.infolist():
            if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
                raise BadZipFile("it is packed as no spreadsheet is")
            with archive.open(member) as file:
                # The stated size may be a lie, and reading to the end would inflate all that is really there.
                part = file.read(member.file_size)
            if b"<!ENTITY" in part.replace(b"\0", b""):
                raise BadZipFile("it defines XML entities, which can swell without limit")
            if "worksheets/" in member.filename:
                refuse_cells(cells := cells + sum(map(part.count, CELL_TAGS)))
                _refuse_unworked(part)
            copy.writestr(member.filename, part)
    return unpacked


def _refuse_unworked(sheet: bytes) -> None:
    if match := UNWORKED.search(sheet):
        raise Malformed(f"The formula in {match[1].decode()} has no value saved. Open the workbook and save it again.")


def _rows(workbook: openpyxl.Workbook) -> dict[str, list[Row]]:
    sheets: dict[str, list[Row]] = defaultdict(list)
    cells = rows = 0
    for sheet in workbook.worksheets:
        # The stated size may be wrong, and one stray cell would pad every row out to it.
        sheet.reset_dimensions()
        for number, row in enumerate(sheet.iter_rows(values_only=True), 1):
            if (rows := rows + 1) > MOST_ROWS:
                raise Malformed(f"A workbook is limited to {MOST_ROWS:,} rows, empty ones included.")
            if row:
                refuse_cells(cells := cells + len(row))
                sheets[tidy(sheet.title)].append((number, ["" if value is None else str(value) for value in row]))
    return sheets
