"""What bears on every test: conditions, the GM's rulings, and house rules."""

import re
import secrets
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from crosstrain.campaign.campaign import Campaign
from crosstrain.campaign.permissions import actors, as_players_know, gm_only
from crosstrain.campaign.store.records import ConditionRecord, EntryRecord, converted
from crosstrain.campaign.store.state import HOUSE, Writes, condition_place
from crosstrain.campaign.visibility import Receipt, receipt
from crosstrain.core.errors import Ambiguous, Malformed, Refused, Unknown
from crosstrain.core.names import fold, identity, pick, proper
from crosstrain.core.phrases import listed
from crosstrain.core.request import NAME_SOMEONE, Hint
from crosstrain.core.scene import Condition
from crosstrain.core.validation import LARGEST_NUMBER
from crosstrain.game import Game, RuleSets

MOST_TARGETS = 100
MOST_REACHED = 200
MOST_SHOWN = 12
BETWEEN_TARGETS = re.compile(r"\s+(?:and|or|&)\s+", re.IGNORECASE)


@gm_only
def add_condition(campaign: Campaign, condition: Condition, who: Sequence[str] = ()) -> Receipt:
    """`condition.on` is as it was typed. It is for each of `who`, or else as it says itself."""
    with campaign.writing():
        now, game = campaign.now, campaign.now.game
        condition = _checked(condition, game)
        named = actors(campaign, who or condition.who) if who or condition.who else []
        if named and condition.players:
            raise Ambiguous("A condition is either for those who are named, or for the player characters. Choose one.")
        added = [replace(condition, who=name) for name in named] or [condition]
        there = {condition_place(each.name, each.who, each.players): now.conditions[each] for each in now.conditions}
        writes: Writes = {}
        for each in added:
            record = replace(converted(each, ConditionRecord), who=now.ids.get(each.who or ""), id=secrets.token_hex(6))
            place = condition_place(record.name, record.who, record.players)
            if place in there and not there[place].spent:
                raise Refused(f"That condition is there already: {there[place]}. Remove it, or choose another name.")
            writes[place] = record
        reach = {target: game.ruleset().reach(target) for target in condition.on}
        notes = [f"On {target}: {listed(names, most=MOST_REACHED)}." for target, names in reach.items() if names]
        return _record(campaign, "added", added, writes, notes)


def _checked(condition: Condition, game: Game) -> Condition:
    ruleset = game.ruleset()
    if abs(condition.amount) > LARGEST_NUMBER:
        raise Malformed(f"A condition's amount is limited to {LARGEST_NUMBER:,}.")
    if condition.unit and condition.unit not in ruleset.units:
        raise Malformed(f"The {ruleset.name} rules have no {condition.unit}. Give the amount alone.")
    if condition.wound and (condition.unit or condition.amount >= 0):
        raise Malformed("A wound is a plain penalty, such as -10.")
    typed = [piece.strip() for each in condition.on for piece in re.split("[,;]", each) if piece.strip()]
    if len(typed) > MOST_TARGETS or (condition.on and not typed):
        raise Malformed(f"A condition can be on 1 to {MOST_TARGETS} things, or else on everything.")
    on = dict.fromkeys(target for piece in typed for target in _targets(proper(piece), game))
    return replace(condition, name=proper(condition.name), on=tuple(on))


def _targets(typed: str, game: Game) -> Iterator[str]:
    """A whole name wins over an `and` or an `or` inside it."""
    pieces = BETWEEN_TARGETS.split(re.sub(r"^(and|or)\s+", "", typed, flags=re.IGNORECASE))
    try:
        yield game.ruleset().target(typed, game.scene)
    except (Unknown, Ambiguous):
        if pieces == [typed]:
            raise
        yield from (game.ruleset().target(piece, game.scene) for piece in pieces)


@gm_only
def remove_condition(campaign: Campaign, name: str, who: Sequence[str] = (), *, players: bool = False) -> Receipt:
    with campaign.writing():
        conditions = campaign.now.conditions
        name = pick(name, (each.name for each in conditions), "condition")
        named = {record: each for record, each in conditions.items() if identity(each.name) == identity(name)}
        found = _meant(list(named.values()), actors(campaign, who) if who else [], players, campaign.now.game)
        writes: Writes = {condition_place(r.name, r.who, r.players): None for r, each in named.items() if each in found}
        return _record(campaign, "removed", found, writes)


def _meant(named: list[Condition], who: Sequence[str], players: bool, game: Game) -> list[Condition]:
    """With nobody named: everyone's, or else the only one."""
    whose = f'The condition "{named[0].name}" is for {listed(each.whom for each in named)}'
    if not who and not players:
        found = [each for each in named if not each.who and not each.players] or named
        if len(found) > 1:
            raise Ambiguous(f"{whose}. Whose is to be removed?", hint=NAME_SOMEONE)
        return found
    if lacking := [name for name in who if name not in (each.who for each in named)]:
        raise Unknown(f"{whose}, and not for {listed(lacking, 'or')} in particular.")
    theirs = {*who, *(game.party.players() if players else ())}
    if found := [each for each in named if each.who in theirs or (players and each.players)]:
        return found
    raise Unknown(f"{whose}, and not for the player characters in particular.")


def _record(
    campaign: Campaign, verb: str, conditions: Sequence[Condition], writes: Writes, notes: Sequence[str] = ()
) -> Receipt:
    now = campaign.now
    known = [each for each in (as_players_know(each, now.game) for each in conditions) if each]
    record = EntryRecord(
        "condition",
        summary=f"Condition {verb}: {'; '.join(map(str, conditions))}",
        told=f"Condition {verb}: {'; '.join(map(str, known))}" if known else "",
        cast={each.who: now.ids[each.who] for each in conditions if each.who},
        visibility="public" if known else "secret",
    )
    return receipt(campaign, campaign.record(record, writes), notes=notes)


@gm_only
def rulings(campaign: Campaign) -> list[str]:
    """What the GM has ruled, in words."""
    return sorted(map(campaign.now.game.ruleset().ruled, campaign.now.rulings.values()))


@gm_only
def clear_ruling(campaign: Campaign, words: str) -> Receipt:
    """Forgets the one ruling that holds these words, so that the table is asked again."""
    with campaign.writing():
        now = campaign.now
        worded = {now.game.ruleset().ruled(ruling): place for place, ruling in now.rulings.items()}
        holding = [each for each in worded if all(fold(word) in fold(each) for word in words.split() or [" "])]
        found = [words] if words in worded else holding
        if not found:
            raise Unknown(f'No ruling speaks of "{words}".', hint=Hint("See them all", ("list", "rulings")))
        if len(found) > 1:
            raise Ambiguous(f"Which ruling? {len(found)} hold those words: {'; '.join(found[:MOST_SHOWN])}.")
        record = EntryRecord("ruling", f"Ruling cleared: {found[0]}")
        return receipt(campaign, campaign.record(record, {worded[found[0]]: None}))


@gm_only
def set_house(campaign: Campaign, rulesets: RuleSets) -> Receipt:
    """These house rules take the place of any before them. Players hear only that they have changed."""
    changed: list[str] = []
    for key, value in rulesets.house.items():
        changed += value if isinstance(value, dict) else [f"{key} = {value}"]
    words = f"House rules loaded: {listed(map(proper, changed))}" if changed else "House rules cleared"
    record = EntryRecord("house", words, "The house rules have changed", visibility="public")
    return receipt(campaign, campaign.record(record, {HOUSE: rulesets.house or None}), notes=rulesets.remarks)
