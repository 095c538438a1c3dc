"""Which score is rolled. That is the Guide's call, so we suggest one and never choose."""

from msgspec.structs import replace

from crosstrain.core.errors import Ambiguous
from crosstrain.core.names import beginning, only, refuse_slip, same
from crosstrain.core.notation import DIFFICULTIES, Quoted, Rated, Secondary, Side
from crosstrain.core.request import Remedy, Request
from crosstrain.core.wording import listed
from crosstrain.fields.abilities import ABILITIES, SAVES, SCORES
from crosstrain.fields.character import Character
from crosstrain.fields.fitting import fits
from crosstrain.fields.naming import Named, Namer
from crosstrain.fields.rulebook import KINDS, Rulebook, kind_of

# Where the action usually decides otherwise than the field's kind does.
USUAL_SCORES = {"Tracking": ("Perception",), "Athletic Art": ("Agility", "Strength")}


def find_score(typed: str, namer: Namer) -> str | None:
    """An ability or a saving roll, by its name or a unique beginning that is not itself a skill."""
    if score := same(typed, SCORES):
        return score
    if namer.knows(typed):
        return None
    if scores := beginning(typed, SCORES):
        return only(typed, scores)
    refuse_slip(typed, SCORES)
    return None


def refuse_score_as_skill(typed: str, namer: Namer) -> None:
    """In the parentheses, a score would otherwise pass for a skill that nobody has, and cost a roll of its own."""
    if isinstance(typed, Quoted) or namer.knows(typed) or beginning(typed, namer.names):
        score = same(typed, ABILITIES)
    else:
        score = find_score(typed, namer)
    if score in SAVES:
        raise Ambiguous(f"{score} is a saving roll, and so goes first. If it is a skill here, put it in double quotes.")
    if score:
        raise Ambiguous(f'How much does {score} contribute? Write "{score} major" or "{score} minor".')


def which_score(side: Side, character: Character | None, namer: Namer) -> Ambiguous:
    """The question for a side that begins with no score, with a roll for each likely answer."""
    first, _, rest = side.tested.name.partition(" ")
    score = same(first, SCORES)
    if score and not namer.knows(side.tested.name):
        cause = (
            f'What is "{rest}"? A skill goes in parentheses after {score}, '
            f"and a difficulty is {listed(map(str.lower, DIFFICULTIES), 'or')}."
        )
        return Ambiguous(cause, remedies=[_roll(side, score, namer.find(rest))])
    named = namer.find(side.tested.name)
    usual = _usual_scores(named, character, namer.rulebook)
    choice = f"usually {listed(usual, 'or')}" if usual else listed(ABILITIES, "or")
    return Ambiguous(
        f"{named} is rolled with an ability or a saving roll, and which is the Guide's call: {choice}.",
        remedies=[_roll(side, score, named) for score in usual or ABILITIES],
    )


def _usual_scores(named: Named, character: Character | None, rulebook: Rulebook) -> list[str]:
    fields = [fit.field for fit in fits(character, named, rulebook)]
    by_action = [score for name in (named.skill, *fields) for score in USUAL_SCORES.get(name, ())]
    by_kind = [score for field in fields for score in KINDS.get(kind_of(field) or "", ())]
    return list(dict.fromkeys(by_action + by_kind))


def _roll(side: Side, score: str, named: Named) -> Remedy:
    called = (Secondary((Rated(named.spelt()),)), *side.secondaries)
    rolled = replace(side, tested=replace(side.tested, name=score), secondaries=called)
    return Remedy(f"With {score}", Request(str(rolled.unclaimed()), str(side.tested.by[0]) if side.tested.by else None))
