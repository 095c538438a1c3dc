"""What one side of a d20 roll calls for, before any sheet is read: its score, skills, friends and circumstances."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from crosstrain.core import character as core
from crosstrain.core.character import Party
from crosstrain.core.errors import Ambiguous, Malformed, Refused
from crosstrain.core.facts import Fact, Value, read_facts, refuse_in_parentheses, written_facts
from crosstrain.core.names import fold, pick
from crosstrain.core.notation import DIFFICULTIES, Modifier, Rated, Secondary, Side, parse, spell, spell_person
from crosstrain.core.phrases import counted, listed
from crosstrain.core.roll import Amount
from crosstrain.core.validation import LARGEST_NUMBER
from crosstrain.fields.abilities import ABILITIES, score_named
from crosstrain.fields.character import Named
from crosstrain.fields.fit import MOST_SKILLS, Fitter, Need
from crosstrain.fields.group import doublings
from crosstrain.fields.names import Namer, spelt
from crosstrain.fields.rulebook import KINDS, Rulebook, kind_of

DIFFICULTY_AMOUNTS = dict(zip(DIFFICULTIES, (16, 8, 4, 2, 0, -2, -4, -8, -16), strict=True))
CARE = {"careful": 1, "very careful": 2}
EACH_RETRY = -2
CIRCUMSTANCES = (
    Fact("size", "number", lowest=1, label="Size", help="How many times its ordinary size the obstacle is."),
    Fact("retry", "number", label="Failures so far", help="Each takes 2 off."),
    Fact("care", "choice", tuple(CARE), label="Care", help="Taking the next longer time, or longer still."),
    Fact("specialist", "flag", label="Specialist work", help="Halves the score of one who lacks the skill."),
)
# Where the action usually decides otherwise than the field's kind does.
USUAL_SCORES = {"Tracking": ("Perception",), "Athletic Art": ("Agility", "Strength")}


class Action(Struct, frozen=True):
    """`friends` has who rolls a need, by its place in `needs`, if that is not the tester."""

    score: str
    number: int | None = None
    needs: tuple[Need, ...] = ()
    friends: dict[int, str] = {}
    contributor: Secondary | None = None
    circumstances: dict[str, Value] = {}
    difficulty: str = ""
    modifiers: tuple[Modifier, ...] = ()
    task: str | None = None
    of_task: "Action | None" = None  # The task as the house rules have it, with nothing added.

    @property
    def subject(self) -> str:
        """With no number, modifier or friend in it."""
        return self.task or str(Action(self.score, needs=self.needs).side())

    @property
    def has_typed_score(self) -> bool:
        return self.number is not None or bool(self.contributor and self.contributor.options[0].number is not None)

    def side(self) -> Side:
        """The standard form, with no tester. Of a task, it has only what was added to it."""
        base = self.of_task or Action(self.score)
        needs = [
            self._written(at) for at, need in enumerate(self.needs) if need not in base.needs or at in self.friends
        ]
        facts = {name: value for name, value in self.circumstances.items() if base.circumstances.get(name) != value}
        return Side(
            Rated(spell(self.task, difficulties=True) if self.task else self.score, self.number),
            secondaries=(*needs, *([self.contributor] if self.contributor and not base.contributor else ())),
            difficulty="" if self.difficulty == base.difficulty else self.difficulty,
            modifiers=self.modifiers[len(base.modifiers) :],
            facts=written_facts(facts, CIRCUMSTANCES),
        )

    def _written(self, at: int) -> Secondary:
        *others, last = (Rated(spelt(option)) for option in self.needs[at])
        return Secondary((*others, replace(last, by=(spell_person(self.friends[at]),) if at in self.friends else ())))

    def amounts(self) -> Iterator[Amount]:
        """What bears on every step, whoever rolls it."""
        if self.difficulty:
            yield Amount(self.difficulty, DIFFICULTY_AMOUNTS[self.difficulty])
        if size := self._count("size"):
            yield Amount(f"size {size}", -doublings(size))
        if "retry" in self.circumstances:
            yield Amount(f"retry, after {counted(self._count('retry'), 'failure')}", EACH_RETRY * self._count("retry"))
        if care := str(self.circumstances.get("care", "")):
            yield Amount(care, CARE[care])
        yield from (Amount(str(each.reason or "modifier"), each.amount) for each in self.modifiers)

    def _count(self, circumstance: str) -> int:
        return int(self.circumstances.get(circumstance, 0))

    def retried(self) -> "Action":
        return replace(
            self, circumstances=self.circumstances | {"retry": min(self._count("retry") + 1, LARGEST_NUMBER)}
        )


class NoScore(Ambiguous):
    """A side that begins with no score. That is the Guide's call, so the likely ones are offered and none is chosen."""

    def __init__(self, cause: str, sides: Mapping[str, Side]) -> None:
        super().__init__(cause)
        self.sides = sides


