"""Reading the log back: as views, a recap, a spreadsheet, or a ledger of mojo."""

import csv
import io
import re
import sys
from collections.abc import Iterable, Iterator
from datetime import date
from itertools import groupby, islice

from crosstrain.campaign.campaign import Campaign
from crosstrain.campaign.entries import Entry
from crosstrain.campaign.visibility import ALL_PLAYERS, View, Viewer, view
from crosstrain.core.answer import Answer
from crosstrain.core.explanation import Explanation
from crosstrain.core.explanation import Grid
from crosstrain.core.names import identity, tidy

# What could begin emphasis, a tag, a table, a formula or a link.
MARKDOWN = re.compile(r"[\\`*_\[\]<>&~|$]|(?<=:)/|(?<=www)\.")
# What begins a formula, in ASCII and in the full-width forms that some spreadsheets take too.
FORMULA = ("=", "+", "-", "@", "\uff1d", "\uff0b", "\uff0d", "\uff20")


def seen(entries: Iterable[Entry], viewer: Viewer) -> Iterator[tuple[Entry, View]]:
    """Those that the viewer may see, each with its view."""
    if viewer == ALL_PLAYERS:
        # A handout leaves out what was taken back: often it is a secret that was first entered in the open.
        entries = (entry for entry in entries if entry.stands)
    return ((entry, shown) for entry in entries if (shown := view(entry, viewer)))


def read(
    campaign: Campaign, viewer: Viewer, who: str | None = None, last: int | None = None, kinds: tuple[str, ...] = ()
) -> Iterator[tuple[Entry, View]]:
    """Oldest first. `last` counts only what is shown."""
    if last is None:
        return seen(campaign.log.oldest_first(who, kinds=kinds), viewer)
    newest = seen(campaign.log.newest_first(who, kinds=kinds, secrets=viewer.gm), viewer)
    return reversed(list(islice(newest, min(last, sys.maxsize))))


def marks(shown: View) -> list[str]:
    """What sets an entry apart from a public one that stands."""
    found: list[str] = []
    if shown.visibility and shown.visibility != "public":
        found.append(shown.visibility)
    if shown.undone:
        found.append("undone")
    return found


def by_day(views: Iterable[View]) -> Iterator[tuple[date, Iterator[View]]]:
    return groupby(views, key=lambda shown: shown.time.astimezone().date())


def recap(name: str, views: Iterable[View]) -> Iterator[str]:
    """Markdown, a line at a time, in which users' text stays text."""
    yield f"# {_escaped(name)}"
    for day, shown_that_day in by_day(views):
        yield from ("", f"## {day}", "")
        for shown in shown_that_day:
            words = [_escaped(shown.summary)] if shown.summary else []
            if told := shown.explanation:
                words.append(f"{_escaped(told.title)}: **{_escaped(told.headline)}**")
            after = "".join(f" ({mark})" for mark in marks(shown))
            yield f"- {shown.time.astimezone():%H:%M} {'. '.join(words)}{after}"
            if told and (numbers := _numbers(told)):
                yield f"  - {_escaped(numbers)}"


def spreadsheet(views: Iterable[View], numbered: bool) -> Iterator[str]:
    """CSV, a line at a time, in which no text can become a formula."""
    yield _row(["entry", "time", "by", "kind", "summary", "test", "outcome", "numbers", "dice", "marks"])
    for shown in views:
        told = shown.explanation or Explanation()
        entry = str(shown.number) if numbered else f"#{shown.id}"
        facts = [entry, shown.time.isoformat(), shown.by, shown.kind, shown.summary, told.title, told.headline]
        yield _row([*facts, _numbers(told), " and ".join(shown.dice), " and ".join(marks(shown))])


def _numbers(explanation: Explanation) -> str:
    own = ", ".join(f"{line.amount} {line.text}".strip() for line in explanation.lines)
    return " / ".join(filter(None, (own, *map(_numbers, explanation.parts))))


def _escaped(text: str) -> str:
    return MARKDOWN.sub(r"\\\g<0>", tidy(text))


def _row(cells: list[str]) -> str:
    line = io.StringIO()
    csv.writer(line, quoting=csv.QUOTE_ALL, lineterminator="").writerow(map(_inert, cells))
    return line.getvalue()


def _inert(text: str) -> str:
    """An apostrophe keeps a formula from starting the cell, or a piece of it if a spreadsheet splits at semicolons."""
    pieces = tidy(text).split(";")
    return ";".join(f"'{piece}" if piece.lstrip(' "').startswith(FORMULA) else piece for piece in pieces)


def mojo_ledger(campaign: Campaign, who: str, viewer: Viewer) -> Answer:
    """Where every point came from, and where it went."""
    campaign.require("fields", "Mojo")
    name = campaign.game().party.full_name(who)
    lines, rows, held = [], [], 0
    for number, written in campaign.state.history(identity(name), "mojo"):
        mojo = written or 0
        shown = view(campaign.log[number], viewer)
        reason = shown.text if shown else "The Guide"
        lines.append({"change": mojo - held, "mojo": mojo, "reason": reason})
        rows.append((f"{mojo - held:+d}", str(mojo), reason))
        held = mojo
    grid = Grid(("Change", "Held", "Why"), tuple(rows)) if rows else None
    return Answer({"mojo": held, "ledger": lines}, Explanation(name, f"{held} mojo", grid=grid))
