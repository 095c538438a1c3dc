"""The command that makes an article."""

from typing import Any

import click

from crosstrain import mastery
from crosstrain.campaign import revising, rolling
from crosstrain.campaign.standing import Target
from crosstrain.cli import framework as cli
from crosstrain.cli.sources import Sources
from crosstrain.core.answer import Answer, answer
from crosstrain.core.dice import Dice
from crosstrain.core.errors import Malformed
from crosstrain.mastery.craft_odds import weigh_craft
from crosstrain.mastery.crafting import FASTER
from crosstrain.mastery.ordering import Order, find_article, refuse_faster
from crosstrain.rulesets import Result, rolls


@cli.command("craft Arrows --as Tamsin --party demo --proxy Metalcraft=Borin --workshop 3", cli.ANY_SOURCE)
@click.argument("words", metavar="ARTICLE", nargs=-1)
@click.option("--workshop", type=int, metavar="STARS", help="1 to 5. A campaign remembers it; else 1.")
@click.option("--days", type=int, metavar="N", help="Make as many as fit in N days, and total them.")
@click.option(
    "--faster", type=int, metavar="K", help="Diamonds to spend on speed. With no article, settles a waiting craft."
)
@click.option("--wait", is_flag=True, help="In a campaign, leave the diamonds to be split later, after any Fate.")
@click.option("--repair", is_flag=True, help="Restore one point of quality in the field.")
@click.option("--odds", is_flag=True, help="Show the odds, and roll nothing.")
@click.option("--test", metavar="TEST", help="The article's test; with --hours, this describes a new one.")
@click.option("--hours", type=float, help="The article's time.")
@click.option("--cost", type=float, help="Its materials, in pence.")
@click.option("--cap", type=int, help="The most masterwork successes that count.")
@click.option("--kind", type=cli.one_of("weapon", "bow", "projectile"), help="How its flaws are reckoned.")
@cli.options(cli.entry_option, cli.dice_options, cli.test_options, cli.visibility_options)
def craft(sources: Sources, words: tuple[str, ...], faster: int | None, wait: bool, **given: Any) -> Answer:
    """Make or repair an article (d100)."""
    dice = Dice(given["dice"], given["seed"])
    refuse_faster(faster or 0)
    if not words:
        if faster is None:
            raise Malformed("Name an article, or settle a waiting craft with --faster K.", hint="See: list articles")
        return revising.split(sources.need_campaign(), Target(given["entry"], sources.who), faster, dice).answer()
    campaign = sources.need_campaign() if wait else sources.campaign
    described = {key: given[key] for key in ("test", "hours", "cost", "cap", "kind") if given[key] is not None}
    name, article = find_article(" ".join(words), described, sources.game.rulesets.mastery.rulebook)
    stars = given["workshop"] if given["workshop"] is not None else rolling.workshop(campaign) if campaign else 1
    order = Order(name, article, stars, given["repair"], None if given["odds"] else given["days"])
    request = cli.request_of([article.test], sources.who, given)
    if given["odds"]:
        prepared = sources.game.prepare_craft(order, request)
        assert isinstance(prepared, mastery.PreparedCraft)
        return answer(weigh_craft(prepared, faster or 0))
    # Dice typed beyond the d100 are the workshop's, so their owner has already made the split.
    asks = faster is None and not wait and sources.interactive and len(dice.typed) <= 1
    choices = {} if asks or (wait and faster is None) else {FASTER: faster or 0}
    if campaign is None:
        made = rolls.make(sources.game, request, dice, order, choices)
        chosen = _split_asked(sources, made.result)
        return answer((made if chosen is None else made.graded_anew(dice, {FASTER: chosen})).result)
    receipt = rolling.roll(campaign, request, dice, cli.visibility_of(given), order=order, choices=choices)
    assert receipt.entry.roll
    if asks and (chosen := _split_asked(sources, receipt.entry.roll.result)) is not None:
        receipt = revising.split(campaign, Target(receipt.entry.number), chosen, dice)
    return receipt.answer()


def _split_asked(sources: Sources, result: Result) -> int | None:
    if not isinstance(result, mastery.Crafted) or not result.pending:
        return None
    cli.show(answer(result.tested), sources)
    choices = [*map(str, range(result.most_faster + 1)), *["wait"] * bool(sources.campaign)]
    chosen = click.prompt("\nDiamonds to spend on speed, at 10% each", "0", type=cli.one_of(*choices))
    return None if chosen == "wait" else int(chosen)
