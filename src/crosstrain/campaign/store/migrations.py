"""From each older format to today's, in one transaction, so that a kill leaves the old file as it was."""

import hashlib
import re
from collections.abc import Callable
from datetime import datetime
from itertools import groupby
from typing import Any

import msgspec
from msgspec.structs import replace

from crosstrain.campaign.store import records
from crosstrain.campaign.store.database import FORMAT, Damaged, Database, Register
from crosstrain.campaign.store.log import AMEND, PAUSE, ROLLS, UNDO, Log
from crosstrain.campaign.store.records import EntryRecord, RequestRecord, SavedRecord, recorded
from crosstrain.campaign.store.state import (
    HOUSE,
    NAME,
    TABLE,
    Place,
    State,
    Writes,
    condition_place,
    ruling_place,
    unflattened,
)
from crosstrain.core.distribution import Watcher
from crosstrain.core.request import Request
from crosstrain.core.roll import Roll
from crosstrain.core.validation import Document
from crosstrain.game import GAMES, ruleset_type

OLD_TABLES = ("campaign", "entries", "involved", "state", "papers")
OLD_INDEXES = ("revisions", "undoings", "written", "roster")
# Format 1 told players figures that a secret entry may have changed, and what was in the house rules.
NOT_FOR_PLAYERS = re.compile(r" \((?:fatigue|was) [^)]*\)|, (?:now|leaving) [\w,]+|(?<=^House rules loaded):.*")


def migrate(database: Database, keep_copy: Callable[[], object], progress: Watcher = iter) -> None:
    with database.locked():
        if database.format == FORMAT:
            return  # Another program got there first.
        database.check_pages()
        keep_copy()
        with database.explained():
            try:
                FromFormat1(database).run(progress)
            except (KeyError, TypeError) as error:
                raise database.damaged() from error


def salvage_sheets(database: Database) -> None:
    """Goes over to a temporary campaign that holds only the sheets of this one, which may be damaged."""
    name, rules = database.value("SELECT name FROM campaign"), database.value("SELECT rules FROM campaign")
    names = """SELECT owner, value, max(entry) FROM state INDEXED BY roster
               WHERE key IN ('name', 'aliases', 'npc') AND key = 'name' GROUP BY owner"""
    latest = "SELECT key, value, max(entry) FROM state WHERE owner = ? GROUP BY key"
    sheets = {}
    for owner, called, _ in database.rows(names):
        try:
            sheets[owner] = [(key, value) for key, value, _ in database.rows(latest, owner)] if called else []
        except Damaged:
            sheets[owner] = [(NAME, called), ("lost", "")]  # No JSON, so that this sheet too reads as damaged.
    database.detach(empty=True)
    database.make_tables(name or "", rules or "")
    rows = [(owner, *row) for owner, sheet in sheets.items() for row in sheet]
    database.insert("INSERT INTO state VALUES ('sheet', ?, ?, 0, ?)", rows)


