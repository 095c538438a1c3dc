"""Making rolls in a campaign."""

from collections.abc import Iterable, Iterator, Mapping

from crosstrain import fields, mastery
from crosstrain.campaign.campaign import FIT, GM, WORKSHOP, Campaign
from crosstrain.campaign.entries import Entry, Visibility
from crosstrain.campaign.receipt import Receipt
from crosstrain.campaign.state import TABLE, Writes
from crosstrain.campaign.visibility import default_visibility, guarded, holds_secret, rollers_in
from crosstrain.core.answer import Answer, as_json
from crosstrain.core.dice import Choices, Dice
from crosstrain.core.roll import Change
from crosstrain.core.request import Request
from crosstrain.mastery.craft.order import Order
from crosstrain.game import Result
from crosstrain.rulesets.rolls import Roll, make, make_round


def roll(
    campaign: Campaign,
    request: Request,
    dice: Dice,
    visibility: Visibility | None = None,
    *,
    order: Order | None = None,
    choices: Choices | None = None,
    by_player: bool = False,
) -> Receipt:
    """A test, or with an `order` a craft. A player's can call on no non-player character, and reveal no secret."""
    if order:
        campaign.require("mastery", "Crafting")
    with campaign.writing():
        game = campaign.game()
        made = make(game.for_players() if by_player else game, request, dice, order, choices)
        if by_player and visibility:
            visibility = guarded(visibility, rollers_in(made.result))
        return _record(campaign, made, made.result.changes, visibility)


def roll_all(
    campaign: Campaign,
    request: Request,
    dice: Dice,
    visibility: Visibility | None,
    npcs: bool = False,
    *,
    order: Order | None = None,
    choices: Choices | None = None,
) -> Answer:
    """An entry for each character. The opponent rolls once, and so tires once."""
    if order:
        campaign.require("mastery", "Crafting")
    with campaign.writing():
        made = make_round(campaign.game(), request, dice, npcs, order, choices)
        answers: dict[str, Answer] = {}
        for name, each in made.rolls.items():
            is_first = not answers
            changes = tuple(change for change in each.result.changes if is_first or change.who == name)
            answers[name] = _record(campaign, each, changes, visibility).answer()
        return made.answer(answers)


def workshop(campaign: Campaign) -> int:
    """The stars of the workshop that was last used."""
    return int(campaign.state.get(TABLE, WORKSHOP) or 1)


def _record(campaign: Campaign, made: Roll, changes: tuple[Change, ...], visibility: Visibility | None) -> Receipt:
    result = made.result
    entry = Entry(
        "craft" if made.order else "roll",
        who=rollers_of(result),
        visibility=visibility or default_visibility(rollers_in(result)),
        roll=made,
        dice=made.sources,
    )
    return receipt_for(campaign.record(entry, campaign.effects(changes) | remembered(campaign, entry)), as_json(result))


def rulings_in(result: Result) -> dict[str, str]:
    """The Guide's word, given with this roll, on which field fits a skill."""
    sides = (side for side in result.sides if isinstance(side, fields.Result))
    return {skill: field for side in sides for skill, field in side.prepared.rulings.items()}


def remembered(campaign: Campaign, entry: Entry) -> Writes:
    """What the table need not be asked again: which field fits a skill, and the workshop's stars."""
    assert entry.roll
    if entry.visibility in ("private", "secret"):
        return {}  # It would show in other players' odds, and give the roll away.
    writes: Writes = {}
    for skill, field in rulings_in(entry.roll.result).items():
        before = campaign.state.get(TABLE, FIT + skill)
        # A player can pass on the Guide's first word, but not overturn one.
        if before is None or (before != field and campaign.by == GM):
            writes[TABLE, FIT + skill] = field
    if entry.roll.order and entry.roll.order.workshop != workshop(campaign) and not entry.revises:
        writes[TABLE, WORKSHOP] = entry.roll.order.workshop
    return writes


def rollers_of(result: Result) -> tuple[str, ...]:
    return tuple(name for roller in rollers_in(result) for name in roller.names)


def is_waiting(roll: Roll) -> bool:
    """Whether it is a craft whose diamonds have yet to be split."""
    return isinstance(roll.result, mastery.Crafted) and roll.result.pending


def receipt_for(
    entry: Entry, data: Mapping[str, object], notes: Iterable[str] = (), hints: Iterable[str] = ()
) -> Receipt:
    """For an entry that grades a roll, with all that the GM should be reminded of."""
    if entry.roll and is_waiting(entry.roll):
        hints = (*hints, f"Split them with: craft --faster K --entry {entry.root}")
    return Receipt(entry, data, (*notes, *reminders(entry)), tuple(hints))


def reminders(entry: Entry) -> Iterator[str]:
    assert entry.roll
    for side in entry.roll.result.sides:
        failed_unseen = entry.visibility == "secret" and not side.success and not side.prepared.roller.npc
        if isinstance(side, fields.Result) and side.who and failed_unseen:
            yield f"{side.who}'s player must be told that this roll failed, so that they can bid."
    if entry.visibility == "public" and holds_secret(entry):
        yield "It is public, so players see the secret condition or non-player character in it."
    if is_waiting(entry.roll):
        yield "It waits for the split of its diamonds."
