"""Splits typed text into words, numbers and signs. Known names match first, then keywords."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property, lru_cache

from msgspec import Struct

from crosstrain.core.names import TYPESET, identity, tidy

DIFFICULTIES = (
    "Incredibly Easy",
    "A Snap",
    "Very Easy",
    "Easy",
    "Difficult",
    "Very Difficult",
    "Extremely Difficult",
    "Nearly Impossible",
    "Practically Impossible",
)
DIFFICULTY_BY_KEY = {identity(name): name for name in DIFFICULTIES}

# The kind of each keyword and sign. A keyword of two words is listed without its space.
KEYWORDS = {
    **{sign: sign for sign in "()[],"},
    **dict.fromkeys(["sv", "successvalue"], "SV"),
    **dict.fromkeys(["sr", "secondaryroll"], "SR"),
    **dict.fromkeys(["major", "minor"], "weight"),
    **dict.fromkeys(["vs", "vs.", "versus"], "vs"),
    **dict.fromkeys(["&", "and"], "and"),
    **dict.fromkeys(["*", "×"], "times"),
    "ml": "ML",
    "score": "score",
    "by": "by",
    "or": "or",
}
D20_KEYWORDS = KEYWORDS | dict.fromkeys(DIFFICULTY_BY_KEY, "difficulty")
FIRST_OF_TWO = frozenset({"success", "secondary", *(name.split()[0].lower() for name in DIFFICULTIES if " " in name)})

# A name that ends in one of these would lose it, or hide a sign, or run on into what follows.
LOOSE_ENDS = frozenset({"test", "at", "x", "times", "plus", "minus", "very", "extremely", "\u30fc"})

IN_A_NAME = frozenset({"word", "quoted", "and", "joint"})
IN_A_PERSON = frozenset({"word", "quoted", "number", "joint"})
IN_A_FACT = IN_A_NAME | {"SV", "SR", "ML", "score", "weight", "vs", "by", "or", "difficulty"}
BEFORE_A_NAME = frozenset({"", "(", "[", ",", "or", "vs", "by", "and", "joint"})

SIGNS = TYPESET | str.maketrans("•∙·、✕✖\u2a2f\u2015\u2796\u2795", ",,,,×××--+")
# In Japanese the long mark is a letter after kana, and is typed for a minus anywhere else.
LONG_MARK = re.compile(r"(?<![\u3040-\u30ff\uff66-\uff9f])[\u30fc\uff70](?= ?[0-9])")

# Matched against `_outline`, where the letters of every script are Latin.
FIGURE = r"[0-9]+(?:\.[0-9]+)?(?:\ ?%)?"
WORD = re.compile(
    rf"""(?P<word>[Vv][Ss]\.|'?[A-Za-z]+(?:['/._-][A-Za-z]+)*'?)
       | (?P<number>{FIGURE})
       | (?P<signed>[+-]\ ?{FIGURE})
       | (?P<quoted>"[^"]*")
       | (?P<joint>[:.](?=\ ?[A-Za-z"]) | (?<=\ )/(?=\ [A-Za-z"]))
       | (?<=[A-Za-z")]):(?=\ ?[0-9+-])  # The colon of "Stealth: 60" is only a gap.
       | (?P<sign>\S)""",
    re.VERBOSE,
)

# Names that need more than plain words, by the identity of their first word.
Awkward = Mapping[str, Collection[str]]


class Quoted(str):
    """A name or reason to be taken literally."""

    __slots__ = ()


class Word(Struct, gc=False):
    kind: str
    text: str
    start: int
    end: int


class Vocabulary:
    """The names known where a test is read, and whether its game has difficulties."""

    def __init__(self, names: Iterable[str] = (), people: Collection[str] = (), difficulties: bool = False) -> None:
        self.names = tuple(names)
        self.people = people
        self.difficulties = difficulties
        self.awkward_names = _awkward_names(self.names, difficulties)

    @cached_property
    def awkward_people(self) -> Awkward:
        return _by_first_word(name for name in self.people if isinstance(spell_person(name), Quoted))


def plain(text: str) -> str:
    """One line with ordinary digits, signs, quotation marks and spaces. `²` and `½` stay what they are."""
    if text.isascii() and text.isprintable():
        return " ".join(text.split())
    return LONG_MARK.sub("-", tidy(text.translate(SIGNS)))


def spell(name: str, difficulties: bool = False) -> str:
    """A name as a test must write it: quoted, if it would not be read back as one name."""
    return name if isinstance(name, Quoted) else _spelt(name, IN_A_NAME, difficulties)


def spell_person(name: str) -> str:
    return _spelt(name, IN_A_PERSON, True)


def spell_fact(words: str) -> str:
    return _spelt(words, IN_A_FACT, False)


def difficulty_in(phrase: str) -> str | None:
    """The difficulty that a phrase begins or ends with, if there is one."""
    words = phrase.split()
    ends = (words[:2], words[-2:], words[:1], words[-1:])
    return next(filter(None, (DIFFICULTY_BY_KEY.get(identity(" ".join(end))) for end in ends)), None)


def words_of(text: str, vocabulary: Vocabulary) -> list[Word]:
    """The words of `plain` text, each with its kind. A known name that needs quotation marks is one quoted word."""
    keywords = D20_KEYWORDS if vocabulary.difficulties else KEYWORDS
    pieces = _pieces(text)
    words: list[Word] = []
    at, previous, among_people = 0, "", False
    while at < len(pieces):
        word = pieces[at]
        known = vocabulary.awkward_people if among_people else vocabulary.awkward_names
        if known and (size := _known_size(pieces, at, known, previous)):
            word.kind, word.end = "quoted", pieces[at + size - 1].end
        else:
            word.kind, size = _kind(pieces, at, keywords)
            word.end = pieces[at + size - 1].end
        if size > 1:
            word.text = text[word.start : word.end]
        if word.kind != "at":
            words.append(word)
        at += size
        previous = word.kind
        among_people = previous == "by" or (among_people and (previous == "and" or previous in IN_A_PERSON))
    return words


def _pieces(text: str) -> list[Word]:
    return [
        Word(match.lastgroup, text[match.start() : match.end()], *match.span())
        for match in WORD.finditer(_outline(text))
        if match.lastgroup
    ]


def _outline(text: str) -> str:
    """The text with an `a` for each letter, accent and joiner beyond ASCII."""
    if text.isascii():
        return text
    return "".join("a" if unicodedata.category(each)[0] in "LM" or each in "\u200c\u200d" else each for each in text)


def _kind(pieces: Sequence[Word], at: int, keywords: Mapping[str, str]) -> tuple[str, int]:
    """What the piece is, and how many pieces it takes."""
    piece = pieces[at]
    key = piece.text.lower()
    if piece.kind == "word" and at + 1 < len(pieces):
        after = pieces[at + 1]
        if key in FIRST_OF_TWO and (kind := keywords.get(key + after.text.lower())):
            return kind, 2
        if key == "x" and after.kind in ("number", "signed"):
            return "times", 1
        if key == "at" and after.kind == "signed":
            return "at", 1
    return keywords.get(key, piece.kind), 1


def _known_size(pieces: Sequence[Word], at: int, known: Awkward, previous: str) -> int:
    """How many pieces, from this one, spell the longest known name."""
    fits = known.get(identity(pieces[at].text))
    if not fits:
        return 0
    key, size, longest = "", 0, max(map(len, fits))
    for count, piece in enumerate(pieces[at : at + longest], 1):
        key += identity(piece.text)
        size = count if key in fits else size
    # A skill that is called "7" or "SV" must not take the number or the keyword from every other test.
    return size if previous in BEFORE_A_NAME or (size > 1 and pieces[at].kind == "word") else 0


@lru_cache(maxsize=64)
def _awkward_names(names: tuple[str, ...], difficulties: bool) -> Awkward:
    return _by_first_word(name for name in names if isinstance(spell(name, difficulties), Quoted))


def _by_first_word(names: Iterable[str]) -> Awkward:
    awkward: dict[str, set[str]] = {}
    for name in names:
        if keys := [identity(piece.text) for piece in _pieces(plain(name))]:
            awkward.setdefault(keys[0], set()).add("".join(keys))
    return awkward


@lru_cache(maxsize=1 << 13)
def _spelt(name: str, kinds: frozenset[str], difficulties: bool) -> str:
    text = plain(name)
    words = words_of(text, Vocabulary(difficulties=difficulties))
    found = [word.kind for word in words]
    reads_back = (
        set(found) - {"number"}
        and kinds.issuperset(found)
        and "quoted" not in found
        and not {found[0], found[-1]} & {"and", "joint"}
        and words[-1].text.lower() not in LOOSE_ENDS
    )
    return name if reads_back else Quoted(text.replace('"', "'"))
