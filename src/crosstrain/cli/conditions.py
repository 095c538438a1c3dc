"""Commands for what bears on every test: conditions, and house rules."""

import re

import click

from crosstrain.campaign import conditions
from crosstrain.cli import completion, options
from crosstrain.cli import framework as cli
from crosstrain.cli.sources import Sources
from crosstrain.core.answer import Answer, said
from crosstrain.core.errors import Malformed
from crosstrain.core.names import tidy
from crosstrain.core.overlay import packaged
from crosstrain.files import toml
from crosstrain.files.loading import load_house

NAME = r"(?P<name>.+?)"
AMOUNT = r"(?P<amount>(?:[-+−–] ?)?[0-9]+)"


@click.group(cls=cli.Group, epilog="condition add darkness -20")
def condition() -> None:
    """Add or remove a standing modifier."""


@cli.command("condition add ice -10 --on Climbing,Jumping", "as campaign", name="add")
@click.argument("words", metavar="NAME AMOUNT", nargs=-1, required=True)
@click.option("--on", multiple=True, metavar="TESTS", help="Only on these, with commas between.")
@click.option("--secret", is_flag=True, help="Hide it: players get only the verdict of a roll that it touches.")
def add_condition(sources: Sources, words: tuple[str, ...], on: tuple[str, ...], secret: bool) -> Answer:
    """Put a modifier on every test, or on some."""
    name, amount = _name_and_amount(" ".join(words))
    tests = [test for given in on for test in given.split(",") if test.strip()]
    return conditions.add_condition(sources.need_campaign(), name, amount, sources.who, tests, secret).answer()


def _name_and_amount(typed: str) -> tuple[str, int]:
    """`darkness -20`, or as a test has it, `-20 darkness`."""
    for order in (f"{NAME} {AMOUNT}", f"{AMOUNT} {NAME}"):
        if match := re.fullmatch(order, tidy(typed)):
            return match["name"], options.Amount()(match["amount"].replace(" ", ""))
    raise Malformed("A condition has a name and an amount.", hint="For example: condition add darkness -20")


@cli.command("condition remove darkness", "as campaign", name="remove")
@click.argument("words", metavar="NAME", nargs=-1, required=True, shell_complete=completion.conditions)
def remove_condition(sources: Sources, words: tuple[str, ...]) -> Answer:
    """Lift a condition."""
    return conditions.remove_condition(sources.need_campaign(), " ".join(words), sources.who).answer()


condition.add_command(add_condition)
condition.add_command(remove_condition)


@cli.command("house our-rules.toml", "party campaign rules house")
@click.argument("file", type=click.Path(), required=False)
@click.option("--full", is_flag=True, help="Print the whole rulebook, not only the changes.")
def house(sources: Sources, file: str | None, full: bool) -> Answer | None:
    """Load house rules, or print those in force."""
    if file:
        rulesets = load_house(file)
        if sources.campaign is None:
            return said(f"{file} is sound, but there is no campaign to keep it", f"Use it with --house {file}")
        return conditions.set_house(sources.campaign, rulesets).answer()
    rules = sources.game.ruleset().as_house_rules() if full else sources.game.rulesets.house
    if sources.json:
        return said("House rules", house=rules)
    text = toml.written(rules) if rules else packaged("crosstrain.rulesets", "house.toml")
    return cli.document(text.splitlines(), sources, "house")
