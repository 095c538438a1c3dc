"""The SQLite file: opening it, transactions, and what to say when it fails."""

import os
import secrets
import sqlite3
import stat
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path, PurePath
from typing import Any, Generic, TypeVar, cast
from urllib.parse import quote

import msgspec

from crosstrain.core.errors import CrosstrainError, Malformed, Refused, Unknown, located
from crosstrain.core.overlay import packaged
from crosstrain.core.request import Hint
from crosstrain.files.source import plain_os_errors

FORMAT = 2
T = TypeVar("T")

APPLICATION_ID = int.from_bytes(b"XTRN")
BUSY_SECONDS = 30
SMALL_FILE = 500_000  # Bytes. Up to here, looking at every page takes a millisecond or two.
STAMP = "stamp:"
JOURNAL_HEAD = 1 << 17  # Enough of a journal to hold its first page.

NOT_OURS = "This is not a Crosstrain campaign, or its start is damaged. It has been left as it is."
RESTORE = Hint("Go back to a backup", ("restore", "FILE"))
REFUSALS = {
    sqlite3.SQLITE_FULL: "The disk is full, so nothing was stored. Free some space and try again.",
    sqlite3.SQLITE_IOERR: "The disk is full or failing, so nothing was stored.",
    sqlite3.SQLITE_READONLY: "The file or its folder is read-only, so nothing was stored.",
    sqlite3.SQLITE_CANTOPEN: "The file cannot be opened, or its folder is read-only.",
    sqlite3.SQLITE_PERM: "This user may not open the file.",
    sqlite3.SQLITE_BUSY: f"Another program has held the file for {BUSY_SECONDS} seconds. Try again.",
}


class Damaged(Malformed):
    def __init__(self, path: Path) -> None:
        cause = "The file is damaged. It has been left as it is, and takes no more changes."
        super().__init__(f"{path}: {cause} Its sheets can still be exported, where they can be read.", hint=RESTORE)


