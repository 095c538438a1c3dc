"""A result on a page, with the choices that it leaves open to this seat."""

from contextlib import suppress
from itertools import islice

from msgspec import Struct

from crosstrain import fields, mastery
from crosstrain.campaign import revising
from crosstrain.campaign.entries import Entry
from crosstrain.campaign.visibility import Sight, View, sight, view
from crosstrain.core.character import playing
from crosstrain.core.errors import Refused
from crosstrain.fields.bids import bid_role
from crosstrain.mastery.fate import FateTest
from crosstrain.game import Side
from crosstrain.rulesets.rolls import Roll
from crosstrain.web.site import Visit

LOOK_BACK = 50


class Offer(Struct, frozen=True):
    """`most` is the mojo held, or the diamonds that can go on speed. `shortfall` is None where it is secret."""

    kind: str
    who: str
    sources: tuple[str, ...] = ()
    most: int = 0
    shortfall: int | None = None
    fate_test: FateTest | None = None


class Shown(Struct, frozen=True):
    view: View
    offers: list[Offer]


def latest_result(visit: Visit) -> Shown | None:
    """The GM's is the table's latest roll, and a player's their own."""
    entries = visit.campaign.log.newest_first(visit.viewer.character, secrets=visit.is_gm)
    visible = islice((entry for entry in entries if sight(entry, visit.viewer)), LOOK_BACK)
    return next((shown(visit, entry) for entry in visible if entry.roll and not entry.undone), None)


def shown(visit: Visit, entry: Entry) -> Shown:
    seen = view(entry, visit.viewer)
    assert seen
    if entry.roll is None or entry.undone or visit.campaign.log.latest_grading(entry).number != entry.number:
        return Shown(seen, [])
    whole = sight(entry, visit.viewer) is Sight.WHOLE
    offers = []
    for side in entry.roll.result.sides:
        if side.who and visit.acts_for(side.who):
            with suppress(Refused):
                offers.append(_offer(visit, entry.roll, side, whole))
            if whole and isinstance(result := entry.roll.result, mastery.Crafted) and result.pending:
                offers.append(Offer("split", side.who, most=result.most_faster))
    return Shown(seen, offers)


def _offer(visit: Visit, roll: Roll, side: Side, whole: bool) -> Offer:
    """Raises `Refused` where the rules leave this side no choice."""
    assert side.who
    if isinstance(side, mastery.Result):
        if revising.awaits_choice(roll, side):
            return Offer("choose", side.who, fate_test=roll.fate_tests[side.prepared.seat])
        return Offer("fate", side.who, sources=tuple(revising.fate_sources(visit.game, roll, side)))
    character = playing(fields.Character, visit.game.party[side.who])
    bid_role(side, character, overruled=visit.is_gm)
    if not character.mojo:
        raise Refused(f"{side.who} has no mojo to bid.")
    return Offer("bid", side.who, most=character.mojo, shortfall=side.steps[-1].shortfall if whole else None)
