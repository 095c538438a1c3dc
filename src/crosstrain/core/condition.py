"""Conditions: modifiers that last until they are removed."""

from collections.abc import Sequence

from msgspec import Struct

from crosstrain.core.wording import listed


class Condition(Struct, frozen=True, omit_defaults=True):
    """For `who`, for all `players`' characters, or else for everyone; `on` some tests, or else on all."""

    name: str
    amount: int
    who: str | None = None
    on: tuple[str, ...] = ()
    secret: bool = False
    unit: str = ""  # What it changes, where that is not the number rolled against.
    players: bool = False
    once: bool = False
    wound: bool = False
    spent: tuple[str, ...] = ()  # Those who have had their one test with it.

    @property
    def change(self) -> str:
        return f"{self.amount:+d} {self.unit}".rstrip()

    @property
    def whom(self) -> str:
        return self.who or ("the player characters" if self.players else "everyone")

    @property
    def marks(self) -> Sequence[str]:
        return [mark for mark in ("wound", "once", "secret") if getattr(self, mark)]

    def __str__(self) -> str:
        on = f" on {listed(self.on)}" if self.on else ""
        marks = f" ({', '.join(self.marks)})" if self.marks else ""
        return f"{self.name} {self.change}{on} for {self.whom}{marks}"
