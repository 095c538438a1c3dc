"""One d100 test: prepared, and then graded with dice."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from crosstrain.core.dice import Choices, Faces
from crosstrain.core.explanation import Explanation, Line, Tone, tone_of
from crosstrain.core.roll import Amount, Change, SideResult
from crosstrain.core.wording import a_chance, counted
from crosstrain.mastery import success
from crosstrain.mastery.odds import Odds, weigh
from crosstrain.mastery.secondary import SecondaryRoll
from crosstrain.mastery.success import (
    MS,
    SuccessTest,
    basic_level,
    outcome,
    spelt_out,
    success_level,
    unopposed_stars,
    victory_stars,
)

NO_SHEET = ""  # The worker in a tiring task that is tested with numbers alone.


class Prepared(SuccessTest, frozen=True):
    """One side of a test, ready for its dice."""

    def odds(self) -> Odds:
        return weigh(self)

    def grade(self, faces: Faces, choices: Choices) -> "Result":
        eml = self.eml
        roll = faces(f"{self.seat} d100", 100)
        secondary_rolls = tuple(secondary.grade(faces) for secondary in self.rolls)
        won = [secondary for secondary, made in zip(self.rolls, secondary_rolls, strict=True) if made.success]
        fated = choices.get(self.fate_role)
        level = success_level(roll, eml) + (fated or 0)
        if self.basic:
            level = basic_level(level)
        success_value = self.value(level, sum(secondary.reward for secondary in won)) if self.sv else None
        toll = self.toil.changes(spared=any(secondary.spares for secondary in won)) if self.toil else ()
        return Result(
            prepared=self,
            test=self.test,
            who=self.roller.who,
            ml=self.rating.ml,
            index=self.rating.index,
            eml=eml,
            modifiers=self.modifiers,
            roll=roll,
            fated=fated,
            level=level,
            outcome=("success" if level >= MS else "failure") if self.basic else outcome(level),
            secondary_rolls=secondary_rolls,
            success_value=success_value,
            diamonds=None if success_value is None else success.diamonds(success_value),
            changes=tuple(change for change in toll if change.who != NO_SHEET),
            notes=(*self.notes, *_task_notes(self, success_value, toll)),
            stars=None if self.opposed or self.sv or self.basic else unopposed_stars(level),
        )


class Result(SideResult, frozen=True):
    """A graded d100 test. `fated` is the levels that Fate gave, or None if it has not been tried."""

    prepared: Prepared
    test: str
    who: str | None
    ml: int
    index: int
    eml: int
    modifiers: tuple[Amount, ...]
    roll: int
    fated: int | None
    level: int
    outcome: str
    secondary_rolls: tuple[SecondaryRoll, ...]
    success_value: int | None
    diamonds: int | None
    changes: tuple[Change, ...]
    notes: tuple[str, ...]
    stars: int | None = None  # Only a plain, unopposed test earns its own.

    @property
    def success(self) -> bool:
        return self.level >= MS

    @property
    def verdict(self) -> tuple[str, Tone]:
        return "Success" if self.success else "Failure", tone_of(self.success)

    @property
    def progress(self) -> int:
        return int(self.success) if self.success_value is None else success.toward_total(self.success_value)

    def explain(self) -> Explanation:
        return _explain(self)


def _explain(result: Result) -> Explanation:
    prepared = result.prepared
    headline = spelt_out(result.outcome)
    if result.success_value is not None:
        headline += f" · {success.value_in_words(result.success_value)}"
    if result.stars:
        headline += f" · {victory_stars(result.stars)}"
    lines = (
        *prepared.lines(f" · rolled {result.roll} · {a_chance(Fraction(result.eml, 100))}"),
        *_fate_lines(result),
        *_secondary_roll_lines(result),
        *_value_lines(result),
    )
    title = prepared.roller.titled(result.test)
    return Explanation(title, headline, tone_of(result.success), lines, notes=result.notes)


def _task_notes(prepared: Prepared, success_value: int | None, toll: Sequence[Change]) -> Iterator[str]:
    if prepared.task and success_value is not None and (reading := prepared.task.reading(success_value)):
        yield reading
    if prepared.toil and not toll:
        yield f"No {prepared.toil.kind} is gained."
    elif prepared.toil:
        yield from (f"{gain.who or 'The tester'} gains {gain.amount} {prepared.toil.kind}." for gain in toll)


def _fate_lines(result: Result) -> Iterator[Line]:
    if result.fated:
        before = spelt_out(outcome(success_level(result.roll, result.eml)))
        yield Line("", f"Fate: {counted(result.fated, 'level')} up from a {before}")
    elif result.fated == 0:
        yield Line("", "Fate: tried, to no avail")


def _secondary_roll_lines(result: Result) -> Iterator[Line]:
    for made in result.secondary_rolls:
        how = "no mastery" if made.roll is None else f"rolled {made.roll} against {made.target}"
        yield Line("", f"{made.skill} SR: {how}, {'success' if made.success else 'failure'}")


def _value_lines(result: Result) -> Iterator[Line]:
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
