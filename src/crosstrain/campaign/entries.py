"""The log: entries, which are only ever appended."""

import secrets
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from crosstrain.campaign.store import Store
from crosstrain.core.errors import Unknown
from crosstrain.core.names import identity
from crosstrain.rulesets.rolls import Roll

Visibility = Literal["public", "private", "verdict", "secret"]

ROLLS = ("roll", "craft")
GRADINGS = ("fate", "bid", "split", "amend")
SHEET_CHANGES = ("import", "remove", "set", "award", "rest", "flag", "develop", "buy", "move")
ENTRY_KINDS = (*ROLLS, *GRADINGS, *SHEET_CHANGES, "condition", "house", "undo")

SMALLEST_PAGE = 8
LARGEST_PAGE = 500
PAST_THE_LAST = 2**63 - 1

# An entry stands unless it has been undone, or is itself an undo.
STANDS = "{0}.undoes IS NULL AND NOT EXISTS (SELECT 1 FROM entries u WHERE u.undoes = {0}.number)"
SELECT = f"""
    SELECT
        e.number,
        e.body,
        EXISTS (SELECT 1 FROM entries u WHERE u.undoes = e.number) AS undone,
        coalesce(
            (SELECT r.visibility FROM entries r
             WHERE r.revises = coalesce(e.revises, e.number) AND {STANDS.format("r")}
             ORDER BY r.number DESC LIMIT 1),
            (SELECT r.visibility FROM entries r WHERE r.number = e.revises),
            e.visibility
        ) AS ceiling,
        (SELECT json_group_array(DISTINCT r.visibility) FROM entries r
         WHERE r.revises = coalesce(e.revises, e.number) AND r.number > e.number AND {STANDS.format("r")}) AS since
    FROM entries e"""


class Entry(Struct, frozen=True, omit_defaults=True):
    """`summary` is for the GM and `told` for players. What either may see is for `view` alone to say."""

    kind: str
    summary: str = ""
    told: str = ""
    who: tuple[str, ...] = ()
    visibility: Visibility = "secret"
    roll: Roll | None = None
    dice: tuple[str, ...] = ()
    revises: int | None = None
    undoes: int | None = None
    by: str = ""
    time: datetime | None = None
    id: str = ""
    # The rest is not stored with it, but found as it is read.
    number: int = 0
    undone: bool = False
    ceiling: Visibility = "secret"  # Its roll's visibility as last amended.
    since: tuple[Visibility, ...] = ()  # Every visibility that its roll has been given since.

    @property
    def root(self) -> int:
        """The number of the entry that began this one's story."""
        return self.revises or self.number

    @property
    def stands(self) -> bool:
        return not self.undone and self.undoes is None


class Log:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._decoder = msgspec.json.Decoder(Entry)

    def append(self, entry: Entry, by: str) -> Entry:
        entry = replace(entry, by=by, time=datetime.now(UTC).replace(microsecond=0), id=secrets.token_hex(8))
        row = (entry.id, entry.kind, entry.visibility, entry.revises, entry.undoes, msgspec.json.encode(entry).decode())
        self._store.insert("INSERT INTO entries VALUES (NULL, ?, ?, ?, ?, ?, ?)", [row])
        number = self._store.value("SELECT last_insert_rowid()")
        # An amendment can hand a roll to someone else, who must then find it among their own.
        involved = [(identity(name), each) for name in entry.who for each in (number, entry.revises or number)]
        self._store.insert("INSERT OR IGNORE INTO involved VALUES (?, ?)", involved)
        return self[number]

    def __getitem__(self, number: int) -> Entry:
        if not 0 < number <= self.latest_number():
            raise Unknown(f"There is no entry {number}.", hint="Their numbers are shown by: log.")
        if entry := self._first("WHERE e.number = ?", number):
            return entry
        raise self._store.damaged()

    def latest_number(self) -> int:
        return int(self._store.value("SELECT max(number) FROM entries") or 0)

    def with_id(self, id: str) -> Entry | None:
        return self._first("WHERE e.id = ?", id)

    def newest_first(
        self, who: str | None = None, before: int = PAST_THE_LAST, kinds: tuple[str, ...] = (), secrets: bool = True
    ) -> Iterator[Entry]:
        """Read a page at a time, so that neither memory nor the file is held."""
        size = SMALLEST_PAGE
        while page := self._page("<", before, size, who, kinds, secrets):
            yield from page
            before, size = page[-1].number, min(LARGEST_PAGE, size * 3)

    def oldest_first(self, who: str | None = None, after: int = 0, kinds: tuple[str, ...] = ()) -> Iterator[Entry]:
        while page := self._page(">", after, LARGEST_PAGE, who, kinds, secrets=True):
            yield from page
            after = page[-1].number

    def revisions(self, root: int) -> list[Entry]:
        """Those that still stand, in order."""
        return self._select(f"WHERE e.revises = ? AND {STANDS.format('e')} ORDER BY e.number", root)

    def latest_grading(self, entry: Entry) -> Entry:
        return (self.revisions(entry.root) or [self[entry.root]])[-1]

    def latest_standing(self) -> Entry | None:
        return self._first(f"WHERE {STANDS.format('e')} ORDER BY e.number DESC")

    def _page(
        self, way: Literal["<", ">"], edge: int, size: int, who: str | None, kinds: tuple[str, ...], secrets: bool
    ) -> list[Entry]:
        number = "i.entry" if who else "e.number"
        join = "JOIN involved i ON i.entry = e.number AND i.owner = ?" if who else ""
        of_kind = f"AND e.kind IN ({', '.join('?' * len(kinds))})" if kinds else ""
        shown = "" if secrets else "AND e.visibility != 'secret'"
        order = f"ORDER BY {number} {'DESC' if way == '<' else 'ASC'} LIMIT {size}"
        owner = [identity(who)] if who else []
        return self._select(f"{join} WHERE {number} {way} ? {of_kind} {shown} {order}", *owner, edge, *kinds)

    def _first(self, clauses: str, *parameters: object) -> Entry | None:
        return next(iter(self._select(f"{clauses} LIMIT 1", *parameters)), None)

    def _select(self, clauses: str, *parameters: object) -> list[Entry]:
        with self._store.explained():
            return [self._entry(*row) for row in self._store.rows(f"{SELECT} {clauses}", *parameters)]

    def _entry(self, number: int, body: str, undone: int, ceiling: str, since: str) -> Entry:
        return replace(
            self._decoder.decode(body),
            number=number,
            undone=bool(undone),
            ceiling=msgspec.convert(ceiling, Visibility),
            since=msgspec.json.decode(since, type=tuple[Visibility, ...]),
        )