class Database:
    """One connection, which follows the file's name. Every failure comes out as a `CrosstrainError` that names it.

    `upgrade` is called on a file of an older format. With `salvage`, a damaged file is opened for what it still holds.
    """

    def __init__(self, path: Path, upgrade: Callable[["Database"], None], *, salvage: bool = False) -> None:
        self.path = path
        self._upgrade = upgrade
        self._salvage = salvage
        self._read: dict[Hashable, Any] | None = None  # What has been read under the lock of `reading`.
        self._open()

    def _open(self) -> None:
        with located(self.path), plain_os_errors():
            if not self.path.is_file():
                raise Unknown("There is no such campaign.", hint=Hint("Start one", ("init", "NAME")))
            self._status = self.path.stat()
            _drop_foreign_journal(self.path)
        # A file marked read-only stays so, even for a user whom the system would let write.
        self.writable = bool(self._status.st_mode & (stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH))
        with self.explained():
            self._db = _connect(uri_of(self.path.absolute(), "mode=rw" if self.writable else "mode=ro"))
        try:
            self._admit()
        except BaseException:
            self.close()
            raise

    def _admit(self) -> None:
        if self._salvage:
            # The first of these lets SQLite read a file that has been cut short.
            self._db.executescript("PRAGMA writable_schema = ON; PRAGMA query_only = ON;")
        if self.value("PRAGMA application_id") != APPLICATION_ID:
            raise Malformed(f"{self.path}: {NOT_OURS}", hint=RESTORE)
        if self.format > FORMAT:
            newer = f"This campaign is in format {self.format}, from a newer Crosstrain; this one reads {FORMAT}."
            raise Malformed(f"{self.path}: {newer} Upgrade to open it.")
        if not self._salvage and self._status.st_size <= SMALL_FILE:
            self.check_pages("quick_check")
        self.rows("PRAGMA synchronous = EXTRA")
        if self.format < FORMAT:
            self._upgrade(self)

    @property
    def format(self) -> int:
        return int(self.value("PRAGMA user_version"))

    @property
    def stamp(self) -> str:
        """Different after any change, by this program or another."""
        return str(self.value("SELECT stamp FROM campaign"))

    def follow(self) -> None:
        """Opens the file anew if another has taken its name, as happens in a folder that is synchronised."""
        if self._db.in_transaction:
            return
        with located(self.path), plain_os_errors():
            replaced = not os.path.samestat(self._status, self.path.stat())
        if replaced:
            self.close()
            self._open()

    def close(self) -> None:
        self._db.close()

    # Damage

    def damaged(self) -> Damaged:
        with suppress(OSError):  # In a read-only folder nothing can be written to the campaign either.
            mark_of(self.path).touch()
        return Damaged(self.path)

    def check_pages(self, how: str = "integrity_check") -> None:
        if self.value(f"PRAGMA {how}(1)") != "ok":
            raise self.damaged()

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Turns a failure of the file, or of what is in it, into words."""
        try:
            yield
        except sqlite3.ProgrammingError:
            raise
        except (sqlite3.DatabaseError, msgspec.DecodeError, UnicodeDecodeError) as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code == sqlite3.SQLITE_NOTADB:
                raise Malformed(f"{self.path}: {NOT_OURS}", hint=RESTORE) from error
            if code in REFUSALS:
                raise Refused(f"{self.path}: {REFUSALS[code]}") from error
            raise self.damaged() from error

    # Reading and writing

    def rows(self, sql: str, *parameters: object) -> list[Any]:
        """All of them at once, since a reader that lingers blocks writers."""
        return self.once(self._rows, sql, parameters)

    def _rows(self, sql: str, parameters: Sequence[object]) -> list[Any]:
        with self.explained():
            return self._db.execute(sql, parameters).fetchall()

    def once(self, read: Callable[..., T], *arguments: Hashable) -> T:
        """While `reading`, nothing can change, and so the same question is not asked again."""
        if self._read is None:
            return read(*arguments)
        if (key := (read, arguments)) not in self._read:
            self._read[key] = read(*arguments)
        return cast(T, self._read[key])

    def value(self, sql: str, *parameters: object) -> Any:
        return next((row[0] for row in self.rows(sql, *parameters)), None)

    def insert(self, sql: str, rows: Sequence[Sequence[object]]) -> None:
        with self.explained():
            self._db.executemany(sql, rows)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """All that is read and written inside happens at one moment, or none of it does."""
        self.rows("BEGIN IMMEDIATE")
        try:
            yield
            if self._db.in_transaction:
                self.rows("COMMIT")
        finally:
            with self.explained():
                self._db.rollback()

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Many small reads under one lock, which is quicker. Writers wait for it, so it must be brief."""
        self.rows("BEGIN")
        self._read = {}
        try:
            yield
        finally:
            self._read = None
            with self.explained():
                self._db.rollback()

    @contextmanager
    def writing(self) -> Iterator[None]:
        """A transaction under a new stamp. May be nested."""
        if self._db.in_transaction:
            yield
            return
        self.follow()
        with self.locked():
            # First of all, so that the old stamp is at the head of the journal.
            self.rows("UPDATE campaign SET stamp_before = substr(stamp, ?), stamp = ?", len(STAMP) + 1, new_stamp())
            changes = self._db.total_changes
            yield
            if self._db.total_changes == changes:
                self.rows("ROLLBACK")

    def make_tables(self, name: str, rules: str) -> None:
        statement = ""
        for line in packaged(__package__, "schema.sql").splitlines(keepends=True):
            if sqlite3.complete_statement(statement := statement + line):
                self.rows(statement)
                statement = ""
        self.rows("INSERT INTO campaign VALUES (?, ?, ?, '')", name, rules, new_stamp())
        self.rows(f"PRAGMA user_version = {FORMAT}")

    # Copies

    def copy_to(self, path: Path) -> None:
        """A whole copy of what has been committed, even while others write."""
        with appearing(path) as scratch, closing(sqlite3.connect(scratch)) as copy:
            if not self._db.in_transaction:
                self._db.backup(copy)
                return
            with closing(_connect(uri_of(self.path.absolute(), "mode=ro"))) as committed:
                committed.backup(copy)

    def hold(self) -> None:
        """Keeps every other program out until this is closed."""
        # In the other order it would keep its reader's lock while it waits, and block the writer that it waits for.
        self.rows("BEGIN EXCLUSIVE")
        self.rows("PRAGMA locking_mode = EXCLUSIVE")
        self.rows("COMMIT")

    def overwrite(self, other: "Database") -> None:
        """Puts all of this in the place of all of `other`, as one transaction."""
        with other.explained():
            self._db.backup(other._db)

    def detach(self, *, empty: bool = False) -> None:
        """Goes over to a temporary copy, or to an empty one, so that no change reaches the file."""
        with self.explained(), closing(self._db) as original:
            self._db = _connect("")
            if not empty:
                original.backup(self._db)


