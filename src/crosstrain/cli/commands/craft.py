"""The commands of the trades."""

from typing import Any

import click
from msgspec.structs import replace

from crosstrain.cli import framework as cli
from crosstrain.cli import options
from crosstrain.cli.commands.rolls import rolled
from crosstrain.cli.sources import Sources
from crosstrain.core.answer import Answer, answer
from crosstrain.core.dice import Dice
from crosstrain.core.errors import Malformed
from crosstrain.core.request import Hint, Request
from crosstrain.core.roll import Result, Roll
from crosstrain.mastery.craft.order import Split
from crosstrain.mastery.craft.piece import FASTER, Crafted

DESCRIBING = ("test", "hours", "cost", "cap", "kind")  # The options that describe an article.
ORDERING = ("workshop", "days", "repair")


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
@click.option("--kind", metavar="KIND", help="weapon, bow, projectile, armour or goods.")
@options.entry
@options.dice
@options.of_a_test
@options.visibility
@options.of_a_round
def craft(sources: Sources, words: tuple[str, ...], faster: int | None, wait: bool, **given: Any) -> Answer:
    """Make or repair an article (d100)."""
    dice = Dice(given["dice"], given["seed"])
    if given["entry"] is not None and words:
        raise Malformed("--entry names a waiting craft, so it goes without an article.")
    if not words:
        if faster is None:
            hint = Hint("See them all", ("list", "articles"))
            raise Malformed("Name an article, or settle a waiting craft with --faster K.", hint=hint)
        return sources.need_table().play(Split(faster), sources.who, entry=given["entry"], dice=dice).answer()
    order = {"article": " ".join(words), **_given(given, ORDERING)}
    if described := _given(given, DESCRIBING):
        order["described"] = described
    if faster is not None or wait:
        order["faster"] = faster
    request = replace(options.request_of((), sources.who, given), order=order)
    if given["odds"]:
        if request.is_round:
            raise Malformed("--odds weighs one crafter's work.", hint=Hint("To compare them all", ("who", "TEST")))
        return answer(sources.game.prepare(request).odds())
    if wait:
        sources.need_table()
    if "faster" in order or request.is_round or not sources.interactive or _has_workshop_dice(sources, request, dice):
        return rolled(sources, request, dice)
    return _asking_for_the_split(sources, replace(request, order=order | {"faster": None}), dice)


def _given(given: dict[str, Any], names: tuple[str, ...]) -> dict[str, Any]:
    return {name: given[name] for name in names if given[name] is not None and given[name] is not False}


def _has_workshop_dice(sources: Sources, request: Request, dice: Dice) -> bool:
    """Whoever typed more dice than the test takes has already made the split."""
    return len(dice.typed) > len(sources.game.prepare(request).sides[0].dice)


def _asking_for_the_split(sources: Sources, request: Request, dice: Dice) -> Answer:
    if sources.table is None:
        made = Roll.thrown(request, sources.game.prepare(request), dice.throw())
        chosen = _split_asked(sources, made.result)
        return answer((made if chosen is None else made.after({FASTER: chosen}, dice)).result)
    receipt = sources.table.roll(request, dice=dice)
    if (chosen := _split_asked(sources, receipt.result)) is not None:
        receipt = sources.table.play(Split(chosen), entry=receipt.number, dice=dice)
    return receipt.answer()


def _split_asked(sources: Sources, result: Result) -> int | None:
    """The diamonds to spend on speed, unless there are none or the crafter would rather wait."""
    if not isinstance(result, Crafted) or not result.pending:
        return None
    cli.show(answer(result.tested), sources)
    choices = [str(number) for number in range(result.most_faster + 1)]
    if sources.table:
        choices.append("wait")
    chosen = click.prompt("\nDiamonds to spend on speed, at 10% each", "0", type=options.one_of(*choices))
    click.echo()
    return None if chosen == "wait" else int(chosen)
