"""One d20 action: prepared, then graded with dice or weighed."""

from collections.abc import Iterator
from fractions import Fraction
from math import prod
from typing import Literal

from msgspec import Struct

from crosstrain.core import odds as core
from crosstrain.core.dice import Choices, Faces
from crosstrain.core.distribution import Distribution
from crosstrain.core.explanation import Explanation, Tone, tone_of
from crosstrain.core.facts import Fact
from crosstrain.core.roll import Amount, Change, PreparedSide, Roller, SideResult
from crosstrain.core.scene import Ruling
from crosstrain.fields import explaining

Kind = Literal["specific", "general"]

EXPERIENCE_A_MOJO = 25


class PreparedStep(Struct, frozen=True):
    """One d20. `archetypal` says whether mojo may be bid on it."""

    skills: str
    field: str | None
    field_bonus: int
    why: str
    specific: bool
    archetypal: bool


class Step(Struct, frozen=True):
    """`spent` is the mojo that a won bid cost."""

    field: str | None
    field_bonus: int
    target: int
    roll: int
    success: bool
    bid: int | None = None
    spent: int = 0

    @property
    def shortfall(self) -> int:
        return max(0, self.roll - self.target)


class Prepared(PreparedSide, frozen=True):
    """Every number of one side of a roll, and where it came from. It needs no sheet any more."""

    test: str
    roller: Roller
    seat: int  # 1, or 2 for the second side of a contest.
    score: Amount
    modifiers: tuple[Amount, ...]
    steps: tuple[PreparedStep, ...]
    mojo: int | None = None
    questions: tuple[Fact, ...] = ()  # Skills that no field lists, on which the Guide has not ruled.
    rulings: tuple[Ruling, ...] = ()  # The fields named for such skills, for a campaign to remember.
    notes: tuple[str, ...] = ()

    @property
    def dice(self) -> tuple[int, ...]:
        return (20,) * len(self.steps)

    @property
    def kind(self) -> Kind:
        return "specific" if all(step.specific for step in self.steps) else "general"

    def target(self, step: PreparedStep) -> int:
        return self.score.amount + step.field_bonus + sum(modifier.amount for modifier in self.modifiers)

    def chance(self, step: PreparedStep) -> Fraction:
        return Fraction(max(0, min(20, self.target(step))), 20)

    def bid_role(self, number: int) -> str:
        return f"{self.seat} bid {number}"

    def odds(self) -> "Odds":
        success = prod(map(self.chance, self.steps), start=Fraction(1))
        return Odds(
            prepared=self,
            test=self.test,
            who=self.roller.who,
            success=success,
            total=Distribution.of_chance(success),
            kind=self.kind,
            targets=tuple(map(self.target, self.steps)),
            notes=self.notes,
        )

    def grade(self, faces: Faces, choices: Choices) -> "Result":
        steps = []
        for number, step in enumerate(self.steps, 1):
            target, roll = self.target(step), faces(f"{self.seat} step {number}", 20)
            bid = choices.get(self.bid_role(number))
            spent = roll - target if bid is not None and 0 < roll - target <= bid else 0
            steps.append(Step(step.field, step.field_bonus, target, roll, roll - spent <= target, bid, spent))
            if not steps[-1].success:
                break
        success, who = steps[-1].success, self.roller.who
        changes: tuple[Change, ...] = ()
        if who and (spent := sum(step.spent for step in steps)):
            changes = (Change(who, "mojo", -spent), Change(who, "experience", spent * EXPERIENCE_A_MOJO))
        return Result(self, self.test, who, success, self.kind if success else None, tuple(steps), changes, self.notes)


class Result(SideResult, frozen=True):
    """A graded d20 action. `steps` stops at the first that failed."""

    prepared: Prepared
    test: str
    who: str | None
    success: bool
    kind: Kind | None
    steps: tuple[Step, ...]
    changes: tuple[Change, ...]
    notes: tuple[str, ...]

    @property
    def verdict(self) -> tuple[str, Tone]:
        return f"{self.kind} success".title() if self.success else "Failure", tone_of(self.success)

    def explain(self) -> Explanation:
        return explaining.explain(self)


class Odds(core.Odds, frozen=True, kw_only=True):
    """`kind` is what a success would be."""

    prepared: Prepared
    who: str | None
    kind: Kind
    targets: tuple[int, ...]
    notes: tuple[str, ...]

    def gains_over(self, other: core.Odds) -> Iterator[str]:
        yield from super().gains_over(other)
        if isinstance(other, Odds) and self.kind != other.kind:
            yield f"a {self.kind} success"

    def explain_one(self) -> Explanation:
        return explaining.explain_odds(self)
