"""Typed values from what people and other programs write, naming every key that is wrong."""

import re
from collections.abc import Collection, Mapping
from types import UnionType
from typing import Annotated, Any, TypeVar, get_args, get_origin

import msgspec
from msgspec import Meta, Struct

from crosstrain.core.errors import Faults, Malformed
from crosstrain.core.names import LONGEST_NAME, fold, proper, same, suggestion, tidy
from crosstrain.core.phrases import listed

LARGEST_NUMBER = 9999
LARGEST_POOL = 1_000_000_000
MOST_KEYS = 200
MOST_ITEMS = 5000

# Three zeros after the mark could be thousands, so `1,000` is refused. Ten zeros or nines are a formula's rounding.
WHOLE_NUMBER = re.compile(r"\+?(\d{1,10})(?:[.,](?:0{1,2}|0{10}\d*|(9{10}\d*)))?")

YES = {"yes", "y", "true", "1", "x", "npc", "✓", "✔"}
NO = {"no", "n", "false", "0", "pc"}

Number = Annotated[int, Meta(ge=0, le=LARGEST_NUMBER)]
Signed = Annotated[int, Meta(ge=-LARGEST_NUMBER, le=LARGEST_NUMBER)]
Pool = Annotated[int, Meta(ge=0, le=LARGEST_POOL)]

Document = Mapping[str, Any]
T = TypeVar("T")

PLAIN_WORDS = {
    "`int`": "a whole number",
    "`float`": "a decimal number",
    "`str`": "text",
    "`bool`": "true or false",
    "`array`": "a list",
    "`object`": "a table",
    "`null`": "nothing",
    "`int | str`": "a whole number or text",
    "`int | null`": "a whole number",
    "`str | null`": "text",
}


def validated(document: object, kind: type[T]) -> T:
    """msgspec stops at the first fault and does not say which key of a table has it, so we descend."""
    faults = Faults()
    value: T = _read(document, kind, "", faults)
    faults.raise_any()
    return value


def scalar(value: object, kind: Any) -> Any:
    """One value of the given type. `62.0` and `"62"` both pass for 62."""
    try:
        return msgspec.convert(value, kind, strict=False)
    except msgspec.ValidationError as error:
        problem = str(error)
        for jargon, plain in PLAIN_WORDS.items():
            problem = problem.replace(jargon, plain)
        if problem.startswith("Invalid enum"):
            problem = f"Expected {listed(map(repr, _choices(kind)), 'or')}"
        # A list or table is never printed: YAML aliases can make it enormous.
        shown = f" ({str(value)[:40]!r})" if isinstance(value, str | float) else ""
        raise Malformed(f"{problem}{shown}.") from None


def _choices(kind: Any) -> list[str]:
    """The words that a Literal allows, wherever it stands in a union."""
    return [kind] if isinstance(kind, str) else [word for part in get_args(kind) for word in _choices(part)]


def _worded(text: str, kind: Any) -> str:
    return same(text, _choices(kind)) or tidy(text)


def _is_struct(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, Struct)


def _read(value: Any, kind: Any, path: str, faults: Faults) -> Any:
    if isinstance(kind, UnionType) and isinstance(value, Mapping):
        kind = get_args(kind)[0]  # An optional table.
    if isinstance(value, Mapping) and _is_struct(kind):
        return _read_struct(value, kind, path, faults)
    if isinstance(value, Mapping) and get_origin(kind) is dict:
        key_kind, item_kind = get_args(kind)
        table = {}
        for key, item in value.items():
            with faults.gathering(f"{path}{key[:40]}"):
                filed = scalar(_worded(proper(key), key_kind), key_kind)
                table[filed] = _read(item, item_kind, f"{path}{key}.", faults)
        return table
    if isinstance(value, list | tuple) and get_origin(kind) is tuple and _is_struct(get_args(kind)[0]):
        return tuple(_read(item, get_args(kind)[0], f"{path}{at}.", faults) for at, item in enumerate(value, 1))
    with faults.gathering(path.removesuffix(".")):
        return scalar(_worded(value, kind) if isinstance(value, str) else value, kind)
    return None


def _read_struct(table: Document, kind: type[Struct], path: str, faults: Faults) -> Struct | None:
    fields = {fold(field.encode_name): field for field in msgspec.structs.fields(kind)}
    before = len(faults)
    values: dict[str, Any] = {}
    for key, item in table.items():
        if (field := fields.get(fold(key))) is None:
            hint = suggestion(key, (field.encode_name for field in fields.values()))
            faults.append(f'"{path}{key[:40]}" is not a known key. {hint}')
        elif field.name in values:
            faults.append(f'"{path}{key}" is given twice.')
        else:
            values[field.name] = _read(item, field.type, f"{path}{key}.", faults)
    faults.extend(
        f'"{path}{field.encode_name}" is missing.'
        for field in fields.values()
        if field.required and field.name not in values
    )
    return kind(**values) if len(faults) == before else None


def whole_number(text: str, most: int = LARGEST_NUMBER) -> int:
    """`62`, `062`, `+62`, `62.0`, `62,00` and `61.99999999999999` are all 62."""
    match = WHOLE_NUMBER.fullmatch(text)
    if match is None or (number := int(match[1]) + bool(match[2])) > most:
        raise Malformed(f'"{tidy(text[:40])}" is not a whole number from 0 to {most:,}.')
    return number


def yes_or_no(text: str, what: str) -> bool:
    if fold(text) not in YES | NO:
        raise Malformed(f'{what} takes yes or no, and not "{text[:40]}".')
    return fold(text) in YES


def as_table(value: object, place: str) -> dict[str, Any]:
    """One level of another program's document, by folded key. Aliases can make the whole too vast to walk."""
    if value is None:
        return {}
    if not isinstance(value, dict):
        raise Malformed(f"{place} must be a table of keys and values.")
    if len(value) > MOST_KEYS:
        raise Malformed(f"{place} is limited to {MOST_KEYS} keys, and has more.")
    return {fold(key): item for key, item in value.items() if isinstance(key, str)}


def as_list(value: object, place: str) -> list[Any]:
    if value is None:
        return []
    if not isinstance(value, list):
        raise Malformed(f"{place} must be a list.")
    if len(value) > MOST_ITEMS:
        raise Malformed(f"{place} is limited to {MOST_ITEMS:,} entries, and has more.")
    return value


def as_text(value: object, place: str) -> str:
    if value is None:
        return ""
    if not isinstance(value, str) and isinstance(value, Collection):
        raise Malformed(f"{place} must be text, and is a list or table.")
    if len(written := str(value)) > LONGEST_NAME:
        raise Malformed(f"{place} is over the limit of {LONGEST_NAME} characters.")
    return written.strip()
