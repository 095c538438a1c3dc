"""Who may see what. Whatever shows an entry to anyone gets it from `view`."""

from collections.abc import Sequence
from datetime import datetime
from enum import IntEnum
from functools import reduce

from msgspec import Struct
from msgspec.structs import replace

from crosstrain import mastery
from crosstrain.campaign.entries import Entry, Visibility
from crosstrain.core.contest import announce, side_names
from crosstrain.core.explanation import Explanation
from crosstrain.core.explanation import tone_of
from crosstrain.core.names import identity
from crosstrain.core.roll import Roller
from crosstrain.game import Contest, Result, Side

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
    if any(roller.npc for roller in rollers) and not any(roller.names for roller in in_sight):
        return "secret"
    return "verdict" if any(roller.concealed for roller in in_sight) else "public"


def guarded(visibility: Visibility, rollers: list[Roller]) -> Visibility:
    """`visibility`, unless it would show more than the default. A private roll guards its own secrets."""
    default = default_visibility(rollers)
    return visibility if (visibility, default) == ("private", "verdict") else stricter(visibility, default)


def stricter(first: Visibility, second: Visibility) -> Visibility:
    return max(first, second, key=LEAST_TO_MOST_HIDDEN.index)


def visibility_now(entry: Entry) -> Visibility:
    return reduce(stricter, _limits(entry))


def _limits(entry: Entry) -> tuple[Visibility, ...]:
    """An amendment that hides a roll hides its earlier entries too. One that shows it again shows only itself."""
    return (entry.visibility, entry.ceiling, *entry.since)


def rollers_in(result: Result) -> list[Roller]:
    return [side.prepared.roller for side in result.sides]


def holds_secret(entry: Entry) -> bool:
    """Whether its whole result would show players a secret condition or a non-player character."""
    return entry.roll is not None and default_visibility(rollers_in(entry.roll.result)) != "public"


def sight(entry: Entry, viewer: Viewer) -> Sight:
    if viewer.gm:
        return Sight.WHOLE
    return min(_sight_at(limit, entry, viewer) for limit in _limits(entry))


def _sight_at(visibility: Visibility, entry: Entry, viewer: Viewer) -> Sight:
    match visibility:
        case "public":
            return Sight.WHOLE
        case "verdict":
            return Sight.VERDICT
        case "private" if viewer.character and identity(viewer.character) in map(identity, entry.who):
            # Asking for privacy must not lay a secret bare to the roller.
            return Sight.VERDICT if holds_secret(entry) else Sight.WHOLE
    return Sight.NOTHING


def view(entry: Entry, viewer: Viewer) -> View | None:
    """As much of an entry as this viewer may know: None if not even that it exists."""
    if viewer.gm:
        return gm_view(entry)
    seen = sight(entry, viewer)
    if seen is Sight.NOTHING:
        return None
    shown = _bare(entry, entry.told)
    if entry.roll is None:
        return shown
    shown = replace(shown, explanation=_for_players(entry.roll.result, seen))
    if seen is Sight.VERDICT:
        shown = replace(shown, dice=())
    if entry.revises and (seen is Sight.VERDICT or not entry.told):
        # Why it was graded anew may have numbers in it, or be the opponent's affair.
        shown = replace(shown, kind="amend", summary="Graded anew")
    return shown


def gm_view(entry: Entry) -> View:
    return replace(
        _bare(entry, entry.summary),
        explanation=entry.roll.result.explain() if entry.roll else None,
        number=entry.number,
        visibility=visibility_now(entry),
    )


def _bare(entry: Entry, summary: str) -> View:
    assert entry.time
    return View(entry.id, entry.time, entry.by, entry.kind, summary, None, entry.dice, entry.undone)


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
    masked = [Roller((), OPPONENT, "") if _is_masked(side, result) else side.prepared.roller for side in sides]
    return Explanation(
        title=subject(result),
        headline=announce(result.winner, side_names(masked)),
        parts=tuple(side.explain() if seen is Sight.WHOLE else _verdict(side) for side in shown),
    )


def _is_masked(side: Side, result: Result) -> bool:
    """A non-player character's side, in a contest with anyone else."""
    return side.prepared.roller.npc and not all(roller.npc for roller in rollers_in(result))


def _verdict(side: Side) -> Explanation:
    roller = side.prepared.roller
    return Explanation(roller.titled(roller.subject), side.verdict, tone_of(side.success))
