"""Who may see what. Whatever shows an entry to anyone gets it from `view`, and every action answers with one."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from crosstrain.campaign.campaign import Campaign, Seat
from crosstrain.campaign.store.log import AMEND, REDO, UNDO, Entry, Sight
from crosstrain.campaign.store.records import ExplanationRecord, RollRecord, converted, revived
from crosstrain.core.answer import Answer, Explanation, Grid
from crosstrain.core.errors import CrosstrainError, Unknown
from crosstrain.core.request import Hint, Request, Visibility
from crosstrain.core.roll import Roller, default_visibility
from crosstrain.rounds import answer_of

LEAST_TO_MOST_HIDDEN: tuple[Visibility, ...] = ("public", "private", "verdict", "secret")
TOLD_AS: dict[Visibility | None, str] = {
    "private": "Private: only the roller and the GM see it.",
    "verdict": "Players learn only the verdict.",
    "secret": "Secret: players see no trace of it.",
}


class View(Struct, frozen=True):
    """An entry as one seat may know it. A player's `number` is not its place in the log, which would show gaps."""

    id: str
    number: int
    time: datetime
    by: str
    kind: str
    summary: str
    explanation: Explanation | None = None
    dice: tuple[str, ...] = ()
    rules: str = ""
    roll: RollRecord | None = None  # Only where all of it may be known.
    # The rest is for the GM alone.
    visibility: Visibility | None = None
    who: tuple[str, ...] = ()
    undone: bool = False
    amended: bool = False
    remarks: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        """All of it in one line."""
        shown = f"{self.explanation.title}: {self.explanation.headline}" if self.explanation else ""
        return ". ".join(filter(None, (self.summary, shown.removesuffix("."))))

    @property
    def hidden_as(self) -> Visibility | None:
        """None for a public entry, and for an undo or a redo, whose effect shows although players never hear of it."""
        return None if self.visibility == "public" or self.kind in (UNDO, REDO) else self.visibility

    @property
    def marks(self) -> list[str]:
        """What sets it apart from a public entry that still counts."""
        return [*filter(None, [self.hidden_as]), *(mark for mark in ("undone", "amended") if getattr(self, mark))]

    @property
    def result(self) -> Any:
        """What `crosstrain.roll` would give, or None if this is no roll or the seat may not know all of it."""
        return revived(self.roll, self.rules, self.dice).result if self.roll else None

    @property
    def request(self) -> Request | None:
        return converted(self.roll.request, Request) if self.roll else None

    @property
    def json(self) -> dict[str, Any] | None:
        """The result as it was told."""
        return msgspec.json.decode(self.roll.json) if self.roll else None


def guarded(visibility: Visibility | None, rollers: Iterable[Roller]) -> Visibility:
    """`visibility`, unless it would show more than the default. A private roll guards its own secrets."""
    default = default_visibility(rollers)
    if visibility is None or (visibility, default) == ("private", "verdict"):
        return visibility or default
    return max(visibility, default, key=LEAST_TO_MOST_HIDDEN.index)


def sight(entry: Entry, seat: Seat) -> Sight:
    if seat.is_gm:
        return Sight.WHOLE
    if seat.role != "player" or entry.undone or entry.amended:
        return Sight.NOTHING
    return entry.sights.own if entry.involves(seat.character) else entry.sights.others


def view(entry: Entry, seat: Seat, rules: str = "") -> View | None:
    """As much of an entry as this seat may know: None if not even that it exists."""
    if seat.is_gm:
        return gm_view(entry, rules)
    record, seen = entry.record, sight(entry, seat)
    if seen is Sight.NOTHING:
        return None
    assert record.time
    shown = View(entry.id, int(entry.id, 16), record.time, record.by, record.kind, record.told, rules=rules)
    if (roll := record.roll) is None:
        return shown
    is_own_move = record.actor == seat.character
    if entry.root != entry.number and not is_own_move and (seen is Sight.VERDICT or not record.told):
        # Why it changed may have numbers in it, or be the opponent's affair.
        shown = replace(shown, kind=AMEND, summary="The result has changed")
    if seen is Sight.VERDICT:
        return replace(shown, explanation=_told(roll.verdict, entry))
    explanation = _told(roll.for_players or roll.explanation, entry)
    # A condition that the GM left out may be a secret one.
    known = None if roll.for_players else replace(roll, request=replace(roll.request, without=()))
    return replace(shown, explanation=explanation, dice=record.dice, roll=known)


