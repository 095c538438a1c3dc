"""Splits a test into the grammar's tokens. Known names match first, then keywords."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import takewhile
from typing import NamedTuple

from crosstrain.core.errors import Malformed, Misworded
from crosstrain.core.names import UNPRINTABLE, fold, identity

LONGEST_TEST = 1000
MOST_WORDS_IN_A_NAME = 12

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
KEYWORDS = {
    "sv": "SV",
    "sr": "SR",
    "ml": "UNIT",
    "score": "UNIT",
    "major": "WEIGHT",
    "minor": "WEIGHT",
    "by": "_BY",
    "or": "_OR",
    "vs": "_VS",
    "vs.": "_VS",
    "versus": "_VS",
    "&": "_AND",
    "and": "_AND",
    "(": "_OPEN",
    ")": "_CLOSE",
    ",": "_COMMA",
}
TYPESET = str.maketrans("−–—‐‑‒“”„‘’•∙·", '------"""\'\',,,', "\u00ad\u200b\ufeff")
LETTERS = r'[^\s0-9(),&"+-]+'
WORD = re.compile(
    rf"""(?P<QUOTED>"[^"]*")
       | (?P<SIGNED>[+-]\s*[0-9]+(?:\.[0-9]+)?%?)
       | (?P<NUMBER>[0-9]+(?:\.[0-9]+)?%?)
       | (?P<WORD>{LETTERS}(?:-{LETTERS})*)
       | (?P<MARK>\S)""",
    re.VERBOSE,
)
IN_A_NAME = frozenset({"WORD", "QUOTED", "_AND"})
IN_A_PERSON = frozenset({"WORD", "QUOTED", "NUMBER"})
ENDS_A_REASON = frozenset({"SIGNED", "DIFFICULTY", "_VS"})


class Quoted(str):
    """A name or reason to be taken literally."""

    __slots__ = ()


class Word(NamedTuple):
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

    @cached_property
    def awkward_names(self) -> frozenset[str]:
        return _awkward(spell(name, self.difficulties) for name in self.names)

    @cached_property
    def awkward_people(self) -> frozenset[str]:
        return _awkward(map(spell_person, self.people))


def _awkward(spellings: Iterable[str]) -> frozenset[str]:
    return frozenset(identity(name) for name in spellings if isinstance(name, Quoted))


def spell(name: str, difficulties: bool = False) -> str:
    """A name as a test must write it: quoted, if it would not be read back as one name."""
    return name if isinstance(name, Quoted) else _spelt(name, IN_A_NAME, difficulties)


def spell_fact(words: str) -> str:
    return _spelt(words, frozenset({"WORD", *KEYWORDS.values()}) - {"_OPEN", "_CLOSE", "_COMMA"}, False)


def spell_person(name: str) -> str:
    return _spelt(name, IN_A_PERSON, True)


@lru_cache(maxsize=1 << 13)
def _spelt(name: str, kinds: frozenset[str], difficulties: bool) -> str:
    text = _plain(name)
    words = list(_classified(text, Vocabulary(difficulties=difficulties)))
    if words and words[0].kind != "_AND" and all(word.kind in kinds - {"QUOTED"} for word in words):
        return name
    return Quoted(text.replace('"', "'"))


def difficulty_in(phrase: str) -> str | None:
    """The difficulty that a phrase begins or ends with, if there is one."""
    words = phrase.split()
    ends = (words[:2], words[-2:], words[:1], words[-1:])
    return next(filter(None, (DIFFICULTY_BY_KEY.get(identity(" ".join(end))) for end in ends)), None)


def normalised(text: str) -> str:
    """The text with a typesetter's dashes, quotes, bullets and spaces made plain."""
    if len(text) > LONGEST_TEST:
        raise Malformed(f"A test is limited to {LONGEST_TEST:,} characters, and this has {len(text):,}.")
    return _plain(text)


def _plain(text: str) -> str:
    return " ".join(UNPRINTABLE.sub(" ", unicodedata.normalize("NFKC", text)).translate(TYPESET).split())


