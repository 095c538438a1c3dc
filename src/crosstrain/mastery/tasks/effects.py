"""What the result of a task means: its effects, the tests that are due, and the conditions that it earns."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from math import ceil, floor
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from crosstrain.core.notation import Modifier, Unit
from crosstrain.core.phrases import counted, figure
from crosstrain.core.scene import Condition
from crosstrain.core.validation import LARGEST_NUMBER, Number, Signed
from crosstrain.mastery.tasks.formulas import COLUMNS, FORMULAS, Figure, Graded, Handful, Lacking, Value

Decimal = Annotated[float, Meta(ge=-LARGEST_NUMBER, le=LARGEST_NUMBER)]
Plain = bool | int | float | str  # A value as data and JSON hold it.
Cell = bool | Signed | Decimal | str  # Of a table that house rules can write.
Known = Mapping[str, Value]

# Each name must have its value, or one of its values.
When = dict[str, Cell | tuple[Cell, ...]]

# Throws the further dice of the effect that it is given the name of.
Throw = Callable[[str, Handful], int]

DICE = re.compile(r"([1-9]|10)?d([2-9]|1[0-9]|20)")
BLANK = re.compile(r"\{([^{}:]+)(?::([^{}]+))?\}")


def exact(value: Plain) -> Value:
    return _figure(value) if isinstance(value, float) else value


def _figure(number: int | float) -> Figure:
    return Fraction(str(number)) if isinstance(number, float) else number


def plain(value: Value) -> Plain:
    """A whole number, or else a decimal of two places."""
    if not isinstance(value, Fraction):
        return value
    return int(value) if value.denominator == 1 else floor(value * 100 + Fraction(1, 2)) / 100


def word(value: Value | Plain) -> str:
    """A value as the key of a table."""
    return str(plain(value) if isinstance(value, Fraction) else value).lower()


def each_of(wanted: Cell | tuple[Cell, ...]) -> tuple[Cell, ...]:
    return wanted if isinstance(wanted, tuple) else (wanted,)


def holds(when: When, known: Known) -> bool:
    return all(name in known and _among(name, known[name], wanted) for name, wanted in when.items())


def _among(name: str, value: Value, wanted: Cell | tuple[Cell, ...]) -> bool:
    """CF0 and CF5 are each a CF, and a speciality counts as its skill."""
    own = word(value)
    broader = own[:2] if name == "outcome" else own.partition(":")[0]
    return not {own, broader}.isdisjoint(map(word, each_of(wanted)))


def filled(sentence: str, known: Known) -> str:
    """`{days}` is a value, `{days:+}` has its sign, and `{days:day}` or `{feet:foot/feet}` its noun."""

    def fill(blank: re.Match[str]) -> str:
        value, noun = known.get(blank[1], "?"), blank[2]
        if isinstance(value, bool | str):
            return ("no", "yes")[value] if isinstance(value, bool) else value
        number = float(plain(value))
        if noun == "+":
            return "+" * (number >= 0) + figure(number)
        return counted(number, *noun.split("/", 1)) if noun else figure(number)

    return BLANK.sub(fill, sentence)


class Effect(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Its value comes from `formula`, `by_outcome` or `table`. A number may then be added to."""

    name: str
    when: When = {}
    formula: str = ""
    by_outcome: tuple[Cell, ...] = ()
    table: dict[str, Cell] = {}  # By each number of `of` and up, or by each of its words.
    of: str = "SV"
    below: Cell | None = None
    base: Signed = 0
    per: dict[str, Signed | Decimal] = {}  # So much for each point of another number.
    pool: Number | str | None = None  # The target of a d10 for each diamond.
    dice: str = ""
    lowest: Signed | None = None
    highest: Signed | None = None
    says: dict[str, str] | str | None = None  # A sentence, or one for each value and for "else".
    aside: bool = False  # Its sentence is not the headline, if another can be.
    odds: bool = True
    best: Literal["more", "less"] | tuple[Cell, ...] | None = None  # What the tester hopes for.
    about: str = ""  # A formula in words, for the manual.

    def read(self, at: Graded) -> Value:
        value = self._looked_up(at)
        if isinstance(value, bool | str):
            return value
        total = value + self.base + sum(_figure(each) * at.number(name) for name, each in self.per.items())
        total += self._thrown(at)
        total = total if self.lowest is None else max(self.lowest, total)
        return total if self.highest is None else min(self.highest, total)

    def _looked_up(self, at: Graded) -> Value:
        if self.formula:
            return FORMULAS[self.formula](at)
        if self.by_outcome:
            five = self.by_outcome if len(self.by_outcome) == len(COLUMNS) else (self.by_outcome[0], *self.by_outcome)
            return exact(five[COLUMNS.index(str(at["outcome"]))])
        return self._row(at[self.of]) if self.table or self.below is not None else 0

    def _row(self, value: Value) -> Value:
        if isinstance(value, bool | str):
            rows = [row for row in self.table if row.lower() == word(value)]
        else:
            rows = sorted((row for row in self.table if is_whole(row) and int(row) <= value), key=int)
        found = self.table[rows[-1]] if rows else self.below
        if found is None:
            raise Lacking(self.of)
        return exact(found)

    def _thrown(self, at: Graded) -> Figure:
        total = 0
        if self.pool is not None:
            total += at.pool(at.whole("diamonds"), at.whole(self.pool) if isinstance(self.pool, str) else self.pool)
        if dice := DICE.fullmatch(self.dice):
            total += at.dice(int(dice[1] or 1), int(dice[2]))
        return total

    @property
    def may_read_move(self) -> bool:
        return bool(self.formula) or "Move" in (self.of, self.pool, *self.per, *self.when)

    @property
    def label(self) -> str:
        return self.name.replace("_", " ").capitalize().replace(" sv", " SV").replace("Sv ", "SV ")

    def sentence(self, known: Known) -> str:
        if isinstance(self.says, dict):
            by_value = {value.lower(): sentence for value, sentence in self.says.items()}
            return filled(by_value.get(word(known[self.name]), by_value.get("else", "")), known)
        return filled(f"{self.label}: {{{self.name}}}." if self.says is None else self.says, known)


