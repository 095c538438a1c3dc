"""How a party is laid out in a spreadsheet, in either game: blocks of cells, each under its own header."""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice, pairwise

from msgspec import Struct

from crosstrain.core.character import LARGEST_PARTY
from crosstrain.core.errors import Faulty, Malformed
from crosstrain.core.names import LONGEST_NAME, fold, tidy
from crosstrain.core.validation import WHOLE_NUMBER

MOST_CELLS = 1_000_000
MOST_ROWS = 2 * LARGEST_PARTY  # With room for titles, notes and totals.
MOST_FAULTS = 10 * Faulty.SHOWN  # Past these, the rest of a table is not looked at.
CHARACTER_HEADINGS = {"name", "names", "character", "characters", "charactername"}
SKILL_HEADINGS = {"skill", "skills", "attribute", "attributes"}
UNITS = {"ml", "score"}
ASIDES = {"total", "totals", "sum", "average", "mean", "notes"}  # Neither a character nor a heading.
NOTHING = {"", "-", "–", "—", "−"}

Row = tuple[int, Sequence[str]]  # Its number in the file, and its cells.
Known = Callable[[str], bool]  # Whether a game knows a heading.


class Strip(Struct, frozen=True):
    """A row or a column: where it is in the file, its label, and its other cells."""

    place: str
    label: str
    cells: Sequence[str]


class Block(Struct, frozen=True):
    """The same cells both ways, whichever way they run: `characters[c].cells[h]` is `headings[h].cells[c]`."""

    row: int  # Of its header.
    characters: list[Strip]
    headings: list[Strip]
    across: bool  # Whether the characters are its columns.
    caption: str  # From a row such as "Name, Mara Tull" above the header.
    remarks: list[str]


class Worksheet(Struct, frozen=True):
    """Its filled rows. `title` is the name of its file, or its own if it is one of several in a workbook."""

    title: str
    rows: Sequence[Row]
    hidden_columns: frozenset[int] = frozenset()

    @property
    def has_header(self) -> bool:
        return any(is_header(cells) for _, cells in self.rows)

    def blocks(self, is_known: Known) -> list[Block]:
        if len(self.rows) > MOST_ROWS:
            raise _too_long()
        blocks, caption, room = [], "", MOST_CELLS
        for rows in _split(self.rows, is_known):
            if len(rows) > 1:
                blocks.append(block := self._block(caption, rows, room))
                room -= len(block.characters) * len(block.headings)
            caption = _caption(rows)
        return blocks

    def _block(self, caption: str, rows: list[Row], room: int) -> Block:
        first, header = rows[0]
        labels_at, across = _label_column(header), _runs_across(header)
        _refuse_neighbour(first, header)
        body, remarks = _without_footnotes(rows)
        # Left of the header is a margin. Only columns in use are kept, so one far stray cell widens nothing.
        margin = next(at for at, cell in enumerate(header) if cell)
        used = {at for _, cells in rows for at, cell in enumerate(cells) if cell and at >= margin} - {labels_at}
        # A hidden character must not come into the open. A hidden rating is only tucked away, and still counts.
        hidden = used & self.hidden_columns if across else set()
        remarks += [f"Column {at + 1} is hidden, and is left out." for at in sorted(hidden)]
        if len(shown := sorted(used - hidden)) > MOST_ROWS:
            raise _too_long()
        refuse_cells(len(shown) * len(body), room)
        down = [Strip(f"row {n}", _cell(cells, labels_at), [_cell(cells, at) for at in shown]) for n, cells in body]
        along = [Strip(f"column {at + 1}", _cell(header, at), [_cell(cells, at) for _, cells in body]) for at in shown]
        characters, headings = (along, down) if across else (down, along)
        return Block(first, characters, headings, across, caption, remarks)


def filled(rows: Iterable[Row]) -> list[Row]:
    """The rows with anything in them, tidied. One past the limit is enough to refuse a sheet by."""
    # What is longer than any name is only ever refused or left out, so the rest of it is not needed.
    tidied = ((n, [cell and tidy(cell.strip()[: 5 * LONGEST_NAME]) for cell in cells]) for n, cells in rows)
    return list(islice(((number, cells) for number, cells in tidied if any(cells)), MOST_ROWS + 1))


def is_header(cells: Sequence[str]) -> bool:
    """A lone heading is only a title."""
    return _labels_at(cells) is not None and sum(1 for cell in cells if cell.strip()) > 1


def refuse_cells(count: int, room: int = MOST_CELLS) -> None:
    if count > room:
        raise Malformed(f"A spreadsheet is limited to {MOST_CELLS:,} cells, and this has more.")


def _too_long() -> Malformed:
    return Malformed(
        f"A table is limited to {MOST_ROWS:,} filled rows and as many columns, "
        f"and a party to {LARGEST_PARTY:,} characters. This has more."
    )


