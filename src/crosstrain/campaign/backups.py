"""The campaign's file: opening it, checking it whole, keeping copies of it, and going back to one."""

import os
import shutil
from collections.abc import Iterable
from contextlib import ExitStack, closing, suppress
from datetime import datetime
from itertools import count
from pathlib import Path

from crosstrain.campaign.campaign import Campaign
from crosstrain.campaign.permissions import actors, gm_only
from crosstrain.campaign.seats import renewed
from crosstrain.campaign.store.database import RESTORE, Database, journal_of, mark_of
from crosstrain.campaign.store.records import SeatRecord
from crosstrain.campaign.store.state import NOW
from crosstrain.core.character import Character
from crosstrain.core.distribution import Watcher
from crosstrain.core.errors import CrosstrainError, Malformed, Refused, Unknown, located
from crosstrain.core.request import Hint
from crosstrain.files.source import plain_os_errors

SUFFIX = ".backup"
KEPT = 10
AUTOMATIC = "auto"
THE_BACKUPS = Hint("See its backups", ("list", "backups"))


def open_database(path: Path, progress: Watcher = iter, *, untouched: bool = False, salvage: bool = False) -> Database:
    """An older format is migrated, and a copy of it kept. With `untouched`, no change reaches the file.

    With `salvage`, a damaged file is opened to be read. Of an older format, that gives only the sheets.
    """

    def upgrade(database: Database) -> None:
        from crosstrain.campaign.store.migrations import migrate, salvage_sheets  # Few campaigns ever need it.

        if salvage:
            salvage_sheets(database)
        elif database.writable and not untouched:
            migrate(database, lambda: database.copy_to(_new_copy(path, "format-1")), progress)
        else:
            database.detach()
            migrate(database, lambda: None, progress)
        database.rows(f"PRAGMA query_only = {salvage or not (database.writable or untouched)}")

    database = Database(path, upgrade, salvage=salvage)
    try:
        if untouched:
            database.detach()
        if not salvage and mark_of(path).exists():
            check(Campaign(database))
            mark_of(path).unlink(missing_ok=True)
    except BaseException:
        database.close()
        raise
    return database


def check(campaign: Campaign) -> None:
    """Reads every page and every record. Raises `Damaged`, after which the file takes no more changes."""
    campaign.database.check_pages()
    campaign.state.check()
    for _ in campaign.entries.oldest_first():
        pass
    list(campaign.now.game.party.values())
    campaign.seats.all(), campaign.calls.all(), campaign.now.tracks


def folder_of(path: Path) -> Path:
    return path.with_name(f"{path.stem}.backups")


def _new_copy(path: Path, why: str) -> Path:
    """A name that is free in the campaign's folder of backups, and that sorts by time."""
    folder = folder_of(path)
    with located(folder), plain_os_errors():
        folder.mkdir(exist_ok=True)
    names = (f"{why}-{datetime.now():%Y-%m-%d-%H%M%S}-{number:02}{SUFFIX}" for number in count(1))
    latest = max((each.name for each in folder.glob(f"{why}-*{SUFFIX}")), default="")
    return next(folder / name for name in names if name > latest or name[:-10] < latest[:-10])


@gm_only
def backup(campaign: Campaign, path: Path) -> Path:
    """A copy that is safe even during play. A damaged file is refused, lest its copy be trusted."""
    # Under the usual ending, a copy beside the campaign would make every command ask which is meant.
    if os.path.isdir(path):  # noqa: PTH112
        path /= f"{campaign.database.path.stem}-{datetime.now():%Y-%m-%d-%H%M}{SUFFIX}"
    elif not path.suffix:
        path = Path(f"{path}{SUFFIX}")
    check(campaign)
    campaign.database.copy_to(path)
    return path


@gm_only
def keep_backup(campaign: Campaign) -> Path:
    """Checks the whole file, and keeps it among the last ten. One that has not changed is not kept twice."""
    check(campaign)
    path = campaign.database.path
    earlier = _automatic(path)
    if earlier and _stamp(earlier[-1]) == campaign.database.stamp:
        return earlier[-1]
    campaign.database.copy_to(copy := _new_copy(path, AUTOMATIC))
    for old in earlier[: max(0, len(earlier) + 1 - KEPT)]:
        with located(old), plain_os_errors():
            old.unlink(missing_ok=True)
    return copy


