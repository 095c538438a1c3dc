"""What each seat may see of the latest entries, and a stamp for the rest of its page."""

import hashlib
from collections.abc import Iterator
from itertools import islice, tee

import msgspec
from msgspec import Struct

from crosstrain.campaign.campaign import Campaign
from crosstrain.campaign.entries import Entry
from crosstrain.campaign.visibility import Sight, sight, view
from crosstrain.core.names import identity
from crosstrain.web.calls import Calls
from crosstrain.web.rendering import fragment
from crosstrain.web.seats import Seat, Seats

CARDS = 25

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
        bearing = [cards[entry.id] for entry in visible if _bears_on(seat, entry)]
        digest = hashlib.sha256(msgspec.json.encode([bearing, *self._papers(seat)]))
        return Snapshot(cards, digest.hexdigest()[:16])

    def _card(self, entry: Entry, seat: Seat) -> str:
        key = (entry.id, entry.undone, sight(entry, seat.viewer), seat.viewer.gm)
        if key not in self.drawn:
            self.drawn[key] = self._drawn_before.get(key) or fragment("parts", "card", view(entry, seat.viewer))
        return self.drawn[key]

    def _papers(self, seat: Seat) -> Iterator[object]:
        if seat.viewer.gm:
            yield from (self._calls, [(each.id, each.role) for each in self.seats.values() if each.sheet])
        else:
            yield from (seat.role, seat.buttons)
            yield [(call.id, call.response(seat.character)) for call in self._calls if call.awaits(seat.character)]


def _bears_on(seat: Seat, entry: Entry) -> bool:
    """Another's roll changes nothing on a player's page but the log, so the page is not fetched again for it."""
    return seat.viewer.gm or not entry.roll or identity(seat.character) in map(identity, entry.who)