def is_whole(text: str) -> bool:
    return bool(re.fullmatch(r"-?[0-9]{1,9}", text))


def sentence_table(table: Mapping[Any, str], below: str) -> tuple[Effect, ...]:
    """The short way to say what each SV achieves, as the effect `result`."""
    rows: dict[str, Cell] = {str(lowest): sentence for lowest, sentence in table.items()}
    return (Effect("result", table=rows, below=below or "Not enough.", says="{result}"),) if table or below else ()


class Due(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A test that must or may follow. It is the tester's, unless `of` says whose."""

    test: str
    when: When = {}
    says: str = ""
    of: str = ""

    def filled(self, known: Known) -> "Due":
        test = filled(self.test, known)
        return Due(test, says=filled(self.says, known) or f"A test of {test} is due.", of=self.of)


class Earns(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A condition, of a fixed amount or that of an effect. It is the tester's, unless `to` says whose."""

    name: str
    amount: Signed | str
    on: tuple[str, ...] = ()
    unit: Unit = ""
    when: When = {}
    once: bool = False
    to: str = ""

    def conditions(self, known: Known, testers: Sequence[str]) -> Iterator[Condition]:
        amount = known.get(self.amount, 0) if isinstance(self.amount, str) else self.amount
        if holds(self.when, known) and not isinstance(amount, str) and int(amount):
            whose: Sequence[str | None] = [None] if self.to or not testers else testers
            yield from (
                Condition(self.name, int(amount), who, self.on, unit=self.unit, once=self.once) for who in whose
            )


class Track(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """On a track each test `adds` an effect, or 1 `when` something holds."""

    adds: str = ""
    when: When = {}
    unit: str = ""
    goal: Number | str | None = None  # Or the fact or effect that gives it.
    needs: tuple[str, ...] = ()
    shared: bool = False
    halts: When = {}
    setback: When = {}
    setbacks: str = ""  # The fact that each setback adds 1 to.

    @property
    def counting(self) -> str:
        return self.unit or self.adds.replace("_", " ") or "successes"

    def progress(self, known: Known) -> int:
        added = known.get(self.adds, 0) if self.adds else 1
        return max(0, int(added)) if holds(self.when, known) and not isinstance(added, str) else 0

    def sets_back(self, known: Known) -> int:
        return int(bool(self.setback) and holds(self.setback, known))


class Bonus(Struct, frozen=True, forbid_unknown_fields=True):
    """SV that only some outcomes gain."""

    source: str
    amount: int
    outcomes: tuple[str, ...]


class Meaning(Struct, frozen=True):
    """What one result of a task means."""

    known: Known = {}
    effects: dict[str, Plain] = {}
    headline: tuple[str, ...] = ()
    asides: tuple[str, ...] = ()
    due: tuple[Due, ...] = ()
    earned: tuple[Condition, ...] = ()
    weakness: int | None = None
    thrown: tuple[str, ...] = ()  # The further dice, in words.

    @property
    def sentences(self) -> tuple[str, ...]:
        return (*self.headline, *(due.says for due in self.due))

    def without_figures(self) -> "Meaning":
        headline = tuple(sentence for sentence in self.headline if not any(map(str.isdigit, sentence)))
        return replace(self, headline=headline, asides=(), earned=())


class PreparedTask(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """All of a task that grading needs, with its facts settled."""

    name: str
    facts: dict[str, Plain] = {}  # With the figures of each choice, and any Index that a pool is rolled against.
    effects: tuple[Effect, ...] = ()
    due: tuple[Due, ...] = ()
    earns: tuple[Earns, ...] = ()
    track: Track | None = None
    setback: Modifier | None = None  # What each further setback does to the test.
    bonuses: tuple[Bonus, ...] = ()
    lowest_sv: int | None = None
    move: int = 0  # Before fatigue.
    contest: bool = False  # Whether it reads both sides of a contest.
    fate: bool = True
    workers: int | None = None
    weakness: Literal["adds", "replaces"] | None = None  # What its effect of that name does to the sheet's.
    overwhelmed: str = ""

    def known(self, numbers: Known, throw: Throw, effects: Sequence[Effect] | None = None) -> dict[str, Value]:
        """The test's own `numbers` and the facts, and then each effect that arises, in turn."""
        known = {**numbers, **{name: exact(value) for name, value in self.facts.items()}}
        for effect in self.effects if effects is None else effects:
            if holds(effect.when, known):
                with suppress(Lacking):
                    known[effect.name] = effect.read(Graded(known, partial(throw, effect.name)))
        return known

    def meaning(self, known: Known, testers: Sequence[str]) -> Meaning:
        arisen = [effect for effect in self.effects if effect.name in known]
        said = [(effect.aside, sentence) for effect in arisen if (sentence := effect.sentence(known))]
        headline = [sentence for aside, sentence in said if not aside] or [sentence for _, sentence in said[:1]]
        earned = [(earns, list(earns.conditions(known, testers))) for earns in self.earns]
        whose = [
            f"The {earns.name} condition is for {earns.to}; with nobody named, it is everyone's."
            for earns, found in earned
            if found and earns.to
        ]
        return Meaning(
            known=known,
            effects={effect.name: plain(known[effect.name]) for effect in arisen},
            headline=tuple(headline),
            asides=(*dict.fromkeys(sentence for _, sentence in said if sentence not in headline), *whose),
            due=tuple(due.filled(known) for due in self.due if holds(due.when, known)),
            earned=tuple(condition for _, found in earned for condition in found),
            weakness=self._weakness(known.get("weakness", "")),
        )

    def _weakness(self, amount: Value) -> int | None:
        if self.weakness is None or isinstance(amount, str) or (amount <= 0 and self.weakness == "adds"):
            return None
        return max(0, int(amount))

    @property
    def goal(self) -> int | None:
        """Of a track, where the facts give one."""
        goal = self.track.goal if self.track else None
        found = self.known({}, _no_dice).get(goal) if isinstance(goal, str) else goal
        return None if found is None or isinstance(found, str) else ceil(found)

    def main(self, arisen: Collection[str]) -> Effect | None:
        """The effect that says best how well it went."""
        return next((effect for effect in self.effects if effect.best and effect.name in arisen), None)

    def through(self, names: Sequence[str]) -> Sequence[Effect]:
        """The effects up to the last of those named, since the dice of any later one cannot bear on them."""
        places = [at for at, effect in enumerate(self.effects, 1) if effect.name in names]
        return self.effects[: max(places, default=0)]


def _no_dice(effect: str, handful: Handful) -> int:
    raise Lacking(effect)
