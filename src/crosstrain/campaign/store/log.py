"""The log: entries, which are only ever appended, and the rounds and evenings that they fall into."""

import secrets
from collections.abc import Iterable, Iterator
from datetime import timedelta
from enum import IntEnum
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct

from crosstrain.campaign.store.database import Database
from crosstrain.campaign.store.records import EntryRecord, RollRecord, Visibility
from crosstrain.campaign.store.state import NOW
from crosstrain.core.errors import Unknown
from crosstrain.core.request import Hint

ROLLS = ("roll", "craft")
AMEND, UNDO, REDO = "amend", "undo", "redo"
PAUSE = timedelta(hours=6)  # The first roll after a longer one begins a new evening.

SMALLEST_PAGE = 8
LARGEST_PAGE = 500
SELECT = """SELECT number, id, root, round, track, own_sight, other_sight, undone, amended, current, waits, body
            FROM entries"""


class Sight(IntEnum):
    NOTHING = 0
    VERDICT = 1
    WHOLE = 2


class Sights(NamedTuple):
    """What is shown to the players of an entry's own characters, and to the others."""

    own: Sight
    others: Sight

    @classmethod
    def of(cls, record: EntryRecord) -> "Sights":
        match record.visibility:
            case "public":
                return cls(Sight.WHOLE, Sight.WHOLE)
            case "verdict":
                return cls(Sight.VERDICT, Sight.VERDICT)
            case "private":  # Asking for privacy must not lay a secret bare to the roller.
                return cls(Sight.VERDICT if record.roll and record.roll.holds_secret else Sight.WHOLE, Sight.NOTHING)
        return cls(Sight.NOTHING, Sight.NOTHING)

    @property
    def visibility(self) -> Visibility:
        if self.others is Sight.NOTHING:
            return "private" if self.own else "secret"
        return "public" if self.others is Sight.WHOLE else "verdict"


class Entry(Struct, frozen=True):
    """A record, with its place in the log and what later entries have made of it."""

    number: int
    id: str
    root: int | None
    round: int | None
    track: str | None
    sights: Sights
    undone: bool
    amended: bool
    current: bool
    waits: bool
    record: EntryRecord

    @property
    def kind(self) -> str:
        return self.record.kind

    @property
    def roll(self) -> RollRecord:
        assert self.record.roll
        return self.record.roll

    def involves(self, character: str) -> bool:
        return character in self.record.cast.values()


class TrackTest(NamedTuple):
    """What one test does on a track."""

    track: str
    tester: str
    progress: int
    setbacks: int


class Tally(NamedTuple):
    """One tester's tests on a track. `sights` is the least that any of them shows."""

    tests: int
    total: int
    setbacks: int
    sights: Sights


class Filter(Struct, frozen=True):
    who: str | None = None  # An id.
    kinds: tuple[str, ...] = ()
    after: int = 0
    before: int = NOW
    for_players: bool = False  # Passes over what no player may see.


EVERYTHING = Filter()


