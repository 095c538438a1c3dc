"""Named tasks: a test, the facts that change it, and what its result means."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property, lru_cache
from typing import Literal, Self

import msgspec
from msgspec import Struct
from msgspec.structs import force_setattr, replace

from crosstrain.core import facts as core
from crosstrain.core import overlay
from crosstrain.core.answer import Catalogue, Explanation, Grid, Line
from crosstrain.core.errors import Malformed
from crosstrain.core.facts import Fact, FactWanted
from crosstrain.core.names import fold, romanised, same
from crosstrain.core.notation import Modifier, parse, parse_amount
from crosstrain.core.phrases import listed
from crosstrain.core.ruleset import TrackTerms
from crosstrain.core.validation import LARGEST_NUMBER, Document, Number, Pool, Signed
from crosstrain.mastery.character import FatigueKind
from crosstrain.mastery.tasks.effects import (
    Bonus,
    Decimal,
    Due,
    Earns,
    Effect,
    Plain,
    PreparedTask,
    Track,
    When,
    holds,
    sentence_table,
)

Facts = Mapping[str, core.Value]

PACKAGE = "crosstrain.mastery"  # Where the data folder is.
ANY_SKILL = "Any skill"  # The test of a task whose facts must say what is tested.


class TaskFact(Fact, frozen=True, omit_defaults=True):
    """A fact, and what it does to the test."""

    modifier: str = ""  # For a flag, or for each point of a number.
    use: Literal["tested", "lent", "times", "speciality"] | None = None
    figures: dict[str, dict[str, Pool | Decimal]] = {}  # Of each choice, for the effects to read.
    eased_by: str = ""  # A skill whose Secondary Modifier, if it is positive, gives back some of `modifier`.
    only: When = {}
    needs: str = ""  # A fact that must be given with it.

    def __post_init__(self) -> None:
        force_setattr(self, "choices", self.choices or tuple(self.figures))
        super().__post_init__()

    @property
    def summary(self) -> str:
        bounded = self.kind == "number" and self.highest < LARGEST_NUMBER
        takes = ", ".join(self.choices) or (f"{self.lowest} to {self.highest}" if bounded else "")
        return f"{self.name} ({takes})" if takes else self.name

    @property
    def line(self) -> str:
        """For the list of tasks."""
        terms = "required" if self.required else "" if self.default is None else f"by default {self.default}"
        return f"{self.name}: {self.takes}{f' ({terms})' if terms else ''}. {self.help}".rstrip()

    def modifies(self, value: core.Value) -> Modifier:
        each = parse_amount(self.modifier)
        if isinstance(value, str):
            return replace(each, reason=value)
        return Modifier(each.amount * value, self.name if self.kind == "flag" else f"{self.name} {value}", each.unit)


class Variant(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """What changes `when` the facts are so. Only a modifier to the SV can depend on the outcome too."""

    when: When
    test: str = ""
    modifier: str = ""
    workers: Number | None = None
    lowest_sv: Signed | None = None
    tireless_from: Signed | None = None  # The SV from which the task does not tire.

    def applies(self, facts: Facts) -> bool:
        return holds({name: wanted for name, wanted in self.when.items() if name != "outcome"}, facts)

    def modifies(self, facts: Facts) -> Modifier:
        reasons = (_spelt(name, facts[name]) for name in self.when if name != "outcome")
        return replace(parse_amount(self.modifier), reason=", ".join(reasons))


def _spelt(name: str, value: core.Value) -> str:
    if isinstance(value, bool):
        return name if value else f"not {name}"
    return f"{name} {value}"


class Task(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """One definition, which rolls, odds, tracks, forms and the manual all read."""

    test: str
    subject: str = "House rules"
    purpose: str = ""
    note: str = ""
    fatigue: FatigueKind | None = None
    workers: Number | None = None
    crew: bool = True
    without: tuple[Literal["fatigue", "wounds", "spell level"], ...] = ()
    fate: bool = True
    weakness: Literal["adds", "replaces"] | None = None
    secret: bool = False
    contest: bool = False
    against: tuple[str, ...] = ()  # The skills that usually oppose it, for forms to offer.
    overwhelmed: str = ""  # Why it cannot be tried at an EML under 0.
    facts: tuple[TaskFact, ...] = ()
    variants: tuple[Variant, ...] = ()
    effects: tuple[Effect, ...] = ()
    table: dict[int, str] = {}
    below: str = ""
    due: tuple[Due, ...] = ()
    earns: tuple[Earns, ...] = ()
    track: Track | None = None
    rulings: tuple[str, ...] = ()

    @property
    def shown_test(self) -> str:
        """With the fact that it is a multiple of."""
        return " × ".join([self.test, *(fact.name for fact in self.facts if fact.use == "times")])

    @property
    def skills(self) -> list[str]:
        """The skills and attributes that it can test. `ANY_SKILL` is among them if a fact can name any."""
        tests = (self.test, *(variant.test for variant in self.variants if variant.test))
        own = (str(option.name) for test in tests for option in parse(test).sides[0].options)
        chosen = (skill for fact in self.facts if fact.use == "tested" for skill in fact.choices or [ANY_SKILL])
        return list(dict.fromkeys([*own, *chosen]))

    @property
    def other_skills(self) -> list[str]:
        """Those that can bear on it, and that its usual test does not name."""
        sides = (parse(variant.test).sides[0] for variant in self.variants if variant.test)
        lent = (str(option.name) for side in sides for each in side.secondaries for option in each.options)
        eased = (fact.eased_by for fact in self.facts)
        return [
            name for name in dict.fromkeys((*self.skills, *lent, *eased, *self.pool_skills)) if name not in self.test
        ]

    @property
    def all_effects(self) -> tuple[Effect, ...]:
        table = sentence_table(self.table, self.below)
        return (*self.effects, *(replace(effect, aside=True) for effect in table))

    def explain(self, name: str) -> Explanation:
        tires = f"It brings {self.fatigue}." if self.fatigue else ""
        others = listed(skill for skill in self.other_skills if skill != ANY_SKILL)
        about = " ".join(filter(None, (self.purpose, self.note, tires, others and f"It may call for {others}.")))
        lines = filter(None, (about, *(fact.line for fact in self.facts)))
        return Explanation(f"{name} · {self.shown_test}", lines=tuple(Line("", line) for line in lines))

    def refuse_misfits(self, name: str, typed: Facts) -> None:
        """Some facts make sense only beside another."""
        by_name = {fact.name: fact for fact in self.facts}
        for fact in (by_name[each] for each in typed):
            if not holds(fact.only, core.with_defaults(typed, self.facts)):
                raise Malformed(f'{name} takes "{fact.name}" only with {in_words(fact.only)}.')
            if fact.needs and fact.needs not in typed:
                raise FactWanted(name, by_name[fact.needs])

    def left_out(self, facts: Facts) -> list[str]:
        """The facts that were not given, and that an effect may be waiting for."""
        goal = self.track.goal if self.track else None
        idle = (fact for fact in self.facts if not (fact.use or fact.modifier or fact.needs or fact.name == goal))
        return [fact.name for fact in idle if fact.name not in facts]

    def variant(self, facts: Facts) -> Variant:
        """All that apply as one, but for their modifiers. A later one wins."""
        found = Variant({}, self.test, workers=self.workers)
        for each in self.variants:
            if each.applies(facts):
                given = {key: getattr(each, key) for key in ("test", "workers", "lowest_sv", "tireless_from")}
                found = replace(found, **{key: value for key, value in given.items() if value not in (None, "")})
        return found

    def modifiers(self, facts: Facts) -> Iterator[Modifier]:
        yield from (fact.modifies(facts[fact.name]) for fact in self.facts if fact.modifier and facts.get(fact.name))
        for each in self.variants:
            if each.modifier and "outcome" not in each.when and each.applies(facts):
                yield each.modifies(facts)

    def prepared(self, name: str, facts: Facts, indexes: Mapping[str, int], move: int) -> PreparedTask:
        """`indexes` are the tester's, in each of `pool_skills`."""
        settled: dict[str, Plain] = {**indexes}
        for fact in self.facts:
            if fact.name in facts:
                value = facts[fact.name]
                settled |= {fact.name: str(value) if isinstance(value, str) else value}  # Without its quotes.
                settled |= fact.figures.get(str(value), {})
        setbacks = (fact for fact in self.facts if self.track and fact.name == self.track.setbacks)
        variant = self.variant(facts)
        return PreparedTask(
            name=name,
            facts=settled,
            effects=tuple(replace(effect, about="") for effect in self.all_effects),
            due=self.due,
            earns=self.earns,
            track=self.track,
            setback=next((parse_amount(fact.modifier) for fact in setbacks), None),
            bonuses=tuple(self._bonuses(facts)),
            lowest_sv=variant.lowest_sv,
            move=move,
            contest=self.contest,
            fate=self.fate,
            workers=variant.workers,
            weakness=self.weakness,
            overwhelmed=self.overwhelmed,
        )

    def track_terms(self, name: str, facts: Facts, sv: bool) -> TrackTerms:
        most, track = self.variant(facts).workers, self.track
        if track is None:
            return TrackTerms("SV" if sv else "successes", most_at_once=most)
        for fact in self.facts:
            if fact.name in track.needs and fact.name not in facts:
                raise FactWanted(f"A track of {name}", fact)
        return TrackTerms(track.counting, self.prepared(name, facts, {}, 0).goal, track.shared, most)

    def _bonuses(self, facts: Facts) -> Iterator[Bonus]:
        for each in self.variants:
            if "outcome" in each.when and each.applies(facts):
                outcomes = (
                    outcome for outcome in ("CF", "MF", "MS", "CS") if holds(each.when, {**facts, "outcome": outcome})
                )
                modifier = each.modifies(facts)
                yield Bonus(modifier.reason or "for the outcome", modifier.amount, tuple(outcomes))

    @property
    def given_names(self) -> list[str]:
        """Of its facts and their figures."""
        figures = (name for fact in self.facts for row in fact.figures.values() for name in row)
        return list(dict.fromkeys([*(fact.name for fact in self.facts), *figures]))

    @property
    def pool_skills(self) -> list[str]:
        """Those whose Index a pool is rolled against."""
        own = {"SV", "Index", *self.given_names, *(effect.name for effect in self.effects)}
        return [each.pool for each in self.effects if isinstance(each.pool, str) and each.pool not in own]


