"""What is so at the table: rows of owner, key, entry and value, appended like the log.

Each skill, field or condition has a key of its own, so two edits to one sheet never collide.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

import msgspec

from crosstrain.campaign.entries import PAST_THE_LAST, STANDS
from crosstrain.campaign.store import Store
from crosstrain.core.character import C, Character

TABLE = ""  # The owner of what is no one character's.
NAME = "name"  # Written when a character comes, goes or is replaced.

Values = dict[str, Any]
Writes = dict[tuple[str, str], object]  # By owner and key. None takes a key away.

# Steps from each key to the next through the index, so a long history of one key costs nothing.
LATEST_VALUES = """
    WITH RECURSIVE keys (key) AS (
        SELECT min(key) FROM state WHERE owner = ?
        UNION ALL
        SELECT (SELECT min(key) FROM state WHERE owner = ? AND key > keys.key) FROM keys WHERE key IS NOT NULL
    )
    SELECT key, (SELECT value FROM state WHERE owner = ? AND key = keys.key AND entry < ? ORDER BY entry DESC LIMIT 1)
    FROM keys"""


class State:
    """As it stood just before entry `before`, which by default is now."""

    def __init__(self, store: Store, before: int = PAST_THE_LAST) -> None:
        self._store = store
        self._before = before

    def of(self, owner: str) -> Values:
        rows = self._store.rows(LATEST_VALUES, owner, owner, owner, self._before)
        return {key: self._decoded(value) for key, value in rows if value is not None}

    def get(self, owner: str, key: str) -> Any:
        sql = "SELECT value FROM state WHERE owner = ? AND key = ? AND entry < ? ORDER BY entry DESC LIMIT 1"
        return self._decoded(self._store.value(sql, owner, key, self._before))

    def roster(self) -> list[Character]:
        """Every character's names, without its sheet."""
        sql = """SELECT owner, key, value, max(entry) FROM state INDEXED BY roster
                 WHERE key IN ('name', 'aliases', 'npc') AND entry < ? GROUP BY key, owner"""
        members: dict[str, Values] = defaultdict(dict)
        with self._store.explained():
            for owner, key, value, _ in self._store.rows(sql, self._before):
                if value:
                    members[owner][key] = msgspec.json.decode(value)
            return msgspec.convert([members[owner] for owner in sorted(members)], list[Character])

    def character(self, owner: str, kind: type[C]) -> C:
        with self._store.explained():
            return msgspec.convert(self.document(owner), kind)

    def document(self, owner: str) -> Values:
        """A character's keys, put back together as a file would have them."""
        document: Values = {}
        for key, value in self.of(owner).items():
            table, slash, item = key.partition("/")
            if not slash:
                document[key] = value
            elif value is True:  # A member of a set, such as a flagged skill.
                document.setdefault(table, []).append(item)
            else:
                document.setdefault(table, {})[item] = value
        return document

    def history(self, owner: str, key: str) -> list[tuple[int, Any]]:
        """Each entry that wrote the key, with what it wrote."""
        rows = self._store.rows("SELECT entry, value FROM state WHERE owner = ? AND key = ? ORDER BY entry", owner, key)
        return [(entry, self._decoded(value)) for entry, value in rows]

    def write(self, entry: int, writes: Writes) -> None:
        rows = [
            (*place, entry, None if value is None else msgspec.json.encode(value).decode())
            for place, value in writes.items()
        ]
        self._store.insert("INSERT INTO state VALUES (?, ?, ?, ?)", rows)

    def written_by(self, entry: int) -> list[tuple[str, str]]:
        return self._store.rows("SELECT owner, key FROM state WHERE entry = ?", entry)

    def later_writers(self, entry: int, places: Iterable[tuple[str, str]]) -> set[int]:
        """Standing entries since `entry` that wrote one of these keys. A name stands for its whole sheet."""
        keys: dict[str, set[str]] = defaultdict(set)
        for owner, key in places:
            keys[owner].add(key)
        sql = f"""SELECT s.key, s.entry FROM state s JOIN entries e ON e.number = s.entry
                  WHERE s.owner = ? AND s.entry > ? AND {STANDS.format("e")}"""
        return {
            later
            for owner, written in keys.items()
            for key, later in self._store.rows(sql, owner, entry)
            if key in written or NAME in written or key == NAME
        }

    def _decoded(self, value: str | None) -> Any:
        with self._store.explained():
            return None if value is None else msgspec.json.decode(value)


def flattened(character: Character | None) -> Values:
    """A sheet as keys: `mojo`, `skills/Fletching`, `flagged/Fletching`."""
    if character is None:
        return {}
    document = msgspec.json.decode(msgspec.json.encode(character))
    values: Values = {}
    for attribute, key in zip(character.__struct_fields__, character.__struct_encode_fields__, strict=True):
        if isinstance(whole := getattr(character, attribute), frozenset):
            values |= {f"{key}/{item}": True for item in whole}
        elif isinstance(whole, Mapping):
            values |= {f"{key}/{item}": value for item, value in document.get(key, {}).items()}
        elif key in document:
            values[key] = document[key]
    return values
