"""A program's arguments, checked and made into a request."""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from functools import wraps
from inspect import signature
from types import UnionType
from typing import Any, ParamSpec, TypedDict, TypeVar

from msgspec.structs import replace

from crosstrain.core.dice import Dice
from crosstrain.core.distribution import Watcher
from crosstrain.core.errors import Malformed, located
from crosstrain.core.names import fold, same, suggestion, tidy
from crosstrain.core.request import Everyone, Request, Ties, Untrained, Visibility
from crosstrain.core.validation import scalar

P = ParamSpec("P")
R = TypeVar("R")

PLAIN_TYPES = (bool, str, int | None, Everyone | None)

Path = str | os.PathLike[str]
Names = str | Iterable[str]
Faces = str | int | Iterable[int | str] | Dice


class TestOptions(TypedDict, total=False):
    """Each is as the command line's option of the same name."""

    assist: Names
    proxy: Mapping[str, str | int]
    tiebreak: bool
    ties: Ties | None
    basic: bool
    overrule: str | None
    untrained: Untrained | None
    without: Names


class TableOptions(TestOptions, total=False):
    """`everyone` is `--all`: the "players", or all "characters"."""

    who: str | None
    each: Names
    everyone: Everyone | None
    fits: Mapping[str, str]
    track: str | None
    until_done: bool
    visibility: Visibility | None


class OddsOptions(TableOptions, total=False):
    """`progress` follows the tests of a long total, as a progress bar does."""

    times: int | None
    reach: int | None
    progress: Watcher


# For each option, the part of a request that it gives, and that part's type.
PARTS: dict[str, tuple[str, Any]] = {
    "who": ("who", str | None),
    "each": ("each", tuple[str, ...]),
    "everyone": ("everyone", Everyone | None),
    "assist": ("assistants", tuple[str, ...]),
    "proxy": ("proxies", dict[str, str | int]),
    "tiebreak": ("tiebreak", bool),
    "ties": ("ties", Ties | None),
    "basic": ("basic", bool),
    "overrule": ("overrule", str | None),
    "untrained": ("untrained", Untrained | None),
    "without": ("without", tuple[str, ...]),
    "fits": ("fits", dict[str, str]),
    "track": ("track", str | None),
    "until_done": ("until_done", bool),
    "visibility": ("visibility", Visibility | None),
}


def request_of(test: str | Request, options: Mapping[str, Any]) -> Request:
    refuse_unknown(options, PARTS)
    parts: dict[str, Any] = {}
    for option, value in options.items():
        part, kind = PARTS[option]
        parts[part] = names(option, value) if kind == tuple[str, ...] else checked(option, value, kind)
    if "proxies" in parts:
        parts["proxies"] = {skill: str(proxy) for skill, proxy in parts["proxies"].items()}
    return replace(test, **parts) if isinstance(test, Request) else Request(checked("test", test, str), **parts)


def refuse_unknown(options: Iterable[str], known: Iterable[str]) -> None:
    if unknown := set(options).difference(known):
        raise Malformed(f"There is no option {min(unknown)!r}. {suggestion(min(unknown), known)}")


def checked(name: str, given: object, kind: Any) -> Any:
    if type(given) is kind or (type(kind) is UnionType and type(given) in kind.__args__):
        return given
    with located(name):
        return scalar(given, kind)


def checking(call: Callable[P, R]) -> Callable[P, R]:
    """Holds each argument of a plain type to that type, so that a program's slip is an error and is never stored."""

    @wraps(call)
    def checked_call(*args: P.args, **kwargs: P.kwargs) -> R:
        bound = signature(call).bind(*args, **kwargs)
        for name, given in bound.arguments.items():
            if (kind := bound.signature.parameters[name].annotation) in PLAIN_TYPES:
                bound.arguments[name] = checked(name, given, kind)
        return call(*bound.args, **bound.kwargs)

    return checked_call


def names(option: str, given: object) -> tuple[str, ...]:
    several = [given] if isinstance(given, str) else list(given) if isinstance(given, Iterable) else given
    found: tuple[str, ...] = checked(option, () if given is None else several, tuple[str, ...])
    return found


def dice_of(dice: Faces, seed: int | None) -> Dice:
    if isinstance(dice, Dice):
        return dice
    return Dice(dice if isinstance(dice, Iterable) else [dice], checked("seed", seed, int | None))


def path_of(path: object) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise Malformed(f"Expected a path, got {type(path).__name__}.")
    return path


def ordered(article: str, options: Mapping[str, Any]) -> Request:
    """A craft. The options that are no part of a test are its order, which its game checks."""
    order = {key: value for key, value in options.items() if key not in PARTS}
    request = request_of("", {key: value for key, value in options.items() if key in PARTS})
    return replace(request, order={"article": checked("article", article, str), **order})


def read_proxies(typed: Iterable[str]) -> dict[str, str]:
    """Each is `Metalcraft=Borin`, or as a test has it, `Metalcraft by Borin`."""
    proxies: dict[str, str] = {}
    for pair in map(tidy, typed):
        skill, *proxy = re.split(r" ?= ?" if "=" in pair else r" by ", pair, maxsplit=1, flags=re.IGNORECASE)
        if not fold(skill) or not any(proxy):
            raise Malformed(
                f'A proxy is a skill and who supplies it, as in "Metalcraft by Borin", and this is "{pair}".'
            )
        if same(skill, proxies):
            raise Malformed(f"{skill} is given two proxies, and can have one.")
        proxies[skill] = proxy[0]
    return proxies
