"""The items that being notes and Foundry actors both keep their ratings in."""

from msgspec import Struct
from msgspec.structs import replace

from crosstrain.core.errors import Faults, Malformed, located
from crosstrain.core.names import fold, proper, tidy
from crosstrain.files.number import whole_number
from crosstrain.files.source import Reading
from crosstrain.files.tree import array, table, text
from crosstrain.mastery import Character
from crosstrain.mastery.rating import ATTRIBUTES
from crosstrain.mastery.reading import from_ratings
from crosstrain.mastery.rulebook import Rulebook, base_of
from crosstrain.mastery.skills import filed_name

# The kinds of item that are ratings, and the key of each one's number.
NUMBER_KEYS = {"attribute": "scoreBase", "skill": "masteryLevelBase", "mysticalability": "masteryLevelBase"}


class Item(Struct, frozen=True):
    """It has a code, a name, or both."""

    kind: str
    code: str
    name: str
    number: int | None


def read_being(blank: Character, attributes: object, items: object, rulebook: Rulebook) -> Reading:
    """`attributes` is the table of scores that older notes keep apart from their items."""
    ratings: list[tuple[str, int | None]] = []
    remarks = []
    for item in _items(attributes, items):
        name = _filed(item, rulebook)
        if item.kind == "attribute" and name not in ATTRIBUTES:
            remarks.append(f'"{name}" is not one of the attributes, and is left out.')
        elif item.kind == "attribute" and item.number is None:
            remarks.append(f"{name} has no score, and is left out.")
        else:
            ratings.append((name, item.number))
            if not item.name and fold(base_of(name)) not in rulebook.names:
                remarks.append(f'The skill code "{name}" is not known, and is kept as its name.')
    if not ratings:
        remarks.append("It has no attributes or skills.")
    character, repeats = from_ratings(blank, ratings, rulebook)
    beast = bool(character.scores) and not character.scores.get("Voice")
    return Reading([replace(character, beast=beast)], remarks + repeats)


def _filed(item: Item, rulebook: Rulebook) -> str:
    name = filed_name(item.name or item.code, rulebook)
    if item.kind == "attribute":
        # Foundry translates the name, but not the code.
        return name if name in ATTRIBUTES else filed_name(item.code or item.name, rulebook)
    # A skill's number is an ML, and must not pass for a score.
    return f"{name}: {item.kind}" if name in ATTRIBUTES else name


def _items(attributes: object, items: object) -> list[Item]:
    scores = [
        {"type": "attribute", "shortcode": code, "system": {"scoreBase": score}}
        for code, score in table(attributes, "attributes").items()
    ]
    faults, found = Faults(), []
    for at, entry in enumerate([*array(items, "items"), *scores], 1):
        with faults.gathering():
            if item := _item(entry, f"item {at}"):
                found.append(item)
    faults.raise_any()
    return found


def _item(entry: object, place: str) -> Item | None:
    """None for what is no rating: gear, or a spell that is cast with some other skill's ML."""
    item = table(entry, place)
    # Later notes give the kind and the code as one address, such as `sohl-sohl-skill-awar`.
    address, _, model_code = text(item.get("model"), f"{place}'s model").rpartition("-")
    kind = fold(text(item.get("type"), f"{place}'s type") or address.rpartition("-")[2])
    if kind and kind not in NUMBER_KEYS:
        return None
    system = table(item.get("system"), f"{place}'s system")
    if not kind:
        if any(fold(key) in system for key in NUMBER_KEYS.values()):
            raise Malformed(f"{place} has a rating but no type.")
        return None
    code = tidy(text(item.get("shortcode") or system.get("shortcode"), f"{place}'s shortcode") or model_code)
    name = tidy(text(item.get("name"), f"{place}'s name"))
    key = NUMBER_KEYS[kind]
    with located(f"{kind} {proper(name or code, f'name of {place}')}"):
        written = text(system.get(fold(key)), key)
        number = whole_number(written) if written else None
    return None if kind == "mysticalability" and number is None else Item(kind, code, name, number)
