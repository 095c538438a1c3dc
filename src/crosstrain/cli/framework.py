"""What every command shares: its options, and how its answer or error is written."""

import os
import re
import shlex
import sys
from collections.abc import Callable, Iterable, Sequence
from functools import partial, wraps
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar

import click
from msgspec.structs import replace

from crosstrain.cli import completion, terminal
from crosstrain.cli.sources import Sources
from crosstrain.cli.terminal import Terminal
from crosstrain.core.answer import Answer
from crosstrain.core.errors import CrosstrainError, Malformed
from crosstrain.core.explanation import Explanation, Remedy
from crosstrain.core.names import fold, tidy
from crosstrain.core.scene import Request
from crosstrain.rulesets import KINDS

if TYPE_CHECKING:
    from crosstrain.campaign.entries import Visibility

F = TypeVar("F", bound=Callable[..., Any])

SIGNED = re.compile(r"-\s*[0-9]")
LABELS = {"barred": "Barred", "refused": "Refused"}


class Command(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """`-20` is never an option: it goes on with a typesetter's minus, which the notation reads too."""
        valued = {name for p in self.params if isinstance(p, click.Option) and not p.is_flag for name in p.opts}
        pairs = zip(["", *args], args, strict=False)
        return super().parse_args(
            ctx, ["−" + arg[1:] if is_signed(arg) and before not in valued else arg for before, arg in pairs]
        )


def is_signed(argument: str) -> bool:
    return argument == "-" or SIGNED.match(argument) is not None


class Amount(click.ParamType[int]):
    name = "amount"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        plain: Any = re.sub("[−–]", "-", str(value))
        return click.INT.convert(plain, param, ctx)


def options(*decorators: Callable[[Any], Any]) -> Callable[[F], F]:
    """Several options as one decorator, in the order given."""

    def decorate(function: F) -> F:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


def one_of(*words: str) -> click.Choice[str]:
    return click.Choice(words, case_sensitive=False)


SHARED = {
    "as": click.option(
        "--as",
        "as_",
        metavar="WHO",
        shell_complete=completion.characters,
        help="A character's name, or a character file.",
    ),
    "party": click.option(
        "--party", multiple=True, type=click.Path(), help='A file or folder of characters, or "demo". Repeatable.'
    ),
    "campaign": click.option(
        "--campaign", "campaign_path", type=click.Path(), help="The campaign, if not the one in this folder."
    ),
    "rules": click.option("--rules", type=one_of(*KINDS), help="The game, where no sheet says."),
    "house": click.option("--house", type=click.Path(), help="House rules, for use without a campaign."),
    "json": click.option("--json", is_flag=True, help="Answer with one JSON object."),
}
ANY_SOURCE = "as party campaign rules house"

test_argument = click.argument("words", metavar="TEST", nargs=-1, required=True, shell_complete=completion.skills)
entry_option = click.option("--entry", type=int, metavar="N", help="The entry to act on, by its number in the log.")
dice_options = options(
    click.option("--dice", default="", metavar="FACES", help="Real dice, in order, such as 35,2."),
    click.option("--seed", type=int, metavar="N", help="Roll the same dice every time."),
)
test_options = options(
    click.option(
        "--assist", multiple=True, metavar="WHO", shell_complete=completion.characters, help="A helper. Repeatable."
    ),
    click.option("--proxy", multiple=True, metavar="SKILL=WHO", help="Who supplies a Secondary Modifier, or its ML."),
    click.option("--tiebreak", is_flag=True, help="Break a tied d100 contest."),
    click.option("--basic", is_flag=True, help="Only success or failure."),
    click.option("--overrule", metavar="REASON", help="Allow a test that lacks mastery."),
    click.option("--untrained", type=one_of("fail", "waive"), help="What becomes of an SR with no mastery."),
    click.option("--without", multiple=True, metavar="CONDITION", help="Leave out a condition. Repeatable."),
)
visibility_options = options(
    click.option("--visibility", type=one_of("public", "private", "verdict", "secret"), help="What players may see."),
    click.option("--secret", is_flag=True, help="The same as --visibility secret."),
)


def request_of(words: Sequence[str], who: str | None, given: dict[str, Any]) -> Request:
    """From a test's words and `test_options`."""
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
    visibility: Visibility | None = given["visibility"]
    if given["secret"] and visibility not in (None, "secret"):
        raise Malformed(f"--secret and --visibility {visibility} contradict each other.")
    return "secret" if given["secret"] else visibility


def command(
    example: str, shared: str = "", name: str | None = None
) -> Callable[[Callable[..., Answer | None]], click.Command]:
    """Makes a command of a function that takes `Sources` first, and gives an answer or writes its own."""
    names = [*shared.split(), "json"]

    def decorate(function: Callable[..., Answer | None]) -> click.Command:
        @wraps(function)
        def run(**given: Any) -> None:
            sources = Sources(**{key: given.pop(key) for key in Sources.__dataclass_fields__ if key in given})
            try:
                answer = function(sources, **given)
            except CrosstrainError as error:
                fail(error, sources)
            for warning in sources.warnings():
                Terminal(str, stderr=True).complain("Note", warning)
            if answer is not None:
                show(answer, sources)
                if answer.data.get("legal") is False:
                    sys.exit(1)

        made: click.Command = click.command(name, cls=Command, epilog=f"\b\nExample:\n  crosstrain {example}")(run)
        return options(*(SHARED[name] for name in reversed(names)))(made)

    return decorate


def show(answer: Answer, sources: Sources) -> None:
    if sources.json:
        terminal.write_json(answer.data)
    else:
        Terminal(partial(_command_for, sources)).show(answer.explanation)


def document(lines: Iterable[str], sources: Sources, key: str) -> Answer | None:
    """Writes text that is meant for a file, unless it is wanted as JSON."""
    if sources.json:
        return Answer({key: "\n".join(lines)}, Explanation())
    terminal.write_document(lines)
    return None


def with_notes(answer: Answer, notes: Sequence[str]) -> Answer:
    explanation = replace(answer.explanation, notes=(*answer.explanation.notes, *notes))
    return Answer({**answer.data, "remarks": list(notes)}, explanation)


def fail(error: CrosstrainError, sources: Sources) -> NoReturn:
    if sources.json:
        terminal.write_json({"error": error.as_json()})
    else:
        message = "\n".join(filter(None, (error.cause, error.hint)))
        Terminal(partial(_command_for, sources), stderr=True).complain(
            LABELS.get(error.kind, "Error"), message, error.remedies
        )
    sys.exit(error.exit_status)


def _command_for(sources: Sources, remedy: Remedy) -> str:
    context = click.get_current_context()
    if context.info_name in ("craft", "amend") and remedy.proxies:
        words = [*context.obj, *(word for skill, who in remedy.proxies for word in ("--proxy", f"{skill}={who}"))]
    else:
        who = sources.as_file or remedy.who
        words = ["odds" if context.info_name == "odds" else "roll", remedy.test, *(["--as", who] if who else [])]
        words += [word for helper in remedy.assistants for word in ("--assist", helper)] + sources.as_arguments()
    return " ".join(map(_quoted, [os.environ.get("CROSSTRAIN_PROGRAM", "crosstrain"), *words]))


def _quoted(word: str) -> str:
    """Double quotes mean the same to every shell, Windows' too, so they are used wherever they are safe."""
    if re.fullmatch(r"[\w./:=,+@-]+", word):
        return word
    return shlex.quote(word) if re.search(r'["$`!]' if os.name == "nt" else r'["$`!\\]', word) else f'"{word}"'
