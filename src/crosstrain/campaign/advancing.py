"""Between tests: awards, rest, development and purchases."""

from collections.abc import Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from crosstrain import fields, mastery
from crosstrain.campaign.campaign import Campaign
from crosstrain.campaign.receipt import Receipt
from crosstrain.core.answer import as_json
from crosstrain.core.character import C, Character, playing
from crosstrain.core.dice import Dice
from crosstrain.core.errors import Malformed, Refused, Unknown
from crosstrain.core.names import pick
from crosstrain.core.wording import listed
from crosstrain.fields import advancement
from crosstrain.fields.growth import with_language_moved
from crosstrain.fields.rulebook import LANGUAGE_SCIENCE
from crosstrain.mastery import development, fatigue
from crosstrain.mastery.character import GENERAL_FATE
from crosstrain.mastery.fate import with_fate
from crosstrain.mastery.skills import find_name
from crosstrain.rulesets import Game


class Award(Struct, frozen=True):
    """A negative amount takes back. `skill` ties the Fate Points, and `archetype` takes the level."""

    mojo: int = 0
    experience: int = 0
    level: bool = False
    archetype: str | None = None
    fate: int = 0
    skill: str | None = None


def award(campaign: Campaign, who: str | None, given: Award, npcs: bool = False) -> Receipt:
    """To one character, or with None to every player character."""
    if not (given.mojo or given.experience or given.level or given.fate):
        raise Malformed("Say what to award: mojo, experience, a level or Fate.")
    if (given.skill and not given.fate) or (given.archetype and not given.level):
        raise Malformed("A skill goes with an award of Fate, and an archetype with a level.")
    with campaign.writing():
        game = campaign.game()
        changed = [
            _awarded(each, given, game) for each in _chosen(game if who or npcs else game.for_players(), who, Character)
        ]
        due = (advancement.level_due(each) for each, _ in changed if isinstance(each, fields.Character))
        return Receipt(campaign.record_sheets("award", changed), notes=tuple(filter(None, due)))


def _awarded(character: Character, given: Award, game: Game) -> tuple[Character, str]:
    gains = []
    if given.fate:
        fated = playing(mastery.Character, character)
        source = str(find_name(given.skill, fated.mls, game.rulesets.mastery.rulebook)) if given.skill else GENERAL_FATE
        character = with_fate(fated, source, given.fate)
        gains.append(f"{given.fate:+d} Fate ({source}), now {character.fate.get(source, 0)}")
    for pool, amount in (("mojo", given.mojo), ("experience", given.experience)):
        if amount:
            held = getattr(playing(fields.Character, character), pool)
            if held + amount < 0:
                raise Refused(f"{character.name} has {held} {pool}, so {-amount} cannot be taken.")
            character = replace(character, **{pool: held + amount})
            gains.append(f"{amount:+d} {pool}, now {held + amount}")
    if given.level:
        before = playing(fields.Character, character)
        character = advancement.levelled(before, given.archetype)
        gains.append(f"level {character.total_level} and {character.mojo - before.mojo:+d} mojo, now {character.mojo}")
    return character, f"{character.name} gets {listed(gains)}"


def rest(campaign: Campaign, length: str, who: str | None = None) -> Receipt:
    taken = fatigue.RESTS[pick(length, fatigue.RESTS, "rest")]
    with campaign.writing():
        changed = []
        resting = _chosen(campaign.game(), who, mastery.Character)
        # Bystanders who were not tired would only crowd the entry.
        for character in [each for each in resting if each.total_fatigue or not each.npc] or resting:
            after = fatigue.rested(character, taken)
            eased = f" (fatigue {character.total_fatigue} to {after.total_fatigue})" * bool(character.total_fatigue)
            changed.append((after, f"{character.name} takes {taken.name}{eased}"))
        limit = f"Such a rest counts {taken.limit}; the GM keeps the clock."
        return Receipt(campaign.record_sheets("rest", changed), notes=(limit,))


def flag(campaign: Campaign, who: str, skills: Iterable[str]) -> Receipt:
    with campaign.writing():
        game = campaign.game()
        character = playing(mastery.Character, game.party[who])
        flagged = {development.flaggable(character, typed, game.rulesets.mastery.rulebook) for typed in skills}
        if not flagged:
            raise Malformed("Name a skill to flag.")
        words = f"{character.name} flags {listed(sorted(flagged))} for development"
        return Receipt(
            campaign.record_sheets("flag", [(replace(character, flagged=character.flagged | flagged), words)])
        )


def develop(campaign: Campaign, who: str | None, dice: Dice) -> Receipt | None:
    """Rolls for every flagged skill. With none flagged there is nothing to log."""
    with campaign.writing():
        game, throw = campaign.game(), dice.throw()
        flagged = [each for each in _chosen(game, who, mastery.Character) if each.flagged]
        rolled = [development.developed(each, throw, game.rulesets.mastery.rulebook) for each in flagged]
        dice.refuse_spare()
        if not rolled:
            return None
        changed = [(character, "; ".join(map(str, results))) for character, results in rolled]
        entry = campaign.record_sheets("develop", changed, dice=throw.sources)
        return Receipt(entry, {"results": [as_json(result) for _, results in rolled for result in results]})


def buy(campaign: Campaign, who: str, purchase: str) -> Receipt:
    with campaign.writing():
        game = campaign.game()
        character, rulebook = playing(fields.Character, game.party[who]), game.rulesets.fields.rulebook
        step = advancement.find_purchase(purchase, character, rulebook)
        after, paid = advancement.purchased(character, step, rulebook)
        what = step if step.skill else f"{step} {after.fields[step.field].bonus:+d}"
        entry = campaign.record_sheets(
            "buy", [(after, f"{after.name} buys {what} for {paid.cost} mojo, leaving {after.mojo}")]
        )
    opened = step.field == LANGUAGE_SCIENCE and step.field not in character.fields
    offer = [f"The native language may now move to {LANGUAGE_SCIENCE}, free: move-language."] * opened
    return Receipt(entry, {"cost": paid.cost, "mojo": after.mojo}, (*paid.notes, *offer))


def move_language(campaign: Campaign, who: str) -> Receipt:
    with campaign.writing():
        character = with_language_moved(playing(fields.Character, campaign.game().party[who]))
        assert character.native
        words = f"{character.name} moves {character.native.language} to {LANGUAGE_SCIENCE}"
        return Receipt(campaign.record_sheets("move", [(character, words)]))


def _chosen(game: Game, who: str | None, kind: type[C]) -> Sequence[C]:
    if not game.party:
        raise Unknown("The campaign has no such character yet.", hint="Bring some in with import or add.")
    return [playing(kind, character) for character in ([game.party[who]] if who else game.party.values())]
