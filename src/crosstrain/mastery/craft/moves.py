"""The moves of the trades."""

from collections.abc import Iterator
from typing import ClassVar

from crosstrain.core.answer import as_json
from crosstrain.core.errors import Refused
from crosstrain.core.move import Edit, Offer, Outcome, RollMove, RollSituation
from crosstrain.core.wording import counted
from crosstrain.mastery.character import Character
from crosstrain.mastery.craft.order import refuse_faster
from crosstrain.mastery.craft.piece import FASTER, Crafted
from crosstrain.mastery.rulebook import Rulebook


class Split(RollMove, frozen=True):
    """Settles a waiting craft: `faster` diamonds go on speed, and the rest are rolled in the workshop."""

    rules: ClassVar = "mastery"
    kind: ClassVar = "split"
    what: ClassVar = "Crafting"
    dice: ClassVar = (10,) * 5
    final: ClassVar = False

    faster: int

    @property
    def settles(self) -> bool:
        return True

    def play(self, at: RollSituation[Character, Rulebook]) -> Outcome:
        refuse_faster(self.faster)
        result = at.roll.result
        if not isinstance(result, Crafted) or not result.pending:
            raise Refused("No craft is waiting for its diamonds to be split.")
        if self.faster > result.most_faster:
            most = counted(result.most_faster, "diamond")
            raise Refused(f"That craft has {most} to put on speed, not {self.faster}.")
        roll = at.roll.after({FASTER: self.faster}, at.dice)
        words = f"{at.name} puts {counted(self.faster, 'diamond')} on speed"
        return Outcome([Edit(at.character, words, words)], roll, data=as_json(roll.result))


def offers(at: RollSituation[Character, Rulebook]) -> Iterator[Offer]:
    if isinstance(result := at.roll.result, Crafted) and result.pending:
        for faster in range(result.most_faster + 1):
            detail = f"{faster * 10}% less time" if faster else "All on quality"
            yield Offer(f"{faster or 'None'} on speed", Split(faster), detail)
