"""Mending mistakes: amend and undo. Both are entries like any other, so history is never erased."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from crosstrain.campaign.campaign import Campaign
from crosstrain.campaign.entries import Entry, Visibility
from crosstrain.campaign.receipt import Receipt
from crosstrain.campaign.rolling import receipt_for, remembered, rulings_in
from crosstrain.campaign.standing import Standing, Target, find
from crosstrain.campaign.state import NAME, State, Writes
from crosstrain.campaign.visibility import gm_view, guarded, rollers_in, subject
from crosstrain.core.answer import as_json
from crosstrain.core.dice import Dice
from crosstrain.core.errors import Malformed, Refused
from crosstrain.core.request import Request
from crosstrain.core.wording import listed
from crosstrain.rulesets.rolls import Roll, prepare


def amend(
    campaign: Campaign, target: Target, changes: Request, dice: Dice, visibility: Visibility | None = None
) -> Receipt:
    """Keeps the dice, and binds the test again to the table as it stood just before the roll.

    `changes` holds what is to be different; with no text, the test stays as it was.
    """
    same_test = changes == Request("")
    if same_test and not dice.typed and visibility is None:
        raise Malformed("Say what to amend: the test, the dice, a condition to leave out, or the visibility.")
    with campaign.writing():
        standing = find(campaign, target)
        root, revisions = standing.latest.root, campaign.log.revisions(standing.latest.root)
        _refuse_dependents(campaign, root, (each.number for each in revisions if each.kind in ("fate", "bid")))

        request = _amended(standing, changes)
        prepared = prepare(campaign.game(before=root), request, standing.roll.order)
        roll = replace(standing.roll.graded_anew(dice, {}, prepared), request=request)
        writes = campaign.effects(roll.result.changes, reversing=standing.roll.result.changes)
        own = {revision.number for revision in revisions}
        _refuse_dependents(campaign, root, campaign.state.later_writers(root, writes) - own)

        entry = standing.revision("amend", roll, _amendment(standing, roll, changes), "Amended")
        if visibility is None:
            # A changed test may bring a secret with it. Otherwise the GM's last word holds.
            visibility = entry.visibility if same_test else guarded(entry.visibility, rollers_in(roll.result))
        entry = replace(entry, visibility=visibility)
        if rulings_in(roll.result) != rulings_in(standing.roll.result):
            writes |= remembered(campaign, entry)
        entry = campaign.record(entry, writes)
    return receipt_for(entry, as_json(roll.result))


def _amendment(standing: Standing, roll: Roll, changes: Request) -> str:
    words = f"Amended {standing.label}"
    if changes.without:
        words += f", without {listed(changes.without)}"
    if (was := standing.roll.result.explain().headline) != roll.result.explain().headline:
        words += f" (it was: {was})"
    return words


def _amended(standing: Standing, changes: Request) -> Request:
    """The roll's request with `changes` laid over it. A new test is made by the same tester, unless it names one."""
    old, rollers = standing.roll.request, rollers_in(standing.roll.result)
    is_solo = len(rollers) == 1 and len(rollers[0].names) == 1
    ruled = {skill: field for skill, field in rulings_in(standing.roll.result).items() if field}
    return Request(
        changes.text or old.text,
        old.who or (rollers[0].who if is_solo else None),
        assistants=changes.assistants or old.assistants,
        proxies=changes.proxies if changes.text else old.proxies | changes.proxies,
        former_proxies=old.former_proxies | old.proxies,
        tiebreak=changes.tiebreak or old.tiebreak,
        basic=changes.basic or old.basic,
        overrule=changes.overrule or old.overrule,
        untrained=changes.untrained or old.untrained,
        without=(*old.without, *changes.without),
        fits=old.fits | ruled,
    )


def undo(campaign: Campaign, number: int | None = None) -> Receipt:
    """Reverses an entry with its effects: by default, the latest that still stands."""
    with campaign.writing():
        undone = _undoable(campaign, number)
        before = State(campaign.store, before=undone.number)
        writes: Writes = {place: before.get(*place) for place in campaign.state.written_by(undone.number)}
        _refuse_dependents(campaign, undone.number, _dependents(campaign, undone, writes))
        entry = Entry(
            "undo",
            summary=f"Undid entry {undone.number}: {gm_view(undone).text}",
            told=f"Undone: {_as_told(undone)}",
            who=undone.who,
            visibility=undone.visibility,
            revises=undone.root if undone.roll else None,
            undoes=undone.number,
        )
        return Receipt(campaign.record(entry, writes), {"undone": undone.number})


def _undoable(campaign: Campaign, number: int | None) -> Entry:
    entry = campaign.log.latest_standing() if number is None else campaign.log[number]
    if entry is None:
        raise Refused("There is nothing to undo.")
    if entry.undone:
        raise Refused(f"Entry {entry.number} has been undone already.")
    if entry.undoes:
        raise Refused(f"Entry {entry.number} is itself an undo. Do the thing again instead.")
    return entry


def _dependents(campaign: Campaign, entry: Entry, restoring: Writes) -> Iterator[int]:
    """Later entries that stand, and that graded it anew, wrote one of its keys, or involve someone it brought in."""
    yield from (later.number for later in campaign.log.revisions(entry.root) if later.number > entry.number)
    yield from campaign.state.later_writers(entry.number, restoring)
    for (owner, key), value in restoring.items():
        if key == NAME and value is None:
            yield from (later.number for later in campaign.log.oldest_first(owner, entry.number) if later.stands)


def _as_told(entry: Entry) -> str:
    if entry.roll is None:
        return entry.told
    tried = subject(entry.roll.result)
    return f"a later grading of {tried}" if entry.revises else tried


def _refuse_dependents(campaign: Campaign, number: int, dependents: Iterable[int]) -> None:
    """Names the latest, which is the one that can be undone first."""
    if latest := max(dependents, default=None):
        later = gm_view(campaign.log[latest])
        raise Refused(
            f"Entry {latest} depends on entry {number}, and must be undone first: {later.text}.",
            hint=f"Use: undo --entry {latest}",
        )
