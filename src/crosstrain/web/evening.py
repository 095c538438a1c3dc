"""The end of an evening: what was played, and what is due."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import timedelta
from itertools import islice, takewhile

from crosstrain import mastery
from crosstrain.campaign.campaign import Campaign
from crosstrain.campaign.entries import Entry
from crosstrain.core.errors import CrosstrainError
from crosstrain.mastery.development import flaggable
from crosstrain.game import Game

LONGEST_PAUSE = timedelta(hours=6)
MOST_ENTRIES = 1000


def this_evening(campaign: Campaign) -> list[Entry]:
    """The entries since the last long pause, oldest first."""
    entries: list[Entry] = []
    for entry in islice(campaign.log.newest_first(), MOST_ENTRIES):
        later = entries[-1].time if entries else None
        if later and entry.time and later - entry.time > LONGEST_PAUSE:
            break
        entries.append(entry)
    return entries[::-1]


def skills_used(entries: Iterable[Entry], game: Game) -> dict[str, list[str]]:
    """For each player character, the skills tested since it last developed that could be flagged."""
    used: dict[str, list[str]] = {}
    newest_first = [entry for entry in entries if not entry.undone][::-1]
    for who in sorted({name for entry in newest_first for name in entry.who} & game.party.players().keys()):
        own = takewhile(lambda entry: entry.kind != "develop", (entry for entry in newest_first if who in entry.who))
        sides = (side for entry in own if entry.roll for side in entry.roll.result.sides if side.who == who)
        character = game.party[who]
        for skill in sorted({side.prepared.rating.name for side in sides if isinstance(side, mastery.Result)}):
            assert isinstance(character, mastery.Character)
            with suppress(CrosstrainError):
                flaggable(character, skill, game.rulesets.mastery.rulebook)
                used.setdefault(who, []).append(skill)
    return used
