"""The options that several commands take, and what they come to."""

import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

import click

from crosstrain.cli import completion, terminal
from crosstrain.core.errors import Malformed
from crosstrain.core.names import fold, tidy
from crosstrain.core.request import Request
from crosstrain.game import KINDS

if TYPE_CHECKING:
    from crosstrain.campaign.entries import Visibility

F = TypeVar("F", bound=Callable[..., Any])


class Amount(click.ParamType[int]):
    """A whole number, whose minus may be a typesetter's."""

    name = "amount"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        plain: Any = re.sub("[−–]", "-", str(value))
        return click.INT.convert(plain, param, ctx)


def together(*decorators: Callable[[Any], Any]) -> Callable[[F], F]:
    """Several options as one decorator, in the order given."""

    def decorate(function: F) -> F:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


def one_of(*words: str) -> click.Choice[str]:
    return click.Choice(words, case_sensitive=False)


SOURCES = {
    "as": click.option(
        "--as",
        "as_",
        metavar="WHO",
        shell_complete=completion.characters,
        help="A character's name, or a character file.",
    ),
    "party": click.option("--party", multiple=True, type=click.Path(), help='A file, a folder, or "demo". Repeatable.'),
    "campaign": click.option(
        "--campaign", "campaign_path", type=click.Path(), help="The campaign, if not the one in this folder."
    ),
    "rules": click.option(
        "--rules", type=one_of(*KINDS), metavar="GAME", help="mastery or fields, where no sheet says."
    ),
    "house": click.option("--house", type=click.Path(), help="House rules, for use without a campaign."),
    "json": click.option("--json", is_flag=True, help="Answer with one JSON object."),
}

test = click.argument("words", metavar="TEST", nargs=-1, required=True, shell_complete=completion.skills)
entry = click.option("--entry", type=int, metavar="N", help="The entry to act on, by its number in the log.")
dice = together(
    click.option("--dice", default="", metavar="FACES", help="Real dice, in order, such as 35,2."),
    click.option("--seed", type=int, metavar="N", help="Roll the same dice every time."),
)
of_a_test = together(
    click.option(
        "--assist", multiple=True, metavar="WHO", shell_complete=completion.characters, help="A helper. Repeatable."
    ),
    click.option("--proxy", multiple=True, metavar="SKILL=WHO", help="Who supplies a Secondary Modifier, or its ML."),
    click.option("--tiebreak", is_flag=True, help="Break a tied d100 contest."),
    click.option("--basic", is_flag=True, help="Only success or failure."),
    click.option("--overrule", metavar="REASON", help="Allow a test that lacks mastery."),
    click.option(
        "--untrained", type=one_of("fail", "waive"), metavar="fail|waive", help="What becomes of an SR with no mastery."
    ),
    click.option(
        "--without",
        multiple=True,
        metavar="CONDITION",
        shell_complete=completion.conditions,
        help="Leave out a condition. Repeatable.",
    ),
)
everyone = together(
    click.option("--all", "everyone", is_flag=True, help="Every player character rolls; any opponent rolls once."),
    click.option("--npcs", is_flag=True, help="With --all, non-player characters too."),
)
visibility = together(
    click.option(
        "--visibility",
        type=one_of("public", "private", "verdict", "secret"),
        metavar="V",
        help="public, private, verdict or secret.",
    ),
    click.option("--secret", is_flag=True, help="The same as --visibility secret."),
)


def request_of(words: Sequence[str], who: str | None, given: dict[str, Any]) -> Request:
    """From a test's words and the options `of_a_test`."""
    proxies = {}
    for pair in given["proxy"]:
        skill, _, proxy = map(tidy, pair.partition("="))
        if not fold(skill) or not proxy:
            raise Malformed(f'--proxy takes SKILL=WHO, as in Metalcraft=Borin, and this is "{pair}".')
        proxies[skill] = proxy
    return Request(
        terminal.printable(" ".join(words)),
        who and tidy(who),
        assistants=tuple(map(tidy, given["assist"])),
        proxies=proxies,
        tiebreak=given["tiebreak"],
        basic=given["basic"],
        overrule=given["overrule"] and tidy(given["overrule"]),
        untrained=given["untrained"],
        without=tuple(map(tidy, given["without"])),
    )


def visibility_of(given: dict[str, Any]) -> "Visibility | None":
    named: Visibility | None = given["visibility"]
    if given["secret"] and named not in (None, "secret"):
        raise Malformed(f"--secret and --visibility {named} contradict each other.")
    return "secret" if given["secret"] else named
