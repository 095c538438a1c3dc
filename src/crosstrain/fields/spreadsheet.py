"""A d20 party in rows and columns, which is known by its Archetype heading."""

from collections.abc import Iterator

from crosstrain.core.character import refuse_crowd
from crosstrain.core.errors import Faults, Malformed
from crosstrain.core.names import fold, identity, proper, same
from crosstrain.core.notation import Setting
from crosstrain.core.ruleset import Reading
from crosstrain.core.spreadsheet import ASIDES, MOST_FAULTS, NOTHING, Block, Strip, Worksheet
from crosstrain.core.validation import whole_number
from crosstrain.fields.abilities import ARCHETYPES, score_named
from crosstrain.fields.character import Character
from crosstrain.fields.paper import OTHER_NAMES, RANGES, WORDED, Pen
from crosstrain.fields.rulebook import Rulebook

FIELDS = "Fields"
# In the order of writing: only what a sheet has can be marked as bought.
HEADINGS = [*(part for part in (*RANGES, *WORDED) if part not in (*ARCHETYPES, "bought")), FIELDS, "bought"]


def read(sheet: Worksheet, rulebook: Rulebook) -> Reading | None:
    blocks = sheet.blocks(lambda label: bool(_heading(label)))
    if not any(_heading(each.label) == "archetype" for block in blocks for each in block.headings):
        return None
    pens, faults, remarks = dict[str, Pen](), Faults(), []
    for block in blocks:
        remarks += block.remarks
        strange = [each for each in block.headings if not _heading(each.label) and not NOTHING.issuperset(each.cells)]
        remarks += [
            f'"{each.label[:40] or each.place}" is no part of a d20 sheet, and is left out.' for each in strange
        ]
        asides = [each for each in block.characters if fold(each.label) in ASIDES]
        remarks += [f'"{each.label}" is no character, and is left out.' for each in asides]
        if any(_heading(each.label) for each in block.headings):
            _write_block(block, pens, faults, rulebook)
    faults.raise_any()
    characters = []
    for pen in pens.values():
        with faults.gathering(pen.character.name):
            character, own = pen.finish()
            characters.append(character)
            remarks += own
    faults.raise_any()
    return Reading(characters, list(dict.fromkeys(remarks)))


def _heading(label: str) -> str | None:
    return score_named(label) or same(OTHER_NAMES.get(fold(label), label), HEADINGS)


def _write_block(block: Block, pens: dict[str, Pen], faults: Faults, rulebook: Rulebook) -> None:
    """One who is named in several blocks has what they all say."""
    named, parts = set(), [_heading(each.label) for each in block.headings]
    for strip in (each for each in block.characters if fold(each.label) not in ASIDES):
        if len(faults) > MOST_FAULTS:
            return
        with faults.gathering(strip.place.capitalize()):
            name = proper(strip.label)
            if identity(name) in named:
                raise Malformed(f"The character {name} is repeated.")
            named.add(identity(name))
            pen = pens.setdefault(identity(name), Pen(Character(name=name), rulebook, new=True))
            _write_cells(parts, strip, pen, faults)
        refuse_crowd(len(pens))


def _write_cells(parts: list[str | None], strip: Strip, pen: Pen, faults: Faults) -> None:
    cells = [(part, cell) for part, cell in zip(parts, strip.cells, strict=True) if part and cell not in NOTHING]
    for part, cell in sorted(cells, key=lambda each: HEADINGS.index(each[0])):
        with faults.gathering(f"{strip.place.capitalize()}, {part} for {pen.character.name}"):
            pen.write(list(_settings(part, cell, pen)))


def _settings(part: str, cell: str, pen: Pen) -> Iterator[Setting]:
    if part == FIELDS:
        yield from pen.read(cell)
    elif part in RANGES:
        yield Setting(part, "value", whole_number(cell, RANGES[part][1]))
    else:
        yield from (Setting(part, "words", words=words.strip()) for words in cell.split(";"))
