"""Finds the table in a sheet: its header, and the cells under it."""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice, pairwise

from msgspec import Struct

from crosstrain.core.errors import Malformed
from crosstrain.core.names import LONGEST_NAME, fold, tidy
from crosstrain.core.party import LARGEST_PARTY
from crosstrain.files.source import NotACharacter

MOST_CELLS = 1_000_000
MOST_LINES = 2 * LARGEST_PARTY  # With room for titles, notes and totals.
CHARACTER_HEADINGS = {"name", "names", "character", "characters", "charactername"}
SKILL_HEADINGS = {"skill", "skills"}

Row = tuple[int, Sequence[str]]  # Its number in the file, and its cells.


class Line(Struct, frozen=True):
    """A row or a column: where it is in the file, its label, and its other cells."""

    place: str
    label: str
    cells: Sequence[str]


class Table(Struct, frozen=True):
    """The same cells both ways, whichever way the sheet runs."""

    characters: list[Line]
    ratings: list[Line]
    across: bool  # Whether the characters are its columns.
    remarks: list[str]


def refuse_cells(count: int) -> None:
    if count > MOST_CELLS:
        raise Malformed(f"A spreadsheet is limited to {MOST_CELLS:,} cells, and this has more.")


def is_header(cells: Sequence[str]) -> bool:
    """A lone heading is only a title."""
    return _labels_at(cells) is not None and sum(1 for cell in cells if cell.strip()) > 1


def find_table(sheet: Iterable[Row], is_rating: Callable[[str], bool]) -> Table:
    rows = _from_header(sheet, is_rating)
    _, header = rows[0]
    labels_at = _labels_at(header)
    assert labels_at is not None
    body, remarks = _without_footnotes(rows)
    # A long list may print its header again on each page.
    body = [(number, cells) for number, cells in body if cells != header]
    # Left of the header is a margin. Only columns in use are kept, so one far stray cell widens nothing.
    margin = next(at for at, cell in enumerate(header) if cell)
    used = sorted({at for _, cells in rows for at, cell in enumerate(cells) if cell and at >= margin} - {labels_at})
    _refuse_lines(len(used))
    refuse_cells(len(used) * len(body))
    down = [Line(f"row {n}", _cell(cells, labels_at), [_cell(cells, at) for at in used]) for n, cells in body]
    along = [Line(f"column {at + 1}", _cell(header, at), [_cell(cells, at) for _, cells in body]) for at in used]
    if fold(header[labels_at]) in SKILL_HEADINGS:
        return Table(along, down, across=True, remarks=remarks)
    return Table(down, along, across=False, remarks=remarks)


def _from_header(sheet: Iterable[Row], is_rating: Callable[[str], bool]) -> list[Row]:
    """The header and the filled rows under it, tidied."""
    tidied = ((number, _tidied(cells)) for number, cells in sheet)
    rows: list[Row] = list(islice(((number, cells) for number, cells in tidied if any(cells)), MOST_LINES + 1))
    headers = [at for at, (_, cells) in enumerate(rows) if is_header(cells)]
    if not headers:
        raise NotACharacter('This is not a party: no header row has "Name" or "Character", or starts with "Skill".')
    _refuse_lines(len(rows))
    # A title such as "Name, Mara Tull" looks like a header, but has no skills after it.
    likely = (at for at in headers if any(fold(cell) in SKILL_HEADINGS or is_rating(cell) for cell in rows[at][1]))
    return rows[next(likely, headers[0]) :]


def _refuse_lines(count: int) -> None:
    if count > MOST_LINES:
        raise Malformed(
            f"A table is limited to {MOST_LINES:,} filled rows and as many columns, "
            f"and a party to {LARGEST_PARTY:,} characters. This has more."
        )


def _tidied(cells: Sequence[str]) -> list[str]:
    # What is longer than any name is only ever refused or left out, so the rest of it is not needed.
    return [cell and tidy(cell.strip()[: 2 * LONGEST_NAME]) for cell in cells]


def _without_footnotes(rows: list[Row]) -> tuple[list[Row], list[str]]:
    """The rows under the header. A lone cell is no character or skill if it is below an empty row, or a ruled line."""
    body, remarks = [], []
    for (above, _), (number, cells) in pairwise(rows):
        filled = [cell for cell in cells if cell]
        if len(filled) == 1 and (number > above + 1 or not any(map(str.isalnum, filled[0]))):
            remarks.append(f'"{filled[0][:40]}" stands alone in row {number}, and is left out.')
        else:
            body.append((number, cells))
    return body, remarks


def _labels_at(cells: Sequence[str]) -> int | None:
    """`Name` may follow other headings, such as `Player`. `Skill` may not, or a list of tasks would be a party."""
    filled = ((at, fold(heading[:40])) for at, cell in enumerate(cells) if (heading := cell.strip()))
    for order, (at, heading) in enumerate(filled):
        if heading in CHARACTER_HEADINGS or (order == 0 and heading in SKILL_HEADINGS):
            return at
    return None


def _cell(cells: Sequence[str], at: int) -> str:
    return cells[at] if at < len(cells) else ""
