"""The command that makes an article."""

from typing import Any

import click
from msgspec.structs import replace

from crosstrain import mastery
from crosstrain.campaign import revising, rolling
from crosstrain.campaign.standing import Target
from crosstrain.cli import framework as cli
from crosstrain.cli import options
from crosstrain.cli.sources import Sources
from crosstrain.core.answer import Answer, answer
from crosstrain.core.dice import Choices, Dice
from crosstrain.core.errors import Malformed
from crosstrain.core.request import Request
from crosstrain.mastery.craft.odds import weigh_craft
from crosstrain.mastery.craft.piece import FASTER
from crosstrain.mastery.craft.order import Order, find_article, refuse_faster
from crosstrain.game import Result, rolls

DESCRIBING = ("test", "hours", "cost", "cap", "kind")  # The options that describe an article.


@cli.command("craft Arrows --as Tamsin --party demo --proxy Metalcraft=Borin", cli.ANY_SOURCE)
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
@click.option("--hours", type=float, metavar="H", help="The article's time.")
@click.option("--cost", type=float, metavar="PENCE", help="Its materials.")
@click.option("--cap", type=int, metavar="N", help="The most masterwork successes that count.")
@click.option(
    "--kind", type=options.one_of("weapon", "bow", "projectile"), metavar="KIND", help="weapon, bow or projectile."
)
@options.entry
@options.dice
@options.of_a_test
@options.visibility
@options.everyone
def craft(sources: Sources, words: tuple[str, ...], faster: int | None, wait: bool, **given: Any) -> Answer:
    """Make or repair an article (d100)."""
    dice = Dice(given["dice"], given["seed"])
    refuse_faster(faster or 0)
    if given["entry"] is not None and words:
        raise Malformed("--entry names a waiting craft, so it goes without an article.")
    if not words:
        if faster is None:
            raise Malformed("Name an article, or settle a waiting craft with --faster K.", hint="See: list articles")
        return revising.split(sources.need_campaign(), Target(given["entry"], sources.who), faster, dice).answer()
    order = _order(sources, " ".join(words), given)
    request = options.request_of([order.article.test], sources.who, given)
    if given["odds"] and given["everyone"]:
        raise Malformed("--odds weighs one crafter's work.", hint=f'To compare them all: who "{order.article.test} SV"')
    if given["odds"]:
        prepared = sources.game.prepare_craft(replace(order, days=None), request)
        assert isinstance(prepared, mastery.PreparedCraft)
        return answer(weigh_craft(prepared, faster or 0))

    campaign = sources.need_campaign() if wait else sources.campaign
    choices = {} if wait and faster is None else {FASTER: faster or 0}
    if given["everyone"]:
        return _round(sources, order, request, dice, choices, given)
    asks = faster is None and not wait and sources.interactive and not _has_workshop_dice(sources, order, request, dice)
    if asks:
        choices = {}
    if campaign is None:
        made = rolls.make(sources.game, request, dice, order, choices)
        if (chosen := _split_asked(sources, made.result)) is not None:
            made = made.graded_anew(dice, {FASTER: chosen})
        return answer(made.result)
    receipt = rolling.roll(campaign, request, dice, options.visibility_of(given), order=order, choices=choices)
    assert receipt.entry.roll
    if asks and (chosen := _split_asked(sources, receipt.entry.roll.result)) is not None:
        receipt = revising.split(campaign, Target(receipt.entry.number), chosen, dice)
    return receipt.answer()


def _round(
    sources: Sources, order: Order, request: Request, dice: Dice, choices: Choices, given: dict[str, Any]
) -> Answer:
    if sources.campaign is None:
        return rolls.make_round(sources.game, request, dice, given["npcs"], order, choices).answer()
    visibility = options.visibility_of(given)
    return rolling.roll_all(sources.campaign, request, dice, visibility, given["npcs"], order=order, choices=choices)


def _order(sources: Sources, typed: str, given: dict[str, Any]) -> Order:
    described = {key: given[key] for key in DESCRIBING if given[key] is not None}
    name, article = find_article(typed, described, sources.game.rulesets.mastery.rulebook)
    stars = given["workshop"]
    if stars is None:
        stars = rolling.workshop(sources.campaign) if sources.campaign else 1
    return Order(name, article, stars, given["repair"], given["days"])


def _has_workshop_dice(sources: Sources, order: Order, request: Request, dice: Dice) -> bool:
    """Whoever typed more dice than the test takes has already made the split."""
    (side,) = sources.game.prepare_craft(order, request).sides
    return len(dice.typed) > 1 + len(side.rolls)


def _split_asked(sources: Sources, result: Result) -> int | None:
    """The diamonds to spend on speed, unless there are none or the crafter would rather wait."""
    if not isinstance(result, mastery.Crafted) or not result.pending:
        return None
    cli.show(answer(result.tested), sources)
    choices = [str(number) for number in range(result.most_faster + 1)]
    if sources.campaign:
        choices.append("wait")
    chosen = click.prompt("\nDiamonds to spend on speed, at 10% each", "0", type=options.one_of(*choices))
    click.echo()
    return None if chosen == "wait" else int(chosen)
