"""The SQLite file: opening it, transactions, and what to say when it fails."""

import os
import sqlite3
import stat
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import msgspec

from crosstrain.core.errors import CrosstrainError, Malformed, Refused, Unknown, located
from crosstrain.core.overlay import packaged
from crosstrain.files.source import plain_os_errors

FORMAT = 1
APPLICATION_ID = int.from_bytes(b"XTRN")
BUSY_SECONDS = 30

DAMAGED = "The file is damaged, and has been left as it is. Go back to a copy of it."
NOT_OURS = "This is not a Crosstrain campaign, or its start is damaged. It has been left as it is."
FAILURES: dict[int, tuple[type[CrosstrainError], str]] = {
    sqlite3.SQLITE_FULL: (Refused, "The disk is full, so nothing was stored. Free some space and try again."),
    sqlite3.SQLITE_IOERR: (Refused, "The disk is full or failing, so nothing was stored."),
    sqlite3.SQLITE_READONLY: (Refused, "The file or its folder is read-only, so nothing was stored."),
    sqlite3.SQLITE_CANTOPEN: (Refused, "The file cannot be opened, or its folder is read-only."),
    sqlite3.SQLITE_BUSY: (Refused, f"Another program has held the file for {BUSY_SECONDS} seconds. Try again."),
    sqlite3.SQLITE_NOTADB: (Malformed, NOT_OURS),
}


class Store:
    def __init__(self, path: Path) -> None:
        self.path = path
        with located(path), plain_os_errors():
            if not path.is_file():
                raise Unknown("There is no such campaign.", hint="Start one with: init NAME.")
            # A file marked read-only stays so, even for a user whom the system would let write.
            mode = "rw" if path.stat().st_mode & (stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH) else "ro"
        with self.explained():
            uri = f"{path.absolute().as_uri()}?mode={mode}"
            # The server hands a store from thread to thread, though never to two at once.
            self._db = sqlite3.connect(uri, BUSY_SECONDS, uri=True, isolation_level=None, check_same_thread=False)
        try:
            self._check_format()
            self.rows("PRAGMA synchronous = EXTRA")
        except CrosstrainError:
            self.close()
            raise

    def _check_format(self) -> None:
        if self.value("PRAGMA application_id") != APPLICATION_ID:
            raise Malformed(f"{self.path}: {NOT_OURS}")
        if (found := self.value("PRAGMA user_version")) > FORMAT:
            raise Malformed(
                f"{self.path}: This campaign is in format {found}, from a newer Crosstrain; this one reads {FORMAT}. "
                "Upgrade to open it."
            )

    def close(self) -> None:
        self._db.close()

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Turns a failure of the file, or of what is in it, into words."""
        try:
            yield
        except sqlite3.ProgrammingError:
            raise
        except (sqlite3.DatabaseError, msgspec.DecodeError, UnicodeDecodeError) as error:
            kind, words = FAILURES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, (Malformed, DAMAGED))
            raise kind(f"{self.path}: {words}") from error

    def rows(self, sql: str, *parameters: object) -> list[Any]:
        """All of them at once, since a reader that lingers blocks writers."""
        with self.explained():
            return self._db.execute(sql, parameters).fetchall()

    def value(self, sql: str, *parameters: object) -> Any:
        return next((row[0] for row in self.rows(sql, *parameters)), None)

    def insert(self, sql: str, rows: Sequence[Sequence[object]]) -> None:
        with self.explained():
            self._db.executemany(sql, rows)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """All of what is read and written inside happens at one moment, or none of it does. May be nested."""
        if self._db.in_transaction:
            yield
            return
        self.rows("BEGIN IMMEDIATE")
        try:
            yield
            self.rows("COMMIT")
        finally:
            with self.explained():
                self._db.rollback()

    def copy_to(self, path: Path) -> None:
        """A whole copy, even while others write."""
        with appearing(path) as scratch, self.explained(), closing(sqlite3.connect(scratch)) as copy:
            self._db.backup(copy)


@contextmanager
def creating(path: Path, name: str, rules: str) -> Iterator[Store]:
    """A new store, which appears at `path` only once all that is done inside has been."""
    with appearing(path) as scratch:
        try:
            with closing(sqlite3.connect(scratch)) as db, db:
                marks = f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT};"
                db.executescript(f"BEGIN; {marks} {packaged(__package__, 'schema.sql')}")
                db.execute("INSERT INTO campaign VALUES (?, ?)", (name, rules))
        except sqlite3.OperationalError as error:
            raise Refused(f"The campaign could not be made: {error}.") from error
        with closing(Store(scratch)) as store:
            yield store


@contextmanager
def appearing(path: Path) -> Iterator[Path]:
    """A scratch file that takes the name `path` when it is whole, and never in place of another file."""
    taken = Refused("It exists already, and has been left as it is. Choose another name.")
    with located(path), plain_os_errors():
        if os.path.lexists(path):
            raise taken
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".") as folder:
            yield (scratch := Path(folder, "new"))
            try:
                path.hardlink_to(scratch)
            except FileExistsError:
                raise taken from None
            except OSError:
                scratch.rename(path)  # A memory stick's file system has no hard links.
