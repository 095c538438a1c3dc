"""A test as it was asked for, and the other things that an answer can point to."""

from collections.abc import Mapping
from typing import Any, Literal

from msgspec import Struct

Untrained = Literal["fail", "waive"]
Ties = Literal["first", "second"]
Everyone = Literal["players", "characters"]
Visibility = Literal["public", "private", "verdict", "secret"]


class Request(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """All that was asked. A saved test, a call, a remedy and an amendment each carry it whole."""

    text: str
    who: str | None = None
    each: tuple[str, ...] = ()  # A round, for those named.
    everyone: Everyone | None = None  # A round, for all of that kind.
    assistants: tuple[str, ...] = ()
    proxies: dict[str, str] = {}
    former_proxies: dict[str, str] = {}  # Those of a roll being amended, kept wherever they still apply.
    tiebreak: bool = False
    ties: Ties | None = None
    basic: bool = False
    overrule: str | None = None
    untrained: Untrained | None = None
    without: tuple[str, ...] = ()
    fits: dict[str, str] = {}  # The answers to what the test asked of the GM.
    order: dict[str, Any] = {}  # What is to be made, in the game's own words. `text` may then be left empty.
    track: str | None = None  # `text` is then only what this test adds to the track's own.
    until_done: bool = False
    visibility: Visibility | None = None

    @property
    def is_round(self) -> bool:
        return bool(self.each or self.everyone)


class Remedy(Struct, frozen=True):
    """A roll worth making: a command in the terminal, a button in the browser."""

    label: str
    request: Request

    @property
    def test(self) -> str:
        return self.request.text


class Hint(Struct, frozen=True):
    """What could be done next. `words` read well alone, and the terminal adds the command or options to type."""

    words: str
    command: tuple[str, ...] = ()
    options: Mapping[str, str | int | bool] = {}


NAME_SOMEONE = Hint("Say who", options={"as": "WHO"})
OVERRULE = Hint("The GM can allow it", options={"overrule": "REASON"})
