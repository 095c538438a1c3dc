"""A rule set's own data, and house rules laid over it."""

import pkgutil
import tomllib
from collections.abc import Mapping
from functools import cache
from typing import TypeVar

import msgspec

from crosstrain.core.names import same
from crosstrain.core.validation import Document, validated

T = TypeVar("T")


def packaged(package: str, name: str) -> str:
    """The text of a file that ships in a package."""
    return (pkgutil.get_data(package, name) or b"").decode()


@cache
def _own_data(package: str) -> Document:
    return tomllib.loads(packaged(package, "data/rulebook.toml"))


def rulebook(package: str, house: Document, kind: type[T]) -> T:
    """The package's rulebook with `house` over it, entry by entry and key by key."""
    data = _own_data(package)
    return validated(overlaid(data, house, depth=2), kind) if house else msgspec.convert(data, kind, str_keys=True)


def overlaid(base: Document, over: Document, depth: int) -> Document:
    merged = dict(base)
    for typed, value in over.items():
        key = same(typed, base) or typed
        if depth and isinstance(value, Mapping) and isinstance(base.get(key), Mapping):
            value = overlaid(base[key], value, depth - 1)
        merged[key] = value
    return merged