def tokens(text: str, vocabulary: Vocabulary) -> Iterator[Word]:
    """Words joined into names, people and reasons."""
    words = list(_classified(text, vocabulary))
    at = depth = 0
    after_by = False
    while at < len(words):
        word = words[at]
        kinds = IN_A_PERSON if after_by else IN_A_NAME
        run = [word]
        if word.kind in kinds - {"_AND"}:
            run = _leading(words[at:], kinds)
            word = _phrase("PERSON" if after_by else "NAME", run, text)
        elif word.kind == "SIGNED" and at + 1 < len(words) and words[at + 1].kind == "SV":
            run.append(words[at + 1])
            word = word._replace(kind="SV_BONUS")
        yield word
        at += len(run)
        depth += (word.kind == "_OPEN") - (word.kind == "_CLOSE")
        after_by = word.kind in ("_BY", "_AND")
        if word.kind in ("SIGNED", "SV_BONUS") and not depth:
            run = list(takewhile(lambda word: word.kind not in ENDS_A_REASON, words[at:]))
            at += len(run)
            yield from _reason(run, text, vocabulary)


def _leading(words: list[Word], kinds: Collection[str]) -> list[Word]:
    return list(takewhile(lambda word: word.kind in kinds, words))


def _classified(text: str, vocabulary: Vocabulary) -> Iterator[Word]:
    words = [Word(match.lastgroup or "", match[0], *match.span()) for match in WORD.finditer(text)]
    at = 0
    previous = ""
    while at < len(words):
        word = words[at]
        known = vocabulary.awkward_people if previous in ("_BY", "_AND") else vocabulary.awkward_names
        if word.kind != "QUOTED" and (size := _longest(words[at : at + MOST_WORDS_IN_A_NAME], text, known)):
            end = words[at + size - 1].end
            word = Word("QUOTED", text[word.start : end], word.start, end)
        elif vocabulary.difficulties and (size := _longest(words[at : at + 2], text, DIFFICULTY_BY_KEY)):
            end = words[at + size - 1].end
            word = Word("DIFFICULTY", DIFFICULTY_BY_KEY[identity(text[word.start : end])], word.start, end)
        else:
            size = 1
            word = word._replace(kind=KEYWORDS.get(word.text.lower(), word.kind))
        yield word
        at += size
        previous = word.kind


def _longest(words: list[Word], text: str, known: Collection[str]) -> int:
    """How many of these words, from the first, spell something known."""
    sizes = range(len(words), 0, -1) if known else ()
    return next((size for size in sizes if identity(text[words[0].start : words[size - 1].end]) in known), 0)


def _phrase(kind: str, run: list[Word], text: str) -> Word:
    start, end = run[0].start, run[-1].end
    phrase = text[start:end]
    if any(word.kind == "QUOTED" for word in run):
        phrase = Quoted(" ".join(phrase.replace('"', "").split()))
    if not fold(phrase):
        raise Misworded("A name or reason cannot be empty.", text, start)
    return Word(kind, phrase, start, end)


def _reason(run: list[Word], text: str, vocabulary: Vocabulary) -> Iterator[Word]:
    while run and run[-1].kind == "_COMMA":
        run.pop()
    while run and run[0].kind == "_COMMA":
        run.pop(0)
    for at, word in enumerate(run):
        if word.text == '"':
            raise Misworded("This quotation mark is never closed.", text, word.start)
        if word.kind == "_OPEN" and _is_secondary(run[at + 1 :], text, vocabulary):
            # Taken as part of the reason, it would be dropped from the test without a word.
            raise Misworded("Parentheses go before the modifiers. If this is a reason, quote it.", text, word.start)
    if run:
        reason = _phrase("REASON", run, text)
        yield reason._replace(text=Quoted(reason.text)) if run[0].kind == "SV" else reason


def _is_secondary(inside: list[Word], text: str, vocabulary: Vocabulary) -> bool:
    name = _leading(inside, IN_A_NAME)
    if not name:
        return False
    marked = any(word.kind in ("SR", "WEIGHT") for word in inside[len(name) : len(name) + 3])
    return marked or fold(text[name[0].start : name[-1].end]) in map(fold, vocabulary.names)
