"""One character's work on a track: each state that the tests can leave them in, and how far they can get."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property
from itertools import repeat
from math import lcm
from operator import add, mul
from typing import NamedTuple

from msgspec.structs import replace

from crosstrain.core.distribution import LARGEST_SUM, Chain, Distribution
from crosstrain.core.errors import Barred, Malformed, Refused
from crosstrain.core.odds import Pace
from crosstrain.core.request import Request
from crosstrain.core.roll import PreparedSide
from crosstrain.core.scene import Scene

MOST_STATES = 1000
STUCK = -1


class State(NamedTuple):
    """No part ever falls, so states sort in an order in which they can follow one another.

    The `stage` rises for as long as a test has something that the next has not, such as a typed modifier.
    """

    stage: int = 0
    setbacks: int = 0
    fatigue: int = 0


class Worker:
    """Makes the test `first`, and then `later` again and again. `prepare` binds either to a scene."""

    def __init__(
        self, prepare: Callable[[Scene, Request], PreparedSide], scene: Scene, first: Request, later: Request
    ) -> None:
        self._prepare = cache(lambda stage, setbacks: self._bound(prepare, stage, setbacks))
        self._pace = cache(self._pace_at)
        self.links = cache(self._links_from)
        self._who = first.who or ""
        self._stages = [(scene, first)]
        while (test := self._prepare(len(self._stages) - 1, 0)) and (test.roller.spends or first != later):
            scene, first = scene.spending(test.roller.spends), later
            self._stages.append((scene, later))

    def _bound(self, prepare: Callable[[Scene, Request], PreparedSide], stage: int, more: int) -> PreparedSide | None:
        scene, request = self._stages[stage]
        try:
            return prepare(replace(scene, setbacks={self._who: scene.setbacks.get(self._who, 0) + more}), request)
        except (Barred, Refused):
            return None

    def _pace_at(self, stage: int, setbacks: int) -> Pace | None:
        test = self._prepare(stage, setbacks)
        return test.pace() if test else None

    def _links_from(self, state: State) -> Mapping[State, Mapping[int, int]]:
        """Each state that the next test can leave, and the ways to gain each amount on the way there."""
        pace, is_last = self._pace(state.stage, state.setbacks), state.stage == len(self._stages) - 1
        if not (strides := pace.strides(state.fatigue, for_good=is_last) if pace else {}):
            return {state: {0: 1}}
        links: dict[State, dict[int, int]] = defaultdict(dict)
        stage = state.stage if is_last else state.stage + 1
        for (progress, fatigue, setbacks), ways in strides.items():
            gains = links[State(stage, state.setbacks + setbacks, state.fatigue + fatigue)]
            gains[progress] = gains.get(progress, 0) + ways
        return links

    @property
    def is_barred(self) -> bool:
        return self._prepare(0, 0) is None

    def furthest(self, needed: int) -> int:
        """The most that the best of luck could gain, up to `needed`."""
        best, waiting = {State(): 0}, [State()]
        while waiting and len(best) <= MOST_STATES:
            state = waiting.pop()
            for after, gains in self.links(state).items():
                gained = best[state] + max(gains)
                if gained >= needed or (after == state and max(gains)):
                    return needed
                if gained > best.get(after, -1):
                    best[after] = gained
                    waiting.append(after)
        return needed if waiting else max(best.values())

    @cached_property
    def states(self) -> list[State]:
        found, waiting = {State()}, [State()]
        while waiting:
            waiting += (new := self.links(waiting.pop()).keys() - found)
            found |= new
            if len(found) > MOST_STATES:
                raise Malformed(f"The odds of a track are limited to {MOST_STATES:,} stages of fatigue and setbacks.")
        return sorted(found)

    @property
    def tires(self) -> bool:
        return any(state.fatigue for state in self.states)

    @property
    def gains(self) -> set[int]:
        """Each amount that a test can add."""
        return {gain for state in self.states for gains in self.links(state).values() for gain in gains}

    def course(self, step: int, goal: int) -> "Course":
        """Counted in steps of this size, of which `goal` are needed."""
        numbers = {state: number for number, state in enumerate(self.states)}
        ways = {state: sum(sum(gains.values()) for gains in self.links(state).values()) for state in self.states}
        common = lcm(*ways.values())

        def in_steps(gains: Mapping[int, int], weight: int) -> Distribution:
            counts: dict[int, int] = defaultdict(int)
            for gain, count in gains.items():
                counts[min(goal, gain // step)] += count * weight
            return Distribution(counts)

        return Course(
            [
                {numbers[after]: in_steps(gains, common // ways[state]) for after, gains in self.links(state).items()}
                for state in self.states
            ],
            goal,
        )


class Course:
    """A worker's states by number, in order. Each has the states that follow it, and the gains that lead to them."""

    def __init__(self, links: Sequence[Mapping[int, Distribution]], goal: int) -> None:
        self._links = links
        self._goal = goal
        self._ways = sum(gains.denominator for gains in links[0].values())
        self.chain = Chain(links.__getitem__)

    @property
    def is_steady(self) -> bool:
        return len(self._links) == 1

    @property
    def size(self) -> int:
        """What one test costs to follow, for each total: its ways to go, by how long their counts are."""
        return sum(len(gains) for links in self._links for gains in links.values()) * (
            self._ways.bit_length() // 30 + 1
        )

    def beside(self, other: "Course") -> "Course":
        """Two steady workers as one."""
        return Course([{0: (self._links[0][0] + other._links[0][0]).capped(self._goal)}], self._goal)

    def at_last(self) -> Distribution:
        """The total that the work comes to if it goes on for ever, counted no further than the goal."""
        if not any(links.keys() == {state} and not links[state].highest for state, links in enumerate(self._links)):
            return Distribution({self._goal: 1})
        ways, short = 1, {0: [1, *[0] * (self._goal - 1)]}  # The ways to come to each state with each total.
        for state, links in enumerate(self._links):
            if not any(arriving := short.pop(state, [])):
                continue
            if links.keys() == {state}:
                self._add(short, STUCK, arriving, {} if links[state].highest else {0: 1})
                continue
            scale, visits = self._visits(arriving, links.get(state, {}), ways)
            ways, short = ways * scale, {each: [n * scale for n in totals] for each, totals in short.items()}
            for after in links.keys() - {state}:
                self._add(short, after, visits, links[after])
        stuck = short.get(STUCK, [])
        return Distribution({**dict(enumerate(stuck)), self._goal: ways - sum(stuck)})

    def _add(self, short: dict[int, list[int]], state: int, totals: Sequence[int], gains: Mapping[int, int]) -> None:
        arriving = short.setdefault(state, [0] * self._goal)
        for gain, count in gains.items():
            arriving[gain:] = map(add, arriving[gain:], map(mul, totals, repeat(count)))

    def _visits(self, arriving: Sequence[int], staying: Mapping[int, int], ways: int) -> tuple[int, list[int]]:
        """How often a test is made in one state at each total, over all the ways to stay there.

        Those are a geometric series, whose sum is whole once every count is multiplied by the scale that comes with it.
        """
        moves = [(gain, count) for gain, count in staying.items() if gain]
        onward = self._ways - staying.get(0, 0)
        longest = self._goal // min(moves)[0] + 1 if moves else 1
        if (ways.bit_length() + longest * onward.bit_length()) * self._goal > LARGEST_SUM:
            raise too_long()
        scale = onward**longest
        visits = [count * scale for count in arriving]
        for total in range(self._goal):
            if here := visits[total] // onward:
                for gain, count in moves:
                    if total + gain < self._goal:
                        visits[total + gain] += here * count
            visits[total] = here
        return scale, visits


def too_long() -> Malformed:
    return Malformed("The odds of so long a track are past the limit. Ask about a part of it, or about fewer workers.")
