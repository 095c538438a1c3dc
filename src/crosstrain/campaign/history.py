"""Reading the log back: as views, a recap, a spreadsheet, or a ledger of mojo."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import groupby, islice

from crosstrain import fields
from crosstrain.campaign.campaign import Campaign
from crosstrain.campaign.entries import Entry
from crosstrain.campaign.visibility import View, Viewer, view
from crosstrain.core.answer import Answer
from crosstrain.core.character import playing
from crosstrain.core.explanation import Explanation, Grid
from crosstrain.core.names import identity, tidy

MARKDOWN = re.compile(r"([\\`*_\[\]<>&~|$])|(?<=:)(/)|(?<=www)(\.)")
FORMULA = ("=", "+", "-", "@", "\uff1d", "\uff0b", "\uff0d", "\uff20")


def seen(entries: Iterable[Entry], viewer: Viewer) -> Iterator[tuple[Entry, View]]:
    return ((entry, shown) for entry in entries if (shown := view(entry, viewer)))


def read(
    campaign: Campaign, viewer: Viewer, who: str | None = None, last: int | None = None, kinds: tuple[str, ...] = ()
) -> Iterator[tuple[Entry, View]]:
    """Oldest first. `last` counts only what the viewer may see."""
    if last is None:
        return seen(campaign.log.oldest_first(who, kinds=kinds), viewer)
    newest = seen(campaign.log.newest_first(who, kinds=kinds, secrets=viewer.gm), viewer)
    return reversed(list(islice(newest, last)))


def marks(shown: View) -> list[str]:
    hidden = [shown.visibility] if shown.visibility and shown.visibility != "public" else []
    return [*hidden, *["undone"] * shown.undone]


def recap(name: str, views: Iterable[View]) -> Iterator[str]:
    """Markdown, a line at a time, in which users' text stays text."""
    yield f"# {_escaped(name)}"
    for day, shown_that_day in groupby(views, key=lambda shown: shown.time.astimezone().date()):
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
    # Every cell is quoted, so that a spreadsheet which splits at semicolons finds no new cell inside one.
    csv.writer(line, quoting=csv.QUOTE_ALL, lineterminator="").writerow(
        re.sub(r";(?=\s*[-=+@])", ";'", f"'{cell}" if cell.startswith(FORMULA) else cell) for cell in map(tidy, cells)
    )
    return line.getvalue()


def mojo_ledger(campaign: Campaign, who: str, viewer: Viewer) -> Answer:
    """Where every point came from, and where it went."""
    character = playing(fields.Character, campaign.game().party[who])
    lines, held = [], 0
    for number, mojo in campaign.state.history(identity(character.name), "mojo"):
        shown = view(campaign.log[number], viewer)
        lines.append({"change": (mojo or 0) - held, "mojo": mojo or 0, "reason": shown.text if shown else "The Guide"})
        held = mojo or 0
    grid = Grid(
        ("Change", "Held", "Why"), tuple((f"{x['change']:+d}", str(x["mojo"]), str(x["reason"])) for x in lines)
    )
    return Answer(
        {"mojo": held, "ledger": lines}, Explanation(character.name, f"{held} mojo", grid=grid if lines else None)
    )
