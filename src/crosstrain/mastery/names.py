"""What the words of a d100 test mean: its skills, its people, and any named task with its facts."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cached_property, lru_cache

from msgspec import Struct
from msgspec.structs import replace

from crosstrain.core.character import Party, playing
from crosstrain.core.errors import Malformed, Unknown
from crosstrain.core.facts import read_facts, refuse_in_parentheses, takes_no_facts, with_defaults, written_facts
from crosstrain.core.names import beginning, fold, only, same
from crosstrain.core.notation import (
    Quoted,
    Rated,
    Secondary,
    Side,
    Vocabulary,
    difficulty_in,
    parse,
    plain,
    spell,
    spell_person,
)
from crosstrain.core.phrases import listed
from crosstrain.core.request import Hint, Request
from crosstrain.core.scene import Scene
from crosstrain.mastery.character import ATTRIBUTES, Character
from crosstrain.mastery.rulebook import HEALING_BASE, Rulebook, base_of, unusable
from crosstrain.mastery.secondary import no_proxy_for_a_roll, refuse_impossible, unnamed_proxy, with_proxy
from crosstrain.mastery.skills import (
    HELD_MANY_TIMES,
    filed_name,
    find_name,
    own_rating,
    specialities,
)
from crosstrain.mastery.tasks import Facts

SCORES = (*ATTRIBUTES, HEALING_BASE)

# Beside a known name, these words belong to a sentence about its test, and never to the name of another skill.
BEFORE_A_SKILL = {"the", "test", "roll", "check", "make", "either", "half", "double"}
FOR_VS = {"v", "against", "opposed"}
AFTER_A_SKILL = {*FOR_VS, "test", "eml", "index", "sb"}
OF_A_SENTENCE = BEFORE_A_SKILL | AFTER_A_SKILL


class Resolved(Struct, frozen=True):
    """A side in its standard form: every name as the sheet or catalogue has it. `facts` include their defaults."""

    side: Side
    task: str | None = None
    facts: Facts = {}

    def own_side(self, rulebook: Rulebook) -> Side:
        """The task's own test, as its facts make it."""
        task = rulebook.tasks[self.task or ""]
        side = written_side(task.variant(self.facts).test, rulebook)
        for fact in (fact for fact in task.facts if fact.use and fact.name in self.facts):
            side = _used(side, fact.use, filed_name(fact.name, rulebook), self.facts[fact.name], rulebook)
        return side

    def expanded(self, rulebook: Rulebook) -> Side:
        """The side with its task written out. What was typed fills in the task's own test, or adds to it."""
        if self.task is None:
            return self.side
        own, typed = self.own_side(rulebook), self.side
        return Side(
            tested=replace(typed.tested, name=own.tested.name, times=own.tested.times),
            alternatives=own.alternatives if typed.tested.number is None else (),
            sv=own.sv or typed.sv,
            secondaries=_filled(own.secondaries, typed.secondaries),
            modifiers=(
                *(replace(modifier, reason=modifier.reason or self.task) for modifier in own.modifiers),
                *rulebook.tasks[self.task].modifiers(self.facts),
                *typed.modifiers,
            ),
        )

    def with_proxy(self, skill: str, proxy: tuple[str, ...]) -> "Resolved":
        return replace(self, side=with_proxy(self.side, skill, proxy))


def _used(side: Side, use: str | None, name: str, value: int | str, rulebook: Rulebook) -> Side:
    """A task's test with one fact in its place."""
    if use == "tested":
        return replace(side, tested=Rated(spell(str(value))), alternatives=())
    if use == "times":
        return replace(side, tested=replace(side.tested, times=int(value)))
    if use == "lent":
        lent = Rated(value) if isinstance(value, str) else Rated(name, by=(str(value),))
        return replace(side, secondaries=(*side.secondaries, Secondary((lent,))))
    whole = filed_name(str(value), rulebook)
    is_whole = base_of(whole) in rulebook.skills and rulebook.skill(whole).group == rulebook.skill(name).group
    chosen = spell(whole if is_whole else f"{name}: {value}")
    return with_each_rated(side, lambda rated: replace(rated, name=chosen) if rated.name == name else rated)


def _filled(own: Sequence[Secondary], typed: Sequence[Secondary]) -> tuple[Secondary, ...]:
    """What was typed gives a number, a proxy or a speciality to a task's own secondary, or else is a further one."""
    secondaries = list(own)
    for each in typed:
        given = {name: option for option in each.options for name in (base_of(option.name), option.name)}
        for at, secondary in enumerate(own):
            if (secondary.roll or not each.roll) and sum(o.name in given for o in secondary.options) == len(
                each.options
            ):
                options = tuple(given.get(option.name, option) for option in secondaries[at].options)
                secondaries[at] = replace(secondary, options=options, reward=each.reward or secondaries[at].reward)
                break
        else:
            secondaries.append(each)
    return tuple(secondaries)


