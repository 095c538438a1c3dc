"""Mending mistakes: amend and undo. Both are entries like any other, so history is never erased."""

from collections.abc import Iterable

from msgspec.structs import replace

from crosstrain.campaign.campaign import Campaign
from crosstrain.campaign.entries import Entry, Visibility
from crosstrain.campaign.receipt import Receipt
from crosstrain.campaign.rolling import reminders
from crosstrain.campaign.standing import Standing, Target, find
from crosstrain.campaign.state import State
from crosstrain.campaign.visibility import THE_GM, default_visibility, stricter, subject, view
from crosstrain.core.answer import as_json
from crosstrain.core.dice import Dice
from crosstrain.core.errors import Malformed, Refused
from crosstrain.core.scene import Request
from crosstrain.core.wording import listed
from crosstrain.rulesets.rolls import prepare


def amend(
    campaign: Campaign, target: Target, changes: Request, dice: Dice, visibility: Visibility | None = None
) -> Receipt:
    """Grades a roll anew with its own dice, against the sheets and conditions of its time.

    `changes` holds what is to be different; with no text, the test stays as it was.
    """
    if changes == Request("") and not dice.typed and visibility is None:
        raise Malformed("Say what to amend: the test, the dice, a condition to leave out, or the visibility.")
    with campaign.writing():
        standing = find(campaign, target)
        root = standing.latest.root
        for revision in campaign.log.revisions(root)[::-1]:
            if revision.kind in ("fate", "bid"):
                raise _depended_on(root, revision)
        request = _amended(standing, changes)
        prepared = prepare(campaign.game(before=root), request, standing.roll.order)
        roll = replace(standing.roll.graded_anew(dice, {}, prepared), request=request)
        writes = campaign.effects(roll.result.changes, standing.roll.result.changes)
        own = {revision.number for revision in campaign.log.revisions(root)}
        _refuse_dependents(campaign, root, campaign.state.later_writers(root, writes) - own)
        default = default_visibility([side.roller for side in prepared.sides])
        without = f", without {listed(changes.without)}" if changes.without else ""
        entry = standing.revision("amend", roll, f"Amended {standing.label}{without}", "Amended")
        entry = campaign.record(replace(entry, visibility=visibility or stricter(entry.visibility, default)), writes)
    return Receipt(entry, as_json(roll.result), tuple(reminders(entry)))


def _amended(standing: Standing, changes: Request) -> Request:
    old, sides = standing.roll.request, standing.roll.result.sides
    lone = sides[0].prepared.roller.names if len(sides) == 1 else ()
    return Request(
        changes.text or old.text,
        old.who or (lone[0] if len(lone) == 1 else None),
        assistants=changes.assistants or old.assistants,
        proxies=changes.proxies if changes.text else old.proxies | changes.proxies,
        former_proxies=old.former_proxies | old.proxies,
        tiebreak=changes.tiebreak or old.tiebreak,
        basic=changes.basic or old.basic,
        overrule=changes.overrule or old.overrule,
        untrained=changes.untrained or old.untrained,
        without=(*old.without, *changes.without),
        fits=old.fits,
    )


def undo(campaign: Campaign, number: int | None = None) -> Receipt:
    """Reverses an entry with its effects: by default, the latest that still stands."""
    with campaign.writing():
        undone = campaign.log.latest_standing() if number is None else campaign.log[number]
        if undone is None:
            raise Refused("There is nothing to undo.")
        if undone.undone or undone.undoes:
            why = "has been undone already" if undone.undone else "is itself an undo; do the thing again instead"
            raise Refused(f"Entry {undone.number} {why}.")
        places = campaign.state.written_by(undone.number)
        revised = {later.number for later in campaign.log.revisions(undone.root) if later.number > undone.number}
        _refuse_dependents(campaign, undone.number, revised | campaign.state.later_writers(undone.number, places))
        told = (
            f"{'a later grading of ' * bool(undone.revises)}{subject(undone.roll.result)}"
            if undone.roll
            else undone.told
        )
        entry = Entry(
            "undo",
            summary=f"Undid entry {undone.number}: {_text(undone)}",
            told=f"Undone: {told}",
            who=undone.who,
            visibility=stricter(undone.visibility, undone.ceiling),
            revises=undone.root if undone.roll else None,
            undoes=undone.number,
        )
        before = State(campaign.store, before=undone.number)
        return Receipt(
            campaign.record(entry, {place: before.get(*place) for place in places}), {"undone": undone.number}
        )


def _refuse_dependents(campaign: Campaign, number: int, dependents: Iterable[int]) -> None:
    if latest := max(dependents, default=None):
        raise _depended_on(number, campaign.log[latest])


def _depended_on(number: int, later: Entry) -> Refused:
    return Refused(
        f"Entry {later.number} depends on entry {number}, and must be undone first: {_text(later)}.",
        hint=f"Use: undo --entry {later.number}",
    )


def _text(entry: Entry) -> str:
    seen = view(entry, THE_GM)
    assert seen
    return seen.text
