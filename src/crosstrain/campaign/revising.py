"""The choices that a result leaves open: Fate, a bid, and the split of a craft's diamonds."""

from msgspec.structs import replace

from crosstrain import fields, mastery
from crosstrain.campaign.campaign import Campaign
from crosstrain.campaign.entries import Entry
from crosstrain.campaign.receipt import Receipt
from crosstrain.campaign.rolling import is_waiting, receipt_for
from crosstrain.campaign.standing import Standing, Target, find
from crosstrain.core.answer import as_json
from crosstrain.core.character import playing
from crosstrain.core.dice import Dice
from crosstrain.core.errors import Refused
from crosstrain.core.names import proper
from crosstrain.core.wording import counted
from crosstrain.fields import bidding
from crosstrain.fields.advancement import level_due
from crosstrain.mastery import fate
from crosstrain.mastery.craft.piece import FASTER
from crosstrain.mastery.craft.order import refuse_faster
from crosstrain.mastery.success import spelt_out
from crosstrain.game import Game, Side
from crosstrain.rulesets.rolls import Roll


def awaits_choice(roll: Roll, side: Side) -> bool:
    """Whether this side's Fate Test was a CS, and its player has yet to spend or keep the point."""
    return isinstance(side, mastery.Result) and side.prepared.seat in roll.fate_tests and side.fated is None


def _has_choice(roll: Roll) -> bool:
    return any(awaits_choice(roll, side) for side in roll.result.sides)


def choice_waits(campaign: Campaign, target: Target) -> bool:
    return _has_choice(find(campaign, target).roll)


def fate_sources(game: Game, roll: Roll, side: Side) -> list[str]:
    """The Fate Points that this side could call on. Raises `Refused` if there is none."""
    character = playing(mastery.Character, game.party[side.who or ""])
    assert isinstance(side, mastery.Result)
    if isinstance(roll.result, mastery.Worked):
        raise Refused("Fate changes one result, and days of work are many. Craft the article alone to call on it.")
    if awaits_choice(roll, side):
        raise Refused(f"{side.who} has yet to spend or keep the point.", hint="Use fate --spend or fate --keep.")
    if side.prepared.seat in roll.fate_tests:
        raise Refused(f"{side.who} has tried Fate on that roll, and a result is fated once.")
    return fate.fate_sources(character, side.prepared, game.rulesets.mastery.rulebook)


def try_fate(
    campaign: Campaign, target: Target, dice: Dice, source: str | None = None, spend: bool | None = None
) -> Receipt:
    """Makes the Fate Test. After a CS it waits, unless `spend` says beforehand what to do."""
    campaign.require("mastery", "Fate")
    with campaign.writing():
        game, standing = campaign.game(), find(campaign, target)
        side, who = standing.side(lambda side: not side.prepared.roller.npc)
        source = fate.chosen_source(fate_sources(game, standing.roll, side), source)
        throw = dice.throw()
        test = fate.fate_test(playing(mastery.Character, game.party[who]), source, throw("fate", 100))
        roll = replace(
            standing.roll,
            fate_tests=standing.roll.fate_tests | {side.prepared.seat: test},
            sources=tuple(sorted(throw.sources.union(standing.roll.sources))),
        )
        tried = f"calls on Fate (rolled {test.roll} against {test.target}, {spelt_out(test.outcome)}) and "
        return _settle_fate(campaign, replace(standing, roll=roll), side, dice, spend, tried)


def choose_fate(campaign: Campaign, target: Target, dice: Dice, spend: bool) -> Receipt:
    """Spends or keeps the point after a CS."""
    campaign.require("mastery", "Fate")
    with campaign.writing():
        standing = find(campaign, target, _has_choice)
        side, _ = standing.side(lambda side: awaits_choice(standing.roll, side))
        if not awaits_choice(standing.roll, side):
            raise Refused("No Fate Test is waiting for a choice.", hint="Make one with: fate.")
        return _settle_fate(campaign, standing, side, dice, spend)


