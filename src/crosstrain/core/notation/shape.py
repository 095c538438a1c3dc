"""A parsed test. `str()` of any part is its standard form, which parses back to it."""

from collections.abc import Callable
from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from crosstrain.core.notation.words import Quoted


class Rated(Struct, frozen=True):
    """A skill or score: by name, with a number in place of a sheet, or `by` someone."""

    name: str
    number: int | None = None
    unit: str = ""
    by: tuple[str, ...] = ()

    def __str__(self) -> str:
        return self.written()

    def written(self, mark: str = "") -> str:
        number = "" if self.number is None else str(self.number)
        by = f"by {' & '.join(map(_written, self.by))}" if self.by else ""
        return _joined(_written(self.name), number, self.unit, mark, by)


class Secondary(Struct, frozen=True):
    """One item in the parentheses. Of several options, the better counts."""

    options: tuple[Rated, ...]
    roll: bool = False
    reward: int = 0
    weight: str = ""

    def __str__(self) -> str:
        reward = f"{self.reward:+d} SV" if self.reward else ""
        return _joined(" or ".join(map(str, self.options)), "SR" if self.roll else "", reward, self.weight)


class Modifier(Struct, frozen=True):
    amount: int
    reason: str = ""
    sv: bool = False

    def __str__(self) -> str:
        return _joined(f"{self.amount:+d}", "SV" if self.sv else "", _written(self.reason))


class Side(Struct, frozen=True):
    tested: Rated
    sv: bool = False
    secondaries: tuple[Secondary, ...] = ()
    difficulty: str = ""
    modifiers: tuple[Modifier, ...] = ()

    def __str__(self) -> str:
        secondaries = f"({', '.join(map(str, self.secondaries))})" if self.secondaries else ""
        tested = self.tested.written("SV" if self.sv else "")
        return _joined(tested, secondaries, self.difficulty.lower(), *map(str, self.modifiers))

    def made_by(self, *testers: str) -> Self:
        return replace(self, tested=replace(self.tested, by=testers))

    def with_each_option(self, change: Callable[[Rated], Rated]) -> Self:
        secondaries = (replace(each, options=tuple(map(change, each.options))) for each in self.secondaries)
        return replace(self, secondaries=tuple(secondaries))

    def unclaimed(self) -> Self:
        """Without a lone tester, whose name stands beside the test and not in it."""
        return self.made_by() if len(self.tested.by) == 1 else self


class Test(Struct, frozen=True):
    """One side, or the two of a contest."""

    __test__ = False  # Not for pytest to collect.

    sides: tuple[Side, ...]

    def __str__(self) -> str:
        return " vs ".join(map(str, self.sides))

    def open_side(self) -> int | None:
        """The side for a tester named outside the text: one with no `by`, and if possible no number."""
        unclaimed = [at for at, side in enumerate(self.sides) if not side.tested.by]
        return min(unclaimed, key=lambda at: self.sides[at].tested.number is not None, default=None)

    def with_side(self, at: int, side: Side) -> "Test":
        return Test((*self.sides[:at], side, *self.sides[at + 1 :]))


def _written(name: str) -> str:
    return f'"{name}"' if isinstance(name, Quoted) else name


def _joined(*parts: str) -> str:
    return " ".join(filter(None, parts))
