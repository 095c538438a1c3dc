"""Dice, kept by their role in a test so that it can be graded anew with the same faces."""

import random
import re
from collections import deque
from collections.abc import Callable, Iterable, Mapping

from crosstrain.core.errors import Malformed
from crosstrain.core.wording import counted, listed

# What a grader sees: given a die's role and its number of sides, its face.
Faces = Callable[[str, int], int]

# A player's decisions, also by role: the levels from Fate, a bid, the diamonds spent on speed.
Choices = Mapping[str, int]

FACE = re.compile(r"(?P<face>[0-9]{1,3})|(?P<tens>[0-9]?0)\+(?P<units>[0-9]|10)")


class Dice:
    """Deals the typed faces first, then the kept ones, then fresh ones."""

    def __init__(self, typed: str | Iterable[int | str] = (), seed: int | None = None) -> None:
        if isinstance(typed, str):
            typed = re.findall(r"[^\s,;]+", re.sub(r"\s*\+\s*", "+", typed))
        self.typed = deque(map(str, typed))
        self._random = random.SystemRandom() if seed is None else random.Random(seed)
        self._fresh = "rolled" if seed is None else "seeded"

    def throw(self, kept: Mapping[str, int] | None = None) -> "Throw":
        """The dice of one roll. A role in `kept` keeps its face, unless a typed one corrects it."""
        return Throw(self, kept or {})

    def deal(self, sides: int) -> tuple[int, str]:
        """A face, and whether it was real, seeded or rolled by us."""
        if self.typed:
            return read_face(self.typed.popleft(), sides), "real"
        return self._random.randint(1, sides), self._fresh

    def refuse_spare(self) -> None:
        if self.typed:
            spare = counted(len(self.typed), "die", "dice")
            raise Malformed(f"{spare} too many: nothing is rolled with {listed(self.typed)}.")


class Throw:
    """The faces of one roll, by role. Asking twice for a role gives the same face."""

    def __init__(self, dice: Dice, kept: Mapping[str, int]) -> None:
        self._dice = dice
        self._kept = kept
        self.faces: dict[str, int] = {}
        self.sources: set[str] = set()

    def __call__(self, role: str, sides: int) -> int:
        if role in self.faces:
            return self.faces[role]
        if role in self._kept and not self._dice.typed:
            self.faces[role] = self._kept[role]
        else:
            self.faces[role], source = self._dice.deal(sides)
            self.sources.add(source)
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
