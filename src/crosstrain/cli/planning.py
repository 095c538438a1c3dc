"""Commands that answer a question and roll nothing."""

from typing import Any

import click

from crosstrain import fields
from crosstrain.cli import framework as cli
from crosstrain.cli import options
from crosstrain.cli.sources import Sources
from crosstrain.core.answer import Answer, answer
from crosstrain.core.character import playing
from crosstrain.core.errors import Malformed
from crosstrain.fields import advancement
from crosstrain.game import planning


@cli.command('odds "Difficult Climb" --as Nib --party demo --times 5 --reach 30', cli.ANY_SOURCE)
@options.test
@click.option("--times", type=int, metavar="N", help="Repeat the test, and chart the total.")
@click.option("--reach", type=int, metavar="T", help="The chance to total T or more; alone, the tries that it takes.")
@click.option("--improve", is_flag=True, help="What each step open to the character would add.")
@options.of_a_test
def odds(
    sources: Sources, words: tuple[str, ...], times: int | None, reach: int | None, improve: bool, **given: Any
) -> Answer:
    """Show the exact chances of a test."""
    request = options.request_of(words, sources.who, given)
    if not improve:
        return answer(sources.game.prepare(request).odds().repeated(times, reach))
    if times is not None or reach is not None:
        raise Malformed("--improve weighs one test, so it goes without --times and --reach.")
    return planning.what_to_improve(sources.game, request)


@cli.command('who "Fletching SV (Metalcraft)" --party demo', "party campaign rules house")
@options.test
@click.option("--npcs", is_flag=True, help="Rank non-player characters too, and let them help.")
@options.of_a_test
def who(sources: Sources, words: tuple[str, ...], npcs: bool, **given: Any) -> Answer:
    """Rank the party for a test, alone and with the best help."""
    if given["assist"] or given["overrule"]:
        raise Malformed("who finds the help itself, and shows who is barred: leave out --assist and --overrule.")
    return planning.who_should_try(sources.game, options.request_of(words, None, given), npcs)


@cli.command('cost "War Craft: Bowyer" --as Dagna --party demo --rules fields', cli.ANY_SOURCE)
@click.argument("words", metavar="[PURCHASE]", nargs=-1)
def cost(sources: Sources, words: tuple[str, ...]) -> Answer:
    """Price a purchase in mojo, or show the whole menu (d20)."""
    character, rulebook = playing(fields.Character, sources.character()), sources.game.rulesets.fields.rulebook
    if not words:
        return advancement.menu(character, rulebook)
    step = advancement.find_purchase(" ".join(words), character, rulebook)
    return advancement.price(character, step, rulebook).answer(character)
