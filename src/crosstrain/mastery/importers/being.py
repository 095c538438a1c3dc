"""Beings, as a Markdown note or a Foundry VTT actor holds one."""

import re
from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from crosstrain.core.errors import Malformed, located
from crosstrain.core.names import fold
from crosstrain.core.ruleset import Reading
from crosstrain.core.validation import Document, as_list, as_table, as_text, whole_number
from crosstrain.files.source import NotACharacter, parse_json
from crosstrain.mastery.character import Character
from crosstrain.mastery.importers.items import RATING_KINDS, Item, effects_left_out, items_of, with_items
from crosstrain.mastery.rulebook import Rulebook

SAYS_BEING = re.compile(r"""type["']?[ \t]*:\s*["']?being\b""", re.IGNORECASE)
SAYS_ACTOR = re.compile(r'"items"\s*:|"type"\s*:\s*"(?:being|entity)"', re.IGNORECASE)
ACTOR_TYPES = ("being", "entity")
OUR_KEYS = {"masterylevelbase", "scorebase", "intensity"}  # No other game's items have these.
NO_ACTOR = "This is not a character: a Foundry actor has a name, a type and items."


def read_note(text: str, rulebook: Rulebook) -> Reading:
    from crosstrain.files.yaml import front_matter

    note = as_table(front_matter(text, holding=SAYS_BEING), "The front matter")
    if fold(as_text(note.get("type"), "type")) != "being":
        raise NotACharacter('This is not a character: a being note has front matter with "type: being".')
    if note.get("hm3") and not note.get("sohl"):
        raise NotACharacter("This being has figures only for another edition, HârnMaster 3, and cannot be read.")
    names = {"full": note["name"]} if isinstance(note.get("name"), str) else as_table(note.get("name"), "name")
    if not (name := as_text(names.get("full"), "name.full")):
        raise Malformed("The being has no name.full.")
    blank = Character(name=name, aliases=(*_aliases(note.get("aliases")), *_aliases(names.get("aliases"))))
    sohl = as_table(note.get("sohl"), "sohl")
    system = sohl | as_table(sohl.get("system"), "sohl.system")
    return _being(blank, system, items_of(sohl.get("items"), sohl.get("attributes")), sohl.get("effects"), rulebook)


def _aliases(given: object) -> list[str]:
    return [as_text(each, "An alias") for each in ([given] if isinstance(given, str) else as_list(given, "aliases"))]


def read_actor(text: str, rulebook: Rulebook) -> Reading:
    if not SAYS_ACTOR.search(text):  # Another file's faults are not ours, nor is its size.
        raise NotACharacter(NO_ACTOR)
    document = parse_json(text)
    keys = set(map(fold, document)) if isinstance(document, dict) else set()
    if "items" not in keys or keys.isdisjoint({"system", "data", "type"}):
        raise NotACharacter(NO_ACTOR)
    actor = as_table(document, "The actor")
    is_being = fold(as_text(actor.get("type"), "type")) in ACTOR_TYPES
    if not (name := as_text(actor.get("name"), "name")):
        raise (Malformed if is_being else NotACharacter)("The actor has no name.")
    system = actor.get("system") or actor.get("data")  # Foundry called it `data` before version 10.
    system, items = as_table(system if isinstance(system, dict) else None, "system"), items_of(actor["items"])
    if "abilities" in system or _is_of_another_game(items, is_being):
        raise Malformed("This actor is of another edition or game, such as HârnMaster 3, and cannot be read.")
    if not is_being and not any(item.kind in RATING_KINDS for item in items):
        raise NotACharacter("This is not a character: the actor has no attributes or skills.")
    return _being(Character(name=name), system, items, actor.get("effects"), rulebook)


def _is_of_another_game(items: Sequence[Item], is_being: bool) -> bool:
    """Its skills and scores are kept under keys that this game does not use."""
    ratings = [item for item in items if item.kind in RATING_KINDS]
    if not ratings or any(item.system.keys() & OUR_KEYS for item in ratings):
        return False
    return not is_being or any(item.system and not item.code for item in ratings)


def _being(blank: Character, system: Document, items: list[Item], effects: object, rulebook: Rulebook) -> Reading:
    character, remarks = with_items(blank.with_proper_names(), items, rulebook)
    remarks += effects_left_out(effects)
    try:
        if (move := _move(system, items)) is not None:
            character = replace(character, move=move)
    except Malformed as error:
        remarks.append(f"{error} Its Move is taken as {character.move}.")
    beast = bool(character.scores) and not character.scores.get("Voice")
    return Reading([replace(character, beast=beast)], remarks)


def _move(system: Document, items: list[Item]) -> int | None:
    """The being's own, or its body's, or else the trait that the oldest actors have."""
    bodies = [item.system for item in items if item.kind == "corpus"]
    medium = as_text(system.get("currentmovemedium"), "currentMoveMedium")
    with located("Move"):
        for body in (system, *bodies):
            if profiles := [as_table(each, "A profile") for each in as_list(body.get("movementprofiles"), "Profiles")]:
                return _feet(profiles, medium or as_text(body.get("defaultmovemedium"), "defaultMoveMedium"))
        traits = (item for item in items if item.kind == "trait" and "move" in (fold(item.name), fold(item.code)))
        return next((item.number("textValue") for item in traits), None)


def _feet(profiles: list[dict[str, Any]], medium: str) -> int:
    fits = [each for each in profiles if not medium or fold(as_text(each.get("medium"), "medium")) == fold(medium)]
    if not fits or (not medium and len(fits) > 1):
        raise Malformed("The file does not say which way of moving is in use.")
    return whole_number(as_text(fits[0].get("feetperround"), "feetPerRound"))
