"""Commands that read the log."""

import shutil
import textwrap
from collections.abc import Iterable, Iterator
from itertools import groupby

import click

from crosstrain.campaign import history
from crosstrain.campaign.entries import Entry
from crosstrain.campaign.receipt import Receipt
from crosstrain.campaign.visibility import ALL_PLAYERS, THE_GM, View
from crosstrain.cli import framework as cli
from crosstrain.cli import terminal
from crosstrain.cli.sources import Sources
from crosstrain.core.answer import Answer, as_json
from crosstrain.core.errors import Malformed, Unknown
from crosstrain.core.explanation import Explanation

KINDS = [
    "amend",
    "award",
    "bid",
    "buy",
    "condition",
    "craft",
    "develop",
    "fate",
    "flag",
    "house",
    "import",
    "move",
    "remove",
    "rest",
    "roll",
    "set",
    "split",
    "undo",
]


@cli.command("log --format markdown > recap.md", "as campaign")
@click.option("--last", type=click.IntRange(0, 10**9), metavar="N", help="Only the latest N entries.")
@click.option(
    "--kind", "kinds", multiple=True, type=cli.one_of(*KINDS), metavar="KIND", help="Only roll, award, undo and so on."
)
@click.option(
    "--format", "form", type=cli.one_of("markdown", "csv"), help="Write what all players may see, for a file."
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
        return Receipt(
            found, _plain(*next(history.seen([found], THE_GM))), ("It has been undone.",) * found.undone
        ).answer()
    read = history.read(campaign, ALL_PLAYERS if form and not gm else THE_GM, _whose(sources), last, kinds)
    views = (shown for _, shown in read)
    if form:
        lines = history.recap(campaign.name, views) if form == "markdown" else history.spreadsheet(views, numbered=gm)
        return cli.document(lines, sources, form)
    if sources.json:
        return Answer({"entries": [_plain(*pair) for pair in read]}, Explanation())
    for line in _lines(views):
        click.echo(line)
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
        "visibility": entry.visibility,
        "dice": entry.dice,
        "undone": entry.undone,
        "result": as_json(entry.roll.result) if entry.roll else None,
    }


def _lines(views: Iterable[View]) -> Iterator[str]:
    """Plain rows, not a table, so that a long log starts at once and needs no memory."""
    wrapper = textwrap.TextWrapper(max(40, shutil.get_terminal_size().columns) - 14, break_on_hyphens=False)
    day = None
    for day, shown_that_day in groupby(views, key=lambda shown: shown.time.astimezone().date()):
        yield click.style(f"{day:%A %Y-%m-%d}", bold=True)
        for shown in shown_that_day:
            told = shown.explanation or Explanation()
            facts = [*history.marks(shown), *[f"{' and '.join(shown.dice)} dice"] * bool(shown.dice), shown.by]
            *parts, last = filter(None, (shown.summary, told.title, told.headline))
            rows = [
                row
                for part in (*parts, f"{last} [{', '.join(facts)}]")
                for row in wrapper.wrap(terminal.printable(part))
            ]
            lead = click.style(f"{shown.number:>5}  {shown.time.astimezone():%H:%M}  ", dim=True)
            yield lead + f"\n{'':14}".join(rows)
    if day is None:
        yield "Nothing has been logged."


@cli.command("ledger --as Dagna", "as campaign")
def ledger(sources: Sources) -> Answer:
    """Show where every point of mojo came from and went (d20)."""
    return history.mojo_ledger(sources.need_campaign(), sources.character().name, THE_GM)
