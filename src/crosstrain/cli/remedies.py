"""A remedy as the command to type."""

import os
import re
import shlex
from collections.abc import Iterator

import click

from crosstrain.cli.sources import Sources
from crosstrain.core.request import Remedy

# What the user asked for goes with the remedy: above all, a secret roll must stay one.
CARRIED = (
    "visibility", "secret", "entry", "without", "tiebreak", "basic", "untrained", "dice", "seed", "times", "reach",
)  # fmt: skip

PLAIN_WORD = re.compile(r"[\w./:=,+@-]+")
SPECIAL_IN_QUOTES = re.compile(r'["$`!]' if os.name == "nt" else r'["$`!\\]')


def command_for(sources: Sources, remedy: Remedy) -> str:
    words = [os.environ.get("CROSSTRAIN_PROGRAM", "crosstrain"), *_arguments(sources, remedy)]
    return " ".join(map(_quoted, words))


def _arguments(sources: Sources, remedy: Remedy) -> Iterator[str]:
    context = click.get_current_context()
    asked = context.command.name
    if asked in ("craft", "amend") and remedy.proxies:
        yield from context.obj  # The arguments as they were typed.
        for skill, proxy in remedy.proxies:
            yield from ("--proxy", f"{skill}={proxy}")
        return
    yield from (asked if asked in ("odds", "amend") else "roll", remedy.test)
    # For amend, --as picks the roll, which must be the same one again.
    if who := sources.as_ if asked == "amend" else sources.as_file or remedy.who:
        yield from ("--as", who)
    for helper in remedy.assistants:
        yield from ("--assist", helper)
    for name in CARRIED:
        yield from _option(name, context.params.get(name))
    yield from sources.as_arguments()


def _option(name: str, value: object) -> Iterator[str]:
    if value is True:
        yield f"--{name}"
    elif isinstance(value, tuple):
        for each in value:
            yield from _option(name, each)
    elif value is not False and value not in (None, ""):
        yield from (f"--{name}", str(value))


def _quoted(word: str) -> str:
    """Double quotes mean the same to every shell, Windows' too, so they are used wherever they are safe."""
    if PLAIN_WORD.fullmatch(word):
        return word
    return shlex.quote(word) if SPECIAL_IN_QUOTES.search(word) else f'"{word}"'
