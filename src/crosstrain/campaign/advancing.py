"""Between tests: awards, rest, development and purchases."""

from collections.abc import Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from crosstrain import fields, mastery
from crosstrain.campaign.campaign import MOST_NAMED, Campaign
from crosstrain.campaign.receipt import Receipt
from crosstrain.core.answer import as_json
from crosstrain.core.character import C, Character, playing
from crosstrain.core.dice import Dice
from crosstrain.core.errors import Malformed, Refused, Unknown
from crosstrain.core.names import pick
from crosstrain.core.validation import LARGEST_POOL
from crosstrain.core.wording import listed
from crosstrain.fields import advancement
from crosstrain.fields.growth import with_language_moved
from crosstrain.fields.rulebook import LANGUAGE_SCIENCE
from crosstrain.mastery import development, fatigue
from crosstrain.mastery.character import GENERAL_FATE
from crosstrain.mastery.fate import with_fate
from crosstrain.mastery.skills import find_name
from crosstrain.game import Game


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
    _refuse_unfit(campaign, given)
    with campaign.writing():
        game = campaign.game()
        receivers = _chosen(game if who or npcs else game.for_players(), who, Character)
        changed = [_awarded(character, given, game) for character in receivers]
        due = (advancement.level_due(each) for each, _ in changed if isinstance(each, fields.Character))
        return Receipt(campaign.record_sheets("award", changed), notes=tuple(filter(None, due)))


def _refuse_unfit(campaign: Campaign, given: Award) -> None:
    if not (given.mojo or given.experience or given.level or given.fate):
        raise Malformed("Say what to award: mojo, experience, a level or Fate.")
    if (given.skill and not given.fate) or (given.archetype and not given.level):
        raise Malformed("A skill goes with an award of Fate, and an archetype with a level.")
    if max(abs(given.mojo), abs(given.experience), abs(given.fate)) > LARGEST_POOL:
        raise Malformed(f"An award is limited to {LARGEST_POOL:,}.")
    if given.fate:
        campaign.require("mastery", "Fate")
    if given.mojo or given.experience or given.level:
        campaign.require("fields", "An award of mojo, experience or a level")


def _awarded(character: Character, given: Award, game: Game) -> tuple[Character, str]:
    if isinstance(character, mastery.Character):
        rulebook = game.rulesets.mastery.rulebook
        source = str(find_name(given.skill, character.mls, rulebook)) if given.skill else GENERAL_FATE
        fated = with_fate(character, source, given.fate)
        return fated, f"{fated.name} gets {given.fate:+d} Fate ({source}), now {fated.fate.get(source, 0)}"
    return _advanced(playing(fields.Character, character), given)


def _advanced(character: fields.Character, given: Award) -> tuple[Character, str]:
    gains = []
    for pool, amount in (("mojo", given.mojo), ("experience", given.experience)):
        held = getattr(character, pool)
        if held + amount < 0:
            raise Refused(f"{character.name} has {held} {pool}, so {-amount} cannot be taken.")
        if amount:
            character = replace(character, **{pool: held + amount})
            gains.append(f"{amount:+d} {pool}, now {held + amount}")
    if given.level:
        before, character = character, advancement.levelled(character, given.archetype)
        gains.append(f"level {character.total_level} and {character.mojo - before.mojo:+d} mojo, now {character.mojo}")
    return character, f"{character.name} gets {', and '.join(gains)}"


def rest(campaign: Campaign, length: str, who: str | None = None) -> Receipt:
    """For one character, or with None for everyone."""
    campaign.require("mastery", "Resting off fatigue")
    taken = fatigue.RESTS[pick(length, fatigue.RESTS, "rest")]

    def wording(names: Sequence[str]) -> str:
        return f"{taken.name.capitalize()} for {listed(names, most=MOST_NAMED)}"

    with campaign.writing():
        everyone = _chosen(campaign.game(), who, mastery.Character)
        # Non-player characters who were not tired would only crowd the entry.
        resting = [each for each in everyone if each.total_fatigue or not each.npc] or everyone
        entry = campaign.record_sheets("rest", [_rested(each, taken) for each in resting], wording=wording)
    return Receipt(entry, notes=(f"Such a rest counts {taken.limit}; the GM keeps the clock.",))


def _rested(character: mastery.Character, taken: fatigue.Rest) -> tuple[Character, str]:
    after = fatigue.rested(character, taken)
    if not character.total_fatigue:
        return after, character.name
    if after.total_fatigue == character.total_fatigue:
        return after, f"{character.name} (fatigue stays {after.total_fatigue})"
    return after, f"{character.name} (fatigue {character.total_fatigue} to {after.total_fatigue})"


def flag(campaign: Campaign, who: str, skills: Iterable[str]) -> Receipt:
    campaign.require("mastery", "Development")
    with campaign.writing():
        game = campaign.game()
        character = playing(mastery.Character, game.party[who])
        flagged = {development.flaggable(character, typed, game.rulesets.mastery.rulebook) for typed in skills}
        if not flagged:
            raise Malformed("Name a skill to flag.")
        words = f"{character.name} flags {listed(sorted(flagged))} for development"
        after = replace(character, flagged=character.flagged | flagged)
        return Receipt(campaign.record_sheets("flag", [(after, words)]))


def develop(campaign: Campaign, who: str | None, dice: Dice) -> Receipt | None:
    """Rolls for every flagged skill. With none flagged there is nothing to log."""
    campaign.require("mastery", "Development")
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
    campaign.require("fields", "Buying with mojo")
    with campaign.writing():
        game = campaign.game()
        character, rulebook = playing(fields.Character, game.party[who]), game.rulesets.fields.rulebook
        step = advancement.find_purchase(purchase, character, rulebook)
        after, paid = advancement.purchased(character, step, rulebook)
        what = step if step.skill else f"{step} {after.fields[step.field].bonus:+d}"
        words = f"{after.name} buys {what} for {paid.cost} mojo, leaving {after.mojo}"
        entry = campaign.record_sheets("buy", [(after, words)])
    data = {"cost": paid.cost, "mojo": after.mojo}
    if step.field == LANGUAGE_SCIENCE and step.field not in character.fields:
        offer = f"The native language may now move to {LANGUAGE_SCIENCE}, free."
        return Receipt(entry, data, (*paid.notes, offer), ("Move it with: move-language",))
    return Receipt(entry, data, paid.notes)


def move_language(campaign: Campaign, who: str) -> Receipt:
    campaign.require("fields", "Moving a language")
    with campaign.writing():
        character = with_language_moved(playing(fields.Character, campaign.game().party[who]))
        assert character.native
        words = f"{character.name} moves {character.native.language} to {LANGUAGE_SCIENCE}"
        return Receipt(campaign.record_sheets("move", [(character, words)]))


def _chosen(game: Game, who: str | None, kind: type[C]) -> Sequence[C]:
    """The one named, or else everyone."""
    if who:
        return [playing(kind, game.party[who])]
    if not game.party:
        raise Unknown("The campaign has no player character yet.", hint="Bring some in with import or add.")
    return game.party.playing(kind)
