"""Turns a hand-written document into a typed value, naming every key that is wrong."""

from collections.abc import Mapping
from types import UnionType
from typing import Annotated, Any, TypeVar, get_args, get_origin

import msgspec
from msgspec import Meta, Struct

from crosstrain.core.errors import Faults, Malformed
from crosstrain.core.names import fold, proper, same, suggestion, tidy
from crosstrain.core.wording import listed

LARGEST_NUMBER = 9999
LARGEST_POOL = 1_000_000_000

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


def _read(value: Any, kind: Any, path: str, faults: Faults) -> Any:
    if isinstance(kind, UnionType) and isinstance(value, Mapping):
        kind = get_args(kind)[0]  # An optional table.
    if isinstance(value, Mapping) and isinstance(kind, type) and issubclass(kind, Struct):
        return _read_struct(value, kind, path, faults)
    if isinstance(value, Mapping) and get_origin(kind) is dict:
        key_kind, item_kind = get_args(kind)
        table = {}
        for key, item in value.items():
            with faults.gathering(f"{path}{key[:40]}"):
                filed = scalar(_worded(proper(key), key_kind), key_kind)
                table[filed] = _read(item, item_kind, f"{path}{key}.", faults)
        return table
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
