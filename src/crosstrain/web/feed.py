"""The live log. Each seat is sent how its own view has changed, so what it may not see causes no event.

A stream starts with the whole view, and so a phone that slept catches up with nothing missed or doubled.
"""

import asyncio
import hashlib
from collections.abc import AsyncIterator, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice, tee

import msgspec
from msgspec import Struct

from crosstrain.campaign.campaign import Campaign
from crosstrain.campaign.entries import Entry
from crosstrain.campaign.visibility import Sight, sight, view
from crosstrain.core.errors import CrosstrainError
from crosstrain.web.calls import Call, Calls
from crosstrain.web.rendering import fragment
from crosstrain.web.seats import Seat, Seats
from crosstrain.web.site import Denied, Site

CARDS = 25
POLL_SECONDS = 0.05
HEARTBEAT_SECONDS = 20
MOST_STREAMS_A_SEAT = 60

CardKey = tuple[str, bool, Sight, bool]


class Snapshot(Struct, frozen=True):
    """The latest entries as HTML, by id. `stamp` changes when the rest of the seat's page would."""

    cards: dict[str, str]
    stamp: str


class Snapshots:
    """Reads the campaign once for any number of seats, and draws each card once for all who see it alike."""

    def __init__(self, campaign: Campaign, drawn: dict[CardKey, str] | None = None) -> None:
        self.seats = {seat.id: seat for seat in Seats(campaign.store).all()}
        self.drawn: dict[CardKey, str] = {}
        self._drawn_before = drawn or {}
        self._calls = Calls(campaign.store).all()
        self._entries = {gm: campaign.log.newest_first(secrets=gm) for gm in (True, False)}

    def of(self, seat: Seat) -> Snapshot:
        viewer = seat.viewer
        self._entries[viewer.gm], entries = tee(self._entries[viewer.gm])
        seated = seat.role in ("gm", "player")
        visible = list(islice((entry for entry in entries if sight(entry, viewer)), CARDS if seated else 0))
        cards = {entry.id: self._card(entry, seat) for entry in visible}
        bearing = [cards[entry.id] for entry in visible if viewer.gm or not entry.roll or seat.character in entry.who]
        digest = hashlib.sha256(msgspec.json.encode([bearing, *self._papers(seat, self._calls)]))
        return Snapshot(cards, digest.hexdigest()[:16])

    def _card(self, entry: Entry, seat: Seat) -> str:
        key = (entry.id, entry.undone, sight(entry, seat.viewer), seat.viewer.gm)
        if key not in self.drawn:
            self.drawn[key] = self._drawn_before.get(key) or fragment("parts", "card", view(entry, seat.viewer))
        return self.drawn[key]

    def _papers(self, seat: Seat, calls: list[Call]) -> Iterator[object]:
        if seat.viewer.gm:
            yield from (calls, [(each.id, each.role) for each in self.seats.values() if each.sheet])
        else:
            yield from (seat.role, seat.buttons)
            yield [(call.id, call.responses[seat.character]) for call in calls if call.awaits(seat.character)]


@dataclass(eq=False)
class Listener:
    seat_id: str
    snapshot: Snapshot | None = None  # None once the seat is gone.
    woken: asyncio.Event = field(default_factory=asyncio.Event)


class Feed:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._listeners: set[Listener] = set()
        self._poked = asyncio.Event()
        self._closed = False
        self._campaign: Campaign | None = None
        self._version: object = None
        self._drawn: dict[CardKey, str] = {}

    def poke(self) -> None:
        """Look now, not at the next poll."""
        self._poked.set()

    def close(self) -> None:
        """Ends every stream, which would otherwise keep the server from stopping."""
        self._closed = True
        self.poke()
        for listener in self._listeners:
            listener.woken.set()

    async def run(self) -> None:
        while not self._closed:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._poked.wait(), POLL_SECONDS if self._listeners else None)
            self._poked.clear()
            listeners = list(self._listeners)
            seats = {listener.seat_id for listener in listeners}
            newcomer = any(listener.snapshot is None for listener in listeners)
            # A file that is busy or damaged is reported to whoever acts; the feed just tries again.
            with suppress(CrosstrainError):
                if (snapshots := await asyncio.to_thread(self._look, seats, newcomer)) is not None:
                    for listener in listeners:
                        listener.snapshot = snapshots.get(listener.seat_id)
                        listener.woken.set()
        if self._campaign:
            self._campaign.store.close()

    def _look(self, seat_ids: Iterable[str], regardless: bool) -> dict[str, Snapshot] | None:
        """Each seat's snapshot, or None if nothing has been written, by us or by the command line."""
        if self._campaign is None or self._campaign.store.path != self._site.path:
            former, self._campaign = self._campaign, Campaign.open(self._site.path)
            if former:
                former.store.close()
        version = (self._campaign.store.path, self._campaign.store.value("PRAGMA data_version"))
        if version == self._version and not regardless:
            return None
        snapshots = Snapshots(self._campaign, self._drawn)
        found = {id: snapshots.of(snapshots.seats[id]) for id in seat_ids if id in snapshots.seats}
        self._version, self._drawn = version, snapshots.drawn
        return found

    def stream(self, seat: Seat) -> AsyncIterator[str]:
        if sum(listener.seat_id == seat.id for listener in self._listeners) >= MOST_STREAMS_A_SEAT:
            raise Denied(429, f"One link is limited to {MOST_STREAMS_A_SEAT} open pages. Close some.")
        return self._events(Listener(seat.id))

    async def _events(self, listener: Listener) -> AsyncIterator[str]:
        self._listeners.add(listener)
        self.poke()
        sent = None
        try:
            while not self._closed:
                try:
                    await asyncio.wait_for(listener.woken.wait(), HEARTBEAT_SECONDS)
                except TimeoutError:
                    yield "event: heartbeat\ndata: {}\n\n"
                    continue
                listener.woken.clear()
                if self._closed:
                    return
                if (now := listener.snapshot) is None:
                    yield "event: gone\ndata: {}\n\n"
                    return
                if now != sent:
                    changed = {id: card for id, card in now.cards.items() if sent is None or sent.cards.get(id) != card}
                    update = {"order": list(now.cards), "cards": changed, "stamp": now.stamp}
                    yield f"data: {msgspec.json.encode(update).decode()}\n\n"
                    sent = now
        finally:
            self._listeners.discard(listener)
