"""Exact distributions of whole numbers."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import accumulate
from math import gcd
from operator import add, mul

from crosstrain.core.errors import Malformed

WIDEST = 1_000_000


class Distribution(Mapping[int, int]):
    """Each possible total and the number of ways to get it, out of `denominator`. Immutable.

    Totals that cannot happen are not keys. Counts need not be in lowest terms.
    """

    __slots__ = ("_counts", "_lowest")
    _counts: tuple[int, ...]
    _lowest: int

    def __init__(self, counts: Mapping[int, int]) -> None:
        possible = [total for total, count in counts.items() if count]
        if not possible or min(counts.values()) < 0:
            raise Malformed("A distribution needs a count above 0, and none below.")
        self._lowest = min(possible)
        _refuse_width(max(possible) - self._lowest)
        self._counts = tuple(counts.get(total, 0) for total in range(self._lowest, max(possible) + 1))

    @classmethod
    def _dense(cls, lowest: int, counts: Iterable[int]) -> "Distribution":
        made = cls.__new__(cls)
        made._lowest, made._counts = lowest, tuple(counts)
        return made

    @classmethod
    def of_chance(cls, chance: Fraction) -> "Distribution":
        """1 with this chance, and otherwise 0."""
        return cls({0: chance.denominator - chance.numerator, 1: chance.numerator})

    def __getitem__(self, total: int) -> int:
        if total in range(self._lowest, self.highest + 1) and (count := self._counts[int(total) - self._lowest]):
            return count
        raise KeyError(total)

    def __iter__(self) -> Iterator[int]:
        return (total for total, count in enumerate(self._counts, self._lowest) if count)

    def __len__(self) -> int:
        return len(self._counts) - self._counts.count(0)

    def __hash__(self) -> int:
        return hash((self._lowest, self._counts))

    def __repr__(self) -> str:
        return f"<Distribution from {self.lowest} to {self.highest}, mean {float(self.mean):g}>"

    @property
    def lowest(self) -> int:
        return self._lowest

    @property
    def highest(self) -> int:
        return self._lowest + len(self._counts) - 1

    @property
    def denominator(self) -> int:
        return sum(self._counts)

    @property
    def mean(self) -> Fraction:
        above_lowest = sum(map(mul, self._counts, range(len(self._counts))))
        return self._lowest + Fraction(above_lowest, self.denominator)

    def chances(self) -> dict[int, Fraction]:
        denominator = self.denominator
        return {total: Fraction(count, denominator) for total, count in self.items()}

    def at_least(self, total: int) -> Fraction:
        return Fraction(sum(self._counts[max(0, total - self._lowest) :]), self.denominator)

    def quantile(self, share: Fraction) -> int:
        """The lowest total that has at least `share` of the ways at or under it."""
        running = list(accumulate(self._counts))
        return self._lowest + bisect_left(running, share * running[-1])

    def in_lowest_terms(self) -> "Distribution":
        common = gcd(*self._counts)
        return self._dense(self._lowest, (count // common for count in self._counts))

    def __add__(self, other: "Distribution") -> "Distribution":
        """The sum of two independent results."""
        return self._dense(self._lowest + other._lowest, _convolved(self._counts, other._counts))

    def __or__(self, other: "Distribution") -> "Distribution":
        """One result or the other: the ways of both, pooled."""
        low, high = (self, other) if self._lowest <= other._lowest else (other, self)
        start = high._lowest - low._lowest
        counts = [*low._counts, *[0] * (high.highest - low.highest)]
        counts[start : start + len(high._counts)] = map(add, counts[start:], high._counts)
        return self._dense(low._lowest, counts)

    def times(self, number: int) -> "Distribution":
        """The sum of `number` independent results, by J. C. P. Miller's recurrence for a polynomial's power."""
        if number < 0:
            raise Malformed("A result cannot be summed fewer than 0 times.")
        width = (len(self._counts) - 1) * number
        _refuse_width(width)
        first = self._counts[0]
        terms = [(step, step * (number + 1), count) for step, count in enumerate(self._counts) if step and count]
        power = [first**number]
        for k in range(1, width + 1):
            ways = 0
            for step, reach, count in terms:
                if step > k:
                    break
                ways += (reach - k) * count * power[k - step]
            power.append(ways // (k * first))
        return self._dense(self._lowest * number, power)


def total(distributions: Iterable[Distribution]) -> Distribution:
    """The sum of independent results, which may all differ. Of none, it is 0."""
    result = Distribution({0: 1})
    for distribution, number in Counter(distributions).items():
        result += distribution.in_lowest_terms().times(number)
    return result


def _convolved(first: Sequence[int], second: Sequence[int]) -> list[int]:
    long, short = (first, second) if len(first) >= len(second) else (second, first)
    width = len(short)
    padding = [0] * (width - 1)
    padded, backwards = [*padding, *long, *padding], short[::-1]
    return [sum(map(mul, backwards, padded[at : at + width])) for at in range(len(long) + width - 1)]


def _refuse_width(width: int) -> None:
    if width > WIDEST:
        raise Malformed(f"A distribution is limited to a span of {WIDEST:,} totals.")
