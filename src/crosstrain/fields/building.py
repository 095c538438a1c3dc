"""A character in the making: who it is, and the picks spent so far."""

from collections.abc import Iterator
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from crosstrain.core.errors import Refused
from crosstrain.core.wording import counted
from crosstrain.fields.advancement import find_purchase
from crosstrain.fields.character import Character
from crosstrain.fields.creation import free_fields, ledger, opening_picks
from crosstrain.fields.growth import grown, unlearned, with_language_moved
from crosstrain.fields.naming import Named
from crosstrain.fields.rulebook import CULTURE, Rulebook, kind_of
from crosstrain.fields.standing import Standing, standing


class Choice(Struct, frozen=True):
    """A field as a builder shows it. `picks` is what its next skill costs, which may open it."""

    field: str
    standing: Standing
    picks: int
    skills: tuple[str, ...]


class Draft(Struct, frozen=True):
    """`origin` is the character before any field. A pick is `War Craft: Armorer`, or `War Craft` for +1."""

    origin: Character
    rulebook: Rulebook
    picks: tuple[Named, ...] = ()
    moves_language: bool = False

    def character(self) -> Character:
        character = replace(self.origin, fields=free_fields(self.origin))
        # A change of species or culture can make an earlier pick needless; it then drops out.
        for pick in sorted(self.picks, key=lambda pick: not pick.skill):
            with suppress(Refused):
                character = grown(character, pick, self.rulebook)
        if self.moves_language:
            with suppress(Refused):
                return with_language_moved(character)
        return character

    def can_move_language(self) -> bool:
        return can_move_language(self._unmoved())

    def _unmoved(self) -> Character:
        return replace(self, moves_language=False).character()

    def picked(self, typed: str) -> "Draft":
        before = self.character()
        pick = find_purchase(typed, before, self.rulebook)
        grown(self._unmoved(), pick, self.rulebook)  # Picks come before the move, so it must be possible there too.
        now, then = ledger(before, self.rulebook), ledger(grown(before, pick, self.rulebook), self.rulebook)
        if then.spent > then.total:
            left = counted(max(0, now.total - now.spent), "pick")
            raise Refused(
                f"{pick} costs {counted(then.spent - now.spent, 'pick')}, with {left} left. Give one up first."
            )
        return replace(self, picks=(*self.picks, pick))

    def unpicked(self, pick: Named) -> "Draft":
        """A field's bonuses go with its last skill."""
        picks = list(self.picks)
        if pick in picks:
            picks.remove(pick)
        opened = {each.field for each in picks if each.skill} | free_fields(self.origin).keys()
        return replace(self, picks=tuple(each for each in picks if each.field in opened))

    def choices(self) -> Iterator[Choice]:
        """The fields that are open, and then those that could be, cheapest first."""
        character = self.character()
        closed = [name for name in self.rulebook.fields if name not in character.fields]
        closed.sort(key=lambda name: opening_picks(character, name, self.rulebook))
        for name in (*character.fields, *closed):
            held, skills = character.fields.get(name), unlearned(character, name, self.rulebook)
            picks = 1 if held else opening_picks(character, name, self.rulebook)
            yield Choice(name, standing(character, name, self.rulebook), picks, skills)

    def borrowable(self) -> list[str]:
        unborrowed = replace(self.origin, borrowed_field="")
        return [name for name in self.rulebook.fields if not standing(unborrowed, name, self.rulebook).cheap]


def can_move_language(character: Character) -> bool:
    try:
        with_language_moved(character)
    except Refused:
        return False
    return True


def culture_of(people: str) -> str:
    """`Dwarven` and `Dwarven Culture` both name the field."""
    return people if not people or kind_of(people) == CULTURE else f"{people} {CULTURE}"