def in_words(when: When) -> str:
    return " and ".join(
        f"{name} {listed(wanted, 'or', most=30)}"
        if isinstance(wanted, tuple)
        else _spelt(name, wanted if isinstance(wanted, bool) else str(wanted))
        for name, wanted in when.items()
    )


class Listing(Struct, frozen=True, array_like=True):
    """What the index has of a task, so that a plain test need not load any."""

    file: str
    test: str


@cache
def index() -> dict[str, Listing]:
    return msgspec.json.decode(overlay.packaged(PACKAGE, "data/tasks/index.json"), type=dict[str, Listing])


def written(file: str) -> dict[str, Document]:
    """The tasks of one subject, as house rules would write them."""
    data = overlay.own_data(PACKAGE, f"tasks/{file}")
    return {name: {"subject": data["subject"], **task} for name, task in data["tasks"].items()}


@cache
def defined(file: str) -> dict[str, Task]:
    return msgspec.convert(written(file), dict[str, Task], str_keys=True)


def built_in(name: str) -> Task:
    return defined(index()[name].file)[name]


class Tasks(Mapping[str, Task]):
    """The built-in tasks, each loaded when it is first needed, with the house's over them."""

    def __init__(self, house: Mapping[str, Task]) -> None:
        self._house = house
        self._tests = {name: listing.test for name, listing in index().items()}
        self._tests |= {name: "" if task.secret else task.shown_test for name, task in house.items()}

    def __getitem__(self, name: str) -> Task:
        return self._house.get(name) or built_in(name)

    def __iter__(self) -> Iterator[str]:
        return iter(self._tests)

    def __len__(self) -> int:
        return len(self._tests)

    def __contains__(self, name: object) -> bool:
        return name in self._tests

    def with_test(self, test: str) -> Sequence[str]:
        """Those that have this test, in whatever order its secondaries are. The house's secret ones are left out."""
        return [
            name
            for name in self._by_first_word.get(test.partition(" ")[0], ())
            if _words(self._tests[name]) == _words(test)
        ]

    def of_skill(self, skill: str) -> list[str]:
        """Those that test it. The house's secret ones are left out."""
        return [name for name, task in self.items() if not task.secret and same(skill, task.skills)]

    def named(self, typed: str) -> str | None:
        """The one whose name was typed."""
        return same(typed, self._by_key.get(fold(typed), ()))

    @cached_property
    def _by_key(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for name in self:
            for key in {fold(name), romanised(name)}:
                found[key].append(name)
        return found

    @cached_property
    def _by_first_word(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for name, test in self._tests.items():
            found[test.partition(" ")[0]].append(name)
        return found


class TaskCatalogue(Catalogue, frozen=True):
    """Choices are too long for a grid, so each task that is searched for is set out by itself."""

    tasks: Mapping[str, Task] = {}

    @classmethod
    def of(cls, tasks: Mapping[str, Task]) -> Self:
        rows = [
            (name, task.shown_test, task.other_skills, [fact.summary for fact in task.facts], task.fatigue or "")
            for name, task in sorted(tasks.items())
        ]
        return cls(("Name", "Test", "Also", "Facts", "Fatigue"), rows, tasks=tasks)

    def explain(self, rows: Sequence[tuple[object, ...]], searched: bool) -> Explanation:
        tasks = {str(name): self.tasks[str(name)] for name, *_ in rows}
        if searched:
            return Explanation(parts=tuple(task.explain(name) for name, task in tasks.items()))
        cells = ((name, task.shown_test, ", ".join(fact.name for fact in task.facts)) for name, task in tasks.items())
        further = "Look a task up by its name or its skill to see what each fact takes."
        return Explanation(grid=Grid(("Name", "Test", "Facts"), tuple(cells)), notes=(further,))


@lru_cache(maxsize=1024)
def _words(test: str) -> list[str]:
    return sorted(re.findall(r"[^\s(),]+", test))
