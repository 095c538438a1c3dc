"""Foundry VTT actors, as exported to JSON."""

import msgspec

from crosstrain.core.errors import Malformed
from crosstrain.files.items import read_being, table, text
from crosstrain.files.source import NotACharacter, Reading, Source
from crosstrain.mastery import Character
from crosstrain.rulesets import RuleSets


def read(source: Source, rulesets: RuleSets) -> Reading:
    content = source.text()
    try:
        document = msgspec.json.decode(content)
    except (msgspec.DecodeError, RecursionError) as error:
        kind = Malformed if '"name"' in content or not content.strip() else NotACharacter
        raise kind(f"This is not valid JSON: {error}.") from None
    actor = table(document, "The actor") if isinstance(document, dict) else {}
    if not {"name", "items"} <= actor.keys() or not actor.keys() & {"system", "data", "type"}:
        raise NotACharacter("This is not a character: a Foundry actor has a name, a type and items.")
    if "abilities" in table(actor.get("system") or actor.get("data"), "system"):
        raise Malformed(
            "This actor is of another edition or game (HârnMaster 3 keeps abilities so), and cannot be read."
        )
    blank = Character(name=text(actor["name"], "name"))
    reading = read_being(blank, None, actor["items"], rulesets.mastery.rulebook)
    if reading.characters == [blank.with_proper_names()] and text(actor.get("type"), "type").lower() != "being":
        raise NotACharacter("This is not a character: the actor has no attributes or skills.")
    return reading