class Register(Generic[T]):
    """A table of records by id, oldest first."""

    def __init__(self, database: Database, table: str, kind: type[T]) -> None:
        self._database, self._table, self._kind = database, table, kind

    def get(self, id: str) -> T | None:
        return next(iter(self._select("WHERE id = ?", id)), None)

    def all(self) -> list[T]:
        return self._select("ORDER BY rowid")

    def put(self, id: str, record: T) -> None:
        sql = f"INSERT INTO {self._table} VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET body = excluded.body"
        self._write(sql, id, msgspec.json.encode(record).decode())

    def remove(self, id: str) -> None:
        self._write(f"DELETE FROM {self._table} WHERE id = ?", id)

    def keep_latest(self, most: int) -> None:
        last_too_old = f"SELECT rowid FROM {self._table} ORDER BY rowid DESC LIMIT 1 OFFSET ?"
        self._write(f"DELETE FROM {self._table} WHERE rowid <= ({last_too_old})", most)

    def _write(self, sql: str, *parameters: object) -> None:
        with self._database.writing():
            self._database.rows(sql, *parameters)

    def _select(self, clause: str, *parameters: object) -> list[T]:
        rows = self._database.rows(f"SELECT body FROM {self._table} {clause}", *parameters)
        with self._database.explained():
            return [msgspec.json.decode(body, type=self._kind) for (body,) in rows]


def new_stamp() -> str:
    return STAMP + secrets.token_hex(8)


def uri_of(path: PurePath, query: str) -> str:
    """SQLite takes no host, so a Windows share is a path that begins with two slashes."""
    posix = path.as_posix()
    return f"file://{'' if posix.startswith('/') else '/'}{quote(os.fsencode(posix), safe='/:')}?{query}"


def journal_of(path: Path) -> Path:
    return Path(f"{path.resolve()}-journal")


def mark_of(path: Path) -> Path:
    """A file that says that this one was found damaged, for the programs that have not read that part."""
    return path.with_name(f"{path.name}-damaged")


def _connect(uri: str) -> sqlite3.Connection:
    # The server hands a connection from thread to thread, though never to two at once.
    return sqlite3.connect(uri, timeout=BUSY_SECONDS, uri=True, isolation_level=None, check_same_thread=False)


def _drop_foreign_journal(path: Path) -> None:
    """SQLite pairs a journal with its file by name alone, and would replay it into a backup that was put here."""
    with suppress(FileNotFoundError, sqlite3.DatabaseError), journal_of(path).open("rb") as journal:
        stamps = _stamps(path)
        head = journal.read(JOURNAL_HEAD)
        is_ours = any(stamp.encode() in head for stamp in stamps)
        # Stamps that have moved meanwhile mean that its writer is alive.
        if STAMP.encode() in head and not is_ours and _stamps(path) == stamps and _is_still_at(path, journal.fileno()):
            journal.close()
            journal_of(path).unlink()


def _is_still_at(path: Path, journal: int) -> bool:
    return os.path.samestat(os.fstat(journal), journal_of(path).stat())


def _stamps(path: Path) -> list[str]:
    """Those that this file's own journal could hold. It is read with no regard to any journal."""
    with closing(_connect(uri_of(path.absolute(), "immutable=1"))) as db:
        if db.execute("PRAGMA user_version").fetchone()[0] < FORMAT:
            return []
        stamp, before = db.execute("SELECT stamp, stamp_before FROM campaign").fetchone()
        return [stamp, STAMP + before] if before else [stamp]


@contextmanager
def creating(path: Path, name: str, rules: str) -> Iterator[Database]:
    """A new file, which appears at `path` only once all that is done inside has been."""

    def start(database: Database) -> None:
        with database.locked():
            database.make_tables(name, rules)

    with appearing(path) as scratch:
        with closing(sqlite3.connect(scratch)) as db:
            db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        with closing(Database(scratch, start)) as database:
            yield database


@contextmanager
def appearing(path: Path) -> Iterator[Path]:
    """A scratch file that takes the name `path` when it is whole, and never in place of another file."""
    taken = Refused("It exists already, and has been left as it is. Choose another name.")
    # Beside its place, and not in a private folder, whose permissions it would keep on Windows.
    scratch = path.with_name(f".new-{secrets.token_hex(4)}")
    with located(path), plain_os_errors():
        if os.path.lexists(path):
            raise taken
        scratch.touch(exist_ok=False)
        try:
            yield scratch
            _link(scratch, path)
        except FileExistsError:
            raise taken from None
        except sqlite3.OperationalError as error:
            raise Refused(f"It could not be written, so nothing was stored: {error}.") from error
        except CrosstrainError as error:
            error.cause = error.cause.removeprefix(f"{scratch}: ")
            raise
        finally:
            scratch.unlink(missing_ok=True)
            journal_of(scratch).unlink(missing_ok=True)
        _sync_folder(path.parent)


def _link(scratch: Path, path: Path) -> None:
    try:
        os.link(scratch, path)
    except FileExistsError:
        raise
    except OSError:
        scratch.rename(path)  # A memory stick's file system has no hard links.


def _sync_folder(folder: Path) -> None:
    """So that a new name outlasts a power cut. Windows cannot open a folder, and has no need to."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