_parsed = lru_cache(maxsize=256)(parse)


def written_side(test: str, rulebook: Rulebook) -> Side:
    """The test of a task."""
    return with_each_rated(_parsed(test).sides[0], lambda rated: replace(rated, name=filed_name(rated.name, rulebook)))


def with_each_rated(side: Side, change: Callable[[Rated], Rated]) -> Side:
    alternatives = tuple(map(change, side.alternatives))
    return replace(side.with_each_option(change), tested=change(side.tested), alternatives=alternatives)


def tasks_with_test(side: Side, rulebook: Rulebook) -> Sequence[str]:
    """Those whose test was typed out in full, whatever numbers, people and further modifiers came with it."""
    bare = with_each_rated(replace(side, modifiers=()), lambda rated: Rated(base_of(rated.name), times=rated.times))
    tests = (replace(bare, modifiers=(replace(modifier, reason=""),)) for modifier in side.modifiers)
    return next(filter(None, (rulebook.tasks.with_test(str(test)) for test in (*tests, bare))), ())


class Resolver:
    def __init__(self, scene: Scene, rulebook: Rulebook) -> None:
        self.scene = scene
        self.rulebook = rulebook

    def crew(self, people: Sequence[str]) -> list[Character]:
        crew = [playing(Character, self.scene.party[person]) for person in people]
        return list({member.name: member for member in crew}.values())

    def resolve(self, side: Side, testers: Sequence[Character]) -> Resolved:
        """`testers` are the sheets that names are looked up on."""
        if any(secondary.weight for secondary in side.secondaries):
            raise Malformed('"major" and "minor" belong to the fields (d20) rules, and this is a d100 test.')
        held = {name for tester in testers for name in tester.mls}
        side = self._with_speciality(side, held).with_each_option(lambda option: self._option(option, side, testers))
        if task := self._task(side.tested, held):
            return self._with_facts(side, task, testers)
        tested, *others = (self._rated(option, testers, side.tested.by) for option in side.options)
        if side.facts:
            tasks = listed(self.rulebook.tasks.of_skill(base_of(tested.name)), "or")
            raise takes_no_facts(tested.name, side.facts[0], tasks and f"Name one of its tasks: {tasks}.")
        return Resolved(replace(side, tested=tested, alternatives=tuple(replace(other, by=()) for other in others)))

    def with_proxies(self, sides: Sequence[Resolved], request: Request) -> list[Resolved]:
        """Gives each `skill=who` to the first side that calls for the skill."""
        sides = list(sides)
        for typed, who in (request.former_proxies | request.proxies).items():
            asked = typed in request.proxies  # A former proxy gives way to a number or a proxy in the text.
            called = [
                (seat, option.name, secondary.roll)
                for seat, side in enumerate(sides)
                for secondary in side.expanded(self.rulebook).secondaries
                for option in secondary.options
                if asked or option == Rated(option.name)
            ]
            skill = find_name(typed, [name for _, name, _ in called], self.rulebook)
            if seats := [(seat, name) for seat, name, roll in called if skill in (name, base_of(name)) and not roll]:
                (seat, name), party = seats[0], self.scene.party
                people = [spell_person(who)] if who in party.roster else list(map(str.strip, plain(who).split("&")))
                sides[seat] = sides[seat].with_proxy(name, self._proxies(people))
            elif asked and any(name == skill for _, name, _ in called):
                raise no_proxy_for_a_roll(skill)
            elif asked:
                raise Malformed(f"A proxy supplies a Secondary Modifier, and this test has none of {skill}.")
        return sides

    def with_best_specialities(self, resolved: Resolved) -> Resolved:
        """For a test that we suggest: a bare `Language` becomes its owner's best, so that it is not ambiguous."""

        def best(rated: Rated) -> Rated:
            people = rated.by or resolved.side.tested.by
            if len(people) != 1 or rated.number is not None or unnamed_proxy(people) is not None:
                return rated
            (owner,) = self.crew(people)
            if rated.name == resolved.task or not specialities(owner, rated.name):
                return rated
            return replace(rated, name=spell(own_rating(owner, rated.name, self.rulebook).name))

        side = with_each_rated(resolved.side, best)
        chosen = {fact: held[0] for fact, held in self.open_specialities(resolved)}
        if chosen:
            side = replace(
                side, facts=side.facts + written_facts(chosen, self.rulebook.tasks[resolved.task or ""].facts)
            )
        return Resolved(side, resolved.task, {**resolved.facts, **chosen})

    def open_specialities(self, resolved: Resolved) -> Iterator[tuple[str, list[str]]]:
        """Each fact that a lone tester must choose with, since they have several languages or scripts: best first."""
        if resolved.task is None or len(resolved.side.tested.by) != 1:
            return
        (tester,), side = self.crew(resolved.side.tested.by), resolved.expanded(self.rulebook)
        called = [replace(side.tested, by=()), *(option for each in side.secondaries for option in each.options)]
        for fact in self.rulebook.tasks[resolved.task].facts:
            skill = filed_name(fact.name, self.rulebook)
            held = sorted(specialities(tester, skill), key=lambda name: -tester.mls[name])
            if fact.use == "speciality" and Rated(skill) in called and len(held) > 1:
                yield fact.name, [name.partition(":")[2].strip() for name in held]

    @cached_property
    def _in_play(self) -> set[str]:
        return {name for character in self.scene.party.playing(Character) for name in character.mls}

    def _is_known(self, name: str, held: Collection[str]) -> bool:
        catalogued = fold(base_of(name)) in self.rulebook.names or name == HEALING_BASE
        return catalogued or name in held or same(name, self._in_play) is not None

    def _task(self, tested: Rated, held: Collection[str]) -> str | None:
        """A skill wins over a built-in task of its name, and a quoted one over the house's too."""
        typed, rulebook = tested.name, self.rulebook
        if task := rulebook.tasks.named(typed) or same(typed, rulebook.faulty_tasks):
            gives_way = isinstance(typed, Quoted) or task not in (*rulebook.house_tasks, *rulebook.faulty_tasks)
            return None if gives_way and (same(typed, held) or fold(typed) in rulebook.names) else task
        if isinstance(typed, Quoted) or tested.number is not None or fold(typed) in rulebook.names:
            return None
        fits = beginning(typed, rulebook.tasks)
        return only(typed, fits) if fits and not self._is_known(self._name(typed, held), held) else None

    def _with_facts(self, side: Side, name: str, testers: Sequence[Character]) -> Resolved:
        if faults := self.rulebook.faulty_tasks.get(name):
            raise unusable(name, faults)
        if side.alternatives or side.tested.times is not None:
            raise Malformed(f'{name} is a task, so it takes no "or" and no multiple.')
        task = self.rulebook.tasks[name]
        held = {skill for tester in testers for skill in tester.mls}

        def find_skill(typed: str) -> str | None:
            skill = self._name(typed, held)
            if len(side.tested.by) == 1 and (several := specialities(testers[0], skill)):
                return only(skill, several)
            return skill if isinstance(skill, Quoted) or self._is_known(skill, held) else None

        refuse_in_parentheses(side, task.facts, lambda typed: self._is_known(typed, held))
        typed = read_facts(side.facts, task.facts, name, find_skill)
        task.refuse_misfits(name, typed)
        tested = replace(side.tested, name=spell(name), by=self._people(side.tested.by))
        side = replace(side, tested=tested, facts=written_facts(typed, task.facts))
        return Resolved(side, name, with_defaults(typed, task.facts))

    def _with_speciality(self, side: Side, held: Collection[str]) -> Side:
        """`Language (Sylvan)` is one skill if the sheet has it, or if Sylvan is no skill of its own."""
        first = side.secondaries[0] if side.secondaries else None
        if first is None or side.alternatives or first != Secondary((Rated(first.options[0].name),)):
            return side
        skill, detail = filed_name(side.tested.name, self.rulebook), first.options[0].name
        is_skill = filed_name(detail, self.rulebook) in self.rulebook.names.values() or same(detail, held)
        if same(f"{skill}: {detail}", held) or (skill in HELD_MANY_TIMES and not is_skill):
            tested = replace(side.tested, name=f"{skill}: {detail}")
            return replace(side, tested=tested, secondaries=side.secondaries[1:])
        return side

    def _option(self, option: Rated, side: Side, testers: Sequence[Character]) -> Rated:
        if (number := unnamed_proxy(option.by)) is not None:
            return replace(option, name=self._rated(replace(option, number=number, by=()), (), ()).name)
        return self._rated(option, self.crew(option.by) or testers, option.by or side.tested.by)

    def _name(self, typed: str, held: Collection[str]) -> str:
        return HEALING_BASE if fold(typed) == fold(HEALING_BASE) else find_name(typed, held, self.rulebook)

    def _rated(self, rated: Rated, sheets: Sequence[Character], owners: Sequence[str]) -> Rated:
        """The name as `sheets` have it. With one owner named, a bare `Language` must mean one thing."""
        held = {name for sheet in sheets for name in sheet.mls}
        name = self._name(rated.name, held)
        if name not in held and not isinstance(name, Quoted) and fold(name) not in self.rulebook.names:
            _refuse_difficulty(name, self.rulebook)
            is_doubtful = rated.number is None or not OF_A_SENTENCE.isdisjoint(map(fold, name.split()))
            if is_doubtful and ":" not in name and not self._is_known(name, held):
                self._refuse_stranger(name, numbered=rated.number is not None)
        if rated.times is not None and name not in SCORES:
            raise Malformed(
                f'Only the score of an attribute or of Healing Base can be multiplied, not "{rated.rating()}".'
            )
        if len(owners) == 1 and rated.number is None and (several := specialities(sheets[0], name)):
            name = only(name, several)
        return replace(rated, name=spell(name), by=self._people(rated.by))

    def _refuse_stranger(self, name: str, numbered: bool) -> None:
        """A name on no sheet may be a skill that nobody has, unless it is plainly something else."""
        tasks = self.rulebook.tasks
        if not numbered and (task := same(name, tasks)):
            raise Malformed(f'{task} is a task, so it cannot be a secondary or follow "or".')
        known = {fold(each): each for each in (*self._in_play, *tasks, HEALING_BASE)} | self.rulebook.names
        words = re.findall(r"[\w']+", name)
        for size in range(len(words) - 1, 0, -1):
            head, tail = " ".join(words[:size]), " ".join(words[size:])
            if (meant := known.get(fold(head))) and (not numbered or fold(words[size]) in AFTER_A_SKILL):
                raise _not_known(name, meant, _way_to_say(meant, tail, is_task=meant in tasks))
            if (meant := known.get(fold(tail))) and fold(words[0]) in BEFORE_A_SKILL:
                raise _not_known(name, meant)
            if meant and not numbered and self.scene.party.is_called(person := head.removesuffix("'s")):
                raise _not_known(name, meant, f"{meant} by {person}")

    def _proxies(self, people: Sequence[str]) -> tuple[str, ...]:
        return tuple(people) if unnamed_proxy(people) is not None else self._people(people)

    def _people(self, people: Sequence[str]) -> tuple[str, ...]:
        return tuple(self.scene.party.written_name(member.name) for member in self.crew(people))