def _settle_fate(
    campaign: Campaign, standing: Standing, side: Side, dice: Dice, spend: bool | None, tried: str = ""
) -> Receipt:
    """Applies the side's Fate Test, or leaves it waiting. `tried` tells of the test, if it has only now been made."""
    assert isinstance(side, mastery.Result) and side.who
    character = playing(mastery.Character, campaign.game().party[side.who])
    test = standing.roll.fate_tests[side.prepared.seat]
    pending = test.needs_choice and spend is None
    choices = {} if pending else {side.prepared.fate_role: test.levels_gained(bool(spend))}
    if not pending and test.takes_point(bool(spend)):
        character = fate.with_fate(character, test.source, -1)
    roll = standing.roll.graded_anew(dice, choices)
    words = f"{side.who} {tried}{_fate_effect(test, spend)}"
    entry = campaign.record(_choice(standing, "fate", roll, words, character.npc), campaign.edits(character))
    data = {
        "fate": as_json(test),
        "pending": pending,
        "fate_points": character.fate_points,
        "result": as_json(roll.result),
    }
    if pending:
        return receipt_for(entry, data, hints=[f"Choose with: fate --spend --entry {entry.root} (or --keep)"])
    return receipt_for(entry, data, [f"{side.who} has {counted(character.fate_points, 'Fate Point')} left."])


def _fate_effect(test: fate.FateTest, spend: bool | None) -> str:
    if test.needs_choice and spend is None:
        return f"may spend the point for {test.levels_gained(True)} levels, or keep it for {test.levels_gained(False)}"
    levels, taken = test.levels_gained(bool(spend)), test.takes_point(bool(spend))
    if levels:
        return f"{'spends' if taken else 'keeps'} the point, for {counted(levels, 'level')}"
    return f"{'loses' if taken else 'keeps'} the point, with no level gained"


def bid(campaign: Campaign, target: Target, mojo: int, dice: Dice, overrule: str | None = None) -> Receipt:
    """Bids on a failed d20. With `overrule`, the Guide's reason, the roll need not be archetypal."""
    campaign.require("fields", "Bidding mojo")
    reason = None if overrule is None else proper(overrule, "reason")
    with campaign.writing():
        standing = find(campaign, target)
        side, who = standing.side(lambda side: not side.success and not side.prepared.roller.npc)
        assert isinstance(side, fields.Result)
        before = playing(fields.Character, campaign.game().party[who])
        role = bidding.bid_role(side, before, overruled=reason is not None)
        bidding.refuse_overbid(mojo, before)
        roll = standing.roll.graded_anew(dice, {role: mojo})
        spent = _mojo_spent(roll) - _mojo_spent(standing.roll)
        words = f"{who} bids {mojo} mojo, and " + (f"wins, spending {spent}" if spent else "loses, spending nothing")
        if reason:
            words += f". The Guide allows it: {reason}"
        writes = campaign.effects(roll.result.changes, reversing=standing.roll.result.changes)
        entry = campaign.record(_choice(standing, "bid", roll, words, before.npc), writes)
        after = playing(fields.Character, campaign.game().party[who])
    data = {"spent": spent, "mojo": after.mojo, "experience": after.experience, "result": as_json(roll.result)}
    purse = f"{who} has {after.mojo} mojo and {after.experience:,} experience."
    return receipt_for(entry, data, filter(None, (purse, level_due(after))))


def _mojo_spent(roll: Roll) -> int:
    return sum(step.spent for side in roll.result.sides if isinstance(side, fields.Result) for step in side.steps)


def split(campaign: Campaign, target: Target, faster: int, dice: Dice) -> Receipt:
    """Settles a waiting craft: `faster` diamonds go on speed, and the rest are rolled in the workshop."""
    campaign.require("mastery", "Crafting")
    refuse_faster(faster)
    with campaign.writing():
        standing = find(campaign, target, is_waiting)
        result = standing.roll.result
        if not isinstance(result, mastery.Crafted) or not result.pending:
            raise Refused("No craft is waiting for its diamonds to be split.", hint="Name an article to craft one.")
        if faster > result.most_faster:
            raise Refused(f"That craft has {counted(result.most_faster, 'diamond')} to put on speed, not {faster}.")
        roll = standing.roll.graded_anew(dice, {FASTER: faster})
        words = f"{result.tested.who or 'the crafter'} puts {counted(faster, 'diamond')} on speed"
        entry = campaign.record(_choice(standing, "split", roll, words, result.tested.prepared.roller.npc), {})
    return receipt_for(entry, as_json(roll.result))


def _choice(standing: Standing, kind: str, roll: Roll, words: str, by_npc: bool) -> Entry:
    """Players are not told what a non-player character chose, nor any entry's number."""
    return standing.revision(kind, roll, f"On {standing.label}, {words}", "" if by_npc else words)
