"""Commands that read the log."""

from collections.abc import Iterable, Iterator

import click

from crosstrain.campaign import history
from crosstrain.campaign.entries import ENTRY_KINDS, Entry
from crosstrain.campaign.receipt import Receipt
from crosstrain.campaign.visibility import ALL_PLAYERS, THE_GM, View, gm_view
from crosstrain.cli import framework as cli
from crosstrain.cli import options, terminal
from crosstrain.cli.drawing import bold, clauses, wrapped
from crosstrain.cli.sources import Sources
from crosstrain.core.answer import Answer, as_json
from crosstrain.core.errors import Malformed, Unknown
from crosstrain.core.explanation import Explanation

MARGIN = len("12345  23:59  ")


@cli.command("log --format markdown > recap.md", "as campaign")
@click.option("--last", type=click.IntRange(min=0), metavar="N", help="Only the latest N entries.")
@click.option(
    "--kind",
    "kinds",
    multiple=True,
    type=options.one_of(*ENTRY_KINDS),
    metavar="KIND",
    help="Only roll, award, undo and so on.",
)
@click.option(
    "--format",
    "form",
    type=options.one_of("markdown", "csv"),
    metavar="markdown|csv",
    help="Write what all players may see.",
)
@click.option("--gm", is_flag=True, help="With --format, write the secrets too.")
@click.option("--entry", type=int, metavar="N", help="Show one entry in full.")
def log(
    sources: Sources, last: int | None, kinds: tuple[str, ...], form: str | None, gm: bool, entry: int | None
) -> Answer | None:
    """Show what has happened."""
    campaign = sources.need_campaign()
    if entry is not None:
        if form:
            raise Malformed("--entry shows one entry to the GM, so it goes without --format.")
        found = campaign.log[entry]
        notes = ("It has been undone.",) if found.undone else ()
        return Receipt(found, _plain(found, gm_view(found)), notes).answer()
    read = history.read(campaign, ALL_PLAYERS if form and not gm else THE_GM, _whose(sources), last, kinds)
    views = (shown for _, shown in read)
    if form:
        lines = history.recap(campaign.name, views) if form == "markdown" else history.spreadsheet(views, numbered=gm)
        return cli.document(lines, sources, form)
    if sources.json:
        return Answer({"entries": [_plain(*pair) for pair in read]}, Explanation())
    for row in _rows(views):
        terminal.write(row)
    return None


def _whose(sources: Sources) -> str | None:
    """A character who has been removed is still in the log, under its full name."""
    try:
        return sources.who and sources.game.party.full_name(sources.who)
    except Unknown:
        if next(sources.need_campaign().log.newest_first(sources.who), None):
            return sources.who
        raise


def _plain(entry: Entry, shown: View) -> dict[str, object]:
    return {
        "entry": entry.number,
        "time": shown.time.isoformat(),
        "by": entry.by,
        "kind": entry.kind,
        "who": entry.who,
        "summary": shown.text,
        "visibility": shown.visibility,
        "dice": entry.dice,
        "undone": entry.undone,
        "result": as_json(entry.roll.result) if entry.roll else None,
    }


def _rows(views: Iterable[View]) -> Iterator[str]:
    """Plain rows, not a table, so that a long log starts at once and needs no memory."""
    width, day = terminal.width() - MARGIN, None
    for day, shown_that_day in history.by_day(views):
        yield bold(f"{day:%A %Y-%m-%d}")
        for shown in shown_that_day:
            lead = click.style(f"{shown.number:>5}  {shown.time.astimezone():%H:%M}  ", dim=True)
            rows = [row for part in _parts(shown) for row in wrapped(part, width)]
            yield lead + f"\n{'':{MARGIN}}".join(rows)
    if day is None:
        yield "There are no entries to show."


def _parts(shown: View) -> list[str]:
    """What happened, and in brackets how it was entered."""
    told = shown.explanation or Explanation()
    parts = [part for part in (*clauses(shown.summary), told.title, told.headline) if part]
    facts = history.marks(shown)
    if shown.dice:
        facts.append(f"{' and '.join(shown.dice)} dice")
    parts[-1] += f" [{', '.join([*facts, shown.by])}]"
    return parts


@cli.command("ledger --as Dagna", "as campaign")
def ledger(sources: Sources) -> Answer:
    """Show where mojo came from and went (d20)."""
    return history.mojo_ledger(sources.need_campaign(), sources.character().name, THE_GM)
