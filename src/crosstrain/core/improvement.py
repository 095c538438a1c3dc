"""A step that a character could take, for weighing against a test."""

from msgspec import Struct

from crosstrain.core.character import Character


class Improvement(Struct, frozen=True):
    """`character` is the sheet as it would be after the step."""

    step: str
    price: str
    character: Character
    notes: tuple[str, ...] = ()