def _way_to_say(meant: str, rest: str, is_task: bool) -> str:
    """An example that puts the words after a known name where they could belong."""
    first, _, others = rest.partition(" ")
    if fold(first) in FOR_VS:
        return f"{meant} vs {others}"
    if fold(first) in OF_A_SENTENCE or first != first.lower():
        return ""
    return f"{meant} [{rest}]" if is_task else f"{meant} -10 {rest}"


def _not_known(name: str, meant: str, example: str = "") -> Unknown:
    how = f', as in "{example}"' if example else ""
    return Unknown(
        f'"{name}" is not known. Did you mean {meant}{how}? If it is a skill of its own, put it in double quotes.'
    )


def _refuse_difficulty(name: str, rulebook: Rulebook) -> None:
    """`Climbing easy` and `easy Climbing` are the other game's notation, but `Difficult Terrain` is a name."""
    difficulty = difficulty_in(name)
    if difficulty is None:
        return
    if fold(name).endswith(fold(difficulty)) or fold(name).removeprefix(fold(difficulty)) in rulebook.names:
        raise Malformed(
            f'"{difficulty}" is a difficulty of the fields (d20) rules. '
            "A d100 test takes a modifier instead, such as +20.",
            hint=Hint("Or ask for the other game", options={"rules": "fields"}),
        )


class _HouseResolver(Resolver):
    """House rules are read with no sheet in sight, so any name may be a skill of somebody's, and none is a task."""

    def _task(self, tested: Rated, held: Collection[str]) -> None:
        return None

    def _refuse_stranger(self, name: str, numbered: bool) -> None:
        pass


def standard_test(text: str, rulebook: Rulebook, sv: bool = False) -> str:
    """The test of a house rule's task or article, in its standard form."""
    first, *others = parse(text, Vocabulary(rulebook.skills)).sides
    if others or first.tested.by or any(option.number is not None for option in first.options):
        raise Malformed("It must be one test, with no opponent, tester or ML in it.")
    side = _HouseResolver(Scene(Party.of([])), rulebook).resolve(first, []).side
    refuse_impossible(replace(side, sv=side.sv or sv))
    return str(side)
