"""A d100 party in rows and columns."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from functools import partial

from msgspec.structs import replace

from crosstrain.core.character import refuse_crowd
from crosstrain.core.errors import Faults, Malformed, located
from crosstrain.core.names import fold, identity, proper
from crosstrain.core.phrases import listed
from crosstrain.core.ruleset import Reading
from crosstrain.core.spreadsheet import ASIDES, MOST_FAULTS, NOTHING, UNITS, Block, Strip, Worksheet
from crosstrain.core.validation import WHOLE_NUMBER, whole_number
from crosstrain.files.source import NotACharacter
from crosstrain.mastery.character import (
    ATTRIBUTES,
    HIGHEST_PLAIN_SCORE,
    Character,
    Particular,
    is_particular,
    particular,
)
from crosstrain.mastery.rulebook import Rulebook, base_of
from crosstrain.mastery.sheet import new_skills
from crosstrain.mastery.skills import filed_name

MOST_PARTICULARS = 100
ERROR_CELL = re.compile(r"#(REF!|N/A|VALUE!|DIV/0!|NAME\?|NUM!|NULL!|SPILL!|CALC!|ERROR!)|Err:[0-9]+", re.IGNORECASE)
WORKED_OUT = {"sb", "skillbase", "index", "si", "oml", "eml"}  # Beside the MLs on a paper sheet.
DIGIT = re.compile(r"\d")

Chosen = dict[int, str]  # The strips that count, by position, and the name of each.


def read(sheet: Worksheet, asked: bool, rulebook: Rulebook) -> Reading:
    party = _Party(rulebook)
    blocks = sheet.blocks(party.is_known)
    labels = [each.label for block in blocks for each in block.headings] or sheet.rows[-1][1]
    if not asked and not any(map(party.is_rating, labels)):
        raise NotACharacter("This is not a party: it has no known skill or attribute.")  # As likely a price list.
    # With several characters one under another, each is named in a caption.
    captioned = len({block.caption for block in blocks} - {""}) > 1
    title = sheet.title
    for block in blocks:
        title = (captioned and block.caption) or title
        party.add(block, title)
    return party.reading()


class _Party:
    """The characters of one worksheet. One who is named in several blocks has the ratings of them all."""

    def __init__(self, rulebook: Rulebook) -> None:
        self._rulebook = rulebook
        self._characters: dict[str, Character] = {}
        self._given: dict[str, set[str]] = {}  # The headings that each character has had a cell under.
        self._faults = Faults()
        self._remarks: list[str] = []

    def is_rating(self, label: str) -> bool:
        return fold(base_of(filed_name(label, self._rulebook))) in self._rulebook.names

    def is_known(self, label: str) -> bool:
        return is_particular(label) or self.is_rating(label)

    def add(self, block: Block, title: str) -> None:
        """A lone column of MLs is the character called `title`."""
        if self._is_other_list(block):
            self._remarks.append(f"The table from row {block.row} has no known skill or attribute, and is left out.")
            return
        self._remarks += block.remarks
        names = self._names(block, title)
        labels = self._chosen(block.headings, self._holds_rating, "heading")
        headings = {at: self._heading(label, block.headings[at]) for at, label in labels.items()}
        if sum(isinstance(heading, Particular) for heading in headings.values()) > MOST_PARTICULARS:
            raise Malformed(f"A table is limited to {MOST_PARTICULARS} headings for Fate and the like, and has more.")
        self._faults += _repeats("character", names.values(), identity)
        self._faults += _repeats("skill", [str(heading) for heading in headings.values()], fold)
        self._faults.raise_any()
        for at, name in names.items() if headings else ():
            if len(self._faults) <= MOST_FAULTS:
                self._write(name, block, block.characters[at], headings)
            refuse_crowd(len(self._characters))

    def reading(self) -> Reading:
        self._faults.raise_any()
        if not (characters := list(self._characters.values())):
            raise Malformed("There is no character with a rating under the header.")
        bare = [f"{each.name} has no attributes or skills." for each in characters if not each.scores and not each.mls]
        skills = dict.fromkeys(name for each in characters for name in each.mls)
        high = [each.name for each in characters if max(each.scores.values(), default=0) > HIGHEST_PLAIN_SCORE]
        if high:
            self._remarks.append(
                f"An attribute is read as a score, not an ML, and one is very high for {listed(high)}."
            )
        return Reading(characters, [*self._remarks, *bare, *new_skills(skills, self._rulebook)])

    def _is_other_list(self, block: Block) -> bool:
        """Such as the party's gear, below the party."""
        has_known_name = any(identity(each.label) in self._characters for each in block.characters)
        return bool(self._characters) and not has_known_name and not any(self.is_known(h.label) for h in block.headings)

    def _names(self, block: Block, title: str) -> Chosen:
        names = self._chosen(block.characters, lambda strip: _holds_character(strip, block.across), "name")
        if block.across and (UNITS | WORKED_OUT).issuperset(map(fold, names.values())):
            beside = {at: name for at, name in names.items() if fold(name) in WORKED_OUT}
            self._remarks += [f'"{name}" is not the ML, and is left out.' for name in beside.values()]
            names = {at: name for at, name in names.items() if at not in beside}
        if not block.across or UNITS.isdisjoint(map(fold, names.values())):
            return names
        if len(names) > 1:
            raise Malformed(f'Under "Skill", "ML" must be the only column of numbers, and there are {len(names)}.')
        return dict.fromkeys(names, proper(title))

    def _holds_rating(self, strip: Strip) -> bool:
        """Under a known skill, `62%` is a rating gone wrong, and is refused. `Sylvan` is a note."""
        if _has_number(strip) or is_particular(strip.label):
            return True
        return self.is_rating(strip.label) and (_is_blank(strip) or any(map(DIGIT.search, strip.cells)))

    def _chosen(self, strips: list[Strip], counts: Callable[[Strip], bool], what: str) -> Chosen:
        chosen = {}
        for at, strip in enumerate(strips):
            shown = f'"{strip.label[:40]}"' if strip.label else strip.place.capitalize()
            if fold(strip.label) in ASIDES:
                self._remarks.append(f"{shown} is no character or skill, and is left out.")
            elif counts(strip):
                with located(strip.place.capitalize()):
                    chosen[at] = _label(strip, what)
            elif not _is_blank(strip):
                self._remarks.append(f"{shown} has no whole number in it, and is left out.")
        return chosen

    def _heading(self, label: str, strip: Strip) -> Particular | str:
        filed = partial(filed_name, rulebook=self._rulebook)
        with located(strip.place.capitalize()):
            return particular(label, filed) or filed(label)

    def _write(self, name: str, block: Block, strip: Strip, headings: dict[int, Particular | str]) -> None:
        character = self._characters.get(identity(name)) or Character(name=name)
        given = self._given.setdefault(identity(name), set())
        scores, mls = dict(character.scores), dict(character.mls)
        for at, heading in headings.items():
            if (cell := strip.cells[at]) in NOTHING:
                continue
            try:
                if (key := fold(str(heading))) in given:
                    raise Malformed("It is given higher up already.")
                given.add(key)
                if isinstance(heading, Particular):
                    character = heading.written(character, heading.read(cell))
                else:
                    (scores if heading in ATTRIBUTES else mls)[heading] = whole_number(cell)
            except Malformed as error:
                row = block.headings[at] if block.across else strip
                self._faults.append(f"{row.place.capitalize()}, {heading} for {name}: {error}")
        self._characters[identity(name)] = replace(character, scores=scores, mls=mls)


def _has_number(strip: Strip) -> bool:
    return any(WHOLE_NUMBER.fullmatch(cell) or ERROR_CELL.fullmatch(cell) for cell in strip.cells)


def _is_blank(strip: Strip) -> bool:
    return NOTHING.issuperset(strip.cells)


def _holds_character(strip: Strip, across: bool) -> bool:
    """Any named row does. A named column does unless it is one of notes, where some cell starts with no digit."""
    is_notes = across and any(cell not in NOTHING and not cell[0].isdigit() for cell in strip.cells)
    return _has_number(strip) or (bool(strip.label) and not is_notes)


def _label(strip: Strip, what: str) -> str:
    if not strip.label:
        raise Malformed(f"It has numbers but no {what}.")
    if ERROR_CELL.fullmatch(strip.label):
        raise Malformed(f"Its {what} is an error, {strip.label}.")
    return proper(strip.label, what)


def _repeats(what: str, names: Collection[str], key: Callable[[str], str]) -> Sequence[str]:
    spellings = {key(name): name for name in names}
    return [
        f"The {what} {spellings[same]} is repeated." for same, times in Counter(map(key, names)).items() if times > 1
    ]
