"""A party as rows and columns, whichever kind of spreadsheet they came from."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from functools import partial

from crosstrain.core.errors import Faults, Faulty, Malformed, located
from crosstrain.core.names import fold, identity, proper
from crosstrain.core.party import refuse_crowd
from crosstrain.files.number import WHOLE_NUMBER, whole_number
from crosstrain.files.source import NotACharacter, Reading, Source
from crosstrain.files.table import Line, Row, Table, find_table
from crosstrain.mastery import Character
from crosstrain.mastery.rating import ATTRIBUTES
from crosstrain.mastery.reading import doubts, from_ratings
from crosstrain.mastery.rulebook import Rulebook, base_of
from crosstrain.mastery.skills import filed_name

MOST_FAULTS = 10 * Faulty.SHOWN
NOTHING = {"", "-", "–", "—", "−"}
ASIDES = {"total", "totals", "sum", "average", "mean", "notes"}
ERROR_CELL = re.compile(r"#(REF!|N/A|VALUE!|DIV/0!|NAME\?|NUM!|NULL!|SPILL!|CALC!|ERROR!)|Err:[0-9]+", re.IGNORECASE)
DIGIT = re.compile(r"\d")

Chosen = dict[int, str]  # The lines that count, by position, and the name of each.


def read_grid(rows: Iterable[Row], source: Source, rulebook: Rulebook, title: str = "") -> Reading:
    """A lone column of MLs is named after `title`, or else after the file."""
    is_rating = partial(_is_rating, rulebook=rulebook)
    table = find_table(rows, is_rating)
    if not source.asked and not any(is_rating(line.label) for line in table.ratings):
        raise NotACharacter("This is not a party: it has no known skill or attribute.")  # As likely a price list.
    remarks = list(table.remarks)
    names = _chosen(table.characters, partial(_holds_character, across=table.across), "name", remarks)
    labels = _chosen(table.ratings, partial(_holds_rating, is_rating=is_rating), "heading", remarks)
    refuse_crowd(len(names))
    if not names or not labels:
        raise Malformed("There is no character with a rating under the header.")
    if table.across and "ml" in map(fold, names.values()):
        if len(names) > 1:
            raise Malformed(f'Under "Skill", "ML" must be the only column of numbers, and there are {len(names)}.')
        names = dict.fromkeys(names, proper(title or source.path.stem))
    ratings = {at: filed_name(label, rulebook) for at, label in labels.items()}
    characters = _characters(table, names, ratings, rulebook)
    remarks += [f"{each.name} has no attributes or skills." for each in characters if not each.scores and not each.mls]
    remarks += doubts((name for name in ratings.values() if name not in ATTRIBUTES), rulebook)
    return Reading(list(characters), remarks)


def _is_rating(label: str, rulebook: Rulebook) -> bool:
    return fold(base_of(filed_name(label, rulebook))) in rulebook.names


def _has_number(line: Line) -> bool:
    return any(WHOLE_NUMBER.fullmatch(cell) or ERROR_CELL.fullmatch(cell) for cell in line.cells)


def _is_blank(line: Line) -> bool:
    return NOTHING.issuperset(line.cells)


def _holds_character(line: Line, across: bool) -> bool:
    """Any named row does. A named column does unless it is one of notes, where some cell starts with no digit."""
    is_notes = across and any(cell not in NOTHING and not cell[0].isdigit() for cell in line.cells)
    return _has_number(line) or (bool(line.label) and not is_notes)


def _holds_rating(line: Line, is_rating: Callable[[str], bool]) -> bool:
    """Under a known skill, `62%` is a rating gone wrong, and is refused. `Sylvan` is a note."""
    return _has_number(line) or (is_rating(line.label) and (_is_blank(line) or any(map(DIGIT.search, line.cells))))


def _chosen(lines: list[Line], counts: Callable[[Line], bool], what: str, remarks: list[str]) -> Chosen:
    chosen = {}
    for at, line in enumerate(lines):
        shown = f'"{line.label[:40]}"' if line.label else line.place.capitalize()
        if fold(line.label) in ASIDES:
            remarks.append(f"{shown} is no character or skill, and is left out.")
        elif counts(line):
            with located(line.place.capitalize()):
                chosen[at] = _label(line, what)
        elif not _is_blank(line):
            remarks.append(f"{shown} has no whole number in it, and is left out.")
    return chosen


def _label(line: Line, what: str) -> str:
    if not line.label:
        raise Malformed(f"It has numbers but no {what}.")
    if ERROR_CELL.fullmatch(line.label):
        raise Malformed(f"Its {what} is an error, {line.label}.")
    return proper(line.label, what)


def _characters(table: Table, names: Chosen, ratings: Chosen, rulebook: Rulebook) -> list[Character]:
    faults = Faults(_repeats("character", names.values(), identity) + _repeats("skill", ratings.values(), fold))
    characters = []
    for at, name in names.items():
        line, numbers = table.characters[at], []
        for rating_at, rating in ratings.items():
            if (cell := line.cells[rating_at]) in NOTHING:
                continue
            try:
                numbers.append((rating, whole_number(cell)))
            except Malformed as error:
                row = table.ratings[rating_at] if table.across else line
                faults.append(f"{row.place.capitalize()}, {rating} for {name}: {error}")
        if len(faults) > MOST_FAULTS:
            break
        characters.append(from_ratings(Character(name=name), numbers, rulebook)[0])
    faults.raise_any()
    return characters


def _repeats(what: str, names: Collection[str], key: Callable[[str], str]) -> list[str]:
    spellings = {key(name): name for name in names}
    return [
        f"The {what} {spellings[same]} is repeated." for same, times in Counter(map(key, names)).items() if times > 1
    ]
