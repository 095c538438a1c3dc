"""Exact odds, as both rule sets report them: of one test, of a contest, and of a test repeated."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import cache
from itertools import pairwise
from typing import NamedTuple, Self

from msgspec import Struct
from msgspec.structs import replace

from crosstrain.core.answer import Bar, Explanation, Line
from crosstrain.core.distribution import Chain, Distribution, Links, Watcher
from crosstrain.core.errors import Malformed
from crosstrain.core.phrases import amount, counted, figure, percent

MOST_TIMES = 1000
MOST_TIRING_TIMES = 200
MOST_TOTALS = 10_000
MOST_TIRING_TOTALS = 1200
CONFIDENCES = (50, 90, 99)
CHART_ROWS = 15
A_TENTH, NINE_TENTHS = Fraction(1, 10), Fraction(9, 10)

Tiring = Links  # Of a task that tires, whose state is the fatigue gained so far.


class Odds(Struct, frozen=True, kw_only=True):
    """`success` is the chance of one test. `total` is the sum of `times` tests' SVs, or of their successes."""

    test: str
    success: Fraction
    total: Distribution
    counting: str = "successes"
    times: int = 1
    mean: Fraction | None = None
    middle: tuple[int, int] | None = None
    goal: int | None = None
    reach: Fraction | None = None
    tries: dict[int, int | None] | None = None

    def __str__(self) -> str:
        return str(self.explain())

    def explain_one(self) -> Explanation:
        raise NotImplementedError

    def tiring(self) -> Tiring | None:
        return None

    def gains_over(self, other: "Odds") -> Iterator[str]:
        """In words, each way in which these odds differ from `other`."""
        if gain := self.success - other.success:
            yield f"{'+' if gain > 0 else '-'}{percent(abs(gain))}"

    def repeated(self, times: int | None = None, reach: int | None = None, progress: Watcher = iter) -> Self:
        """These odds over `times` tests. `reach` alone asks how many tries that total takes."""
        if times is not None:
            return self.of_total(self._series().total(times, progress), times, reach)
        if reach is not None:
            return replace(
                self, goal=reach, reach=self.total.at_least(reach), tries=self._series().tries(reach, progress)
            )
        return self

    def _series(self) -> "Series":
        return Series(self.total, self.tiring())

    def of_total(self, total: Distribution, times: int, reach: int | None) -> Self:
        return replace(
            self,
            total=total,
            times=times,
            mean=total.mean,
            middle=(total.quantile(A_TENTH), total.quantile(NINE_TENTHS)),
            goal=reach,
            reach=None if reach is None else total.at_least(reach),
        )

    def explain(self) -> Explanation:
        one = self.explain_one()
        if self.tries is None and self.mean is None:
            return one
        each = replace(one, title="The first test" if self.tiring() else "Each test", bars=(), parts=())
        series = self._explain_total() if self.tries is None else self._explain_tries(self.tries)
        notes = ("Fatigue carries from each test to the next.",) if self.tiring() else ()
        return replace(series, title=one.title, parts=(each,), notes=notes)

    def _goal_in_words(self) -> str:
        return amount(self.goal or 0, self.counting)

    def _usual_total(self) -> str:
        assert self.mean is not None and self.middle is not None
        return f"mean {figure(self.mean)}, and {self.middle[0]:,} to {self.middle[1]:,} four times in five"

    def _explain_total(self) -> Explanation:
        tests, usual = counted(self.times, "test"), self._usual_total()
        if self.reach is None:
            return Explanation(headline=f"Total {self.counting} in {tests}: {usual}", bars=chart(self.total))
        return Explanation(
            headline=f"{percent(self.reach)} to reach {self._goal_in_words()} in {tests}",
            lines=(Line("", f"Total {self.counting}: {usual}"),),
            bars=chart(self.total),
        )

    def _explain_tries(self, tries: Mapping[int, int | None]) -> Explanation:
        most = self._series().most_times
        return Explanation(
            headline=f"Tries needed to reach {self._goal_in_words()}",
            lines=tuple(
                Line(f">{most}" if number is None else str(number), f"for a {confidence}% chance")
                for confidence, number in tries.items()
            ),
        )


class Series:
    """One test made again and again."""

    def __init__(self, one: Distribution, tiring: Tiring | None) -> None:
        self.one = one.in_lowest_terms()
        self.tiring = Chain(tiring) if tiring else None
        # The work grows with the span of the total, so a test with widely spread SVs is allowed fewer times.
        times, totals = (MOST_TIRING_TIMES, MOST_TIRING_TOTALS) if tiring else (MOST_TIMES, MOST_TOTALS)
        self.most_times = min(times, max(1, totals // max(1, one.highest - one.lowest)))

    def total(self, times: int, progress: Watcher) -> Distribution:
        if not 1 <= times <= self.most_times:
            what = "this task, which tires" if self.tiring else "this test"
            raise Malformed(f"The number of times is limited to between 1 and {self.most_times:,} for {what}.")
        return self.tiring.total(times, progress) if self.tiring else self.one.times(times)

    def tries(self, goal: int, progress: Watcher) -> dict[int, int | None]:
        """The fewest tests that reach `goal` with each confidence, or None if that is past the limit."""
        chance = self._chance_by_try(goal, progress)
        numbers = range(1, self.most_times + 1)
        # No test adds less than 0, so the chance never falls from one try to the next.
        found = {each: bisect_left(numbers, Fraction(each, 100), key=chance) + 1 for each in CONFIDENCES}
        return {confidence: number if number in numbers else None for confidence, number in found.items()}

    def _chance_by_try(self, goal: int, progress: Watcher) -> Callable[[int], Fraction]:
        if self.tiring is None:
            return cache(lambda times: self.one.times(times).at_least(goal))
        chances = []
        for _, chance in zip(progress(range(self.most_times)), self.tiring.chances(goal), strict=False):
            chances.append(chance)
            if chance * 100 >= CONFIDENCES[-1]:
                break
        return lambda times: chances[min(times, len(chances)) - 1]


class Stride(NamedTuple):
    """What one test does on a track."""

    progress: int
    fatigue: int = 0
    setbacks: int = 0


class Pace:
    """How a test goes on a track. Unless its game says more, it adds these scores and never changes."""

    def __init__(self, scores: Mapping[int, int]) -> None:
        self._scores = scores

    def strides(self, fatigue: int, for_good: bool) -> Mapping[Stride, int]:
        """Each with its number of ways, once so much fatigue is gained. None at all if the work can go no further.

        If this is the test `for_good`, any fatigue or setback that could change nothing more is left out.
        """
        return {Stride(score): ways for score, ways in self._scores.items()}


def chart(total: Distribution) -> tuple[Bar, ...]:
    """Even bands over the likely totals, the far tails folded into the first and the last."""
    low, high = total.quantile(Fraction(1, 1000)), total.quantile(Fraction(999, 1000))
    width = (high - low) // CHART_ROWS + 1
    edges = [total.lowest, *range(low + width, high + 1, width), total.highest + 1]
    return tuple(
        Bar(
            f"{start} to {end - 1}" if end - start > 1 else str(start),
            total.at_least(start) - total.at_least(end),
        )
        for start, end in pairwise(edges)
    )