def _split(rows: Sequence[Row], is_known: Known) -> list[list[Row]]:
    """Each header, with the rows down to the next."""
    headers = [at for at, (_, cells) in enumerate(rows) if is_header(cells)]
    if not headers:
        return []
    # A title such as "Name, Mara Tull" looks like a header, but has nothing that the game knows after it.
    sure = (at for at in headers if _runs_across(rows[at][1]) or any(map(is_known, rows[at][1])))
    start = next(sure, headers[0])
    groups = [[rows[at]] for at in (start - 1, start) if at in headers]
    for at in range(start + 1, len(rows)):
        (number, cells), header = rows[at], groups[-1][0][1]
        if _is_bare_header(rows[at], groups[-1], is_known):
            groups.append([(number, [*header[: _label_column(header) + 1], *cells[_label_column(header) + 1 :]])])
        elif is_header(cells) and _starts_block(cells, header, rows[at + 1][1] if at + 1 < len(rows) else (), is_known):
            groups.append([rows[at]])
        else:
            _refuse_doubtful_header(rows[at - 1 : at + 2], header, is_known)
            groups[-1].append(rows[at])
    return groups


def _starts_block(cells: Sequence[str], header: Sequence[str], below: Sequence[str], is_known: Known) -> bool:
    """Whether a row that could be a header is one, in the block under `header`."""
    if _runs_across(cells):
        # "Skills, ML, ML" under the characters' names is only a subheading.
        return not (_runs_across(header) and _is_units(cells) and not _is_units(header))
    if _has_number(cells):
        return False
    if any(map(is_known, cells)):
        return True
    if _runs_across(header):  # A row of full names may stand above the ratings.
        return not is_known(_cell(below, _label_column(header)))
    return _labels_at(cells) == _labels_at(header)


def _is_bare_header(row: Row, block: list[Row], is_known: Known) -> bool:
    """More names or headings, with nothing in the corner that would say "Skill" or "Name", or a title there."""
    (number, cells), (_, header), (above, cells_above) = row, block[0], block[-1]
    corner, is_apart = _label_column(header) + 1, number > above + 1
    if _has_number(cells):
        return False
    if _runs_across(header):
        is_subheading = all(fold(cell) in UNITS for cell in cells if cell)
        return not any(cells[:corner]) and not is_subheading and (is_apart or _has_number(cells_above))
    headings = [cell for cell in cells[corner:] if cell]
    is_untitled = not any(cells[:corner]) and any(map(is_known, headings))
    return is_untitled or (is_apart and not is_header(cells) and bool(headings) and all(map(is_known, headings)))


def _refuse_doubtful_header(rows: Sequence[Row], header: Sequence[str], is_known: Known) -> None:
    """Words that head a run of ratings may be notes on the same characters, or the names of others."""
    if len(rows) < 3 or not _runs_across(header):
        return
    (above, before), (number, cells), (below, after) = rows
    heads_a_run = above + 1 < number == below - 1 and _has_number(before) and _has_number(after)
    words = [cell for cell in cells[_label_column(header) + 1 :] if cell not in NOTHING and fold(cell) not in UNITS]
    if heads_a_run and words and not _has_number(cells) and not is_known(_cell(cells, _label_column(header))):
        raise Malformed(
            f'Row {number} may name more characters. If it does, write "Skill" at its start. '
            "If not, take out the empty row above it."
        )


def _refuse_neighbour(number: int, header: Sequence[str]) -> None:
    """The numbers of a second table to the right would go to the characters of the first."""
    corner, *others = (fold(cell[:40]) for cell in header[_label_column(header) :])
    if corner in others or (corner in SKILL_HEADINGS and SKILL_HEADINGS.intersection(others)):
        raise Malformed(f"In row {number}, two tables are side by side. Put the second below the first.")


def _is_units(header: Sequence[str]) -> bool:
    return all(fold(cell) in UNITS for cell in header[_label_column(header) + 1 :] if cell)


def _has_number(cells: Sequence[str]) -> bool:
    return any(map(WHOLE_NUMBER.fullmatch, cells))


def _caption(rows: list[Row]) -> str:
    """The name in a row such as "Name, Mara Tull", if nothing stands under it."""
    words = [cell for cell in rows[0][1] if cell]
    return words[1] if len(rows) == 1 and len(words) == 2 and fold(words[0]) in CHARACTER_HEADINGS else ""


def _without_footnotes(rows: list[Row]) -> tuple[list[Row], list[str]]:
    """The rows under the header. A lone cell is no character or skill if it is below an empty row, or a ruled line."""
    body, remarks = [], []
    for (above, _), (number, cells) in pairwise(rows):
        words = [cell for cell in cells if cell]
        if len(words) == 1 and (number > above + 1 or not any(map(str.isalnum, words[0]))):
            remarks.append(f'"{words[0][:40]}" is alone in row {number}, and is left out.')
        else:
            body.append((number, cells))
    return body, remarks


def _runs_across(header: Sequence[str]) -> bool:
    return fold(header[_label_column(header)]) in SKILL_HEADINGS


def _label_column(header: Sequence[str]) -> int:
    return _labels_at(header) or 0


def _labels_at(cells: Sequence[str]) -> int | None:
    """`Name` may follow other headings, such as `Player`. `Skill` may not, or a list of tasks would be a party."""
    headings = ((at, fold(heading[:40])) for at, cell in enumerate(cells) if (heading := cell.strip()))
    for order, (at, heading) in enumerate(headings):
        if heading in CHARACTER_HEADINGS or (order == 0 and heading in SKILL_HEADINGS):
            return at
    return None


def _cell(cells: Sequence[str], at: int) -> str:
    return cells[at] if at < len(cells) else ""
