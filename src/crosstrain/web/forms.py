"""What a page sends, and what it gets back."""

from collections.abc import Container, Mapping
from typing import Any, Self, TypeVar, get_origin

import msgspec
from msgspec import Struct

from crosstrain.core.dice import Dice
from crosstrain.core.errors import Malformed, located
from crosstrain.core.names import tidy
from crosstrain.core.notation import plain
from crosstrain.core.request import Request
from crosstrain.core.validation import LARGEST_POOL, scalar
from crosstrain.library.options import read_proxies

T = TypeVar("T")

Fields = dict[str, list[str]]

MOST_VALUES = 300
MOST_LETTERS = 4000  # Under one name. A button can carry a whole request.


class Reply(Struct, frozen=True, omit_defaults=True):
    """Words to flash, `notes` that stay until they are read, a page to go to, and what to put on this one.

    `regions` holds HTML for the elements with these ids, and `fields` new values for the form's own controls.
    """

    say: str = ""
    notes: tuple[str, ...] = ()
    go: str = ""
    regions: dict[str, str] = {}
    fields: dict[str, str] = {}
    confirm: str = ""  # Nothing is done yet. If the user agrees to this, the form is sent again with `fields` added.
    result: str = ""  # The id of an entry with a new result to look at.


class Form:
    """Each control's values, by its name. One that is blank counts as not sent."""

    def __init__(self, fields: Mapping[str, list[str]]) -> None:
        self.fields = fields

    def limited(self, but: Container[str] = ()) -> Self:
        """Before any work is done for it. The files of an upload have limits of their own."""
        filled = {name: [*filter(None, values)] for name, values in self.fields.items() if name not in but}
        if sum(map(len, filled.values())) > MOST_VALUES:
            raise Malformed(f"A form is limited to {MOST_VALUES} boxes that are filled in or ticked.")
        for name, values in filled.items():
            if len(name) + sum(map(len, values)) > MOST_LETTERS:
                raise Malformed(f'"{tidy(name[:40])}" is limited to {MOST_LETTERS:,} characters.')
        return self

    def all(self, name: str) -> list[str]:
        return [value for value in map(tidy, self.fields.get(name, ())) if value]

    def text(self, name: str) -> str:
        return next(reversed(self.all(name)), "")

    def flag(self, name: str) -> bool:
        return bool(self.text(name))

    def table(self, name: str) -> dict[str, str]:
        """The controls that are called `name:KEY`, by key."""
        keys = (key for key in self.fields if key.startswith(f"{name}:") and self.flag(key))
        return {key.removeprefix(f"{name}:"): self.text(key) for key in keys}

    def number(self, name: str) -> int | None:
        with located(name.capitalize()):
            number: int | None = scalar(_signless(self.text(name)) or None, int | None)
            if number is not None and abs(number) > LARGEST_POOL:
                raise Malformed(f"It is limited to {LARGEST_POOL:,}.")
        return number

    def dice(self) -> Dice:
        return Dice(self.text("dice"))

    def carried(self, name: str, kind: type[T]) -> T | None:
        """A value that a button held whole."""
        try:
            return msgspec.json.decode(self.fields[name][-1], type=kind) if self.flag(name) else None
        except (msgspec.DecodeError, RecursionError):
            raise Malformed("That button is out of date. Load the page again.") from None

    def given(self, kind: type[Struct]) -> dict[str, Any]:
        """What was filled in for each of a struct's fields, in that field's shape."""
        found = {field.name: self._shaped(field.name, field.type) for field in msgspec.structs.fields(kind)}
        return {name: value for name, value in found.items() if value not in ("", [], {}, None)}

    def _shaped(self, name: str, kind: Any) -> object:
        if get_origin(kind) is tuple:
            return self.all(name)
        if get_origin(kind) is dict:
            return self.table(name)
        if kind in (bool, bool | None):
            return self.flag(name) or None
        return self.number(name) if kind in (int, int | None) else self.text(name)

    def request(self) -> Request:
        """The one that a button carried, or else the one that the controls describe. Several testers make a round."""
        if carried := self.carried("request", Request):
            return carried
        given = self.given(Request) | {"text": self.text("test")}
        given["order"] = (self.carried("order", dict[str, Any]) or {}) | self.table("order")
        given["proxies"] = self.table("proxies") | read_proxies(_items(self.all("proxy")))
        if len(testers := list(dict.fromkeys(self.all("who")))) > 1:
            given |= {"who": None, "each": testers}
        with located("This form"):
            request: Request = scalar(given, Request)
        return request


def fields_of(request: Request) -> Fields:
    """The controls from which `Form.request` reads this request back."""
    fields: Fields = {}
    for name, value in msgspec.to_builtins(request).items():
        match value:
            case dict() if name == "order":
                fields[name] = [msgspec.json.encode(value).decode()]
            case dict():
                fields |= {f"{name}:{key}": [item] for key, item in value.items()}
            case _:
                values = ["yes"] if value is True else [value] if isinstance(value, str) else list(value)
                fields[{"text": "test", "each": "who"}.get(name, name)] = values
    return fields


def _signless(number: str) -> str:
    return plain(number).removeprefix("+")


def _items(texts: list[str]) -> list[str]:
    return [item for text in texts for item in text.split(",") if item.strip()]
