"""Seats at the table. Each has a link with an unguessable token in it, and there are no accounts."""

import secrets
from typing import Literal

from msgspec import Struct

from crosstrain.campaign.papers import Papers
from crosstrain.campaign.store import Store
from crosstrain.campaign.visibility import Viewer
from crosstrain.core.names import identity
from crosstrain.core.validation import Document

Role = Literal["gm", "player", "invitation", "applicant"]


class Seat(Struct, frozen=True, omit_defaults=True):
    """`id` is in every address and is no secret. `token` is only in the link and a cookie."""

    id: str
    token: str
    role: Role
    character: str = ""
    sheet: Document = {}  # What an applicant has made, until the GM accepts it.
    buttons: tuple[str, ...] = ()  # Saved tests.

    @property
    def viewer(self) -> Viewer:
        return Viewer(gm=self.role == "gm", character=self.character if self.role == "player" else None)

    @property
    def link(self) -> str:
        return f"/join/{self.id}.{self.token}"

    @property
    def home(self) -> str:
        return f"/s/{self.id}/table"


class Seats(Papers[Seat]):
    def __init__(self, store: Store) -> None:
        super().__init__(store, "seat", Seat)

    def holding(self, id: str, token: str) -> Seat | None:
        seat = self.get(id) if id.isascii() else None
        return seat if seat and token.isascii() and secrets.compare_digest(seat.token, token) else None

    def add(
        self, role: Role, character: str = "", sheet: Document | None = None, buttons: tuple[str, ...] = ()
    ) -> Seat:
        seat = Seat(secrets.token_hex(4), secrets.token_urlsafe(24), role, character, sheet or {}, buttons)
        self.put(seat.id, seat)
        return seat

    def ensure(self, role: Role, *characters: str) -> list[Seat]:
        """The seat of each character, or the one seat of a role that has none. Any that is missing is made."""
        with self._store.writing():
            taken = {identity(seat.character): seat for seat in self.all() if seat.role == role}
            return [taken.get(identity(name)) or self.add(role, name) for name in characters or [""]]

    def release(self, character: str) -> None:
        """Ends a character's link, so that it never opens a later namesake's seat."""
        for seat in self.all():
            if seat.role == "player" and identity(seat.character) == identity(character):
                self.remove(seat.id)
