"""A modifier: its amount, its unit, and a reason that must not hide anything meant for the test."""

import re
from collections.abc import Sequence
from itertools import takewhile

from crosstrain.core.notation.reader import SHORTEST_WORD, Reader
from crosstrain.core.notation.shape import Modifier, Unit
from crosstrain.core.notation.words import IN_A_NAME, IN_A_PERSON, Quoted, Word

ENDS_A_REASON = frozenset({"signed", "difficulty", "vs", "end"})
UNITS: dict[str, Unit] = {"SV": "SV", "ML": "ML"}

NO_REASON = r"""(?ix)
      [^\w("]* (d\ ?)? \d++ (?!(st|nd|rd|th)\b)  # More of the amount: ",5" or "d6", but not "2nd".
    | [*×/÷^%]
    | [ -!\#-@\[-`{-~]+ $                        # Digits and punctuation alone.
"""
LIKE_A_DIGIT = "OoIl"


def parse_amount(text: str) -> Modifier:
    """`-10`, `+2 SV` or `-10 ML`, and nothing else. A number with no sign is a bonus."""
    reader = Reader(text, None)
    if reader.next.kind not in ("signed", "number"):
        raise reader.unexpected("an amount such as -10")
    amount, unit = _amount(reader)
    if reader.next.kind != "end":
        raise reader.unexpected('"SV"', '"ML"', "the end")
    return Modifier(amount, unit=unit)


def read_modifier(reader: Reader) -> Modifier:
    amount, unit = _amount(reader)
    figure = reader.last
    while reader.next.kind == ",":
        reader.take()
    start = reader.at
    while reader.next.kind not in ENDS_A_REASON:
        reader.take()
    run = reader.words[start : reader.at]
    while run and run[-1].kind == ",":
        run.pop()
    return Modifier(amount, _reason(reader, figure, run) if run else "", unit)


def _amount(reader: Reader) -> tuple[int, Unit]:
    unit = UNITS.get(reader.words[reader.at + 1].kind, "")
    amount = reader.number(percent=not unit)
    reader.skip(unit)
    return amount, unit


def _reason(reader: Reader, figure: Word, run: list[Word]) -> str:
    for at, word in enumerate(run):
        if word.text == '"':
            raise reader.fault("This quotation mark is never closed.", word)
        if cause := _misplaced(reader, run, at) or _arithmetic(run, at):
            raise reader.fault(f"{cause} If this is part of the reason, quote the reason.", word)
    reason = reader.phrase(run)
    typed = reader.text[run[0].start : run[-1].end]
    if _touches(figure, run[0]) or re.match(NO_REASON, typed):
        cause = "A modifier is one whole number, and its reason is words after a space."
        raise reader.fault(f"{cause} If this is the reason, quote it.", run[0])
    # Before the next modifier, a last "at" or "x" would be read as a keyword.
    return Quoted(reason) if run[-1].text.lower() in ("at", "x") else reason


def _touches(figure: Word, first: Word) -> bool:
    """Whether the reason starts hard against the number, and could be a slip in it. `-20dark` is clear."""
    if figure.end < first.start or first.kind in ("quoted", "(") or first.text == ":":
        return False
    short = first.text.isascii() and len(first.text) < SHORTEST_WORD
    return short or not first.text[0].isalpha() or first.text[0] in LIKE_A_DIGIT


def _arithmetic(run: Sequence[Word], at: int) -> str:
    """Why a sign in a reason cannot be taken as punctuation, if it cannot."""
    word = run[at]
    before = run[at - 1].kind if at else ""
    after = run[at + 1] if at + 1 < len(run) else None
    if word.text in ("+", "-") and (after is None or after.start == word.end or after.text.lower() == "d"):
        return f'"{word.text}" needs a whole number after it.'
    if word.kind == "sign" and word.text.isnumeric():
        return f'"{word.text}" has no meaning here.'
    operator = word.kind == "times" or (word.text.lower() in ("/", "÷", "^", "±", "times") and before != "number")
    if operator and (after.kind == "number" if after else not word.text.isalpha()):
        return "A modifier cannot be multiplied or divided: give its whole amount."
    return ""


def _misplaced(reader: Reader, run: Sequence[Word], at: int) -> str:
    """Why a word in a reason would be lost from the test, if it would."""
    word = run[at]
    match word.kind:
        case "SV" | "ML":
            return f'"{word.text}" goes straight after the name or the number that it belongs to.'
        case "SR":
            return "A Secondary Roll goes in parentheses, before the modifiers."
        case "[":
            return "Brackets go before the modifiers."
        case "(" if _opens_secondary(reader, run, at):
            return "Parentheses go before the modifiers."
        case "or" if not at or reader.knows(_name_after(run, at, IN_A_NAME)):
            return '"or" goes before the modifiers.'
        case "by" if _is_person(reader, _name_after(run, at, IN_A_PERSON)):
            return '"by" and a character go before the modifiers.'
    return ""


def _name_after(run: Sequence[Word], at: int, kinds: frozenset[str]) -> list[Word]:
    following = map(run.__getitem__, range(at + 1, len(run)))
    return list(takewhile(lambda word: word.kind in kinds, following))


def _opens_secondary(reader: Reader, run: Sequence[Word], at: int) -> bool:
    name = _name_after(run, at, IN_A_NAME)
    if not name:
        return False
    marks = {word.kind for word in run[at + len(name) + 1 : at + len(name) + 3]}
    return "weight" in marks or ("number" in marks and name[0].text[0].isupper()) or reader.knows(name)


def _is_person(reader: Reader, name: Sequence[Word]) -> bool:
    """A capital counts too, so that a misspelt name is not lost. `blinded by sun` is a reason."""
    return bool(name) and (name[0].text[0].isupper() or reader.phrase(name) in reader.vocabulary.people)
