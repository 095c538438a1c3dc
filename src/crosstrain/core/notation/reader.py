"""What a test and a paper sheet are both made of: names and numbers, read from left to right."""

from collections.abc import Collection, Sequence

from crosstrain.core.errors import Malformed, Misworded
from crosstrain.core.names import fold, same
from crosstrain.core.notation.words import IN_A_NAME, Quoted, Vocabulary, Word, difficulty_in, plain, words_of
from crosstrain.core.validation import LARGEST_NUMBER
from crosstrain.core.wording import listed

LONGEST_TEXT = 1000

# Fewer letters than this beside a number are no word: d6, 2O, l0.
SHORTEST_WORD = 3


class Reader:
    """A place in the text. `next` is the word there, and past the last one its kind is "end"."""

    most = LARGEST_NUMBER

    def __init__(self, text: str, vocabulary: Vocabulary | None) -> None:
        if len(text) > LONGEST_TEXT:
            raise Malformed(f"A test is limited to {LONGEST_TEXT:,} characters, and this has {len(text):,}.")
        self.text = plain(text)
        self.vocabulary = vocabulary or Vocabulary()
        self.words = [*words_of(self.text, self.vocabulary), Word("end", "", len(self.text), len(self.text))]
        self.at = 0
        self.next = self.words[0]

    @property
    def last(self) -> Word:
        return self.words[self.at - 1]

    def take(self) -> Word:
        word = self.next
        self.at += 1
        self.next = self.words[self.at]
        return word

    def skip(self, kind: str) -> bool:
        """Takes the next word if it is of this kind."""
        return self.next.kind == kind and bool(self.take())

    def need(self, kind: str, *expected: str) -> Word:
        if self.next.kind != kind:
            raise self.unexpected(*expected)
        return self.take()

    def run(self, kinds: Collection[str] = IN_A_NAME, what: str = "a name") -> list[Word]:
        """The words of one name."""
        start = self.at
        if self.next.kind not in kinds or self.next.kind in ("and", "joint"):
            raise self.unexpected(what)
        while self.next.kind in kinds:
            self.take()
        if self.last.kind in ("and", "joint"):
            raise self.unexpected(what)
        return self.words[start : self.at]

    def phrase(self, run: Sequence[Word]) -> str:
        """The text that these words cover. It is literal if any of them is quoted."""
        phrase = self.text[run[0].start : run[-1].end]
        for word in run:
            if word.kind == "quoted":
                phrase = Quoted(" ".join(phrase.replace('"', "").split()))
                break
        if not fold(phrase):
            raise self.fault("A name or reason cannot be empty.", run[0])
        return phrase

    def knows(self, run: Sequence[Word]) -> bool:
        return bool(run and same(self.phrase(run), self.vocabulary.names))

    def with_speciality(self, name: str) -> str:
        """`Language (Sylvan)` is `Language: Sylvan`."""
        if not self.skip("("):
            return name
        detail = self.phrase(self.run())
        self.need(")", '")"')
        joined = f"{name}: {detail}"
        return Quoted(joined) if Quoted in (type(name), type(detail)) else joined

    def number(self, percent: bool = False) -> int:
        """The next word, a number with or without a sign. Only a d100 chance can be a `percent`."""
        before = self.last
        word = self.take()
        if before.end == word.start and _runs_into(before, word):
            raise self.fault(f'"{before.text[-20:]}" runs into this number, so its meaning is not clear.', word)
        if word.text[-1] == "%" and (not percent or self.vocabulary.difficulties):
            raise self.fault("This number cannot be a percentage.", word)
        whole, _, decimals = word.text.replace(" ", "").removesuffix("%").partition(".")
        if decimals.strip("0"):
            raise self.fault("A number here must be whole.", word)
        if abs(number := int(whole)) > self.most:
            raise self.fault(f"A number is limited to {self.most:,}.", word)
        return number

    def rating(self) -> tuple[int, str]:
        """A number and its unit. A percentage is an ML, and so never an attribute's score."""
        percent = self.next.text[-1] == "%"
        number = self.number(percent=True)
        if self.next.kind == "ML" or (self.next.kind == "score" and not percent):
            return number, self.take().kind
        return number, "ML" if percent else ""

    def fault(self, cause: str, word: Word) -> Misworded:
        return Misworded(cause, self.text, word.start)

    def unexpected(self, *expected: str) -> Misworded:
        word, offered = self.next, listed(expected, "or")
        if word.kind == "end":
            return self.fault(f"The text stops short: expected {offered}.", word)
        if word.text == '"':
            return self.fault("This quotation mark is never closed.", word)
        if word.kind == "times":
            return self.fault(f'"{word.text}" stands only between an attribute and a number, as in "Will × 3".', word)
        if word.kind in ("sign", "joint"):
            return self.fault(f'"{word.text}" has no meaning here. If it is part of a name, quote the name.', word)
        cause = f'"{word.text[:30]}" cannot stand here: expected {offered}.'
        if not self.vocabulary.difficulties and difficulty_in(self.text[word.start :]):
            cause += " Difficulties belong to the fields (d20) rules."
        return self.fault(cause, word)


def _runs_into(before: Word, number: Word) -> bool:
    """`Stealth60` is clear. `d6` and `Willx3` are not, nor is a long mark that could be a minus."""
    if before.kind != "word" or number.kind != "number":
        return False
    return before.text[-1] in "xX\u30fc\uff70" or (before.text.isascii() and len(before.text) < SHORTEST_WORD)
