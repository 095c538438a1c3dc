"""What to improve: the next Index of each rating that a test reads from the tester's own sheet."""

from collections.abc import Iterator
from math import ceil

from msgspec.structs import replace

from crosstrain.core.notation import Side
from crosstrain.core.ruleset import Improvement
from crosstrain.mastery.character import Character
from crosstrain.mastery.rating import ATTRIBUTES, ML_PER_SCORE
from crosstrain.mastery.rulebook import Rulebook
from crosstrain.mastery.skills import rating_of


def improvements(character: Character, side: Side, rulebook: Rulebook) -> Iterator[Improvement]:
    lent = (option for secondary in side.secondaries for option in secondary.options if not option.by)
    names = dict.fromkeys(rated.name for rated in (side.tested, *lent) if rated.number is None)
    for name in names:
        rating = rating_of(character, name, rulebook)
        ml = (rating.index + 1) * 10
        step, price = f"{rating.name} to Index {rating.index + 1}", f"{ml - rating.ml} ML"
        if rating.name in ATTRIBUTES:
            score = ceil(ml / ML_PER_SCORE)
            raised = replace(character, scores=character.scores | {rating.name: score})
            yield Improvement(step, f"{price} (score {score})", raised)
        else:
            yield Improvement(step, price, replace(character, mls=character.mls | {rating.name: ml}))
