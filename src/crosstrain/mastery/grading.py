"""One d100 test: prepared, and then graded with dice."""

from crosstrain.core.dice import Choices, Faces
from crosstrain.core.explanation import Explanation, Tone, tone_of
from crosstrain.core.roll import Amount, Change, PreparedSide, Roller, SideResult
from crosstrain.mastery import explaining, value
from crosstrain.mastery.fatigue import Toil
from crosstrain.mastery.odds import Odds, weigh
from crosstrain.mastery.rating import Rating, held
from crosstrain.mastery.rulebook import Task
from crosstrain.mastery.secondary import PreparedRoll, SecondaryRoll
from crosstrain.mastery.success import MS, basic_level, outcome, success_level, unopposed_stars

NO_SHEET = ""  # The worker in a tiring task that is tested with numbers alone.


class Prepared(PreparedSide, frozen=True):
    """Every number of one side of a test, and where it came from. It needs no sheet any more."""

    test: str
    roller: Roller
    seat: int  # 1, or 2 for the second side of a contest.
    rating: Rating
    modifiers: tuple[Amount, ...] = ()
    fatigue: int = 0  # Of all the testers together; their share is among the modifiers.
    rolls: tuple[PreparedRoll, ...] = ()
    sv: bool = False
    sv_bonuses: tuple[Amount, ...] = ()
    basic: bool = False
    task: Task | None = None
    toil: Toil | None = None
    notes: tuple[str, ...] = ()
    opposed: bool = False

    @property
    def dice(self) -> tuple[int, ...]:
        return (100, *(10 for roll in self.rolls if roll.rating.has_mastery))

    @property
    def unheld_eml(self) -> int:
        return self.rating.ml + sum(modifier.amount for modifier in self.modifiers)

    @property
    def eml(self) -> int:
        return held(self.unheld_eml)

    @property
    def fate_role(self) -> str:
        return f"{self.seat} fate"

    def value(self, level: int, reward: int) -> int:
        """The SV at this level, with `reward` from the Secondary Rolls that were won."""
        return value.success_value(self.rating.index, level, reward + sum(b.amount for b in self.sv_bonuses))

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
            diamonds=None if success_value is None else value.diamonds(success_value),
            changes=tuple(change for change in toll if change.who != NO_SHEET),
            notes=(*self.notes, *explaining.task_notes(self, success_value, toll)),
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
        return int(self.success) if self.success_value is None else value.toward_total(self.success_value)

    def explain(self) -> Explanation:
        return explaining.explain(self)
