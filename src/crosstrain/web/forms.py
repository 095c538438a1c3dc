"""What a page sends, and what it gets back."""

from collections.abc import Mapping
from typing import Any

import msgspec
from msgspec import Struct

from crosstrain.campaign.entries import Visibility
from crosstrain.core.dice import Dice
from crosstrain.core.errors import Malformed, located
from crosstrain.core.names import tidy
from crosstrain.core.validation import LARGEST_POOL, scalar
from crosstrain.web.site import Denied

RATING = "rating:"
BOXES_A_TEXT = 40


class Reply(Struct, frozen=True, omit_defaults=True):
    """Words to flash, a page to go to, or HTML to put into the elements with these ids."""

    say: str = ""
    go: str = ""
    regions: dict[str, str] = {}


class Form:
    """Each field's values. A field that was not sent is empty."""

    def __init__(self, fields: Mapping[str, list[str]]) -> None:
        self.fields = fields

    @classmethod
    def decode(cls, body: bytes) -> "Form":
        try:
            return cls(msgspec.json.decode(body, type=dict[str, list[str]]))
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise Denied(400, f"This request cannot be read: {error}.") from None

    def all(self, name: str) -> list[str]:
        return [value for value in map(tidy, self.fields.get(name, ())) if value]

    def text(self, name: str) -> str:
        return next(reversed(self.all(name)), "")

    def flag(self, name: str) -> bool:
        return bool(self.text(name))

    def of_type(self, name: str, kind: Any) -> Any:
        with located(name.title()):
            return scalar(self.text(name).replace("−", "-").removeprefix("+") or None, kind)

    def maybe_number(self, name: str) -> int | None:
        number: int | None = self.of_type(name, int | None)
        if number is not None and abs(number) > LARGEST_POOL:
            raise Malformed(f"{name.title()} is limited to {LARGEST_POOL:,}.")
        return number

    def number(self, name: str) -> int:
        if (number := self.maybe_number(name)) is None:
            raise Malformed(f"Give a number for the {name}.")
        return number

    def dice(self) -> Dice:
        return Dice(self.text("dice"))

    def visibility(self) -> Visibility | None:
        visibility: Visibility | None = self.of_type("visibility", Visibility | None)
        return visibility

    def ratings(self) -> list[str]:
        """A sheet's one box and its form, in texts short enough for the notation."""
        boxes = [key for key in self.fields if key.startswith(RATING) and self.flag(key)]
        written = [f'"{key.removeprefix(RATING)}" {self.text(key)}' for key in boxes]
        texts = [
            *self.all("ratings"),
            *(", ".join(written[at : at + BOXES_A_TEXT]) for at in range(0, len(written), BOXES_A_TEXT)),
        ]
        if not texts:
            raise Malformed("Give at least one rating, as in: Fletching 62, Dexterity 14.")
        return texts
