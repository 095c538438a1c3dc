"""What the browser table keeps that is no part of the story, and so is neither logged nor undone."""

from typing import Generic, TypeVar

import msgspec

from crosstrain.campaign.store import Store

T = TypeVar("T")


class Papers(Generic[T]):
    """One kind of paper, by id, oldest first."""

    def __init__(self, store: Store, kind: str, of: type[T]) -> None:
        self._store, self._kind, self._type = store, kind, of

    def get(self, id: str) -> T | None:
        return next(iter(self._select("AND id = ?", id)), None)

    def all(self) -> list[T]:
        return self._select("ORDER BY rowid")

    def put(self, id: str, paper: T) -> None:
        sql = "INSERT INTO papers VALUES (?, ?, ?) ON CONFLICT (kind, id) DO UPDATE SET body = excluded.body"
        self._store.rows(sql, self._kind, id, msgspec.json.encode(paper).decode())

    def remove(self, id: str) -> None:
        self._store.rows("DELETE FROM papers WHERE kind = ? AND id = ?", self._kind, id)

    def keep_latest(self, most: int) -> None:
        latest = "SELECT rowid FROM papers WHERE kind = ?1 ORDER BY rowid DESC LIMIT 1 OFFSET ?2"
        self._store.rows(f"DELETE FROM papers WHERE kind = ?1 AND rowid <= ({latest})", self._kind, most)

    def _select(self, clause: str, *parameters: object) -> list[T]:
        rows = self._store.rows(f"SELECT body FROM papers WHERE kind = ? {clause}", self._kind, *parameters)
        with self._store.explained():
            return [msgspec.json.decode(body, type=self._type) for (body,) in rows]
