"""Bidding mojo on a failed roll. No refusal here gives away the target, which may be secret."""

from collections.abc import Iterator
from typing import ClassVar

from msgspec.structs import replace

from crosstrain.core.answer import as_json
from crosstrain.core.errors import Malformed, Refused
from crosstrain.core.facts import Fact
from crosstrain.core.move import Edit, Offer, Outcome, RollMove, RollSituation
from crosstrain.core.names import proper
from crosstrain.core.request import Hint
from crosstrain.core.roll import Roll
from crosstrain.core.wording import listed
from crosstrain.fields.advancement import level_due
from crosstrain.fields.character import Character
from crosstrain.fields.fitting import MOST_SKILLS
from crosstrain.fields.grading import EXPERIENCE_A_MOJO, Result
from crosstrain.fields.rulebook import Rulebook

At = RollSituation[Character, Rulebook]


def bid_role(result: Result, character: Character, *, overruled: bool = False) -> str:
    """The choice that a bid on this roll would make. Raises `Refused` where there can be none."""
    if result.success:
        raise Refused(f"{character.name}'s roll succeeded, so there is nothing to bid on.")
    if result.steps[-1].bid is not None:
        raise Refused(f"{character.name} has bid on that d20 already, and there is one bid for each.")
    if not overruled and not result.prepared.steps[len(result.steps) - 1].archetypal:
        scores = listed(character.archetypal_scores, "or")
        raise Refused(
            f"Bids are for archetypal rolls: {character.name}'s {scores}, or a skill held in an archetypal field.",
            hint=Hint("The Guide can allow it", options={"overrule": "REASON"}),
        )
    return result.prepared.bid_role(len(result.steps))


def refuse_overbid(mojo: int, character: Character) -> None:
    if mojo < 1:
        raise Malformed("A bid is 1 mojo or more.")
    if mojo > character.mojo:
        raise Refused(f"A bid of {mojo} is more than the {character.mojo} mojo that {character.name} holds.")


class Bid(RollMove, frozen=True):
    """With `overrule`, the Guide's reason, the roll need not be archetypal, nor of this evening."""

    rules: ClassVar = "fields"
    kind: ClassVar = "bid"
    what: ClassVar = "Bidding mojo"
    dice: ClassVar = (20,) * MOST_SKILLS

    mojo: int
    overrule: str | None = None

    @property
    def overruled(self) -> bool:
        return self.overrule is not None

    def suits(self, at: At) -> bool:
        return not at.side.success

    def play(self, at: At) -> Outcome:
        before = at.character
        role = bid_role(_result(at), before, overruled=self.overruled)
        refuse_overbid(self.mojo, before)
        roll = at.roll.after({role: self.mojo}, at.dice)
        spent = _spent(roll) - _spent(at.roll)
        words = f"{before.name} bids {self.mojo} mojo, and "
        words += f"wins, spending {spent}" if spent else "loses, spending nothing"
        if self.overrule is not None:
            words += f". The Guide allows it: {proper(self.overrule, 'reason')}"
        # The result's own changes take the mojo, so this sheet is only for telling.
        after = replace(before, mojo=before.mojo - spent, experience=before.experience + spent * EXPERIENCE_A_MOJO)
        data = {"spent": spent, "mojo": after.mojo, "experience": after.experience, "result": as_json(roll.result)}
        purse = f"{after.name} has {after.mojo} mojo and {after.experience:,} experience."
        return Outcome([Edit(before, words, words)], roll, data=data, notes=[*filter(None, (purse, level_due(after)))])


def offers(at: At) -> Iterator[Offer]:
    try:
        result = _result(at)
        bid_role(result, at.character, overruled=at.by_gm)
    except Refused:
        return
    if at.character.mojo:
        detail = f"It failed by {result.steps[-1].shortfall}." if at.in_sight else ""
        amount = Fact(name="mojo", kind="number", lowest=1, highest=at.character.mojo, required=True, label="Mojo")
        yield Offer("Bid", Bid(1), detail, [amount])


def _result(at: At) -> Result:
    if not isinstance(at.side, Result):
        raise Refused("Mojo is bid on a d20 roll, and these were plain dice.")
    return at.side


def _spent(roll: Roll) -> int:
    return -sum(change.amount for change in roll.result.changes if change.key == "mojo")
