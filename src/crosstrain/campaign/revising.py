"""The choices that a result leaves open: Fate, a bid, and the split of a craft's diamonds."""

from msgspec.structs import replace

from crosstrain import fields, mastery
from crosstrain.campaign.campaign import Campaign
from crosstrain.campaign.receipt import Receipt
from crosstrain.campaign.rolling import reminders
from crosstrain.campaign.standing import Standing, Target, find
from crosstrain.core.answer import as_json
from crosstrain.core.character import playing
from crosstrain.core.dice import Dice
from crosstrain.core.errors import Malformed, Refused
from crosstrain.core.names import proper
from crosstrain.core.wording import counted
from crosstrain.fields import bidding
from crosstrain.fields.advancement import level_due
from crosstrain.mastery import fate
from crosstrain.mastery.crafting import FASTER
from crosstrain.mastery.ordering import refuse_faster
from crosstrain.mastery.success import spelt_out
from crosstrain.rulesets import Game, Side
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
    if side.prepared.seat in roll.fate_tests:
        waiting = awaits_choice(roll, side)
        raise Refused(
            f"{side.who} has {'yet to choose' if waiting else 'tried Fate on that roll'}, and a result is fated once.",
            hint="Use fate --spend or fate --keep." * waiting,
        )
    return fate.fate_sources(character, side.prepared, game.rulesets.mastery.rulebook)


def try_fate(
    campaign: Campaign, target: Target, dice: Dice, source: str | None = None, spend: bool | None = None
) -> Receipt:
    """Makes the Fate Test. After a CS it waits, unless `spend` says beforehand what to do."""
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
        words = f"calls on Fate: rolled {test.roll} against {test.target}, {spelt_out(test.outcome)}."
        return _settle_fate(campaign, replace(standing, roll=roll), side, dice, spend, words)


def choose_fate(campaign: Campaign, target: Target, dice: Dice, spend: bool) -> Receipt:
    """Spends or keeps the point after a CS."""
    with campaign.writing():
        standing = find(campaign, target, _has_choice)
        side, _ = standing.side(lambda side: awaits_choice(standing.roll, side))
        if not awaits_choice(standing.roll, side):
            raise Refused("No Fate Test is waiting for a choice.", hint="Make one with: fate.")
        return _settle_fate(campaign, standing, side, dice, spend, "chooses.")


def _settle_fate(
    campaign: Campaign, standing: Standing, side: Side, dice: Dice, spend: bool | None, words: str
) -> Receipt:
    assert isinstance(side, mastery.Result) and side.who
    character = playing(mastery.Character, campaign.game().party[side.who])
    test = standing.roll.fate_tests[side.prepared.seat]
    pending = test.needs_choice and spend is None
    if pending:
        choices, effect = {}, "The point can be spent for 2 levels, or kept for 1"
    else:
        levels, taken = test.levels_gained(bool(spend)), test.takes_point(bool(spend))
        character = fate.with_fate(character, test.source, -1) if taken else character
        choices = {side.prepared.fate_role: levels}
        effect = f"The point is {('spent' if levels else 'lost') if taken else 'kept'}, for {counted(levels, 'level')}"
    roll = standing.roll.graded_anew(dice, choices)
    told = f"{side.who} {words} {effect}"
    entry = standing.revision("fate", roll, f"On {standing.label}, {told}", "" if character.npc else told)
    entry = campaign.record(entry, campaign.edits(character))
    data = {
        "fate": as_json(test),
        "pending": pending,
        "fate_points": character.fate_points,
        "result": as_json(roll.result),
    }
    left = f"{side.who} has {counted(character.fate_points, 'Fate Point')} left."
    return Receipt(entry, data, (*reminders(entry), "Choose with fate --spend or fate --keep." if pending else left))


def bid(campaign: Campaign, target: Target, mojo: int, dice: Dice, overrule: str | None = None) -> Receipt:
    with campaign.writing():
        standing = find(campaign, target)
        side, who = standing.side(lambda side: not side.success)
        character = playing(fields.Character, campaign.game().party[who])
        assert isinstance(side, fields.Result)
        allowed = f". The Guide allows it: {proper(overrule, 'reason')}" if overrule is not None else ""
        role = bidding.bid_role(side, character, overruled=bool(allowed))
        bidding.refuse_overbid(mojo, character)
        roll = standing.roll.graded_anew(dice, {role: mojo})
        writes = campaign.effects(roll.result.changes, standing.roll.result.changes)
        after = roll.result.sides[side.prepared.seat - 1]
        assert isinstance(after, fields.Result)
        spent = after.steps[len(side.steps) - 1].spent
        told = (
            f"{who} bids {mojo} mojo, and {f'wins, spending {spent}' if spent else 'loses, spending nothing'}{allowed}"
        )
        entry = campaign.record(
            standing.revision("bid", roll, f"On {standing.label}, {told}", "" if character.npc else told), writes
        )
        character = playing(fields.Character, campaign.game().party[who])
    data = {"spent": spent, "mojo": character.mojo, "experience": character.experience, "result": as_json(roll.result)}
    purse = f"{who} has {character.mojo} mojo and {character.experience:,} experience."
    return Receipt(entry, data, tuple(filter(None, (purse, level_due(character), *reminders(entry)))))


def is_waiting(roll: Roll) -> bool:
    return isinstance(roll.result, mastery.Crafted) and roll.result.pending


def split(campaign: Campaign, target: Target, faster: int, dice: Dice) -> Receipt:
    """Settles a waiting craft: `faster` diamonds go on speed, and the rest are rolled in the workshop."""
    refuse_faster(faster)
    with campaign.writing():
        standing = find(campaign, target, is_waiting)
        result = standing.roll.result
        if not isinstance(result, mastery.Crafted) or not result.pending:
            raise Refused("No craft is waiting for its diamonds to be split.", hint="Name an article to craft one.")
        if faster > result.most_faster:
            raise Malformed(f"That craft has {counted(result.most_faster, 'diamond')} to put on speed, not {faster}.")
        roll = standing.roll.graded_anew(dice, {FASTER: faster})
        told = f"{counted(faster, 'diamond')} on speed"
        entry = campaign.record(standing.revision("split", roll, f"On {standing.label}, {told}", told), {})
    return Receipt(entry, as_json(roll.result))
