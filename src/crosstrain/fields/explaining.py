"""A d20 roll in words: the outcome, then every number with its source."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from crosstrain.core.explanation import Bar, Explanation, Line, tone_of
from crosstrain.core.wording import a_chance, percent

if TYPE_CHECKING:
    from crosstrain.fields.grading import Odds, Prepared, PreparedStep, Result, Step

MEANINGS = {
    "specific": "A specific success is done with understanding, or made to last.",
    "general": "A general success works, but brings no deeper grasp.",
}


def explain(result: "Result") -> Explanation:
    prepared, last = result.prepared, result.steps[-1]
    steps = [
        Explanation(lines=(*_target_lines(prepared, planned, f" · rolled {step.roll}"), *_bid_lines(step)))
        for planned, step in zip(prepared.steps, result.steps, strict=False)
    ]
    outcomes = ["success" if step.success else "failure" for step in result.steps]
    whole = Explanation(
        title=prepared.roller.titled(result.test),
        headline=result.verdict[0] if result.success else f"Failure · {last.shortfall} short",
        tone=tone_of(result.success),
        notes=(*([MEANINGS[result.kind]] if result.kind else _after_failure(result)), *result.notes),
    )
    return _with_steps(whole, prepared, steps, outcomes)


def explain_odds(odds: "Odds") -> Explanation:
    prepared = odds.prepared
    whole = Explanation(
        title=prepared.roller.titled(odds.test),
        headline=f"{percent(odds.success)} to succeed · a {odds.kind} success",
        bars=(Bar("Success", odds.success, "good"), Bar("Failure", 1 - odds.success, "bad")),
        notes=odds.notes,
    )
    steps = [Explanation(lines=tuple(_target_lines(prepared, step))) for step in prepared.steps]
    return _with_steps(whole, prepared, steps, [percent(prepared.chance(step)) for step in prepared.steps])


def _with_steps(
    whole: Explanation, prepared: "Prepared", steps: Sequence[Explanation], outcomes: Sequence[str]
) -> Explanation:
    if len(prepared.steps) == 1:
        return replace(whole, lines=steps[0].lines)
    parts = (
        replace(step, title=f"Step {number} of {len(prepared.steps)}: {planned.skills} · {outcome}")
        for number, (planned, step, outcome) in enumerate(zip(prepared.steps, steps, outcomes, strict=False), 1)
    )
    return replace(whole, parts=tuple(parts))


def _target_lines(prepared: "Prepared", step: "PreparedStep", then: str = "") -> Iterator[Line]:
    yield Line(str(prepared.score.amount), prepared.score.source + prepared.score.detail)
    if step.why:
        yield Line(f"{step.field_bonus:+d}", step.why)
    yield from (Line(f"{m.amount:+d}", m.source + m.detail) for m in prepared.modifiers)
    yield Line(str(prepared.target(step)), f"target{then} · {a_chance(prepared.chance(step))}", total=True)


def _bid_lines(step: "Step") -> Iterator[Line]:
    if step.spent:
        yield Line("", f"A bid of {step.bid} makes up the shortfall, for {step.spent} mojo")
    elif step.bid is not None:
        yield Line("", f"A bid of {step.bid} is too low, and costs nothing")


def _after_failure(result: "Result") -> Iterator[str]:
    prepared, failed = result.prepared, result.steps[-1]
    if len(result.steps) < len(prepared.steps):
        yield "Ruling: the action stops at its first failure."
    if failed.bid is not None or prepared.mojo is None:
        return
    if prepared.steps[len(result.steps) - 1].archetypal:
        held = prepared.mojo - sum(step.spent for step in result.steps)
        purse = f"and {result.who} has {held}" if held >= failed.shortfall else f"but {result.who} has only {held}"
        yield f"Mojo can be bid on this roll: {failed.shortfall} would make it a success, {purse}."
    else:
        yield "This roll is not archetypal, so no mojo can be bid unless the Guide allows it."
