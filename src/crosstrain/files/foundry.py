"""Foundry VTT actors, as exported to JSON."""

import json

from crosstrain.core.errors import Malformed
from crosstrain.core.names import fold
from crosstrain.files.items import read_being
from crosstrain.files.source import NotACharacter, Reading, Source
from crosstrain.files.tree import table, text
from crosstrain.game import RuleSets
from crosstrain.mastery import Character


def read(source: Source, rulesets: RuleSets) -> Reading:
    document = _parse(source.text())
    keys = set(map(fold, document)) if isinstance(document, dict) else set()
    if "items" not in keys or keys.isdisjoint({"system", "data", "type"}):
        raise NotACharacter("This is not a character: a Foundry actor has a name, a type and items.")
    actor = table(document, "The actor")
    system = actor.get("system") or actor.get("data")  # Foundry called it `data` before version 10.
    if isinstance(system, dict) and "abilities" in system:
        raise Malformed("This actor is of another edition or game, such as HârnMaster 3, and cannot be read.")
    is_being = fold(text(actor.get("type"), "type")) == "being"
    if not (name := text(actor.get("name"), "name")):
        raise (Malformed if is_being else NotACharacter)("The actor has no name.")
    reading = read_being(Character(name=name), None, actor["items"], rulesets["mastery"].rulebook)
    if not is_being and reading.characters == [Character(name=name).with_proper_names()]:
        raise NotACharacter("This is not a character: the actor has no attributes or skills.")
    return reading


def _parse(content: str) -> object:
    try:
        return json.loads(content)
    except (ValueError, RecursionError) as error:
        # An actor's name comes first, so even one that is cut short shows it, unless nothing at all was saved.
        kind = Malformed if '"name"' in content or not content.strip() else NotACharacter
        problem = "it is nested too deeply" if isinstance(error, RecursionError) else error
        raise kind(f"This is not valid JSON: {problem}.") from None
