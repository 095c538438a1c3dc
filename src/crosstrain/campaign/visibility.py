"""Who may see what. The log, the pages and the event stream all go through `view`."""

from collections.abc import Sequence
from datetime import datetime
from enum import IntEnum

from msgspec import Struct

from crosstrain import mastery
from crosstrain.campaign.entries import Entry, Visibility
from crosstrain.core.contest import announce, side_names
from crosstrain.core.explanation import Explanation, tone_of
from crosstrain.core.names import identity
from crosstrain.core.scene import Roller
from crosstrain.rulesets import Contest, Result, Side

LEAST_TO_MOST_HIDDEN: tuple[Visibility, ...] = ("public", "private", "verdict", "secret")
OPPONENT = "The opponent"


class Viewer(Struct, frozen=True):
    """The GM, one character's player, or by default all players at once."""

    gm: bool = False
    character: str | None = None


THE_GM = Viewer(gm=True)
ALL_PLAYERS = Viewer()


class Sight(IntEnum):
    NOTHING = 0
    VERDICT = 1
    WHOLE = 2


class View(Struct, frozen=True):
    """An entry as one viewer may know it. `number` and `visibility` are for the GM alone."""

    id: str
    time: datetime
    by: str
    kind: str
    summary: str
    explanation: Explanation | None
    dice: tuple[str, ...]
    undone: bool
    number: int | None = None
    visibility: Visibility | None = None

    @property
    def text(self) -> str:
        """All of it in one line."""
        shown = f"{self.explanation.title}: {self.explanation.headline}" if self.explanation else ""
        return ". ".join(filter(None, (self.summary, shown)))


def default_visibility(rollers: list[Roller]) -> Visibility:
    """Secrecy never depends on remembering an option."""
    in_sight = [roller for roller in rollers if not roller.npc]
    if len(in_sight) < len(rollers) and not any(roller.names for roller in in_sight):
        return "secret"
    return "verdict" if any(roller.concealed for roller in in_sight) else "public"


def stricter(first: Visibility, second: Visibility) -> Visibility:
    return max(first, second, key=LEAST_TO_MOST_HIDDEN.index)


def sight(entry: Entry, viewer: Viewer) -> Sight:
    """A roll that is amended to be more hidden hides its earlier entries too."""
    if viewer.gm:
        return Sight.WHOLE
    own = viewer.character is not None and identity(viewer.character) in map(identity, entry.who)
    private = Sight.WHOLE if own else Sight.NOTHING
    levels = {"public": Sight.WHOLE, "private": private, "verdict": Sight.VERDICT, "secret": Sight.NOTHING}
    return min(levels[entry.visibility], levels[entry.ceiling])


def view(entry: Entry, viewer: Viewer) -> View | None:
    """Nothing, a verdict with no numbers in it, or the whole result."""
    assert entry.time
    result = entry.roll.result if entry.roll else None
    if viewer.gm:
        explanation = result.explain() if result else None
        facts = (entry.summary, explanation, entry.dice, entry.undone, entry.number, entry.visibility)
        return View(entry.id, entry.time, entry.by, entry.kind, *facts)
    seen = sight(entry, viewer)
    if seen is Sight.NOTHING:
        return None
    if result is None:
        return View(entry.id, entry.time, entry.by, entry.kind, entry.told, None, (), entry.undone)
    kind, told = entry.kind, entry.told
    if entry.revises and (seen is Sight.VERDICT or not told):
        kind, told = "amend", "Graded anew"
    dice = entry.dice if seen is Sight.WHOLE else ()
    return View(entry.id, entry.time, entry.by, kind, told, _for_players(result, seen), dice, entry.undone)


def subject(result: Result) -> str:
    """Who tried what, as a verdict may say it."""
    return " vs ".join(
        OPPONENT.lower() if _is_masked(side, result) else side.prepared.roller.titled(side.prepared.roller.subject)
        for side in result.sides
    )


def _for_players(result: Result, seen: Sight) -> Explanation:
    sides: Sequence[Side] = result.sides
    shown = [side for side in sides if not _is_masked(side, result)]
    if seen is Sight.WHOLE and len(shown) == len(sides):
        return result.explain()
    if isinstance(result, mastery.Worked):
        return Explanation(subject(result), "The work is done")
    if not isinstance(result, Contest):
        return _verdict(sides[0])
    rollers = [Roller((), OPPONENT, "") if _is_masked(side, result) else side.prepared.roller for side in sides]
    return Explanation(
        title=subject(result),
        headline=announce(result.winner, side_names(rollers)),
        parts=tuple(side.explain() if seen is Sight.WHOLE else _verdict(side) for side in shown),
    )


def _is_masked(side: Side, result: Result) -> bool:
    """A non-player character's side, in a contest with anyone else."""
    return side.prepared.roller.npc and not all(each.prepared.roller.npc for each in result.sides)


def _verdict(side: Side) -> Explanation:
    roller = side.prepared.roller
    return Explanation(roller.titled(roller.subject), side.verdict, tone_of(side.success))
