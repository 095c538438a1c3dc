"""Bidding mojo on a failed roll. No refusal here gives away the target, which may be secret."""

from collections.abc import Iterator
from typing import ClassVar

from msgspec.structs import replace

from crosstrain.core.answer import as_json
from crosstrain.core.errors import Malformed, Refused
from crosstrain.core.facts import Fact
from crosstrain.core.move import Edit, Offer, Outcome, RollMove, RollSituation
from crosstrain.core.names import proper
from crosstrain.core.phrases import listed
from crosstrain.core.request import Hint
from crosstrain.fields.character import Character
from crosstrain.fields.fit import MOST_SKILLS
from crosstrain.fields.rulebook import Rulebook
from crosstrain.fields.success import Effort, Result

At = RollSituation[Character, Rulebook]

NOT_ARCHETYPAL = "This roll is not archetypal, so a bid needs the Guide's word."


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
        """Of a group, those who may bid. If nobody may, any who failed, so that the refusal can say why."""
        if not isinstance(at.side, Result) or at.side.success:
            return False
        efforts = at.side.open_to_bids
        able = [effort for effort in efforts if effort.archetypal or self.overruled]
        return not efforts or at.name in [effort.who for effort in able or efforts[:1]]

    def play(self, at: At) -> Outcome:
        before, result = at.character, self._checked(at)
        number = len(result.steps)
        roll = at.roll.after(result.prepared.bid(number, at.name, self.mojo), at.dice)
        spent = _result(replace(at, roll=roll)).steps[number - 1].spent
        words = f"{before.name} bids {self.mojo} mojo, and "
        words += f"wins, spending {spent}" if spent else "loses, spending nothing"
        if self.overrule is not None:
            words += f". The Guide allows it: {proper(self.overrule, 'reason')}"
        # The result's own changes take the mojo, so this sheet is only for telling.
        earned = spent * result.prepared.experience_a_mojo
        after = replace(before, mojo=before.mojo - spent, experience=before.experience + earned)
        data = {"spent": spent, "mojo": after.mojo, "experience": after.experience, "result": as_json(roll.result)}
        purse = f"{after.name} has {after.mojo} mojo and {after.experience:,} experience."
        notes = [*filter(None, (purse, at.rulebook.level_due(after)))]
        return Outcome([Edit(before, words, words)], roll, data=data, notes=notes)

    def _checked(self, at: At) -> Result:
        character, result = at.character, _result(at)
        if self.overruled and not at.by_gm:
            raise Refused("Only the Guide can allow a bid that the rules do not.")
        if result.success:
            raise Refused(f"{character.name}'s roll succeeded, so there is nothing to bid on.")
        if not result.open_to_bids:
            raise Refused("That d20 has had its bid already, and there is one for each.")
        if (effort := _effort(at)) is None:
            raise Refused(f"That d20 was not {character.name}'s. Only whoever rolled a step can bid on it.")
        if not (effort.archetypal or self.overruled):
            own = character.archetypal_scores
            scores = f"{character.name}'s {listed(own, 'or')}, or " if own else ""
            raise Refused(
                f"Bids are for archetypal rolls: {scores}a skill held in an archetypal field.",
                hint=Hint("The Guide can allow it", options={"overrule": "REASON"}),
            )
        if self.mojo < 1:
            raise Malformed("A bid is 1 mojo or more.")
        if self.mojo > character.mojo:
            raise Refused(f"A bid of {self.mojo} is more than the {character.mojo} mojo that {character.name} holds.")
        return result


def offers(at: At) -> Iterator[Offer]:
    if (effort := _effort(at)) is None:
        return
    held = at.character.mojo
    if not held:
        yield Offer(f"{at.character.name} has no mojo to bid.")
    elif not (effort.archetypal or at.by_gm):
        yield Offer(NOT_ARCHETYPAL)
    else:
        result = _result(at)
        shortfall = result.steps[-1].shortfall
        failed = f"It failed by {shortfall}" if at.in_sight else "It failed"
        facts = [Fact("mojo", "number", lowest=1, highest=held, required=True, label="Mojo")]
        if not effort.archetypal:
            facts.append(Fact("overrule", "text", required=True, label="Why it is allowed", help=NOT_ARCHETYPAL))
        bid = Bid(min(shortfall, held) if at.in_sight else 1)
        dice = "Next step's die" if len(result.steps) < len(result.prepared.steps) else ""
        yield Offer("Bid", bid, f"{failed}, and {at.character.name} has {held} mojo.", facts, dice)


def reminders(at: At) -> Iterator[str]:
    if _effort(at):
        yield f"{at.character.name}'s player must be told that this roll failed, so that they can bid."


def _effort(at: At) -> Effort | None:
    """The character's part in a d20 that is open to a bid."""
    efforts = at.side.open_to_bids if isinstance(at.side, Result) else ()
    return next((effort for effort in efforts if effort.who == at.name), None)


def _result(at: At) -> Result:
    if not isinstance(at.side, Result):
        raise Refused("Mojo is bid on a d20 roll, and these were plain dice.")
    return at.side
