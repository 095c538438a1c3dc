"""Dice, kept by their role in a test so that it can be graded anew with the same faces."""

import random
import re
from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence

from crosstrain.core.errors import Malformed
from crosstrain.core.notation import plain
from crosstrain.core.phrases import counted, listed

# What a grader sees: given a die's role and its number of sides, its face.
Faces = Callable[[str, int], int]

# A player's decisions, also by role: the levels from Fate, a bid, the diamonds spent on speed.
Choices = Mapping[str, int]

FACE = re.compile(r"(?P<face>[0-9]{1,4})|(?P<tens>[0-9]?0)\+(?P<units>[0-9]|10)")


class Dice:
    """Deals the typed faces first, then fresh ones. What is typed is read before any die is dealt."""

    def __init__(self, typed: str | Iterable[int | str] = (), seed: int | None = None) -> None:
        if isinstance(typed, str):
            typed = re.findall(r"[^\s,;]+", re.sub(r"\s*\+\s*", "+", plain(typed)))
        self.typed = deque(plain(str(face)) for face in typed)
        self.given = bool(self.typed) or seed is not None
        self._random = random.SystemRandom() if seed is None else random.Random(seed)
        self._fresh = "rolled" if seed is None else "seeded"
        self.sources: set[str] = set()
        self._checked = False
        if unreadable := [face for face in self.typed if not FACE.fullmatch(face)]:
            raise Malformed(f'"{unreadable[0][:20]}" is not a face of a die.')

    def check(self, own: Sequence[int]) -> None:
        """Holds the typed faces to these dice now, so that no later error can give a hidden result away."""
        for face, sides in zip(self.typed, own, strict=False):
            read_face(face, sides)
        _refuse_spare(list(self.typed)[len(own) :])
        self._checked = True

    def throw(self, kept: Mapping[str, int] | None = None, fixed: Mapping[str, int] | None = None) -> "Throw":
        """The dice of one roll. A role in `fixed` keeps its face; one in `kept` does unless a typed one corrects it."""
        return Throw(self, kept or {}, fixed or {})

    def deal(self, sides: int) -> tuple[int, str]:
        """A face, and whether it was real, seeded or rolled by us."""
        if self.typed:
            return read_face(self.typed.popleft(), sides), "real"
        return self._random.randint(1, sides), self._fresh

    def finish(self, unreached: Sequence[int] = ()) -> list[str]:
        """Lets go of faces typed for dice that were never reached, with a note that says so. Any more is an error."""
        is_hidden = self._checked  # How many were needed would give a hidden result away.
        if not is_hidden:
            self.check(unreached)
        spare, self.typed, self._checked = self.typed, deque(), False
        return [f"Not needed, and so not used: {listed(spare)}."] if spare and not is_hidden else []


def _refuse_spare(spare: Sequence[str]) -> None:
    if spare:
        raise Malformed(f"{counted(len(spare), 'die', 'dice')} too many: nothing is rolled with {listed(spare)}.")


class Throw:
    """The faces of one roll, by role. Asking twice for a role gives the same face."""

    def __init__(self, dice: Dice, kept: Mapping[str, int], fixed: Mapping[str, int]) -> None:
        self._dice = dice
        self._kept = kept
        self.faces = dict(fixed)
        self.sources: set[str] = set()

    def __call__(self, role: str, sides: int) -> int:
        if role in self.faces:
            return self.faces[role]
        if self._kept.get(role, sides + 1) <= sides and not self._dice.typed:
            self.faces[role] = self._kept[role]
        else:
            self.faces[role], source = self._dice.deal(sides)
            self.sources.add(source)
            self._dice.sources.add(source)
        return self.faces[role]


def read_face(typed: str, sides: int) -> int:
    """Reads a face as the die prints it, where zeros are its highest. Two d10s may be given apart: `60+0`."""
    match = FACE.fullmatch(typed)
    face = 0
    if match and match["face"]:
        face = sides if (typed, sides) in (("00", 100), ("0", 10)) else int(typed)
    elif match and sides == 100:
        face = int(match["tens"]) + int(match["units"]) % 10 or 100
    if not 1 <= face <= sides:
        raise Malformed(f'"{typed[:20]}" is not a face of a d{sides}, which shows 1 to {sides}.')
    return face
