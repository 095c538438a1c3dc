"""What one running server knows, and one request's visit to it."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal

from msgspec.structs import replace

from crosstrain.campaign.campaign import GM, Campaign
from crosstrain.campaign.entries import Entry
from crosstrain.campaign.visibility import Viewer, sight
from crosstrain.core.character import Character
from crosstrain.core.errors import Ambiguous, Unknown
from crosstrain.core.names import identity
from crosstrain.game import Game
from crosstrain.web.calls import Calls
from crosstrain.web.seats import Seat, Seats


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

    @contextmanager
    def visit(self, seat_id: str, token: str, address: str) -> Iterator["Visit"]:
        with Campaign.open(self.path) as campaign:
            if (seat := Seats(campaign.store).holding(seat_id, token)) is None:
                self.stranger_rate.admit(address)
                raise Denied(403, "This link is not valid, or no longer is. Ask the GM for yours.")
            self.seat_rate.admit(seat.id)
            campaign.by = GM if seat.role == "gm" else seat.character
            yield Visit(self, seat, campaign)


@dataclass
class Visit:
    site: Site
    seat: Seat
    campaign: Campaign

    @property
    def viewer(self) -> Viewer:
        return self.seat.viewer

    @property
    def is_gm(self) -> bool:
        return self.viewer.gm

    @property
    def seats(self) -> Seats:
        return Seats(self.campaign.store)

    @property
    def calls(self) -> Calls:
        return Calls(self.campaign.store)

    @cached_property
    def game(self) -> Game:
        """As this seat may know it: a player's has no non-player character and no secret condition."""
        game = self.campaign.game()
        if self.is_gm:
            return game
        game = game.for_players()
        known = tuple(each for each in game.scene.conditions if not each.secret and each.bears_on(game.party))
        return replace(game, scene=replace(game.scene, conditions=known))

    def who(self, named: str) -> str | None:
        """The GM acts for anyone or for no one. A player acts only as their own character."""
        if self.is_gm:
            if named and not self.acts_for(named):
                raise Unknown(f"{named} is not in the campaign.")
            return self._spelt(named)
        if self.own is None:
            raise Denied(403, f"{self.seat.character or 'Your character'} is not at the table. Ask the GM.")
        if named and not self.acts_for(named):
            raise Denied(403, f"You can act only as {self.own}.")
        return self.own

    def acts_for(self, name: str) -> bool:
        spelt = self._spelt(name)
        return spelt is not None and (self.is_gm or spelt == self.own)

    @property
    def own(self) -> str | None:
        """A player's character, unless it has been removed or made a non-player character."""
        return self._spelt(self.seat.character) if self.seat.role == "player" else None

    def _spelt(self, name: str) -> str | None:
        """Only a whole name will do, or a stale form for Guard 1 would find Guard 10."""
        return next((each for each in self.game.party if identity(each) == identity(name)), None)

    def character(self, named: str = "") -> Character:
        if (who := self.who(named)) is None:
            raise Ambiguous("Choose a character.")
        return self.game.party[who]

    def entry(self, id: str) -> Entry:
        """An entry that this seat may not see is, to it, one that does not exist."""
        entry = self.campaign.log.with_id(id)
        if entry is None or not sight(entry, self.viewer):
            raise Unknown("There is no such entry.")
        return entry