class Log:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._decoder = msgspec.json.Decoder(EntryRecord)

    # Writing

    def append(
        self,
        record: EntryRecord,
        *,
        root: int | None = None,
        round: int | None = None,
        step: TrackTest | None = None,
        waits: bool = False,
        id: str = "",
    ) -> Entry:
        """A roll with no `root` is its own."""
        number = self.latest_number() + 1
        root = root or (number if record.roll else None)
        place = (number, id or secrets.token_hex(8), record.kind, root, round, *(step or (None,) * 4))
        marks = (*Sights.of(record), False, False, root is not None, waits)
        row = (*place, *marks, msgspec.json.encode(record).decode())
        self._database.rows(f"INSERT INTO entries VALUES ({', '.join('?' * len(row))})", *row)
        # An amendment can hand a roll to someone else, who must then find it among their own.
        involved = [(character, each) for character in record.cast.values() for each in (number, root or number)]
        self._database.insert("INSERT OR IGNORE INTO involved VALUES (?, ?)", involved)
        if root and root != number:
            self._follow(root)
        return self[number]

    def set_undone(self, entries: Iterable[Entry], undone: bool) -> None:
        for entry in entries:
            self._database.rows("UPDATE entries SET undone = ? WHERE number = ?", undone, entry.number)
            if entry.root:
                self._follow(entry.root)

    def hide(self, root: int, sights: Sights) -> None:
        """No entry of this roll shows more from now on, whatever is undone later."""
        sql = "UPDATE entries SET own_sight = min(own_sight, ?), other_sight = min(other_sight, ?) WHERE root = ?"
        self._database.rows(sql, *sights, root)

    def _follow(self, root: int) -> None:
        latest = "(SELECT coalesce(max(number), 0) FROM entries WHERE root = ?1 AND NOT undone {})"
        amendment = latest.format(f"AND kind = '{AMEND}'")
        sql = (
            f"UPDATE entries SET current = number = {latest.format('')}, amended = number < {amendment} WHERE root = ?1"
        )
        self._database.rows(sql, root)

    # Reading

    def __getitem__(self, number: int) -> Entry:
        if not 0 < number <= self.latest_number():
            raise Unknown(f"There is no entry {number}.", hint=Hint("The log shows their numbers", ("log",)))
        if entry := self._first("WHERE number = ?", number):
            return entry
        raise self._database.damaged()

    def latest_number(self) -> int:
        return int(self._database.value("SELECT max(number) FROM entries") or 0)

    def with_id(self, id: str) -> Entry | None:
        return self._first("WHERE id = ?", id)

    def newest_first(self, only: Filter = EVERYTHING) -> Iterator[Entry]:
        """Read a page at a time, so that neither memory nor the file is held."""
        size, before = SMALLEST_PAGE, only.before
        while page := self._page(only, only.after, before, "DESC", size):
            yield from page
            before, size = page[-1].number, min(LARGEST_PAGE, size * 3)

    def oldest_first(self, only: Filter = EVERYTHING) -> Iterator[Entry]:
        size, after = SMALLEST_PAGE, only.after
        while page := self._page(only, after, only.before, "ASC", size):
            yield from page
            after, size = page[-1].number, min(LARGEST_PAGE, size * 3)

    def gradings(self, root: int) -> list[Entry]:
        """A roll and its revisions, in order, without those that are undone."""
        return self._select("WHERE root = ? AND NOT undone ORDER BY number", root)

    def current(self, entry: Entry) -> Entry | None:
        """Its roll as that now is, unless it has been undone or is no roll."""
        return entry if entry.current else self._first("WHERE root = ? AND current", entry.root)

    def waiting(self) -> list[Entry]:
        """The rolls that wait for a choice, newest first."""
        return self._select("INDEXED BY waiting WHERE current AND waits ORDER BY number DESC")

    def latest_undo(self) -> Entry | None:
        return self._first("INDEXED BY undoings WHERE kind = 'undo' AND NOT undone ORDER BY number DESC")

    # Rounds

    def begin_round(self, opponent: int | None = None) -> int:
        """For the entry that comes next, and those made with it."""
        first = self.latest_number() + 1
        self._database.rows("INSERT INTO rounds VALUES (?, ?)", first, opponent)
        return first

    def members(self, round: int) -> list[Entry]:
        return self._select("WHERE round = ? ORDER BY number", round)

    def made_with(self, root: int) -> list[Entry]:
        """Each roll of this one's round, as it now is. A roll that was made alone has none."""
        round = self[root].round
        return list(filter(None, map(self.current, self.members(round) if round else ())))

    def opponent(self, round: int | None) -> int | None:
        """The seat of the one roll that a round faces."""
        seat: int | None = self._database.value("SELECT opponent FROM rounds WHERE first = ?", round)
        return seat

    # Evenings

    def evenings(self) -> list[int]:
        """The first entry of each."""
        return [1, *(first for (first,) in self._database.rows("SELECT first FROM evenings ORDER BY number"))]

    def latest_evening(self) -> tuple[int, int]:
        """Its number, and its first entry."""
        rows = self._database.rows("SELECT number, first FROM evenings ORDER BY number DESC LIMIT 1")
        return rows[0] if rows else (1, 1)

    def begin_evening(self, first: int) -> None:
        self._database.rows("INSERT INTO evenings VALUES (?, ?)", self.latest_evening()[0] + 1, first)

    # Tracks

    def tallies(self, track: str, before: int = NOW) -> dict[str, Tally]:
        """By tester, from the rolls made before an entry, each as it now is."""
        sql = """SELECT tester, count(*), sum(progress), sum(setbacks), min(own_sight), min(other_sight)
                 FROM entries INDEXED BY progress WHERE current AND track = ? AND root < ? GROUP BY tester"""
        return {
            tester: Tally(tests, total, setbacks, Sights(Sight(own), Sight(others)))
            for tester, tests, total, setbacks, own, others in self._database.rows(sql, track, before)
        }

    def latest_seen(self, track: str, character: str | None) -> dict[str, int]:
        """By tester, the latest roll on a track of which this character's player sees anything."""
        sql = """SELECT tester, max(root) FROM entries INDEXED BY progress WHERE current AND track = ?
                 AND CASE tester WHEN ? THEN own_sight ELSE other_sight END GROUP BY tester"""
        return dict(self._database.rows(sql, track, character))

    def steps(self, track: str) -> list[tuple[int, str, int]]:
        """Each test on a track, in order: its roll's number, its tester and its progress."""
        sql = "SELECT root, tester, progress FROM entries INDEXED BY progress WHERE current AND track = ? ORDER BY root"
        return self._database.rows(sql, track)

    def _page(self, only: Filter, after: int, before: int, order: str, size: int) -> list[Entry]:
        number = "entry" if only.who else "number"
        join = "JOIN involved ON entry = number AND character = ?" if only.who else ""
        clauses = [f"{number} > ? AND {number} < ?"]
        if only.kinds:
            # For players an amendment takes the place of its roll, and so is of that kind.
            own = f"""coalesce(
                (SELECT r.kind FROM entries r WHERE r.number = entries.root AND entries.kind = '{AMEND}'), kind)"""
            clauses.append(f"{own if only.for_players else 'kind'} IN ({', '.join('?' * len(only.kinds))})")
        if only.for_players:
            clauses.append("own_sight AND NOT undone AND NOT amended")
        sql = f"{join} WHERE {' AND '.join(clauses)} ORDER BY {number} {order} LIMIT {size}"
        return self._select(sql, *filter(None, [only.who]), after, before, *only.kinds)

    def _first(self, clauses: str, *parameters: object) -> Entry | None:
        return next(iter(self._select(f"{clauses} LIMIT 1", *parameters)), None)

    def _select(self, clauses: str, *parameters: object) -> list[Entry]:
        return self._database.once(self._entries, clauses, parameters)

    def _entries(self, clauses: str, parameters: tuple[object, ...]) -> list[Entry]:
        with self._database.explained():
            return [self._entry(row) for row in self._database.rows(f"{SELECT} {clauses}", *parameters)]

    def _entry(self, row: tuple[Any, ...]) -> Entry:
        number, id, root, round, track, own, others, undone, amended, current, waits, body = row
        sights, record = msgspec.convert((own, others), Sights), self._decoder.decode(body)
        return Entry(number, id, root, round, track, sights, undone > 0, amended > 0, current > 0, waits > 0, record)
