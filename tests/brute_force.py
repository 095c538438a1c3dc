"""Odds the slow way, for the fast paths to be held against: every face of every die, through the grader."""

from collections import Counter, defaultdict
from fractions import Fraction
from math import prod


def every_result(prepared, choices=None):
    """Each result that the dice can give, with its chance."""
    waiting = [()]
    while waiting:
        fixed = waiting.pop()
        result, sizes = _graded(prepared, choices or {}, fixed)
        yield result, Fraction(1, prod(sizes))
        for at in range(len(fixed), len(sizes)):
            lowest = (*fixed, *[0] * (at - len(fixed)))
            waiting += [(*lowest, other) for other in range(1, sizes[at])]


def _graded(prepared, choices, fixed):
    """The result when the first dice show `fixed` and the rest their lowest, and how many faces each die had."""
    thrown, sizes = {}, []

    def faces(role, sides):
        if role not in thrown:
            possible = range(1, sides + 1)
            if role == "2 tiebreak 1":  # Rolling until they differ comes to one roll that differs.
                possible = [face for face in possible if face != thrown["1 tiebreak 1"]]
            thrown[role] = possible[fixed[len(sizes)] if len(sizes) < len(fixed) else 0]
            sizes.append(len(possible))
        return thrown[role]

    return prepared.grade(faces, choices), sizes


def chances(results, reading):
    """The chance of each value that `reading` takes from the results."""
    found = defaultdict(Fraction)
    for result, chance in results:
        found[reading(result)] += chance
    return dict(found)


def convolved(parts):
    """The sum of independent results, each a mapping of value to weight."""
    total = {0: 1}
    for part in parts:
        before, total = total, Counter()
        for so_far, weight in before.items():
            for value, more in part.items():
                total[so_far + value] += weight * more
    return in_proportion(total)


def in_proportion(weights):
    whole = sum(weights.values())
    return {value: Fraction(weight, whole) for value, weight in weights.items() if weight}
