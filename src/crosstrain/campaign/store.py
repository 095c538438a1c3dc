"""The SQLite file: opening it, transactions, and what to say when it fails."""

import os
import sqlite3
import stat
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import msgspec

from crosstrain.core.errors import CrosstrainError, Malformed, Refused, Unknown, located
from crosstrain.core.overlay import packaged
from crosstrain.files.source import plain_os_errors

FORMAT = 1
APPLICATION_ID = int.from_bytes(b"XTRN")
BUSY_SECONDS = 30
SMALL_FILE = 500_000  # Bytes. Up to here, looking at every page takes a millisecond or two.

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
    """One connection. Every failure of the file comes out as a `CrosstrainError` that names it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with located(path), plain_os_errors():
            if not path.is_file():
                raise Unknown("There is no such campaign.", hint="Start one with: init NAME.")
            status = path.stat()
        # A file marked read-only stays so, even for a user whom the system would let write.
        mode = "rw" if status.st_mode & (stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH) else "ro"
        with self.explained():
            uri = f"{path.absolute().as_uri()}?mode={mode}"
            # The server hands a store from thread to thread, though never to two at once.
            self._db = sqlite3.connect(
                uri, timeout=BUSY_SECONDS, uri=True, isolation_level=None, check_same_thread=False
            )
        try:
            self._check_format()
            if status.st_size <= SMALL_FILE:
                self._check_pages()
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

    def _check_pages(self) -> None:
        if self.value("PRAGMA quick_check(1)") != "ok":
            raise self.damaged()

    def damaged(self) -> Malformed:
        return Malformed(f"{self.path}: {DAMAGED}")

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
            primary_code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            kind, words = FAILURES.get(primary_code, (Malformed, DAMAGED))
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
        """A whole copy, even while others write. A damaged file is refused, lest its copy be trusted."""
        self._check_pages()
        with _appearing(path) as scratch, closing(sqlite3.connect(scratch)) as copy:
            self._db.backup(copy)


@contextmanager
def creating(path: Path, name: str, rules: str) -> Iterator[Store]:
    """A new store, which appears at `path` only once all that is done inside has been."""
    with _appearing(path) as scratch:
        with closing(sqlite3.connect(scratch)) as db, db:
            marks = f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT};"
            db.executescript(f"BEGIN; {marks} {packaged(__package__, 'schema.sql')}")
            db.execute("INSERT INTO campaign VALUES (?, ?)", (name, rules))
        with closing(Store(scratch)) as store:
            yield store


@contextmanager
def _appearing(path: Path) -> Iterator[Path]:
    """A scratch file that takes the name `path` when it is whole, and never in place of another file."""
    import tempfile

    taken = Refused("It exists already, and has been left as it is. Choose another name.")
    with located(path), plain_os_errors():
        if os.path.lexists(path):
            raise taken
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".") as folder:
            scratch = Path(folder, "new")
            try:
                yield scratch
            except sqlite3.OperationalError as error:
                raise Refused(f"It could not be written, so nothing was stored: {error}.") from error
            try:
                os.link(scratch, path)
            except FileExistsError:
                raise taken from None
            except OSError:
                scratch.rename(path)  # A memory stick's file system has no hard links.
        _sync_folder(path.parent)


def _sync_folder(folder: Path) -> None:
    """So that a new name outlasts a power cut. Windows cannot open a folder, and has no need to."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