def gm_view(entry: Entry, rules: str = "") -> View:
    record = entry.record
    assert record.time
    return View(
        *(entry.id, entry.number, record.time, record.by, record.kind, record.summary),
        explanation=_told(record.roll.explanation, entry) if record.roll else None,
        dice=record.dice,
        rules=rules,
        roll=record.roll,
        visibility=entry.sights.visibility,
        who=tuple(record.cast),
        undone=entry.undone,
        amended=entry.amended,
        remarks=record.remarks,
    )


def _told(record: ExplanationRecord, entry: Entry) -> Explanation:
    """What follows from a hidden roll is as hidden, and nothing follows from a roll that has since changed."""
    told, visibility = converted(record, Explanation), entry.sights.visibility
    if not entry.current:
        return replace(told, remedies=(), earned=())
    if visibility not in ("private", "secret"):
        return told
    return replace(
        told,
        remedies=tuple(replace(each, request=replace(each.request, visibility=visibility)) for each in told.remedies),
        earned=tuple(replace(each, secret=True) for each in told.earned),
    )


def find_entry(campaign: Campaign, reference: int | str) -> Entry:
    """By its id, or the number that this seat knows it by. One that the seat may not see does not exist for it."""
    if isinstance(reference, int) and campaign.seat.is_gm:
        return campaign.entries[reference]
    id = f"{reference:016x}" if isinstance(reference, int) else str(reference)
    entry = campaign.entries.with_id(id) if id.isascii() else None
    if entry is None or not sight(entry, campaign.seat):
        raise Unknown("There is no such entry.")
    return entry


class Receipt(Struct, frozen=True):
    """What an action gives back, as far as its seat may know it. With no `entry`, `headline` says what happened."""

    entry: View | None
    data: Mapping[str, object] = {}
    notes: tuple[str, ...] = ()
    hints: tuple[Hint, ...] = ()
    headline: str = ""
    rolls: tuple["Receipt", ...] = ()  # Of a round or a run of tests, whose last is `entry`.
    unable: Mapping[str, CrosstrainError] = {}
    in_short: Grid | None = None  # Of a run, in place of the workings of all but its last test.

    def __str__(self) -> str:
        return str(self.answer().explanation)

    @property
    def number(self) -> int | None:
        return self.entry.number if self.entry else None

    @property
    def result(self) -> Any:
        return self.entry.result if self.entry else None

    def answer(self) -> Answer:
        own = self._own_answer()
        if not self.rolls:
            return own
        whole = answer_of([each.answer() for each in self.rolls], self.unable)
        explanation = replace(whole.explanation, headline=self.headline, notes=self.notes)
        if self.in_short:
            explanation = replace(explanation, grid=self.in_short, parts=explanation.parts[-1:])
        return Answer({**whole.data, "reminders": self.notes, **self.data}, explanation, [*whole.hints, *self.hints])

    def _own_answer(self) -> Answer:
        if (entry := self.entry) is None:
            explanation = Explanation(headline=self.headline, notes=self.notes)
            return Answer({"message": self.headline, **self.data}, explanation, self.hints)
        data = {
            "entry": entry.number,
            "visibility": entry.visibility,
            "message": entry.summary,
            "reminders": self.notes,
        }
        explanation = entry.explanation or Explanation(headline=entry.summary)
        if entry.explanation and entry.summary:
            explanation = Explanation(headline=entry.summary, parts=(explanation,))
        logged = [f"Entry {entry.number}. {TOLD_AS.get(entry.hidden_as, '')}".rstrip()] if entry.visibility else []
        notes = (*explanation.notes, *entry.remarks, *self.notes, *logged)
        return Answer({**data, **self.data}, replace(explanation, notes=notes), self.hints)


def receipt(
    campaign: Campaign,
    entry: Entry,
    data: Mapping[str, object] | None = None,
    notes: Iterable[str] = (),
    hints: Sequence[Hint] = (),
) -> Receipt:
    """`data` is given only to a seat that may know all of the entry."""
    shown = view(entry, campaign.seat, campaign.rules)
    if shown is None:
        return Receipt(None, headline="It is done, and only the GM sees how it went.")
    is_known = shown.roll is not None or shown.explanation is None
    return Receipt(shown, data if data and is_known else {}, tuple(notes), tuple(hints))