def read_action(side: Side, namer: Namer, party: Party[core.Character]) -> Action:
    _refuse_the_other_game(side)
    if task := namer.task(side.tested.name):
        own = replace(read_task(namer.rulebook.tasks[task].test, namer.rulebook), task=task)
        action = replace(own, of_task=own)
    elif score := namer.score(side.tested.name):
        action = Action(score)
    else:
        raise _which_score(side, namer)
    action = _with_side(action, side, namer, party)
    if action.circumstances.get("specialist") and not any(each.skill for need in action.needs for each in need):
        raise Malformed(f'Specialist work needs its skill, as in "{action.score} (Surgery) [specialist]".')
    if len(action.needs) > MOST_SKILLS:
        raise Malformed(f"An action is limited to {MOST_SKILLS} skills, and this has {len(action.needs)}.")
    return action


def read_task(test: str, rulebook: Rulebook) -> Action:
    namer = Namer([], replace(rulebook, tasks={}))
    side, *others = parse(test, namer.vocabulary()).sides
    people = side.tested.by or any(option.by for each in side.secondaries for option in each.options)
    if others or people or side.tested.number is not None:
        raise Malformed("A task is one test, with no tester, no friend and no number for its score.")
    return read_action(side, namer, Party.of([]))


def steps_of(side: Side, rulebook: Rulebook) -> list[Secondary]:
    """The skills that a side calls for: its task's, and then those that are typed."""
    task = Namer([], rulebook).task(side.tested.name)
    typed = [each for each in side.secondaries if not each.weight]
    named = {fold(option.name) for each in typed for option in each.options}
    of_task = read_task(rulebook.tasks[task].test, rulebook).side().secondaries if task else ()
    implied = [each for each in of_task if not each.weight and named.isdisjoint(fold(o.name) for o in each.options)]
    return [*implied, *typed]


def with_step(side: Side, step: Secondary, changed: Secondary) -> Side:
    items = side.secondaries if step in side.secondaries else (*side.secondaries, step)
    return replace(side, secondaries=tuple(changed if each == step else each for each in items))


def stand_ins(side: Side, skill: str, rulebook: Rulebook) -> dict[str, Side]:
    """By each step of a called roll, the roll with `skill` as an alternative there, so that it splits no further."""
    suggested = Rated(spell(skill, difficulties=True))
    if not (steps := steps_of(side, rulebook)):
        return {side.tested.name: replace(side, secondaries=(Secondary((suggested,)), *side.secondaries))}
    return {
        " or ".join(each.name for each in step.options): with_step(side, step, Secondary((*step.options, suggested)))
        for step in steps
        if not step.options[-1].by
    }


def _with_side(action: Action, side: Side, namer: Namer, party: Party[core.Character]) -> Action:
    """With all that was typed after the score or the task."""
    refuse_in_parentheses(side, CIRCUMSTANCES, lambda typed: fold(typed) in namer.skills)
    for secondary in side.secondaries:
        if secondary.weight:
            action = replace(action, contributor=_contributor(secondary, action))
        else:
            need = tuple(dict.fromkeys(_option(each, namer) for each in secondary.options))
            action = _with_need(action, need, secondary, party)
    return replace(
        action,
        number=side.tested.number,
        circumstances=action.circumstances | read_facts(side.facts, CIRCUMSTANCES, "A d20 roll"),
        difficulty=side.difficulty or action.difficulty,
        modifiers=(*action.modifiers, *side.modifiers),
    )


