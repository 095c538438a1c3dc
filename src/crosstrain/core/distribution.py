"""Exact distributions of whole numbers."""

import itertools
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache, reduce
from itertools import accumulate, islice, repeat
from math import gcd
from operator import add, mul

from crosstrain.core.errors import Malformed

WIDEST = 1_000_000
LARGEST_SUM = 50_000_000  # Bytes of counts.
MOST_SUMMED = 1000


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
        self._lowest, highest = min(possible), max(possible)
        _refuse_width(highest - self._lowest)
        self._counts = tuple(map(counts.get, range(self._lowest, highest + 1), repeat(0)))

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

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Distribution):  # The same answer as any mapping gives, without building two dicts.
            return (self._lowest, self._counts) == (other._lowest, other._counts)
        return super().__eq__(other)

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
        denominator = self.denominator
        return Fraction(self._lowest * denominator + above_lowest, denominator)

    def chances(self) -> dict[int, Fraction]:
        denominator = self.denominator
        return {total: Fraction(count, denominator) for total, count in enumerate(self._counts, self._lowest) if count}

    def at_least(self, total: int) -> Fraction:
        return Fraction(sum(self._counts[max(0, total - self._lowest) :]), self.denominator)

    def chance_with(self, other: "Distribution", total: int) -> Fraction:
        """That this and an independent result come to `total` or more, without the work of their whole sum."""
        totals = range(self._lowest, self.highest + 1)
        from_the_top = [0, *accumulate(reversed(other._counts))]
        enough = (min(len(other._counts), max(0, own + other.highest + 1 - total)) for own in totals)
        ways = sum(map(mul, self._counts, map(from_the_top.__getitem__, enough)))
        return Fraction(ways, self.denominator * from_the_top[-1])

    def quantile(self, share: Fraction) -> int:
        """The lowest total that has at least `share` of the ways at or under it."""
        running = list(accumulate(self._counts))
        return self._lowest + bisect_left(running, -(-share.numerator * running[-1] // share.denominator))

    def in_lowest_terms(self) -> "Distribution":
        common = gcd(*self._counts)
        return self if common == 1 else self._dense(self._lowest, [count // common for count in self._counts])

    def capped(self, highest: int) -> "Distribution":
        """Every total past `highest` counts as `highest`."""
        kept = max(0, highest - self._lowest)
        if kept >= len(self._counts):
            return self
        return self._dense(highest - kept, (*self._counts[:kept], sum(self._counts[kept:])))

    def __add__(self, other: "Distribution") -> "Distribution":
        """The sum of two independent results."""
        return self._dense(self._lowest + other._lowest, _convolved(self._counts, other._counts))

    def times(self, number: int) -> "Distribution":
        """The sum of `number` independent results. Of none, it is 0."""
        if number < 0:
            raise Malformed("A result cannot be summed fewer than 0 times.")
        _refuse_sum({self: number})
        return self._dense(self._lowest * number, _power(self._counts, number))


# From the state that earlier tests have left, each next state and the scores that lead to it.
Links = Callable[[int], Mapping[int, Distribution]]
Watcher = Callable[[Sequence[int]], Iterable[int]]  # Follows long work, as a progress bar does.


class Chain:
    """Tests of which each depends on a state that those before it have left.

    The first state is 0, and a test has as many ways to go from one state as from any other.
    Each state's counts are packed side by side in one whole number, so that a test is a few long sums.
    """

    def __init__(self, links: Links) -> None:
        self._links = cache(links)
        self._forks = cache(self._forks_from)
        self._ways = sum(scores.denominator for scores in self._links(0).values())

    def _forks_from(self, state: int) -> list[tuple[Distribution, list[tuple[int, int]]]]:
        """Scores, and the weight of each state that they lead to. Scores that are alike are then added only once."""
        forks = defaultdict(list)
        for after, scores in self._links(state).items():
            alike = scores.in_lowest_terms()
            forks[alike].append((after, scores.denominator // alike.denominator))
        return list(forks.items())

    def _least(self, states: Iterable[int]) -> int:
        return min(scores._lowest for state in states for scores, _ in self._forks(state))

    def total(self, times: int, progress: Watcher = iter) -> Distribution:
        """Summed from the last test back, so that the long totals are those with few states to start from."""
        reached = [{0}]
        for _ in range(times):
            reached.append({after for state in reached[-1] for after in self._links(state)})
        onward: Mapping[int, int] = dict.fromkeys(reached.pop(), 1)
        size, lowest = 1, 0
        for made in progress(range(times)):
            onward, size = _with_room(onward, size, self._ways ** (made + 1))
            least = self._least(states := reached.pop())
            onward = {state: self._total_from(state, onward, size, least) for state in states}
            lowest += least
        return Distribution(dict(enumerate(_unpacked(onward[0], size), lowest)))

    def _total_from(self, state: int, onward: Mapping[int, int], size: int, least: int) -> int:
        return _sum(
            _plus(_sum(onward[after] * weight for after, weight in leads), scores, size, least)
            for scores, leads in self._forks(state)
        )

    def _towards(self, goal: int) -> Iterator[tuple[int, Iterable[int], int, int]]:
        """After each test: the ways to have reached `goal`, and the totals short of it, with their size and lowest."""
        short: Mapping[int, int] = {0: 1}
        size, lowest, done = 1, 0, 0
        for made in itertools.count(1):
            short, size = _with_room(short, size, self._ways**made)
            least = self._least(short or [0])
            lowest, done = lowest + least, done * self._ways
            kept, following = max(0, goal - lowest) * size * 8, defaultdict[int, int](int)
            for state, so_far in short.items():
                for scores, leads in self._forks(state):
                    added = _plus(so_far, scores, size, least)
                    if past := added >> kept:
                        added &= (1 << kept) - 1
                        # Casting out nines, in the base that the counts are packed in, sums them.
                        done += past % (256**size - 1) * sum(weight for _, weight in leads)
                    for after, weight in leads if added else ():
                        following[after] += added * weight
            short = following
            yield done, short.values(), size, lowest

    def chances(self, goal: int) -> Iterator[Fraction]:
        """After each test in turn, the chance to have reached `goal`."""
        return (Fraction(done, self._ways**made) for made, (done, *_) in enumerate(self._towards(goal), 1))

    def totals(self, goal: int) -> Iterator[Distribution]:
        """After each test in turn, the total so far, counted no further than `goal`."""
        for done, short, size, lowest in self._towards(goal):
            yield Distribution({**dict(enumerate(_unpacked(sum(short), size), lowest)), goal: done})


def _sum(numbers: Iterable[int]) -> int:
    """Unlike `sum`, it spares a long number the copy that adding it to 0 would make."""
    return reduce(add, numbers)


def _plus(packed: int, scores: Distribution, size: int, least: int) -> int:
    """Packed totals with a test's scores added, less the `least` of them."""
    terms = ((ways, above) for above, ways in enumerate(scores._counts, scores._lowest - least) if ways)
    return _sum(packed * ways << above * size * 8 if above else packed * ways for ways, above in terms)


def _with_room(totals: Mapping[int, int], size: int, ways: int) -> tuple[Mapping[int, int], int]:
    """Packed totals in which a count can be as large as `ways`, and the bytes that each count then takes."""
    needed = (ways + 1).bit_length() // 8 + 1
    if needed <= size:
        return totals, size
    wider = needed + max(12, needed // 5)
    gap = bytes(wider - size)
    return {state: int.from_bytes(gap.join(_cut(packed, size)), "little") for state, packed in totals.items()}, wider


def _cut(packed: int, size: int) -> list[bytes]:
    whole = packed.to_bytes(packed.bit_length() // 8 + 1, "little")
    return [whole[at : at + size] for at in range(0, len(whole), size)]


def _unpacked(packed: int, size: int) -> list[int]:
    return [int.from_bytes(part, "little") for part in _cut(packed, size)]


def total(distributions: Iterable[Distribution]) -> Distribution:
    """The sum of independent results, which may all differ. Of none, it is 0."""
    numbers = Counter(distribution.in_lowest_terms() for distribution in islice(distributions, MOST_SUMMED + 1))
    if numbers.total() > MOST_SUMMED:
        raise Malformed(f"A total is limited to {MOST_SUMMED:,} results.")
    _refuse_sum(numbers)
    return sum((each.times(number) for each, number in numbers.items()), start=Distribution({0: 1}))


def _power(counts: Sequence[int], exponent: int) -> list[int]:
    """A polynomial's power, by J. C. P. Miller's recurrence: each count follows from the few before it.

    With a for `counts` and n for `exponent`, k a[0] power[k] is the sum of ((n + 1) j - k) a[j] power[k - j].
    """
    if len(counts) <= 4:
        return _power_of_four(counts, exponent)
    terms = [(j, (exponent + 1) * j, count) for j, count in enumerate(counts) if j and count]
    power = [counts[0] ** exponent]
    for k in range(1, (len(counts) - 1) * exponent + 1):
        ways = 0
        for j, weight, count in terms:
            if j > k:
                break
            ways += (weight - k) * count * power[k - j]
        power.append(ways // (k * counts[0]))
    return power


def _power_of_four(counts: Sequence[int], exponent: int) -> list[int]:
    """The same recurrence written out, for the four counts at most that a plain test has."""
    first, *others = (*counts, 0, 0, 0)[:4]
    factors = (itertools.count(((exponent + 1) * j - 1) * count, -count) for j, count in enumerate(others, 1))
    divisors = range(first, first * ((len(counts) - 1) * exponent + 1), first)
    power = [last := first**exponent]
    second_last = third_last = 0
    for divisor, a, b, c in zip(divisors, *factors, strict=False):
        last, second_last, third_last = (a * last + b * second_last + c * third_last) // divisor, last, second_last
        power.append(last)
    return power


def _convolved(first: Sequence[int], second: Sequence[int]) -> list[int]:
    """A product of polynomials. Python loops over the shorter, and `map` over the longer."""
    long, short = (first, second) if len(first) >= len(second) else (second, first)
    product = [*map(mul, long, repeat(short[0])), *repeat(0, len(short) - 1)]
    for shift, count in enumerate(short[1:], 1):
        if count:
            product[shift : shift + len(long)] = map(add, product[shift:], map(mul, long, repeat(count)))
    return product


def _refuse_sum(numbers: Mapping[Distribution, int]) -> None:
    """Counts grow longer as well as more numerous, so the size of a sum is worked out before the sum is."""
    width = sum((each.highest - each.lowest) * number for each, number in numbers.items())
    _refuse_width(width)
    bits = sum((each.denominator - 1).bit_length() * number for each, number in numbers.items())
    if (width + 1) * bits > 8 * LARGEST_SUM:
        raise Malformed(f"A sum is limited to {LARGEST_SUM // 1_000_000} MB of counts, and this would take more.")


def _refuse_width(width: int) -> None:
    if width > WIDEST:
        raise Malformed(f"A distribution is limited to a span of {WIDEST:,} totals.")
