"""Bidding mojo on a failed roll. No refusal here gives away the target, which may be secret."""

from crosstrain.core.errors import Malformed, Refused
from crosstrain.core.wording import listed
from crosstrain.fields.character import Character
from crosstrain.fields.grading import Result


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
            hint="The Guide can allow it with --overrule REASON.",
        )
    return result.prepared.bid_role(len(result.steps))


def refuse_overbid(mojo: int, character: Character) -> None:
    if mojo < 1:
        raise Malformed("A bid is 1 mojo or more.")
    if mojo > character.mojo:
        raise Refused(f"A bid of {mojo} is more than the {character.mojo} mojo that {character.name} holds.")
