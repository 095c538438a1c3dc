"""Remedies, hints and earned conditions, as the commands to type."""

import os
import re
import shlex
from collections.abc import Iterator, Mapping
from typing import Any

import click

from crosstrain.cli.sources import Sources
from crosstrain.core.request import Hint, Remedy, Request
from crosstrain.core.scene import Condition

# What a command that failed was given besides its request, which goes with the command that would work.
CARRIED = ("entry", "drop", "dice", "seed", "times", "reach", "odds")
# The moves and the options that the command line has other words for.
COMMANDS = {"split": "craft", "move": "move-language"}
OPPOSITES = {"spend": "keep"}

PLAIN_WORD = re.compile(r"[\w./:=,+@-]+")
SPECIAL_IN_QUOTES = re.compile(r'["$`!]' if os.name == "nt" else r'["$`!\\]')


def worded(hint: Hint, sources: Sources) -> str:
    if not hint.command:
        added = " ".join(map(_quoted, _options(hint.options)))
        return f"{hint.words}: add {added}" if added else f"{hint.words}."
    name, *arguments = hint.command
    if name == "restore" and arguments == ["FILE"] and (latest := sources.latest_backup()):
        return worded(Hint("Go back to its latest backup", (name, str(latest))), sources)
    campaign = None if name == "init" else sources.campaign_path
    options = _options({**hint.options, "campaign": campaign}, OPPOSITES)
    return f"{hint.words}: {_command([COMMANDS.get(name, name), *arguments, *options])}"


def command_for(sources: Sources, remedy: Remedy | Condition, again: bool = False) -> str:
    """`again` is for a command that failed, and is to be given again in a form that works."""
    words = _condition(remedy) if isinstance(remedy, Condition) else _test(sources, remedy.request, again)
    return _command([*words, *sources.as_arguments()])


def _command(words: list[str]) -> str:
    return " ".join(map(_quoted, [os.environ.get("CROSSTRAIN_PROGRAM", "crosstrain"), *words]))


def _test(sources: Sources, request: Request, again: bool) -> Iterator[str]:
    context = click.get_current_context()
    asked = context.command.name if again else ""
    # A test that is due from somebody else names nobody, and is not for the sheet that was given.
    who = (sources.as_file or request.who) if again or request.who else None
    if asked == "amend":
        yield from ("amend", *filter(None, [request.text]))
        who = sources.as_  # It picks the roll, which must be the same one again.
    elif request.order:
        yield from ("craft", *_order(request.order))
    else:
        yield from ("odds" if asked == "odds" else "roll", *filter(None, [request.text]))
    yield from _options({"as": who, "assist": request.assistants, "each": request.each})
    yield from _options({"proxy": tuple(f"{skill}={proxy}" for skill, proxy in request.proxies.items())})
    yield from _options({"all": bool(request.everyone), "npcs": request.everyone == "characters"})
    parts = ("tiebreak", "ties", "basic", "overrule", "untrained", "without", "visibility")
    yield from _options(
        {part: getattr(request, part) for part in (*parts, *("track", "until_done") * (asked != "amend"))}
    )
    yield from _options({name: context.params.get(name) for name in CARRIED if again})


def _order(order: Mapping[str, Any]) -> Iterator[str]:
    own = {key: value for key, value in order.items() if key != "article"}
    yield order["article"]
    yield from _options(own | {"wait": order.get("faster", 0) is None})


def _condition(condition: Condition) -> Iterator[str]:
    yield from ("condition", "add", condition.name, condition.change)
    yield from _options({"on": ", ".join(condition.on), "as": condition.who, "players": condition.players})
    yield from _options(dict.fromkeys(condition.marks, True))


def _options(given: Mapping[str, object], opposites: Mapping[str, str] = {}) -> Iterator[str]:
    for name, value in given.items():
        option = f"--{name.replace('_', '-')}"
        if value is True:
            yield option
        elif value is False:
            yield from [f"--{opposites[name]}"] if name in opposites else []
        else:
            for each in value if isinstance(value, tuple) else [value]:
                yield from () if each in (None, "") else (option, str(each))


def _quoted(word: str) -> str:
    """Double quotes mean the same to every shell, Windows' too, so they are used wherever they are safe."""
    if PLAIN_WORD.fullmatch(word):
        return word
    return shlex.quote(word) if SPECIAL_IN_QUOTES.search(word) else f'"{word}"'