def _automatic(path: Path) -> list[Path]:
    return sorted(folder_of(path).glob(f"{AUTOMATIC}-*{SUFFIX}"))


def _stamp(path: Path) -> str | None:
    with suppress(CrosstrainError), closing(Database(path, upgrade=lambda _: None, salvage=True)) as database:
        return database.stamp
    return None


def backups_of(path: Path) -> list[Path]:
    """Newest first."""
    return sorted(folder_of(path).glob(f"*{SUFFIX}"), key=lambda each: (each.stat().st_mtime, each.name), reverse=True)


def restore(path: Path, backup: Path, progress: Watcher = iter) -> Path | None:
    """Puts a backup in the campaign's place, and gives the copy that is kept of what was there.

    The links stay as they are now, so none that was revoked comes back. If they cannot be read, all are made anew.
    """
    if backup.exists() and path.exists() and backup.samefile(path):
        raise Refused(f"{backup} is the campaign itself.", hint=THE_BACKUPS)
    with closing(_sound(backup, progress)) as restored:
        with suppress(Malformed, Unknown), closing(open_database(path, progress)) as present:
            present.hold()
            check(Campaign(present))
            _seat(restored, Campaign(present).seats.all())
            present.copy_to(kept := _new_copy(path, "before-restore"))
            restored.database.overwrite(present)
            return kept
        return _replace_file(restored, path)


def _sound(backup: Path, progress: Watcher) -> Campaign:
    """A temporary copy of a backup, checked whole."""
    if not os.path.isfile(backup):  # noqa: PTH113
        raise Unknown(f"{backup}: There is no such backup.", hint=THE_BACKUPS)
    try:
        with ExitStack() as unless_sound:
            database = unless_sound.enter_context(closing(open_database(backup, progress, untouched=True)))
            check(restored := Campaign(database))
            unless_sound.pop_all()
    except Malformed as error:
        if error.hint != RESTORE:
            raise
        cause = f"{backup} is damaged, or is no backup of a campaign, so nothing was restored."
        raise Malformed(cause, hint=THE_BACKUPS) from error
    return restored


def _replace_file(restored: Campaign, path: Path) -> Path | None:
    """For a campaign that is damaged or missing. Its journal goes with it, or it would be replayed into the backup."""
    _seat(restored, readable_seats(path) or [renewed(seat) for seat in restored.seats.all()])
    kept = _new_copy(path, "damaged").with_suffix(".damaged") if path.exists() else None
    restored.database.copy_to(fresh := _new_copy(path, "restored"))
    with located(path), plain_os_errors():
        if kept:
            shutil.copyfile(path, kept)
        if journal_of(path).exists():
            shutil.move(journal_of(path), journal_of(kept or fresh.with_suffix(".lost")))
        fresh.replace(path)
        mark_of(path).unlink(missing_ok=True)
    return kept


def readable_seats(path: Path) -> list[SeatRecord]:
    with suppress(CrosstrainError), closing(open_database(path, salvage=True)) as database:
        return Campaign(database).seats.all()
    return []


def _seat(campaign: Campaign, seats: Iterable[SeatRecord]) -> None:
    with campaign.writing():
        campaign.database.rows("UPDATE campaign SET name = name")  # So that it has a stamp of its own.
        for old in campaign.seats.all():
            campaign.seats.remove(old.id)
        for seat in seats:
            campaign.seats.put(seat.id, seat)


def readable_sheets(campaign: Campaign, who: str | None = None) -> tuple[list[Character], list[str]]:
    """The sheets that this seat may have, or just one, and the names of any characters whose sheets are damaged."""
    now = campaign.before(NOW)  # The log need not be read for it.
    if campaign.seat.is_gm:
        ids = [now.id_of(who)] if who else list(now.names)
    else:
        ids = [now.ids[name] for name in actors(campaign, who)]
    sheets, lost = [], []
    for id in ids:
        try:
            sheets.append(now.character(id))
        except Malformed:
            lost.append(now.names[id])
    return sheets, lost


def keep_backup_or_say_why(campaign: Campaign) -> str:
    """A full disk or a read-only folder does not undo what has been done, so it is told and not raised."""
    try:
        return f"A backup is kept as {keep_backup(campaign)}."
    except (Refused, Malformed) as error:
        return f"No backup could be kept. {error.cause}"
