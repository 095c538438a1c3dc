"""How a d100 test goes on a track, as its tester tires."""

from collections import Counter
from math import lcm

from crosstrain.core.odds import Pace, Stride
from crosstrain.mastery.odds import branches, columns, fatigue_gained
from crosstrain.mastery.rating import HIGHEST_EML, LOWEST_EML
from crosstrain.mastery.success import SuccessTest


class TaskPace(Pace):
    """Fatigue changes the faces that give each outcome. What an outcome gains changes only with Move, if at all."""

    def __init__(self, test: SuccessTest) -> None:
        self._test = test
        self._read = [track.adds, *track.when, *track.setback] if (track := test.track) else []
        effects = test.task.through(self._read) if test.task else ()
        self._reads_move = "Move" in self._read or any(effect.may_read_move for effect in effects)
        # A test of numbers alone has no sheet to keep fatigue or setbacks on.
        is_tiring = test.toil and any(test.toil.personal.values()) and test.fatigue is not None
        self._tires = bool(is_tiring and test.roller.names)
        self._setback = test.task.setback if test.task and test.roller.names else None
        self._learns = bool(self._setback and self._setback.amount > 0)  # House rules may have a failure help.
        self._by_move: dict[int, Counter[tuple[str, Stride]]] = {}

    def strides(self, fatigue: int, for_good: bool) -> dict[Stride, int]:
        test = self._test.tired(fatigue)
        if test.overwhelmed:
            return {}
        if (move := test.move * self._reads_move) not in self._by_move:
            self._by_move[move] = self._by_column(test)
        faces = {column: faces for column, _, faces in columns(test)}
        tires, sets_back = self._what_tells(test, move) if for_good else (True, True)
        found: dict[Stride, int] = {}
        for (column, (progress, gained, setbacks)), ways in self._by_move[move].items():
            if faces[column]:
                stride = Stride(progress, gained * tires, setbacks * sets_back)
                found[stride] = found.get(stride, 0) + faces[column] * ways
        is_stuck = for_good and not self._learns and not any(stride.progress for stride in found)
        return {} if is_stuck else found

    def _what_tells(self, test: SuccessTest, move: int) -> tuple[bool, bool]:
        """Whether more fatigue, and more setbacks, could still change the test."""
        can_fall = test.eml > LOWEST_EML or bool(test.task and test.task.overwhelmed)
        unit = self._setback.unit if self._setback else None
        if self._learns:
            return True, unit != "" or self._tires or test.eml < HIGHEST_EML
        return can_fall or move > 0, {None: False, "": can_fall, "ML": test.rating.has_mastery, "SV": True}[unit]

    def _by_column(self, test: SuccessTest) -> Counter[tuple[str, Stride]]:
        """The ways of the other dice, for each face of the d100 in each column."""
        every, track = list(branches(test, self._read)), test.track
        scale = lcm(*(each.luck.denominator for each in every))
        found: Counter[tuple[str, Stride]] = Counter()
        for each in every:
            stride = Stride(
                test.progress(each.level, each.value, each.known),
                fatigue_gained(test, each.spared, each.value) if self._tires else 0,
                track.sets_back(each.known) if track and self._setback else 0,
            )
            found[each.column, stride] += each.ways * each.luck.numerator * scale // each.luck.denominator
        return found