class FromFormat1:
    """Format 1 knew a character by a key made from its name, and stored a roll's result whole."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._log, self._state = Log(database), State(database)
        self._name, self._rules = database.rows("SELECT name, rules FROM campaign")[0]
        if self._rules not in GAMES:
            raise database.damaged()
        self._undone = {number for (number,) in database.rows("SELECT undoes FROM entries WHERE undoes IS NOT NULL")}
        self._by_key: dict[str, str] = {}
        self._by_name: dict[str, str] = {}
        self._conditions: dict[str, Place] = {}
        self._last_roll: datetime | None = None

    def run(self, progress: Watcher) -> None:
        execute = self._database.rows
        for index in OLD_INDEXES:
            execute(f"DROP INDEX {index}")
        for table in OLD_TABLES:
            execute(f"ALTER TABLE {table} RENAME TO old_{table}")
        execute("CREATE INDEX old_written ON old_state (entry)")
        self._database.make_tables(self._name, self._rules)
        for number in progress(range(1, (self._database.value("SELECT max(number) FROM old_entries") or 0) + 1)):
            self._entry(number)
        for kind, id, body in execute("SELECT kind, id, body FROM old_papers ORDER BY rowid"):
            self._paper(kind, id, msgspec.json.decode(body))
        for table in OLD_TABLES:
            execute(f"DROP TABLE old_{table}")

    def _entry(self, number: int) -> None:
        old = msgspec.json.decode(self._database.value("SELECT body FROM old_entries WHERE number = ?", number))
        writes = self._writes(number, is_import=old["kind"] == "import" and number not in self._undone)
        record = EntryRecord(
            kind=old["kind"],
            summary=old.get("summary", ""),
            told=NOT_FOR_PLAYERS.sub("", old.get("told", "")),
            cast={name: self._by_name[name] for name in old.get("who", ())},
            visibility="secret" if old["kind"] == UNDO else old.get("visibility", "secret"),
            dice=tuple(old.get("dice", ())),
            final=old["kind"] in ("fate", "bid"),
            reverses=(old["undoes"],) if "undoes" in old else (),
            by=old["by"],
            time=msgspec.convert(old["time"], datetime),
        )
        roll = self._roll(old["roll"]) if "roll" in old else None
        if roll:
            actor = next((id for name, id in record.cast.items() if record.told.startswith(f"{name} ")), None)
            record = replace(record, roll=recorded(roll, self._rules, record.cast), actor=actor)
        self._keep_evenings(number, record)
        root = old.get("revises") if roll else None
        entry = self._log.append(record, root=root, waits=bool(roll and roll.waits), id=old["id"])
        self._state.write(number, writes)
        if number in self._undone:
            self._log.set_undone([entry], True)
        elif root and entry.kind == AMEND:
            self._log.hide(root, entry.sights)

    def _keep_evenings(self, number: int, record: EntryRecord) -> None:
        if record.kind in ROLLS and record.time:
            if self._last_roll and record.time - self._last_roll > PAUSE:
                self._log.begin_evening(number)
            self._last_roll = record.time

    def _roll(self, old: Document) -> Roll:
        prepared, memos, order = ruleset_type(self._rules).from_format_1(old)
        request = msgspec.convert({**old["request"], "order": order}, Request)
        faces, choices = old["faces"], old.get("choices", {})
        result = prepared.grade(lambda role, _: faces[role], choices)
        return Roll(request, prepared, result, faces, tuple(old["sources"]), choices, dict(memos))

    def _writes(self, number: int, is_import: bool) -> Writes:
        sql = "SELECT owner, key, value FROM old_state WHERE entry = ? ORDER BY owner DESC"  # The table's come last.
        writes: Writes = {}
        for owner, rows in groupby(self._database.rows(sql, number), key=lambda row: row[0]):
            values = {key: value and msgspec.json.decode(value) for _, key, value in rows}
            if owner == TABLE:
                writes.update(self._of_table(key, value) for key, value in values.items())
                continue
            id = self._id(owner, values.get(NAME))
            writes |= {Place("sheet", id, key): value for key, value in values.items()}
            if is_import:
                sheet = unflattened({key: value for key, value in values.items() if value is not None})
                writes[Place("file", id, "sheet")] = sheet
        return writes

    def _id(self, key: str, name: str | None) -> str:
        """The same each time that a file is migrated. One name could get two keys, as transliteration changed."""
        if key not in self._by_key:
            self._by_key[key] = self._by_name.get(name or "") or hashlib.sha256(key.encode()).hexdigest()[:12]
        if name:
            self._by_name[name] = self._by_key[key]
        return self._by_key[key]

    def _of_table(self, key: str, value: Any) -> tuple[Place, object]:
        kind, _, rest = key.partition("/")
        if kind == "house":
            return HOUSE, value
        if kind == "condition":
            if value:
                who = self._by_name[value["who"]] if "who" in value else None
                self._conditions[key] = condition_place(value["name"], who)
                value = msgspec.convert({**value, "who": who}, records.ConditionRecord)
            return self._conditions[key], value
        subject, _, whose = rest.partition(" ")
        who = next((id for old, id in self._by_key.items() if whose in (old, _letters(old))), None) if whose else None
        ruling = None if value is None else records.RulingRecord(kind, subject, value, who)
        return ruling_place(kind, subject, who), ruling

    def _paper(self, kind: str, id: str, old: Document) -> None:
        if kind == "seat":
            seat = records.SeatRecord(
                id,
                old["token"],
                old["role"],
                self._by_name.get(old.get("character", ""), "") if old["role"] == "player" else "",
                tuple(SavedRecord(RequestRecord(text)) for text in old.get("buttons", ())),
                old.get("sheet", {}),
            )
            Register(self._database, "seats", records.SeatRecord).put(id, seat)
        elif kind == "call":
            request = RequestRecord(old["text"], visibility="verdict" if old["verdict"] else None)
            responses = {self._by_name[name]: self._response(each) for name, each in old["responses"].items()}
            call = records.CallRecord(id, SavedRecord(request), old["subject"], responses)
            Register(self._database, "calls", records.CallRecord).put(id, call)

    def _response(self, old: Document) -> records.ResponseRecord:
        entry = self._log.with_id(old.get("entry", ""))
        return records.ResponseRecord(old.get("skill", ""), old.get("allowed"), entry=entry.number if entry else None)


def _letters(key: str) -> str:
    return "".join(filter(str.isalnum, key))
