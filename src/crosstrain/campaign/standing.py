"""Finding a roll again, as it now stands, to grade it anew."""

from collections.abc import Callable, Iterator
from itertools import islice

from msgspec import Struct

from crosstrain.campaign.campaign import Campaign
from crosstrain.campaign.entries import ROLLS, Entry
from crosstrain.campaign.rolling import rollers_of
from crosstrain.core.errors import Ambiguous, Refused
from crosstrain.core.names import identity
from crosstrain.core.wording import listed
from crosstrain.game import Side
from crosstrain.rulesets.rolls import Roll

RECENT = 200  # How many rolls back a choice that waits is looked for.


class Target(Struct, frozen=True):
    """Which roll: that of `entry`, else the latest of `who`, else the latest that is not secret."""

    entry: int | None = None
    who: str | None = None


class Standing(Struct, frozen=True):
    """A roll as it now stands: `latest` is the entry that last graded it."""

    latest: Entry
    roll: Roll
    who: str | None

    @property
    def label(self) -> str:
        return f"entry {self.latest.root}"

    def side(self, eligible: Callable[[Side], bool]) -> tuple[Side, str]:
        """The side of `who`, or else the only eligible one that a character made, and its character."""
        sides: list[Side] = [side for side in self.roll.result.sides if len(side.prepared.roller.names) == 1]
        if self.who:
            sides = [side for side in sides if identity(side.who or "") == identity(self.who)]
        # Where none is eligible any one will do, for the rule to refuse in its own words.
        players_first = sorted(sides, key=lambda side: side.prepared.roller.npc)
        sides = [side for side in sides if eligible(side)] or players_first[:1]
        if not sides:
            raise Refused(f"That roll was not made by {self.who or 'one character'} alone, from a sheet.")
        if len(sides) > 1:
            raise Ambiguous(f"Which side: {listed((side.who for side in sides), 'or')}?", hint="Use --as WHO.")
        return sides[0], sides[0].prepared.roller.names[0]

    def revision(self, kind: str, roll: Roll, summary: str, told: str) -> Entry:
        """The entry that grades it anew as `roll`."""
        return Entry(
            kind,
            summary,
            told,
            who=rollers_of(roll.result),
            visibility=self.latest.visibility,
            roll=roll,
            dice=roll.sources,
            revises=self.latest.root,
        )


def find(campaign: Campaign, target: Target, wanted: Callable[[Roll], bool] | None = None) -> Standing:
    """With `wanted`, the latest such roll is taken, if there is one among the recent."""
    who = campaign.game().party.full_name(target.who) if target.who else None
    if target.entry is not None:
        return _standing(campaign, _root(campaign, target.entry), who)
    recent = islice(_latest_first(campaign, who), RECENT)
    if (latest := next(recent, None)) is None:
        whose = f"of {who}" if who else "in the open"
        raise Refused(f"There is no roll {whose} to act on.", hint="A secret one needs --as WHO or --entry N.")
    if wanted is None or wanted(latest.roll):
        return latest
    return next((each for each in recent if wanted(each.roll)), latest)


def _root(campaign: Campaign, number: int) -> Entry:
    root = campaign.log[campaign.log[number].root]
    if root.roll is None:
        raise Refused(f"Entry {root.number} is not a roll.")
    if root.undone:
        raise Refused(f"Entry {root.number} has been undone.")
    return root


def _latest_first(campaign: Campaign, who: str | None) -> Iterator[Standing]:
    """The rolls of `who`, or else those that are not secret."""
    for root in campaign.log.newest_first(who, kinds=ROLLS):
        if root.undone or (who is None and root.ceiling == "secret"):
            continue
        standing = _standing(campaign, root, who)
        if who is None or identity(who) in map(identity, standing.latest.who):
            yield standing


def _standing(campaign: Campaign, root: Entry, who: str | None) -> Standing:
    latest = campaign.log.latest_grading(root)
    assert latest.roll
    return Standing(latest, latest.roll, who)
