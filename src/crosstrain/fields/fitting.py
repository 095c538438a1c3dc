"""Which field's bonus applies to a roll, and how an action splits into one roll a field."""

from collections.abc import Iterator, Sequence
from functools import cache

from msgspec import Struct

from crosstrain.core.errors import Malformed
from crosstrain.fields.character import Character
from crosstrain.fields.naming import Named
from crosstrain.fields.rulebook import Rulebook

MOST_SKILLS = 12

Need = tuple[Named, ...]  # What one item in the parentheses calls for: any one of these.


class Fit(Struct, frozen=True):
    """A field that fits, with the character's bonus in it, or None if it is not on the sheet."""

    field: str
    bonus: int | None
    held: bool


class Group(Struct, frozen=True):
    """The needs that make one roll, and the one field whose bonus it may take."""

    field: str | None
    needs: tuple[Need, ...]
    bonus: int
    held: bool  # Whether any of the skills is held in this field.


def fits(character: Character | None, option: Named, rulebook: Rulebook) -> list[Fit]:
    """A skill that is held is rolled in a field that holds it. Otherwise a named field fits, or one that lists it."""
    fields = character.fields if character else {}
    if holding := character.holding(option.skill) if character and option.skill else []:
        return [Fit(name, fields[name].bonus, held=True) for name in holding]
    names = [option.field] if option.field else rulebook.teaching(option.skill)
    return [Fit(name, fields[name].bonus if name in fields else None, held=False) for name in names]


def _candidates(character: Character | None, need: Need, save: bool, rulebook: Rulebook) -> dict[str, Fit]:
    """The fields that a need could be rolled in: those that give a bonus, else the sheet's, else any that fit."""
    found = sorted((fit for option in need for fit in fits(character, option, rulebook)), key=lambda fit: fit.held)
    own = [fit for fit in found if fit.bonus is not None]
    giving = [fit for fit in own if fit.held or not save]
    return {fit.field: fit for fit in giving or own or found}


def split(character: Character | None, needs: Sequence[Need], save: bool, rulebook: Rulebook) -> list[Group]:
    """The fewest rolls that cover every need, in the order written; of those, the ones with the best bonuses."""
    if len(needs) > MOST_SKILLS:
        raise Malformed(f"An action is limited to {MOST_SKILLS} skills, and this has {len(needs)}.")
    candidates = [_candidates(character, need, save, rulebook) for need in needs]

    def groups_for(first: int, left: frozenset[int]) -> Iterator[tuple[Group, frozenset[int]]]:
        if not candidates[first]:
            yield Group(None, (needs[first],), 0, held=False), left - {first}
        for field, fit in sorted(candidates[first].items()):
            covered = [at for at in sorted(left) if field in candidates[at]]
            held = any(candidates[at][field].held for at in covered)
            bonus = fit.bonus if fit.bonus is not None and (held or not save) else 0
            on_sheet = None if fit.bonus is None else field
            yield Group(on_sheet, tuple(needs[at] for at in covered), bonus, held), left.difference(covered)

    @cache
    def best(left: frozenset[int]) -> tuple[Group, ...]:
        plans = [(group, *best(rest)) for group, rest in groups_for(min(left), left)] if left else [()]
        return min(plans, key=lambda plan: (len(plan), -sum(g.bonus for g in plan), -sum(g.held for g in plan)))

    return list(best(frozenset(range(len(needs))))) or [Group(None, (), 0, held=False)]
