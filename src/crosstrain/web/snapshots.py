"""What each seat may see of the latest entries, and a stamp for the rest of its page."""

import hashlib
from collections.abc import Iterator

import msgspec
from msgspec import Struct

from crosstrain.campaign.campaign import Seat
from crosstrain.campaign.permissions import own_name
from crosstrain.campaign.store.records import SeatRecord
from crosstrain.campaign.visibility import View
from crosstrain.library.table import Table
from crosstrain.web.markup import fragment

CARDS = 25

CardKey = tuple[str, str, bool, tuple[str, ...], bool]


class Snapshot(Struct, frozen=True):
    """The latest entries as HTML, by id. `stamp` changes when the rest of the seat's page would."""

    cards: dict[str, str]
    stamp: str
    tracks: str  # Their pictures, which change with others' rolls, and so are sent and not fetched.


class Snapshots:
    """Draws each card once for all who see it alike."""

    def __init__(self, table: Table, drawn: dict[CardKey, str] | None = None) -> None:
        self.seats = {seat.id: seat for seat in table.seats.all()}
        self.drawn: dict[CardKey, str] = {}
        self._drawn_before = drawn or {}
        self._table = table

    def of(self, seat: SeatRecord) -> Snapshot:
        table = self._table
        table.seat = Seat(seat.role, seat.character, seat.id)
        views = table.log(last=CARDS) if seat.role in ("gm", "player") else []
        digest = hashlib.sha256(msgspec.json.encode([*_shown(table, seat)], order="deterministic"))
        return Snapshot(
            {view.id: self._card(view) for view in reversed(views)}, digest.hexdigest()[:16], _tracks(table)
        )

    def _card(self, view: View) -> str:
        key = (view.id, view.text, bool(view.dice), tuple(view.marks), self._table.seat.is_gm)
        if key not in self.drawn:
            self.drawn[key] = self._drawn_before.get(key) or fragment("parts", "card", view)
        return self.drawn[key]


def _tracks(table: Table) -> str:
    own = own_name(table)
    tracks = table.tracks(as_last_seen=True) if own or table.seat.is_gm else []
    return fragment("tracks", "panel", tracks, table.game.party, own, table.seat.is_gm) if tracks else ""


def _shown(table: Table, seat: SeatRecord) -> Iterator[object]:
    """All that a seat's pages are drawn from. Another's roll changes none of a player's."""
    if table.seat.is_gm:
        yield table.database.stamp
        return
    yield from (table.name, seat.role, seat.saved, seat.declined)
    if own := own_name(table):
        game = table.game
        yield from (game.party[own], [*game.party], game.scene.conditions, game.scene.rulings, game.rulesets.house)
        yield [(view.id, view.text, [each.lapsed for each in table.offers(view.id)]) for view in table.latest_rolls()]
        yield [(call.id, call.title, call.skill, call.allowed, call.remedies) for call in table.asked()]
        yield [(track.name, track.test, track.goal) for track in table.tracks()]
