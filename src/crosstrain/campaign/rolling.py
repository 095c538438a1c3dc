"""Making rolls in a campaign."""

from collections.abc import Iterator

from crosstrain import fields, mastery
from crosstrain.campaign.campaign import FIT, WORKSHOP, Campaign
from crosstrain.campaign.entries import Entry, Visibility
from crosstrain.campaign.receipt import Receipt
from crosstrain.campaign.state import TABLE, Writes
from crosstrain.campaign.visibility import default_visibility
from crosstrain.core.answer import Answer, as_json
from crosstrain.core.dice import Choices, Dice
from crosstrain.core.scene import Change, Request
from crosstrain.mastery.ordering import Order
from crosstrain.rulesets import Result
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
    """A test, or with an `order` a craft. A player's can call on no non-player character."""
    with campaign.writing():
        game = campaign.game()
        made = make(game.for_players() if by_player else game, request, dice, order, choices)
        return _record(campaign, made, made.result.changes, visibility)


def roll_all(
    campaign: Campaign, request: Request, dice: Dice, visibility: Visibility | None, npcs: bool = False
) -> Answer:
    """An entry for each character. The opponent rolls once, and so tires once."""
    with campaign.writing():
        made = make_round(campaign.game(), request, dice, npcs)
        answers: dict[str, Answer] = {}
        for name, each in made.rolls.items():
            changes = tuple(change for change in each.result.changes if change.who == name or not answers)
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
        visibility=visibility or default_visibility([side.prepared.roller for side in result.sides]),
        roll=made,
        dice=made.sources,
    )
    entry = campaign.record(entry, campaign.effects(changes) | _remembered(campaign, made))
    return Receipt(entry, as_json(result), tuple(reminders(entry)))


def _remembered(campaign: Campaign, made: Roll) -> Writes:
    """What the table need not be asked again: the workshop's stars, and which field fits a skill."""
    writes: Writes = {}
    if made.order and made.order.workshop != workshop(campaign):
        writes[TABLE, WORKSHOP] = made.order.workshop
    for side in made.result.sides:
        if isinstance(side, fields.Result):
            rulings = {(TABLE, FIT + skill): field for skill, field in side.prepared.rulings.items()}
            writes |= {place: field for place, field in rulings.items() if campaign.state.get(*place) != field}
    return writes


def rollers_of(result: Result) -> tuple[str, ...]:
    return tuple(name for side in result.sides for name in side.prepared.roller.names)


def reminders(entry: Entry) -> Iterator[str]:
    assert entry.roll
    result = entry.roll.result
    for side in result.sides:
        failed_unseen = entry.visibility == "secret" and not side.success and not side.prepared.roller.npc
        if isinstance(side, fields.Result) and side.who and failed_unseen:
            yield f"{side.who}'s player must be told that this roll failed, so that they can bid."
    if isinstance(result, mastery.Crafted) and result.pending:
        yield "It waits for the split of its diamonds."
