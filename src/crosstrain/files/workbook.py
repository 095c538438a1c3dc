"""Spreadsheets saved as xlsx."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator

import openpyxl

from crosstrain.core.errors import CrosstrainError, Malformed, located
from crosstrain.files.grid import Row, is_header, read_grid, refuse_cells
from crosstrain.files.source import NotACharacter, Reading, Source, refuse_size
from crosstrain.rulesets import RuleSets

LAST_ROW = 1_048_576
# A formula saved without its value, which openpyxl would give as an empty cell. A text result may be empty.
UNWORKED = re.compile(rb'<c r="([A-Z]+[0-9]+)"(?![^<>]*t="str")[^<>]*><f[^<>]*>[^<>]*</f>(?:<v ?/>|<v></v>)?</c>')


def read(source: Source, rulesets: RuleSets) -> Reading:
    """Every sheet that holds a party is read."""
    sheets = {title: rows for title, rows in _sheets(source).items() if any(is_header(row) for _, row in rows)}
    rulebook = rulesets.mastery.rulebook
    if len(sheets) <= 1:
        return read_grid(next(iter(sheets.values()), []), source.path.stem, rulebook)
    reading = Reading([], [])
    for title, rows in sheets.items():
        try:
            with located(f"sheet {title}"):
                part = read_grid(rows, title, rulebook)
        except NotACharacter as error:
            part = Reading([], [f"{error} It is left out."])
        reading.characters.extend(part.characters)
        reading.remarks.extend(part.remarks)
    if not reading.characters:
        raise NotACharacter("This is not a party: no sheet has numbers under a known skill or attribute.")
    return reading


def _sheets(source: Source) -> dict[str, list[Row]]:
    sheets: dict[str, list[Row]] = {}
    try:
        with zipfile.ZipFile(io.BytesIO(source.data)) as archive, warnings.catch_warnings(action="ignore"):
            refuse_size(sum(member.file_size for member in archive.infolist()), "An unpacked workbook")
            _refuse_at_a_glance([archive.read(name) for name in archive.namelist() if "worksheets/" in name])
            for title, row in _rows(source):
                sheets.setdefault(title, []).append(row)
    except CrosstrainError:
        raise
    except Exception as error:
        # openpyxl has no error of its own for a damaged file: it lets out whatever zip or XML raised.
        raise Malformed(f"This cannot be read as an xlsx workbook ({str(error)[:100]}).") from None
    return sheets


def _refuse_at_a_glance(parts: list[bytes]) -> None:
    refuse_cells(sum(part.count(b"<c ") + part.count(b"<c>") for part in parts))
    for part in parts:
        if match := UNWORKED.search(part):
            raise Malformed(
                f"The formula in {match[1].decode()} has no value saved. Open the workbook and save it again."
            )


def _rows(source: Source) -> Iterator[tuple[str, Row]]:
    cells = 0
    for sheet in openpyxl.load_workbook(io.BytesIO(source.data), read_only=True, data_only=True).worksheets:
        # The stated size may be wrong, and one stray cell would pad every row out to it.
        sheet.reset_dimensions()
        for number, row in zip(range(1, LAST_ROW + 1), sheet.iter_rows(values_only=True), strict=False):
            if row:
                refuse_cells(cells := cells + len(row))
                yield sheet.title, (number, ["" if value is None else str(value) for value in row])
