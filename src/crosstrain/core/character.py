"""What the characters of both games share."""

from typing import ClassVar, Self, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from crosstrain.core.errors import Malformed
from crosstrain.core.names import proper, tidy


class Character(Struct, frozen=True, kw_only=True, omit_defaults=True):
    rules: ClassVar[str]

    name: str
    aliases: tuple[str, ...] = ()
    player: str = ""
    npc: bool = False

    def with_proper_names(self) -> Self:
        name = proper(self.name)
        aliases = dict.fromkeys(proper(alias, "alias") for alias in self.aliases if tidy(alias))
        return replace(self, name=name, aliases=tuple(alias for alias in aliases if alias != name))


C = TypeVar("C", bound=Character)


def playing(kind: type[C], character: Character) -> C:
    """The character, if it belongs to the game that `kind` does."""
    if not isinstance(character, kind):
        raise Malformed(
            f"{character.name} is made for the {character.rules} rules, and this needs the {kind.rules} rules."
        )
    return character
