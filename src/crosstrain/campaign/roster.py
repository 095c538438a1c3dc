"""Starting a campaign, and the characters who come, go and are corrected."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace as with_changes

from crosstrain.campaign.campaign import MOST_NAMED, Campaign
from crosstrain.campaign.conditions import place_of
from crosstrain.campaign.receipt import Receipt
from crosstrain.campaign.state import Writes
from crosstrain.campaign.store import creating
from crosstrain.core.answer import as_json
from crosstrain.core.character import Character, playing
from crosstrain.core.errors import Ambiguous, Malformed, Refused
from crosstrain.core.names import identity, proper
from crosstrain.core.party import refuse_crowd
from crosstrain.core.wording import counted, listed
from crosstrain.files.loading import Loader, Skipped
from crosstrain.game import KINDS

MOST_REASONS = 20


def start(path: Path, rules: str, demo: bool = False) -> None:
    """Makes the file, whole or not at all. With `demo` it holds the sample party."""
    with creating(path, proper(path.stem), rules) as store:
        campaign = Campaign(store)
        if demo:
            loader = Loader(campaign.game().rulesets)
            loader.add_demo(rules)
            import_(campaign, loader)


def import_(campaign: Campaign, loader: Loader, *, npc: bool = False, replace: bool = False) -> Receipt:
    """All that `loader` found of this campaign's rules, or nothing."""
    characters, skipped = _sorted_out(loader, campaign.rules)
    reasons = [f"Skipped {each.file}: {each.reason}" for each in skipped]
    if not characters:
        none = f"There is no character of the {campaign.rules} rules to import."
        raise Malformed("\n".join([none, *reasons[:MOST_REASONS]]))
    if npc:
        characters = [with_changes(character, npc=True) for character in characters]
    entry = admit(campaign, characters, replace=replace).entry
    data = {"imported": [character.name for character in characters], "skipped": as_json(skipped)}
    return Receipt(entry, data, (f"{counted(len(characters), 'character')} imported.", *reasons, *loader.remarks_on()))


def _sorted_out(loader: Loader, rules: str) -> tuple[list[Character], list[Skipped]]:
    characters, skipped = [], list(loader.skipped)
    for namesakes in loader.namesakes():
        ours = [found for found in namesakes if found.character.rules == rules]
        if len(ours) > 1:
            files = listed(found.file for found in ours)
            raise Ambiguous(f"{files} each hold a different {ours[0].character.name}. Rename one, or leave it out.")
        characters += [found.character for found in ours]
        skipped += [
            Skipped(found.file, f"{found.character.name} is made for the {found.character.rules} rules.")
            for found in namesakes
            if found.character.rules != rules
        ]
    return characters, skipped


def admit(campaign: Campaign, characters: Sequence[Character], *, replace: bool = False) -> Receipt:
    """Brings them in as one entry. With `replace`, each takes the place of any namesake."""
    with campaign.writing():
        present = {identity(name): member for name, member in campaign.game().party.roster.items()}
        if not replace and (taken := [each.name for each in characters if identity(each.name) in present]):
            raise Refused(f"The campaign has {listed(taken, most=5)} already.", hint="To overwrite, add --replace.")
        refuse_crowd(len(present.keys() | {identity(each.name) for each in characters}))
        writes: Writes = {}
        changed = []
        for character in characters:
            playing(KINDS[campaign.rules].kind, character)
            former = present.get(identity(character.name))
            if former and former.npc:
                # A fresh copy of a hidden character's file must not bring it into the open.
                character = with_changes(character, npc=True)
            writes |= campaign.replacement(character.name, character)
            changed.append((character, _newcomer(character, replaces=former is not None)))
        return Receipt(campaign.record_sheets("import", changed, writes, wording=_joining))


def _newcomer(character: Character, replaces: bool) -> str:
    marks = [mark for mark, holds in (("NPC", character.npc), ("replacing the old sheet", replaces)) if holds]
    return f"{character.name} ({', '.join(marks)})" if marks else character.name


def _joining(names: Sequence[str]) -> str:
    return f"{listed(names, most=MOST_NAMED)} {'joins' if len(names) == 1 else 'join'}"


def remove(campaign: Campaign, who: str) -> Receipt:
    """The character's own conditions go with it."""
    with campaign.writing():
        game = campaign.game()
        character = game.party[who]
        own = [each for each in game.scene.conditions if each.who and each.bears_on([character.name])]
        writes = campaign.replacement(character.name, None) | dict.fromkeys(map(place_of, own))
        return Receipt(campaign.record_sheets("remove", [(character, f"{character.name} leaves")], writes))


def correct(campaign: Campaign, who: str, text: str) -> Receipt:
    """Writes `Stealth 80` on a sheet."""
    with campaign.writing():
        game = campaign.game()
        character, changes = game.ruleset().corrected(game.party[who], text)
        return Receipt(campaign.record_sheets("set", [(character, f"{character.name}: {', '.join(changes)}")]))


def mark_npc(campaign: Campaign, who: str, npc: bool) -> Receipt:
    with campaign.writing():
        character = with_changes(campaign.game().party[who], npc=npc)
        words = f"{character.name} is now a {'non-player' if npc else 'player'} character"
        return Receipt(campaign.record_sheets("set", [(character, words)]))
