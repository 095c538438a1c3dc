"""What one running server knows, and one request's visit to it."""

import secrets
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal

from crosstrain.campaign.permissions import own_name
from crosstrain.campaign.store.records import SeatRecord
from crosstrain.core.character import Character
from crosstrain.core.errors import Unknown
from crosstrain.game import Game
from crosstrain.library.table import InvalidLink, Table, open_campaign


class Denied(Exception):
    """A request that is turned away before it reaches the game."""

    def __init__(self, status: int, cause: str) -> None:
        super().__init__(cause)
        self.status = status


@dataclass
class Rate:
    """Lets `burst` requests through at once, and `a_second` after that."""

    burst: int
    a_second: int
    _owed: dict[str, float] = field(default_factory=dict)

    def admit(self, who: str) -> None:
        now = time.monotonic()
        clear_at = max(now, self._owed.get(who, now)) + 1 / self.a_second
        if clear_at - now > self.burst / self.a_second:
            raise Denied(429, f"Too many requests: the limit is {self.a_second} a second. Wait a moment.")
        self._owed[who] = clear_at


@dataclass
class Site:
    """`scratch` says that `path` is a temporary file: a sample campaign, or a lobby from which to start one."""

    path: Path
    folder: Path
    scratch: Literal["demo", "lobby"] | None = None
    lan_url: str | None = None
    seat_rate: Rate = field(default_factory=lambda: Rate(burst=120, a_second=20))
    stranger_rate: Rate = field(default_factory=lambda: Rate(burst=30, a_second=1))
    # Changes queue here and not in SQLite, whose waits are sleeps; and `path` never moves under one.
    changing: threading.Lock = field(default_factory=threading.Lock)

    # The id and token that the GM last came in by. A damaged file cannot say whose link may restore it.
    gms_link: tuple[str, str] | None = None

    @contextmanager
    def visit(self, seat_id: str, token: str, address: str) -> Iterator["Visit"]:
        try:
            table = open_campaign(self.path, link=(seat_id, token))
        except InvalidLink:
            self.stranger_rate.admit(address)
            raise
        with table:
            self.seat_rate.admit(seat_id)
            if table.seat.is_gm:
                self.gms_link = seat_id, token
            yield Visit(self, table)

    def is_gms_link(self, seat_id: str, token: str) -> bool:
        known = ".".join(self.gms_link or ())
        return bool(known) and secrets.compare_digest(known.encode(), f"{seat_id}.{token}".encode(errors="replace"))


@dataclass
class Visit:
    """`table` is the campaign from this seat, and decides all that the seat may do and see."""

    site: Site
    table: Table

    @cached_property
    def seat(self) -> SeatRecord:
        return self.table.own_seat()

    @property
    def is_gm(self) -> bool:
        return self.table.seat.is_gm

    @cached_property
    def game(self) -> Game:
        """As this seat may know it, when it is first asked for."""
        return self.table.game

    @property
    def own(self) -> str | None:
        """A player's character, while it is at the table."""
        return own_name(self.table)

    def named(self, name: str) -> str | None:
        """From a form only a whole name will do, or a stale one for Guard 1 would find Guard 10."""
        if name and self.is_gm and name not in self.game.party.roster:
            raise Unknown(f"{name} is not in the campaign.")
        return name or None

    def character(self, name: str = "") -> Character:
        return self.table.character(self.named(name))


def link_of(seat: SeatRecord) -> str:
    return f"/join/{seat.id}.{seat.token}"