def _with_need(action: Action, need: Need, typed: Secondary, party: Party[core.Character]) -> Action:
    """One that names a task's own skill takes its place. One that is given twice counts once."""
    of_task = action.of_task.needs if action.of_task else ()
    places = (at for at, each in enumerate(action.needs) if each == need or (each in of_task and set(each) & set(need)))
    at = next(places, len(action.needs))
    friends = action.friends
    if friend := _friend(typed, party):
        if friends.get(at, friend) != friend:
            raise Malformed(f"{listed(map(str, need), 'or')} is given to both {friends[at]} and {friend}. Keep one.")
        friends = friends | {at: friend}
    return replace(action, needs=(*action.needs[:at], need, *action.needs[at + 1 :]), friends=friends)


def _friend(secondary: Secondary, party: Party[core.Character]) -> str | None:
    names = {party.full_name(person) for option in secondary.options for person in option.by}
    if len(names) > 1 or (names and not secondary.options[-1].by):
        raise Malformed('A step is rolled by one friend. Name them once, after its last skill: "Fennish by Oswin".')
    return names.pop() if names else None


def _option(option: Rated, namer: Namer) -> Named:
    named = namer.called(option.name)
    if option.number is not None:
        raise Malformed(
            f'A skill has no number under the d20 rules. For a bonus with no sheet, write "+{option.number} '
            f'{option.name}" after the parentheses.'
        )
    return named


def _contributor(secondary: Secondary, action: Action) -> Secondary:
    option, *others = secondary.options
    if others or action.contributor:
        raise Refused("Only one other ability can contribute to a roll. Keep the one that matters most.")
    if option.by:
        raise Malformed("An ability that contributes is that of whoever rolls. A friend can roll a skill's step.")
    if (name := pick(option.name, ABILITIES, "ability")) == action.score:
        raise Refused(f"{name} is what is rolled, so it cannot contribute too. Name another ability.")
    return replace(secondary, options=(Rated(name, option.number),))


def _refuse_the_other_game(side: Side) -> None:
    rated = [side.tested, *(option for secondary in side.secondaries for option in secondary.options)]
    units = {each.unit for each in rated} | {each.unit for each in side.modifiers}
    refuse_mastery(
        {
            "SV": side.sv or "SV" in units,
            "SR": any(secondary.roll for secondary in side.secondaries),
            "ML": "ML" in units,
            "A multiple of a score": any(each.times is not None for each in rated),
        }
    )
    if side.alternatives:
        raise Malformed('The Guide picks one score for a d20 roll. "or" goes between skills, in the parentheses.')


def refuse_mastery(found: Mapping[str, object]) -> None:
    for what, present in found.items():
        if present:
            raise Malformed(f"{what} belongs to the mastery (d100) rules, and this is a d20 roll.")


def _which_score(side: Side, namer: Namer) -> NoScore:
    typed = side.tested.name
    first, _, rest = typed.partition(" ")
    if rest and (score := score_named(first)) and not namer.knows(typed):
        cause = (
            f'What is "{rest}"? A skill goes in parentheses after {score}, '
            f"and a difficulty is {listed(map(str.lower, DIFFICULTIES), 'or')}."
        )
        return NoScore(cause, _with_scores(side, [score], namer.find(rest)))
    named = namer.find(typed)
    usual = _usual_scores(named, namer)
    choice = f"usually {listed(usual, 'or')}" if usual else listed(ABILITIES, "or")
    cause = f"{named} is rolled with an ability or a saving roll, and which is the Guide's call: {choice}."
    return NoScore(cause, _with_scores(side, usual or ABILITIES, named))


def _usual_scores(named: Named, namer: Namer) -> list[str]:
    fitters = [Fitter(character, False, namer.rulebook) for character in (*namer.characters, None)]
    fields = [fit.field for fitter in fitters for fit in fitter.fits(named)]
    by_action = [score for name in (named.skill, *fields) for score in USUAL_SCORES.get(name, ())]
    by_kind = [score for field in fields for score in KINDS.get(kind_of(field) or "", ())]
    return list(dict.fromkeys(by_action + by_kind))


def _with_scores(side: Side, scores: Sequence[str], named: Named) -> dict[str, Side]:
    called = (Secondary((Rated(spelt(named)),)), *side.secondaries)
    return {score: replace(side, tested=replace(side.tested, name=score), secondaries=called) for score in scores}
