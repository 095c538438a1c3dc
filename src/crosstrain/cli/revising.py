"""Commands that act on a roll or an entry already in the log."""

from typing import Any

import click

from crosstrain.campaign import correcting, revising
from crosstrain.campaign.standing import Target
from crosstrain.cli import completion, options, terminal
from crosstrain.cli import framework as cli
from crosstrain.cli.drawing import wrapped
from crosstrain.cli.sources import Sources
from crosstrain.core.answer import Answer
from crosstrain.core.dice import Dice


@cli.command("fate --as Tamsin", "as campaign")
@click.option(
    "--spend/--keep", default=None, help="After a Critical Success: the point for +2 levels, or +1 for nothing."
)
@click.option("--point", metavar="SKILL", help='Which Fate Point: a skill\'s, or "general". Else the narrowest.')
@options.entry
@options.dice
def fate(
    sources: Sources, spend: bool | None, point: str | None, entry: int | None, dice: str, seed: int | None
) -> Answer:
    """Call on Fate to raise a result (d100)."""
    campaign, target, cup = sources.need_campaign(), Target(entry, sources.who), Dice(dice, seed)
    # With dice of its own, --spend or --keep is said beforehand; but a choice that waits comes first.
    has_dice = bool(dice) or seed is not None
    if spend is not None and (not has_dice or revising.choice_waits(campaign, target)):
        return revising.choose_fate(campaign, target, cup, spend).answer()
    receipt = revising.try_fate(campaign, target, cup, point, spend)
    if receipt.data["pending"] and sources.interactive:
        terminal.write(*wrapped(f"{receipt.entry.summary}.", terminal.width()))
        spend = click.confirm("Spend it?", default=None)
        click.echo()
        receipt = revising.choose_fate(campaign, Target(receipt.entry.number, sources.who), cup, spend)
    return receipt.answer()


@cli.command("bid 3 --as Dagna", "as campaign")
@click.argument("mojo", type=options.Amount())
@click.option("--overrule", metavar="REASON", help="Allow a bid on a roll that is not archetypal.")
@options.entry
@options.dice
def bid(sources: Sources, mojo: int, overrule: str | None, entry: int | None, dice: str, seed: int | None) -> Answer:
    """Bid mojo on a failed roll (d20)."""
    target = Target(entry, sources.who)
    return revising.bid(sources.need_campaign(), target, mojo, Dice(dice, seed), overrule).answer()


@cli.command('amend "Climbing +10 rope"', "as campaign")
@click.argument("words", metavar="[TEST]", nargs=-1, shell_complete=completion.skills)
@options.entry
@options.dice
@options.of_a_test
@options.visibility
def amend(sources: Sources, words: tuple[str, ...], entry: int | None, **given: Any) -> Answer:
    """Grade a roll anew with its own dice."""
    changes, dice = options.request_of(words, None, given), Dice(given["dice"], given["seed"])
    target, visibility = Target(entry, sources.who), options.visibility_of(given)
    return correcting.amend(sources.need_campaign(), target, changes, dice, visibility).answer()


@cli.command("undo", "campaign")
@options.entry
def undo(sources: Sources, entry: int | None) -> Answer:
    """Reverse the latest entry that stands, with its effects."""
    return correcting.undo(sources.need_campaign(), entry).answer()
