"""Days at the bench: as many articles as fit, one after another."""

from collections.abc import Iterable
from fractions import Fraction

from crosstrain.core import roll as core
from crosstrain.core.dice import Choices, Faces
from crosstrain.core.explanation import Explanation, Grid, Line
from crosstrain.core.roll import Change
from crosstrain.core.wording import counted, figure, listed
from crosstrain.mastery.craft.piece import FASTER, Crafted, PreparedCraft, described
from crosstrain.mastery.craft.workmanship import GRADES, HOURS_A_DAY
from crosstrain.mastery.roll import Prepared, Result


class PreparedDays(core.Prepared, frozen=True):
    craft: PreparedCraft
    days: int

    @property
    def test(self) -> str:
        return self.craft.test

    @property
    def sides(self) -> tuple[Prepared]:
        return self.craft.sides

    def grade(self, faces: Faces, choices: Choices) -> "Worked":
        """An article is begun if its planned time fits. One that overruns the last day stays unfinished."""
        work = self.craft.work
        left = Fraction(self.days * HOURS_A_DAY)
        begun: list[Crafted] = []
        while work.planned_hours <= left:
            piece = self.craft.grade(
                _of_piece(faces, len(begun) + 1), {FASTER: choices.get(FASTER, self.craft.faster or 0)}
            )
            begun.append(piece)
            left -= work.hours(piece.tested.level, piece.faster)
        finished = begun[:-1] if left < 0 else begun
        hours = self.days * HOURS_A_DAY - max(left, Fraction(0))
        return Worked(
            allowed_days=self.days,
            pieces=tuple(begun),
            unfinished=left < 0,
            grades={grade: sum(piece.grade == grade for piece in finished) for grade in GRADES},
            hours=float(hours),
            days=float(hours / HOURS_A_DAY),
            cost=work.cost * len(begun),
        )


def _of_piece(faces: Faces, number: int) -> Faces:
    return lambda role, sides: faces(f"piece {number} {role}", sides)


class Worked(core.Result, frozen=True):
    """If `unfinished`, the last piece is not in `grades`, though its materials are in `cost`."""

    allowed_days: int
    pieces: tuple[Crafted, ...]
    unfinished: bool
    grades: dict[str, int]
    hours: float
    days: float
    cost: float

    @property
    def sides(self) -> tuple[Result]:
        return self.pieces[0].sides

    @property
    def changes(self) -> tuple[Change, ...]:
        return tuple(change for piece in self.pieces for change in piece.changes)

    def explain(self) -> Explanation:
        first = self.pieces[0]
        made = [f"{number} {grade}" for grade, number in self.grades.items() if number]
        if first.work.repair:
            made = [f"{sum(piece.quality for piece in self._finished())} of {len(self.pieces)} repaired"]
        rows = [_row(number, piece) for number, piece in enumerate(self.pieces, 1)]
        notes = first.tested.prepared.notes
        if self.unfinished:
            notes += ("Ruling: the last one overran the days, so it is unfinished. Its materials are counted.",)
        return Explanation(
            title=first.tested.prepared.roller.titled(f"{described(first.work)} · {counted(self.allowed_days, 'day')}"),
            headline=listed(made) or "Nothing finished",
            lines=(Line(figure(self.hours), "hours"), Line(figure(self.cost), "pence in materials")),
            grid=Grid(("#", "d100", "Outcome", "SV", "Hours", "Result"), tuple(rows)),
            parts=(Explanation(first.tested.test, lines=tuple(first.tested.prepared.lines())),),
            notes=notes,
        )

    def explain_verdict(self) -> Explanation:
        whole = self.explain()
        return Explanation(whole.title, whole.headline)

    def _finished(self) -> Iterable[Crafted]:
        return self.pieces[:-1] if self.unfinished else self.pieces


def _row(number: int, piece: Crafted) -> tuple[str, ...]:
    tested = piece.tested
    return str(number), str(tested.roll), tested.outcome, str(tested.success_value), figure(piece.hours), piece.summary
