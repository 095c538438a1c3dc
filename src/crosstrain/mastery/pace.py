"""How a d100 test goes on a track, as its tester tires."""

from collections import Counter
from math import lcm

from crosstrain.core.odds import Pace, Stride
from crosstrain.mastery.odds import branches, columns, fatigue_gained
from crosstrain.mastery.rating import LOWEST_EML
from crosstrain.mastery.success import SuccessTest


class TaskPace(Pace):
    """Fatigue changes the faces that give each outcome. What an outcome gains changes only with Move, if at all."""

    def __init__(self, test: SuccessTest) -> None:
        self._test = test
        self._read = [track.adds, *track.when, *track.setback] if (track := test.track) else []
        effects = test.task.through(self._read) if test.task else ()
        self._reads_move = "Move" in self._read or any(effect.may_read_move for effect in effects)
        self._tires = bool(test.toil and test.roller.names and test.fatigue is not None)
        self._by_move: dict[int, Counter[tuple[str, Stride]]] = {}

    def strides(self, fatigue: int) -> dict[Stride, int]:
        test = self._test.tired(fatigue)
        if test.overwhelmed:
            return {}
        if (move := self._move(test)) not in self._by_move:
            self._by_move[move] = self._by_column(test)
        faces = {column: faces for column, _, faces in columns(test)}
        found: dict[Stride, int] = {}
        for (column, stride), ways in self._by_move[move].items():
            if faces[column]:
                found[stride] = found.get(stride, 0) + faces[column] * ways
        return found

    def is_settled(self, fatigue: int) -> bool:
        test = self._test.tired(fatigue)
        at_the_floor = test.eml == LOWEST_EML and not (test.task and test.task.overwhelmed)
        if self._tires and (not at_the_floor or self._move(test)):
            return False
        if not (setback := test.task and test.roller.names and test.task.setback):
            return True
        is_spent = {"": at_the_floor, "ML": not test.rating.has_mastery, "SV": False}[setback.unit]
        return setback.amount <= 0 and is_spent

    def _move(self, test: SuccessTest) -> int:
        return test.move if self._reads_move else 0

    def _by_column(self, test: SuccessTest) -> Counter[tuple[str, Stride]]:
        """The ways of the other dice, for each face of the d100 in each column."""
        every, track = list(branches(test, self._read)), test.track
        scale = lcm(*(each.luck.denominator for each in every))
        found: Counter[tuple[str, Stride]] = Counter()
        for each in every:
            stride = Stride(
                test.progress(each.level, each.value, each.known),
                fatigue_gained(test, each.spared, each.value) if self._tires else 0,
                track.sets_back(each.known) if track else 0,
            )
            found[each.column, stride] += each.ways * each.luck.numerator * scale // each.luck.denominator
        return found
