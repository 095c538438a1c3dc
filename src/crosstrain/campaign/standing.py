"""Finding a roll again, as it now stands, to grade it anew."""

from collections.abc import Callable
from itertools import islice

from msgspec import Struct

from crosstrain.campaign.campaign import Campaign
from crosstrain.campaign.entries import ROLLS, Entry
from crosstrain.campaign.rolling import rollers_of
from crosstrain.core.errors import Ambiguous, Refused
from crosstrain.core.names import identity
from crosstrain.core.wording import listed
from crosstrain.rulesets import Side
from crosstrain.rulesets.rolls import Roll

RECENT = 200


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
        sides = [side for side in sides if eligible(side)] or sides[:1]
        if not sides:
            raise Refused(f"That roll was not made by {self.who or 'one character'} alone, from a sheet.")
        if len(sides) > 1:
            raise Ambiguous(f"Which side: {listed((side.who for side in sides), 'or')}?", hint="Use --as WHO.")
        return sides[0], sides[0].prepared.roller.names[0]

    def revision(self, kind: str, roll: Roll, summary: str, told: str) -> Entry:
        latest = self.latest
        return Entry(kind, summary, told, rollers_of(roll.result), latest.visibility, roll, roll.sources, latest.root)


def find(campaign: Campaign, target: Target, wanted: Callable[[Roll], bool] | None = None) -> Standing:
    """With `wanted`, the latest such roll is taken, if there is one among the recent."""
    who = campaign.game().party.full_name(target.who) if target.who else None
    if target.entry is not None:
        root = campaign.log[campaign.log[target.entry].root]
        if root.roll is None or root.undone:
            raise Refused(f"Entry {root.number} {'has been undone' if root.undone else 'is not a roll'}.")
        candidates = [_standing(campaign, root, who)]
    else:
        roots = (
            e for e in campaign.log.newest_first(who, kinds=ROLLS) if not e.undone and (who or e.ceiling != "secret")
        )
        candidates = [_standing(campaign, root, who) for root in islice(roots, RECENT if wanted else 1)]
    if not candidates:
        raise Refused(
            f"There is no roll {f'of {who}' if who else 'in the open'} to act on.", hint="Name one with --entry N."
        )
    return next((each for each in candidates if wanted and wanted(each.roll)), candidates[0])


def _standing(campaign: Campaign, root: Entry, who: str | None) -> Standing:
    latest = campaign.log.latest_grading(root)
    assert latest.roll
    return Standing(latest, latest.roll, who)
