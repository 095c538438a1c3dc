"""The items that being notes and Foundry actors both keep their ratings in."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from crosstrain.core.errors import Faults, Malformed
from crosstrain.core.names import fold, proper
from crosstrain.core.validation import Number, scalar
from crosstrain.files.source import Reading
from crosstrain.mastery import Character
from crosstrain.mastery.rating import ATTRIBUTES
from crosstrain.mastery.reading import from_ratings
from crosstrain.mastery.rulebook import Rulebook, base_of
from crosstrain.mastery.skills import filed_name

MOST_ITEMS = 5000
NUMBER_KEYS = {"attribute": "scorebase", "skill": "masterylevelbase", "mysticalability": "masterylevelbase"}


def table(value: object, place: str) -> dict[str, Any]:
    """One level of a loaded tree, by folded key. YAML aliases can make the whole enormous, so it is never walked."""
    if value is None:
        return {}
    if not isinstance(value, Mapping) or len(value) > MOST_ITEMS:
        raise Malformed(f"{place} must be a table, of {MOST_ITEMS:,} keys at most.")
    return {fold(key): item for key, item in value.items() if isinstance(key, str)}


def array(value: object, place: str) -> list[Any]:
    if value is None:
        return []
    if not isinstance(value, list) or len(value) > MOST_ITEMS:
        raise Malformed(f"{place} must be a list, of {MOST_ITEMS:,} items at most.")
    return value


def text(value: object, place: str) -> str:
    if isinstance(value, list | Mapping):
        raise Malformed(f"{place} must be text, and is a list or table.")
    return "" if value is None else str(value).strip()


def read_being(blank: Character, attributes: object, items: object, rulebook: Rulebook) -> Reading:
    faults = Faults()
    ratings: list[tuple[str, int | None]] = []
    remarks = []
    given = [
        {"type": "attribute", "shortcode": code, "system": {"scoreBase": score}}
        for code, score in table(attributes, "attributes").items()
    ]
    for at, raw in enumerate([*array(items, "items"), *given], 1):
        with faults.gathering():
            kind, code, name, number = _item(table(raw, f"item {at}"), f"item {at}")
            if kind not in NUMBER_KEYS:
                continue
            filed = filed_name(name or code, rulebook)
            if kind == "attribute" and filed not in ATTRIBUTES:
                filed = filed_name(code or name, rulebook)
            if kind == "attribute" and filed not in ATTRIBUTES:
                remarks.append(f'"{filed}" is not one of the attributes, and is left out.')
                continue
            if kind != "attribute" and filed in ATTRIBUTES:
                filed = f"{filed}: {kind}"  # Its number is an ML, and must not pass for a score.
            elif kind != "attribute" and not name and base_of(filed) not in rulebook.skills:
                remarks.append(f'The skill code "{filed}" is not known, and is kept as its name.')
            ratings.append((filed, number))
    faults.raise_any()
    character, repeats = from_ratings(blank, ratings, rulebook)
    beast = bool(character.scores) and not character.scores.get("Voice")
    return Reading([replace(character, beast=beast)], remarks + repeats)


def _item(item: dict[str, Any], place: str) -> tuple[str, str, str, int | None]:
    """An item's kind, code, name and number. Later notes give the first two as `model: sohl-sohl-skill-awar`."""
    model = text(item.get("model"), f"{place}'s model").split("-")
    kind = fold(text(item.get("type"), f"{place}'s type")) or "".join(model[-2:-1])
    if kind not in NUMBER_KEYS:
        return kind, "", "", None
    system = table(item.get("system"), f"{place}'s system")
    code = text(item.get("shortcode") or system.get("shortcode"), f"{place}'s shortcode") or model[-1]
    name = text(item.get("name"), f"{place}'s name")
    label = proper(name or code, f"name of {place}")
    try:
        number = scalar(system.get(NUMBER_KEYS[kind]), Number | None)
    except Malformed as error:
        raise Malformed(f"{kind} {label}: {error}") from None
    return kind, code and proper(code), name and label, number
