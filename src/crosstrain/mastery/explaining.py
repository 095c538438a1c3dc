"""A d100 test in words: the outcome, then every number with its source."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from crosstrain.core.explanation import Explanation, Line, tone_of
from crosstrain.core.roll import Change
from crosstrain.core.wording import a_chance, counted
from crosstrain.mastery import value
from crosstrain.mastery.success import MS, outcome, spelt_out, success_level

if TYPE_CHECKING:
    from crosstrain.mastery.grading import Prepared, Result


def explain(result: "Result") -> Explanation:
    prepared = result.prepared
    headline = spelt_out(result.outcome)
    if result.success_value is not None:
        headline += f" · {value.described(result.success_value)}"
    if result.stars:
        headline += f" · {victory_stars(result.stars)}"
    lines = (
        *eml_lines(prepared, f" · rolled {result.roll} · {a_chance(Fraction(result.eml, 100))}"),
        *_fate_lines(result),
        *_secondary_roll_lines(result),
        *_value_lines(result),
    )
    title = prepared.roller.titled(result.test)
    return Explanation(title, headline, tone_of(result.success), lines, notes=result.notes)


def victory_stars(stars: int) -> str:
    return f"{counted(stars, 'Victory Star')} {'★' * stars}"


def eml_lines(prepared: "Prepared", then: str = "") -> Iterator[Line]:
    yield Line(str(prepared.rating.ml), f"{prepared.rating.name} (Index {prepared.rating.index})")
    yield from (Line(f"{m.amount:+d}", m.source + m.detail) for m in prepared.modifiers)
    held = f" (held from {prepared.unheld_eml})" if prepared.unheld_eml != prepared.eml else ""
    yield Line(str(prepared.eml), f"EML{held}{then}", total=True)


def task_notes(prepared: "Prepared", success_value: int | None, toll: Sequence[Change]) -> Iterator[str]:
    if prepared.task and success_value is not None and (reading := prepared.task.reading(success_value)):
        yield reading
    if prepared.toil and not toll:
        yield f"No {prepared.toil.kind} is gained."
    elif prepared.toil:
        yield from (f"{gain.who or 'The tester'} gains {gain.amount} {prepared.toil.kind}." for gain in toll)


def _fate_lines(result: "Result") -> Iterator[Line]:
    if result.fated:
        before = spelt_out(outcome(success_level(result.roll, result.eml)))
        yield Line("", f"Fate: {counted(result.fated, 'level')} up from a {before}")
    elif result.fated == 0:
        yield Line("", "Fate: tried, to no avail")


def _secondary_roll_lines(result: "Result") -> Iterator[Line]:
    for made in result.secondary_rolls:
        how = "no mastery" if made.roll is None else f"rolled {made.roll} against {made.target}"
        yield Line("", f"{made.skill} SR: {how}, {'success' if made.success else 'failure'}")


def _value_lines(result: "Result") -> Iterator[Line]:
    if result.success_value is None:
        return
    terms = [f"Index {result.index}", f"{result.level - MS:+d} {spelt_out(result.outcome)}"]
    terms += [f"{bonus.amount:+d} {bonus.source}" for bonus in result.prepared.sv_bonuses]
    terms += [
        f"{secondary.reward:+d} {made.skill} SR"
        for secondary, made in zip(result.prepared.rolls, result.secondary_rolls, strict=True)
        if made.success and secondary.reward
    ]
    yield Line(str(result.success_value), f"SV: {', '.join(terms)}", total=True)
