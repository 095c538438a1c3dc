"""What bears on every test: conditions, and house rules."""

from collections.abc import Sequence

from crosstrain.campaign.campaign import CONDITION, HOUSE, Campaign
from crosstrain.campaign.entries import Entry
from crosstrain.campaign.receipt import Receipt
from crosstrain.campaign.state import TABLE
from crosstrain.core.errors import Ambiguous, Malformed, Refused, Unknown
from crosstrain.core.names import fold, identity, pick, proper
from crosstrain.core.condition import Condition
from crosstrain.core.validation import LARGEST_NUMBER
from crosstrain.core.wording import listed
from crosstrain.game import Game, RuleSets


def place_of(condition: Condition) -> tuple[str, str]:
    return TABLE, f"{CONDITION}{fold(condition.name)}/{identity(condition.who or '')}"


def add_condition(
    campaign: Campaign, name: str, amount: int, who: str | None = None, on: Sequence[str] = (), secret: bool = False
) -> Receipt:
    if abs(amount) > LARGEST_NUMBER:
        raise Malformed(f"A condition's amount is limited to {LARGEST_NUMBER:,}.")
    with campaign.writing():
        game = campaign.game()
        tests = dict.fromkeys(game.ruleset().testable(proper(typed), game.scene) for typed in on)
        condition = Condition(proper(name), amount, who and game.party.full_name(who), tuple(tests), secret)
        if standing := [each for each in game.scene.conditions if place_of(each) == place_of(condition)]:
            raise Refused(f"The condition {standing[0]} stands already. Remove it first, or choose another name.")
        return _record(campaign, game, condition, "added", condition)


def remove_condition(campaign: Campaign, name: str, who: str | None = None) -> Receipt:
    with campaign.writing():
        game = campaign.game()
        name = pick(name, (each.name for each in game.scene.conditions), "condition")
        named = [each for each in game.scene.conditions if fold(each.name) == fold(name)]
        owner = identity(game.party.full_name(who) if who else "")
        found = [each for each in named if identity(each.who or "") == owner]
        if not found and not who:
            found = named  # None is for everyone, so a character's own is meant.
        if not found:
            raise Unknown(f"{who} has no {name} of their own: there is {listed(named)}.")
        if len(found) > 1:
            raise Ambiguous(f"Whose {name}: {listed((each.who for each in found), 'or')}?", hint="Use --as WHO.")
        return _record(campaign, game, found[0], "removed", None)


def _record(campaign: Campaign, game: Game, condition: Condition, verb: str, value: Condition | None) -> Receipt:
    words = f"Condition {verb}: {condition}"
    who = (condition.who,) if condition.who else ()
    known = set(map(identity, game.party.players()))
    hidden = condition.secret or not known.issuperset(map(identity, who))
    entry = Entry("condition", words, "" if hidden else words, who, "secret" if hidden else "public")
    return Receipt(campaign.record(entry, {place_of(condition): value}))


def set_house(campaign: Campaign, rulesets: RuleSets) -> Receipt:
    """These house rules take the place of any before them."""
    changed: list[str] = []
    for key, value in rulesets.house.items():
        changed += value if isinstance(value, dict) else [f"{key} = {value}"]
    words = f"House rules loaded: {listed(map(proper, changed))}" if changed else "House rules cleared"
    entry = Entry("house", words, words, visibility="public")
    return Receipt(campaign.record(entry, {(TABLE, HOUSE): rulesets.house or None}))
