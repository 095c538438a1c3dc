"""A side whose names are settled, and how a named task or a proxy is written into it."""

from collections.abc import Callable
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from crosstrain.core.notation import Rated, Secondary, Side, parse, spell
from crosstrain.mastery.rulebook import Rulebook
from crosstrain.mastery.skills import filed_name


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
        """`proxy` supplies `skill` wherever it is a Secondary Modifier."""

        def supplied(secondary: Secondary) -> Secondary:
            options = (Rated(option.name, by=proxy) if option.name == skill else option for option in secondary.options)
            return secondary if secondary.roll else replace(secondary, options=tuple(options))

        typed = self.side.secondaries
        if skill not in lent_skills(self.side):
            typed = (*typed, Secondary((Rated(spell(skill)),)))  # It is the task's, and has not been typed.
        return replace(self, side=replace(self.side, secondaries=tuple(map(supplied, typed))))


def lent_skills(side: Side) -> list[str]:
    return [option.name for secondary in side.secondaries if not secondary.roll for option in secondary.options]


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
