"""A rule set's own data, and house rules laid over it."""

import pkgutil
import tomllib
from collections.abc import Mapping
from functools import cache
from types import GenericAlias
from typing import Any, TypeVar

import msgspec

from crosstrain.core.names import same
from crosstrain.core.validation import Document, validated

T = TypeVar("T")


def packaged(package: str, name: str) -> str:
    """The text of a file that ships in a package."""
    return (pkgutil.get_data(package, name) or b"").decode()


@cache
def own_data(package: str, name: str) -> Document:
    """One of the TOML files in a package's data folder."""
    return tomllib.loads(packaged(package, f"data/{name}.toml"))


def rulebook(package: str, house: Document, kind: type[T]) -> T:
    """The package's rulebook with `house` over it, entry by entry and key by key."""
    return _read(own_data(package, "rulebook"), house, kind)


def catalogue(key: str, own: Document, house: object, kind: type[T]) -> dict[str, T]:
    """A table that is loaded apart from the rulebook: `own` entries, with the house rules' table `key` over them."""
    table: Any = msgspec.defstruct("Table", [(key, GenericAlias(dict, (str, kind)))])  # So that a fault names `key`.
    found: dict[str, T] = getattr(_read({key: own}, {} if house == {} else {key: house}, table), key)
    return found


def _read(own: Document, house: Document, kind: type[T]) -> T:
    return validated(overlaid(own, house, depth=2), kind) if house else msgspec.convert(own, kind, str_keys=True)


def overlaid(base: Document, over: Document, depth: int) -> Document:
    merged = dict(base)
    for typed, value in over.items():
        key = same(typed, base) or typed
        if depth and isinstance(value, Mapping) and isinstance(base.get(key), Mapping):
            value = overlaid(base[key], value, depth - 1)
        merged[key] = value
    return merged
