"""Forgiving names: letter case, accents and spacing never matter."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from functools import lru_cache

from anyascii import anyascii

from crosstrain.core.errors import Ambiguous, Malformed, Unknown
from crosstrain.core.wording import listed

LONGEST_NAME = 200
SHORTEST_SLIP = 6

# Control characters, marks that reorder text, and the halves of broken surrogate pairs.
UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def tidy(text: str) -> str:
    """One line of printable text."""
    return " ".join(UNPRINTABLE.sub(" ", unicodedata.normalize("NFC", text)).split())


def proper(name: str, what: str = "name") -> str:
    """A name or reason fit to keep: tidy, not empty, and within the limit."""
    if len(name) > LONGEST_NAME:
        raise Malformed(f"The {what} {name[:20]!r}... is over the limit of {LONGEST_NAME} characters.")
    if not identity(name := tidy(name)):
        raise Malformed(f"The {what} is empty.")
    return name


@lru_cache(maxsize=1 << 15)
def identity(name: str) -> str:
    """What two spellings of one name share. Punctuation still tells names apart."""
    return "".join((name if name.isascii() else anyascii(name)).lower().split())


@lru_cache(maxsize=1 << 15)
def fold(name: str) -> str:
    """What a name is looked up by: its letters and digits alone."""
    return "".join(filter(str.isalnum, identity(name))) or identity(name)


def same(typed: str, names: Iterable[str]) -> str | None:
    key = fold(typed)
    return next((name for name in names if fold(name) == key), None)


def beginning(typed: str, names: Iterable[str]) -> list[str]:
    """The names that start with what was typed, each once."""
    key = fold(typed)
    return sorted({fold(name): name for name in names if key and fold(name).startswith(key)}.values())


def only(typed: str, fits: list[str]) -> str:
    if len(fits) > 1:
        raise Ambiguous(f'"{typed}" could be {listed(fits, "or")}.')
    return fits[0]


def slips(typed: str, names: Iterable[str]) -> list[str]:
    """The long names that are one edit or swap away, the first letter kept."""
    key = fold(typed)
    close = {
        name
        for name in names
        if len(known := fold(name)) >= SHORTEST_SLIP and known[0] == key[:1] and abs(len(known) - len(key)) <= 1
    }
    if not close:
        return []
    from rapidfuzz.distance import OSA

    return sorted(name for name in close if OSA.distance(key, fold(name)) == 1)


def refuse_slip(typed: str, names: Iterable[str]) -> None:
    if meant := slips(typed, names):
        raise Unknown(
            f'"{typed}" is not known. Did you mean {listed(meant, "or")}? '
            "If it is right as it stands, put it in double quotes."
        )


def likely_slips(unlisted: Iterable[str], known: Collection[str]) -> list[str]:
    """Any skill may stand on a sheet, so a likely slip is kept, and pointed out."""
    return [
        f'"{name}" is kept as a skill of its own. Was {listed(meant, "or")} meant?'
        for name in unlisted
        if (meant := slips(name, known))
    ]


def refuse_pair(typed: str, names: Iterable[str]) -> None:
    """`Bridges and Cartography` is two known names, and must not pass for one skill that nobody has."""
    parts = re.split(r"\s+and\s+|\s*&\s*", typed, flags=re.IGNORECASE)
    known = list(names)
    if len(parts) > 1 and all(same(part, known) for part in parts):
        raise Ambiguous(f'Write "{", ".join(parts)}" if each is needed, or "{" or ".join(parts)}" if one will do.')


def suggestion(typed: str, names: Iterable[str]) -> str:
    """A sentence that offers the nearest names, or else all of them if they are few."""
    from rapidfuzz import fuzz, process

    choices = list(dict.fromkeys(names))
    near = process.extract(typed, choices, scorer=fuzz.WRatio, processor=fold, score_cutoff=70, limit=3)
    if near:
        return f"Did you mean {listed((name for name, _, _ in near), 'or')}?"
    return f"Choose from {listed(choices, 'or')}." if choices else ""


def pick(typed: str, names: Iterable[str], what: str) -> str:
    """One of a closed list, by its name or a unique beginning."""
    names = list(names)
    if found := same(typed, names):
        return found
    if fits := beginning(typed, names):
        return only(typed, fits)
    raise Unknown(f'There is no {what} "{typed}". {suggestion(typed, names)}'.rstrip())
