"""A paper sheet, or changes to one: `Fletching 62, Language (Sylvan) 40, weariness +10, Basketry none`."""

from collections.abc import Collection
from typing import Literal

from msgspec import Struct

from crosstrain.core.names import same
from crosstrain.core.notation.words import Reader, Vocabulary, Word
from crosstrain.core.validation import LARGEST_NUMBER

KEYWORDS = {";": ",", "none": "none", "sb": "SB", "sbx": "SB×"}


class Setting(Struct, frozen=True):
    """One item, in one of five forms.

    value    `Climbing 48`, or with a `unit`, `Strength 60 ML`
    change   `weariness +10`
    none     `Basketry none`
    opening  `Seamanship SB×4`, where `number` is the multiple
    words    `species Dwarf`, or `NPC` with no `words`

    `skills` are in parentheses after the number: `Merchant Art +2 (Haggling, Appraisal)`.
    """

    name: str
    form: Literal["value", "change", "none", "opening", "words"]
    number: int = 0
    unit: str = ""
    words: str = ""
    skills: tuple[str, ...] = ()


def parse_ratings(
    text: str, vocabulary: Vocabulary | None = None, worded: Collection[str] = (), most: int = LARGEST_NUMBER
) -> list[Setting]:
    """Commas, semicolons or new lines stand between the items. Only the `worded` names can go without a number."""
    reader = _SheetReader(text, vocabulary, most)
    settings = [reader.setting(worded)]
    while reader.more():
        settings.append(reader.setting(worded))
    return settings


class _SheetReader(Reader):
    def __init__(self, text: str, vocabulary: Vocabulary | None, most: int) -> None:
        super().__init__(text, vocabulary)
        self.most = most
        self.words = [word for word in self.words if word.text != "="]
        self.next = self.words[0]
        for word in self.words[1:]:
            word.kind = KEYWORDS.get(word.text.lower(), word.kind)

    def more(self) -> bool:
        if self.last.end == self.next.start and self.last.text[-1].isdigit() and self.next.kind == "word":
            raise self.fault("Letters run on from this number, so it is not clear where it ends.", self.last)
        self.skip(",")
        return self.next.kind != "end"

    def setting(self, worded: Collection[str]) -> Setting:
        run = self.run()
        name = self.with_speciality(self.phrase(run))
        if self.next.kind == "number":
            number, unit = self.rating()
            return Setting(name, "value", number, unit, skills=self.skills())
        if self.next.kind == "signed":
            return Setting(name, "change", *self.change(), skills=self.skills())
        if self.skip("none"):
            return Setting(name, "none")
        if self.next.kind in ("SB", "SB×"):
            return Setting(name, "opening", self.multiple())
        if self.last is run[-1] and self.next.kind in (",", "end") and (setting := self.in_words(run, worded)):
            return setting
        raise self.unexpected("a number")

    def change(self) -> tuple[int, str]:
        if self.next.text.startswith("- "):
            cause = "A dash here could be a minus or a gap. Put it against the number to subtract, or leave it out."
            raise self.fault(cause, self.next)
        number = self.number()
        return number, self.take().kind if self.next.kind in ("ML", "score") else ""

    def multiple(self) -> int:
        if not (self.take().kind == "SB×" or self.skip("times")) or self.next.kind != "number":
            raise self.unexpected('a multiple, as in "SB×4"')
        return self.number()

    def skills(self) -> tuple[str, ...]:
        if not self.skip("("):
            return ()
        skills = [self.phrase(self.run())]
        while self.skip(","):
            skills.append(self.phrase(self.run()))
        self.need(")", '","', '")"')
        return tuple(skills)

    def in_words(self, run: list[Word], worded: Collection[str]) -> Setting | None:
        """The longest of the `worded` names that the run begins with, and the rest as its value."""
        for size in range(min(len(run), max(map(len, worded), default=0)), 0, -1):
            if name := same(self.phrase(run[:size]), worded):
                return Setting(name, "words", words=self.phrase(run[size:]) if run[size:] else "")
        return None
