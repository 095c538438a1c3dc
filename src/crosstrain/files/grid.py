"""A party as rows and columns, whichever kind of spreadsheet they came from."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from crosstrain.core.errors import Faults, Faulty, Malformed
from crosstrain.core.names import fold, identity, proper, tidy
from crosstrain.core.party import refuse_crowd
from crosstrain.core.validation import LARGEST_NUMBER
from crosstrain.files.source import NotACharacter, Reading
from crosstrain.mastery import Character
from crosstrain.mastery.rating import ATTRIBUTES
from crosstrain.mastery.reading import doubts, from_ratings
from crosstrain.mastery.rulebook import Rulebook, base_of
from crosstrain.mastery.skills import filed_name

MOST_CELLS = 1_000_000
CHARACTERS_DOWN = {"name", "character", "names", "characters", "charactername"}
CHARACTERS_ACROSS = {"skill", "skills"}
NOTHING = {"", "-", "–", "—", "−"}
NUMBER = re.compile(r"\+?([0-9]{1,9})(?:[.,]0{1,2})?")
ERROR_CELL = re.compile(r"#(REF!|N/A|VALUE!|DIV/0!|NAME\?|NUM!|NULL!|SPILL!|CALC!|ERROR!)|Err:[0-9]+", re.IGNORECASE)

Row = tuple[int, Sequence[str]]  # Its number in the file, and its cells.
Cell = tuple[int, str]  # Its row's number, and its text.


def is_header(cells: Sequence[str]) -> bool:
    filled = [cell for cell in cells if cell.strip()]
    return len(filled) > 1 and fold(filled[0][:40]) in CHARACTERS_DOWN | CHARACTERS_ACROSS


def refuse_cells(count: int) -> None:
    if count > MOST_CELLS:
        raise Malformed(f"A spreadsheet is limited to {MOST_CELLS:,} cells, and this has more.")


def read_grid(rows: Iterable[Row], stem: str, rulebook: Rulebook) -> Reading:
    header, body = _from_header(rows)
    across = fold(header[1][0]) in CHARACTERS_ACROSS
    names, columns = _across(header, body, stem) if across else _down(header, body)
    refuse_crowd(len(names))
    faults, remarks = Faults(), []
    _refuse_repeats(names, [identity(name) for name in names], "character", faults)
    numbers: dict[str, list[int | None]] = {}
    titles = []
    for title, cells in columns:
        skill = filed_name(proper(title, "heading"), rulebook) if title else ""
        known = fold(base_of(skill)) in rulebook.names
        if known or any(NUMBER.fullmatch(text) or ERROR_CELL.fullmatch(text) for _, text in cells):
            titles.append(skill)
            numbers[skill] = [_number(cell, skill, name, faults) for name, cell in zip(names, cells, strict=True)]
        elif any(text not in NOTHING for _, text in cells):
            remarks.append(f'"{title}" has no number in it, and is left out.')
    _refuse_repeats(titles, [fold(title) for title in titles], "skill", faults)

    def reading() -> Reading:
        faults.raise_any()
        sheets = (
            _character(name, {skill: column[at] for skill, column in numbers.items()}, rulebook)
            for at, name in enumerate(names)
        )
        return Reading(
            list(sheets), remarks + doubts((skill for skill in numbers if skill not in ATTRIBUTES), rulebook)
        )

    if not any(fold(base_of(skill)) in rulebook.names for skill in numbers):
        # As likely a price list as a party.
        raise NotACharacter("This is not a party: it has no known skill or attribute.", reading if numbers else None)
    return reading()


def _character(name: str, numbers: dict[str, int | None], rulebook: Rulebook) -> Character:
    ratings = [(skill, number) for skill, number in numbers.items() if number is not None]
    return from_ratings(Character(name=name), ratings, rulebook)[0]


def _from_header(rows: Iterable[Row]) -> tuple[Row, list[Row]]:
    """The header and the filled rows under it, from the header's first column on."""
    rows = iter(rows)
    header = next((row for row in rows if is_header(row[1])), None)
    if header is None:
        raise NotACharacter('This is not a party: no row starts with the heading "Name", "Character" or "Skill".')
    first = next(at for at, cell in enumerate(header[1]) if cell.strip())
    tidied = ((number, [cell and tidy(cell) for cell in cells[first:]]) for number, cells in chain([header], rows))
    top, *body = (row for row in tidied if any(row[1]))
    width = max(len(cells) for _, cells in (top, *body))
    refuse_cells(width * (len(body) + 1))
    top[1].extend([""] * (width - len(top[1])))
    # A header printed again, as on each page of a long list, is no character.
    return top, [(n, cells) for n, short in body if (cells := short + [""] * (width - len(short))) != top[1]]


def _down(header: Row, body: list[Row]) -> tuple[list[str], list[tuple[str, list[Cell]]]]:
    body = [row for row in body if row[1][0] or _has_number(row[1])]
    if not body:
        raise Malformed("There is no character under the header.")
    names = [_name(cells[0], f"Row {number}") for number, cells in body]
    return names, [(title, [(n, cells[at]) for n, cells in body]) for at, title in enumerate(header[1]) if at]


def _across(header: Row, body: list[Row], stem: str) -> tuple[list[str], list[tuple[str, list[Cell]]]]:
    kept = [at for at, title in enumerate(header[1]) if at and _is_character(title, [cells[at] for _, cells in body])]
    names = [_name(header[1][at], f"Column {at + 1}") for at in kept]
    if "ml" in map(fold, names):
        if len(names) > 1:
            raise Malformed(f'Under "Skill", "ML" must be the only column of numbers, and there are {len(names)}.')
        names = [_name(stem, "The file")]
    return names, [(cells[0], [(number, cells[at]) for at in kept]) for number, cells in body]


def _is_character(title: str, cells: list[str]) -> bool:
    """A column of notes is not; a named one with nothing in it yet is."""
    return _has_number(cells) or (bool(title) and fold(title) != "notes" and all(cell in NOTHING for cell in cells))


def _has_number(cells: Sequence[str]) -> bool:
    return any(NUMBER.fullmatch(cell) or ERROR_CELL.fullmatch(cell) for cell in cells)


def _name(cell: str, place: str) -> str:
    if not cell or ERROR_CELL.fullmatch(cell):
        raise Malformed(f"{place} has numbers but no name{f' (it shows {cell})' if cell else ''}.")
    return proper(cell)


def _number(cell: Cell, skill: str, name: str, faults: Faults) -> int | None:
    row, text = cell
    if text in NOTHING:
        return None
    match = NUMBER.fullmatch(text)
    if skill and match and int(match[1]) <= LARGEST_NUMBER:
        return int(match[1])
    problem = f"is not a whole number from 0 to {LARGEST_NUMBER:,}" if skill else "has no heading"
    faults.append(f'Row {row}, {skill + " for " if skill else ""}{name}: "{text[:40]}" {problem}.')
    if len(faults) > 10 * Faulty.SHOWN:
        faults.raise_any()
    return None


def _refuse_repeats(names: Sequence[str], keys: Sequence[str], what: str, faults: Faults) -> None:
    faults.extend(f"The {what} {name} is repeated." for name in _repeats(names, keys))


def _repeats(names: Sequence[str], keys: Sequence[str]) -> Iterator[str]:
    seen = set()
    for name, key in zip(names, keys, strict=True):
        if key and key in seen:
            yield name
        seen.add(key)
