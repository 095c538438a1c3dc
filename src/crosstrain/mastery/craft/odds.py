"""The exact odds of a craft, before the work."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from crosstrain.core import odds as core
from crosstrain.core.answer import UNPRINTED, Bar, Explanation, Grid, as_json, tone_of
from crosstrain.core.distribution import Distribution, total
from crosstrain.core.phrases import counted, figure, percent
from crosstrain.mastery.craft.work import GRADES, MOST_FASTER, Effort, Piece, Work
from crosstrain.mastery.odds import outcomes
from crosstrain.mastery.roll import Prepared

T = TypeVar("T")
Chances = Sequence[tuple[Piece, Fraction]]


class SplitOdds(Struct, frozen=True):
    """The means if up to `faster` diamonds go on speed. `improved` is the chance of a masterwork success that counts.

    In `sale_pence`, flawed work counts as nothing.
    """

    faster: int
    hours: Fraction
    value: Fraction
    improved: Fraction
    quality: Fraction
    sale_pence: Fraction | None
    complexity: Fraction | None


class CraftOdds(core.Odds, frozen=True, kw_only=True):
    """`success` is the chance of an article with no flaw. A repair has no `grades`, and `restored` is its `success`."""

    prepared: Prepared
    work: Work
    eml: int
    grades: dict[str, Fraction]
    restored: Fraction | None
    improved: Fraction
    quality: dict[int, Fraction]
    effects: dict[str, dict[int, Fraction]]
    results: tuple[Bar, ...]  # In the words that each would be reported in, best first.
    splits: tuple[SplitOdds, ...]
    notes: tuple[str, ...]

    def as_json(self) -> dict[str, object]:
        own = {key: as_json(getattr(self, key)) for key in self.__struct_fields__ if key not in UNPRINTED}
        work = self.work
        return own | {"article": work.name, "workshop": work.workshop, "repair": work.repair}

    def explain_one(self) -> Explanation:
        test = replace(self.prepared.odds().explain(), title=self.test, bars=(), parts=())
        return Explanation(
            title=self.prepared.roller.titled(self.work.title),
            headline=self._headline(),
            bars=self.results,
            grid=self._grid() if len(self.splits) > 1 else None,
            parts=(test,),
            notes=self.notes,
        )

    def _headline(self) -> str:
        work = self.work
        if work.repair == "field":
            return f"{percent(self.success)} to restore the point, in {figure(self.splits[0].hours)} hours"
        if work.repair:
            whole = f" · {percent(self.quality.get(work.lost, Fraction(0)))} all {work.lost}" if work.lost > 1 else ""
            return f"{percent(self.success)} to restore a point{whole}"
        if work.locks:
            wanted = self.effects["complexity"].get(len(work.locks), Fraction(0))
            return f"{percent(wanted)} Complexity {len(work.locks)} · {percent(self.success)} a lock that works"
        return f"{percent(self.improved)} masterwork · {percent(self.success)} without a flaw"

    def _grid(self) -> Grid:
        rows = [dict(self._cells(split)) for split in self.splits]
        return Grid(tuple(rows[0]), tuple(tuple(row.values()) for row in rows))

    def _cells(self, split: SplitOdds) -> Iterator[tuple[str, str]]:
        yield "Diamonds on speed", str(split.faster)
        yield "Mean hours", figure(split.hours)
        if self.work.repair:
            yield "Mean points restored", figure(split.quality)
        elif split.complexity is not None:
            yield "Mean Complexity", figure(split.complexity)
        else:
            yield "Mean value", f"×{figure(split.value)}"
            yield "Masterwork", percent(split.improved)
        if split.sale_pence is not None:
            yield "Mean pence", figure(split.sale_pence)


def weigh(side: Prepared, work: Work, faster: int, notes: Sequence[str]) -> CraftOdds:
    """With up to `faster` diamonds on speed. `splits` has every other choice too."""
    by_split = [list(_pieces(side, work, each)) for each in range(1 if work.repair == "field" else MOST_FASTER + 1)]
    pieces = by_split[min(faster, len(by_split) - 1)]
    serves = _mean(pieces, lambda piece: piece.serves)
    return CraftOdds(
        test=side.test,
        success=serves,
        total=Distribution.of_chance(serves),
        prepared=side,
        work=work,
        eml=side.eml,
        grades={} if work.repair else dict.fromkeys(GRADES, Fraction(0)) | _by(pieces, lambda piece: str(piece.grade)),
        restored=serves if work.repair else None,
        improved=_mean(pieces, lambda piece: piece.successes > 0),
        quality=_by(pieces, lambda piece: piece.quality),
        effects={"complexity": _by(pieces, lambda piece: piece.complexity or 0)} if work.locks else {},
        results=_bars(pieces),
        splits=tuple(_split(each, chances, work) for each, chances in enumerate(by_split)),
        notes=tuple(notes),
    )


def _pieces(side: Prepared, work: Work, faster: int) -> Iterator[tuple[Piece, Fraction]]:
    """Each piece that could come of the work, with its chance."""
    ways = [(side.value(level, reward), level, count) for level, reward, _, count in outcomes(side, side.eml) if count]
    denominator = sum(count for *_, count in ways)
    one_d10 = Distribution.of_chance(Fraction(work.workshop, 10))
    for success_value, level, count in ways:
        diamonds = work.diamonds(success_value)
        on_speed = min(faster, diamonds)
        flaw = total(Distribution(dict.fromkeys(range(1, n + 1), 1)) for n in work.flaw_dice(success_value).values())
        for hits, of_hits in one_d10.times(diamonds - on_speed).chances().items():
            for mishap, of_mishap in flaw.chances().items():
                effort = Effort(level, success_value, on_speed, hits, mishap)
                yield work.piece(effort), Fraction(count, denominator) * of_hits * of_mishap


def _split(faster: int, pieces: Chances, work: Work) -> SplitOdds:
    sells = not work.repair and work.article.price is not None
    return SplitOdds(
        faster=faster,
        hours=_mean(pieces, lambda piece: piece.hours),
        value=_mean(pieces, lambda piece: piece.value),
        improved=_mean(pieces, lambda piece: piece.successes > 0),
        quality=_mean(pieces, lambda piece: piece.quality),
        sale_pence=_mean(pieces, lambda piece: piece.sale or 0) if sells else None,
        complexity=_mean(pieces, lambda piece: piece.complexity or 0) if work.locks else None,
    )


def _bars(pieces: Chances) -> tuple[Bar, ...]:
    best_first = sorted(pieces, key=lambda each: _merit(each[0]), reverse=True)
    chances = _by(best_first, lambda piece: (_result(piece), tone_of(piece.serves)))
    return tuple(Bar(words, chance, tone) for (words, tone), chance in chances.items())


def _merit(piece: Piece) -> tuple[bool, int, bool]:
    return piece.serves, piece.successes, piece.grade == "masterwork"


def _result(piece: Piece) -> str:
    if piece.complexity:
        return f"Complexity {piece.complexity}"
    return f"{counted(piece.quality, 'point')} restored" if piece.grade is None and piece.serves else piece.verdict


def _mean(pieces: Chances, reading: Callable[[Piece], int | Fraction]) -> Fraction:
    return sum((reading(piece) * chance for piece, chance in pieces), Fraction(0))


def _by(pieces: Chances, reading: Callable[[Piece], T]) -> dict[T, Fraction]:
    found: dict[T, Fraction] = defaultdict(Fraction)
    for piece, chance in pieces:
        found[reading(piece)] += chance
    return dict(found)
