"""Plain dice, such as `3d6+2`, which belong to neither game and test nothing."""

import re
from collections.abc import Sequence
from fractions import Fraction
from typing import Any, Self

from crosstrain.core.answer import Explanation, Line, Tone, as_json
from crosstrain.core.character import Character
from crosstrain.core.dice import Choices, Faces
from crosstrain.core.distribution import Distribution, Watcher
from crosstrain.core.errors import Malformed
from crosstrain.core.notation import plain
from crosstrain.core.odds import MOST_TOTALS, Odds, chart
from crosstrain.core.phrases import percent
from crosstrain.core.request import Request
from crosstrain.core.roll import PreparedSide, Roller, SideResult
from crosstrain.core.validation import LARGEST_NUMBER

MOST_DICE = 100
MOST_SIDES = 1000
LONGEST_DICE = 100

DICE = re.compile(r"(?:([0-9]+) ?)?[dD]([0-9]+)(?: ?([+-]) ?([0-9]+))?")

# What a request can say of a test, and dice have no use for.
ONLY_FOR_TESTS = {
    "assistants": "assistant",
    "proxies": "proxy",
    "tiebreak": "tiebreak",
    "ties": "rule for ties",
    "basic": "basic result",
    "overrule": "bar to overrule",
    "untrained": "Secondary Roll",
    "without": "condition to leave out",
    "fits": "field to fit",
    "order": "article to make",
    "track": "track",
}


class PlainDice(PreparedSide, frozen=True):
    count: int
    size: int
    plus: int = 0
    who: str | None = None
    npc: bool = False

    @property
    def test(self) -> str:
        return f"{self.count if self.count > 1 else ''}d{self.size}{f'{self.plus:+d}' if self.plus else ''}"

    @property
    def roller(self) -> Roller:
        return Roller((self.who,) if self.who else (), self.test, self.test, self.npc)

    @property
    def dice(self) -> Sequence[int]:
        return [self.size] * self.count

    def grade(self, faces: Faces, choices: Choices) -> "DiceResult":
        thrown = tuple(faces(f"1 d{self.size} number {at + 1}", self.size) for at in range(self.count))
        return DiceResult(self.test, self.who, thrown, sum(thrown) + self.plus, self)

    def odds(self) -> "DiceOdds":
        return DiceOdds(test=self.test, success=Fraction(1), total=self.totals(1), dice=self).repeated()

    def totals(self, times: int) -> Distribution:
        """Of so many throws added up."""
        most = MOST_TOTALS // (self.count * self.size)
        if not most:
            raise Malformed(f"For odds, the number of dice times their sides is limited to {MOST_TOTALS:,}.")
        if not 1 <= times <= most:
            raise Malformed(f"The number of times is limited to between 1 and {most:,} for these dice.")
        return Distribution(dict(enumerate(_ways(self.count * times, self.size), (self.count + self.plus) * times)))


def _ways(count: int, size: int) -> list[int]:
    """To throw each total, from the lowest. Since all faces are alike, each follows from two running sums."""
    ways, in_all, by_remainder = [1], 1, [1] + [0] * (size - 1)
    for above in range(1, count * (size - 1) + 1):
        ways.append(count * (in_all - size * by_remainder[above % size]) // above)
        in_all += ways[-1]
        by_remainder[above % size] += ways[-1]
    return ways


class DiceResult(SideResult, frozen=True):
    test: str
    who: str | None
    faces: tuple[int, ...]
    total: int
    dice: PlainDice

    @property
    def prepared(self) -> PlainDice:
        return self.dice

    @property
    def success(self) -> bool:
        """Nothing can fail, so nothing is offered to put it right."""
        return True

    @property
    def verdict(self) -> tuple[str, Tone]:
        """The total would give the dice away."""
        return "Rolled", "plain"

    def as_json(self) -> dict[str, Any]:
        return {"test": self.test, "who": self.who, "faces": list(self.faces), "total": self.total}

    def explain(self) -> Explanation:
        lines = [Line(str(sum(self.faces)), f"rolled {', '.join(map(str, self.faces))}")]
        if self.dice.plus:
            lines += [Line(f"{self.dice.plus:+d}", "modifier"), Line(str(self.total), "in all", total=True)]
        return Explanation(self.dice.roller.titled(self.test), f"Total {self.total}", lines=tuple(lines))


class DiceOdds(Odds, frozen=True, kw_only=True):
    dice: PlainDice

    def repeated(self, times: int | None = None, reach: int | None = None, progress: Watcher = iter) -> Self:
        """`reach` is always the chance of that total or more, in one throw unless `times` says otherwise."""
        total = self.total if times is None else self.dice.totals(times)
        return self.of_total(total, times or self.times, reach)

    def as_json(self) -> dict[str, Any]:
        figures = {name: getattr(self, name) for name in ("test", "times", "mean", "middle", "goal", "reach")}
        return dict(as_json(figures | {"totals": self.total.chances() if self.times == 1 else None}))

    def explain(self) -> Explanation:
        title = self.test if self.times == 1 else f"{self.test}, {self.times:,} times"
        usual = self._usual_total().capitalize()
        if self.reach is None:
            return Explanation(title, usual, bars=chart(self.total))
        headline = f"{percent(self.reach)} for a total of {self.goal} or more"
        return Explanation(title, headline, lines=(Line("", usual),), bars=chart(self.total))


def are_plain_dice(text: str) -> bool:
    """Whether the text is meant as dice, rightly written or not. `D20 Lore` is a name."""
    match = DICE.match(start := plain(text[:LONGEST_DICE]))
    return bool(match and (match[1] or match[3] or match.end() == len(start)))


def prepare_dice(request: Request, who: Character | None) -> PlainDice:
    match = DICE.fullmatch(plain(request.text)) if len(request.text) <= LONGEST_DICE else None
    if match is None:
        raise Malformed('Plain dice are one kind of die, with at most one whole number to add, as in "3d6+2".')
    for option, words in ONLY_FOR_TESTS.items():
        if getattr(request, option):
            raise Malformed(f"Plain dice are not a test, so they have no {words}.")
    count, size, plus = int(match[1] or 1), int(match[2]), int(f"{match[3]}{match[4]}" if match[3] else 0)
    if not (1 <= count <= MOST_DICE and 2 <= size <= MOST_SIDES):
        raise Malformed(f"A roll is limited to between 1 and {MOST_DICE} dice, of 2 to {MOST_SIDES:,} sides.")
    if abs(plus) > LARGEST_NUMBER:
        raise Malformed(f"A number is limited to {LARGEST_NUMBER:,}.")
    return PlainDice(count, size, plus, who.name if who else None, bool(who and who.npc))
