"""Decides what the words of a d100 test mean: its skills, its people, and any named task."""

from collections.abc import Callable, Collection, Sequence
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from crosstrain.core.character import playing
from crosstrain.core.errors import Malformed
from crosstrain.core.names import fold, only, same
from crosstrain.core.notation import (
    Quoted,
    Rated,
    Secondary,
    Side,
    Vocabulary,
    difficulty_in,
    parse,
    spell,
    spell_person,
)
from crosstrain.core.party import Party
from crosstrain.core.request import Hint, Request
from crosstrain.core.scene import Scene
from crosstrain.mastery.character import Character
from crosstrain.mastery.rulebook import Rulebook
from crosstrain.mastery.secondary import no_proxy_for_a_roll, refuse_impossible, unnamed_proxy, with_proxy
from crosstrain.mastery.skills import HELD_MANY_TIMES, filed_name, find_name, own_rating, specialities


class Resolved(Struct, frozen=True):
    """A side in its standard form: every name as the sheet or catalogue has it."""

    side: Side
    task: str | None = None

    def expanded(self, rulebook: Rulebook) -> Side:
        """The side with its task written out. What was typed fills in the task's own test, or adds to it."""
        if self.task is None:
            return self.side
        own = task_side(self.task, rulebook)
        secondaries = list(own.secondaries)
        for typed in self.side.secondaries:
            at = next((at for at, secondary in enumerate(own.secondaries) if _fills(typed, secondary)), None)
            if at is None:
                secondaries.append(typed)
                continue
            given = {option.name: option for option in typed.options}
            options = tuple(given.get(option.name, option) for option in secondaries[at].options)
            secondaries[at] = replace(secondaries[at], options=options, reward=typed.reward or secondaries[at].reward)
        modifiers = (*(replace(m, reason=m.reason or self.task) for m in own.modifiers), *self.side.modifiers)
        tested = replace(self.side.tested, name=own.tested.name)
        return Side(tested, own.sv or self.side.sv, tuple(secondaries), modifiers=modifiers)

    def with_proxy(self, skill: str, proxy: tuple[str, ...]) -> "Resolved":
        return replace(self, side=with_proxy(self.side, skill, proxy))


def _fills(typed: Secondary, own: Secondary) -> bool:
    """Whether what was typed gives a number or a proxy to a task's own secondary, and so is not a further one."""
    names = {option.name for option in own.options}
    return (own.roll or not typed.roll) and all(option.name in names for option in typed.options)


_parsed = lru_cache(maxsize=256)(parse)


def task_side(task: str, rulebook: Rulebook) -> Side:
    side = _parsed(rulebook.tasks[task].test).sides[0]
    return with_each_rated(side, lambda rated: replace(rated, name=filed_name(rated.name, rulebook)))


def with_each_rated(side: Side, change: Callable[[Rated], Rated]) -> Side:
    return replace(side.with_each_option(change), tested=change(side.tested))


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
        side = self._with_speciality(side, held)
        task = same(side.tested.name, self.rulebook.tasks)
        if isinstance(side.tested.name, Quoted) and same(side.tested.name, held):
            task = None
        if task:
            tested = replace(side.tested, name=spell(task), by=self._people(side.tested.by))
        else:
            tested = self._rated(side.tested, testers, side.tested.by)
        secondaries = tuple(
            replace(secondary, options=tuple(self._option(option, side, testers) for option in secondary.options))
            for secondary in side.secondaries
        )
        return Resolved(replace(side, tested=tested, secondaries=secondaries), task)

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
            if seats := [seat for seat, name, roll in called if name == skill and not roll]:
                people = [who] if who in self.scene.party.roster else [person.strip() for person in who.split("&")]
                sides[seats[0]] = sides[seats[0]].with_proxy(skill, self._proxies(people))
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
            if rated.name in self.rulebook.tasks or not specialities(owner, rated.name):
                return rated
            return replace(rated, name=spell(own_rating(owner, rated.name, self.rulebook).name))

        return replace(resolved, side=with_each_rated(resolved.side, best))

    def _with_speciality(self, side: Side, held: Collection[str]) -> Side:
        """`Language (Sylvan)` is one skill if the sheet has it, or if Sylvan is no skill of its own."""
        first = side.secondaries[0] if side.secondaries else None
        if first is None or first != Secondary((Rated(first.options[0].name),)):
            return side
        skill, detail = filed_name(side.tested.name, self.rulebook), first.options[0].name
        is_skill = filed_name(detail, self.rulebook) in self.rulebook.names.values() or same(detail, held)
        if same(f"{skill}: {detail}", held) or (skill in HELD_MANY_TIMES and not is_skill):
            tested = replace(side.tested, name=f"{skill}: {detail}")
            return replace(side, tested=tested, secondaries=side.secondaries[1:])
        return side

    def _option(self, option: Rated, side: Side, testers: Sequence[Character]) -> Rated:
        if unnamed_proxy(option.by) is not None:
            return replace(self._rated(replace(option, by=()), (), ()), by=option.by)
        return self._rated(option, self.crew(option.by) or testers, option.by or side.tested.by)

    def _rated(self, rated: Rated, sheets: Sequence[Character], owners: Sequence[str]) -> Rated:
        """The name as `sheets` have it. With one owner named, a bare `Language` must mean one thing."""
        held = {name for sheet in sheets for name in sheet.mls}
        name = find_name(rated.name, held, self.rulebook)
        if name not in held and not isinstance(name, Quoted) and fold(name) not in self.rulebook.names:
            _refuse_difficulty(name, self.rulebook)
        if len(owners) == 1 and rated.number is None and (several := specialities(sheets[0], name)):
            name = only(name, several)
        return replace(rated, name=spell(name), by=self._people(rated.by))

    def _proxies(self, people: Sequence[str]) -> tuple[str, ...]:
        return tuple(people) if unnamed_proxy(people) is not None else self._people(people)

    def _people(self, people: Sequence[str]) -> tuple[str, ...]:
        return tuple(spell_person(self.scene.party.short_name(member.name)) for member in self.crew(people))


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


def standard_test(text: str, rulebook: Rulebook, sv: bool = False) -> str:
    """The test of a house rule's task or article, in its standard form."""
    first, *others = parse(text, Vocabulary(rulebook.skills)).sides
    if others or first.tested.by or first.tested.number is not None:
        raise Malformed("It must be one test, with no opponent, tester or ML in it.")
    side = Resolver(Scene(Party.of([])), replace(rulebook, tasks={})).resolve(first, []).side
    refuse_impossible(replace(side, sv=side.sv or sv))
    return str(side)
