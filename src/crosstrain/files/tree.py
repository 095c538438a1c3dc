"""Looks into loaded YAML or JSON one level at a time. Aliases can make the whole enormous, so it is never walked."""

from collections.abc import Collection
from typing import Any

from crosstrain.core.errors import Malformed
from crosstrain.core.names import LONGEST_NAME, fold

MOST_KEYS = 200
MOST_ITEMS = 5000


def table(value: object, place: str) -> dict[str, Any]:
    """By folded key. Nothing is an empty table."""
    if value is None:
        return {}
    if not isinstance(value, dict):
        raise Malformed(f"{place} must be a table of keys and values.")
    if len(value) > MOST_KEYS:
        raise Malformed(f"{place} is limited to {MOST_KEYS} keys, and has more.")
    return {fold(key): item for key, item in value.items() if isinstance(key, str)}


def array(value: object, place: str) -> list[Any]:
    if value is None:
        return []
    if not isinstance(value, list):
        raise Malformed(f"{place} must be a list.")
    if len(value) > MOST_ITEMS:
        raise Malformed(f"{place} is limited to {MOST_ITEMS:,} entries, and has more.")
    return value


def text(value: object, place: str) -> str:
    if isinstance(value, Collection) and not isinstance(value, str):
        raise Malformed(f"{place} must be text, and is a list or table.")
    written = "" if value is None else str(value)
    if len(written) > LONGEST_NAME:
        raise Malformed(f"{place} is over the limit of {LONGEST_NAME} characters.")
    return written.strip()
