"""Being notes: Markdown with YAML front matter."""

import re

from crosstrain.core.errors import Malformed
from crosstrain.core.names import fold
from crosstrain.files.front_matter import front_matter
from crosstrain.files.items import read_being
from crosstrain.files.source import NotACharacter, Reading, Source
from crosstrain.files.tree import array, table, text
from crosstrain.game import RuleSets
from crosstrain.mastery import Character

SAYS_BEING = re.compile(r"""type["']?[ \t]*:\s*["']?being\b""", re.IGNORECASE)


def read(source: Source, rulesets: RuleSets) -> Reading:
    note = table(front_matter(source.text(), holding=SAYS_BEING), "The front matter")
    if fold(text(note.get("type"), "type")) != "being":
        raise NotACharacter('This is not a character: a being note has front matter with "type: being".')
    names = {"full": note["name"]} if isinstance(note.get("name"), str) else table(note.get("name"), "name")
    if not (name := text(names.get("full"), "name.full")):
        raise Malformed("The being has no name.full.")
    blank = Character(name=name, aliases=(*_aliases(note.get("aliases")), *_aliases(names.get("aliases"))))
    sohl = table(note.get("sohl"), "sohl")
    return read_being(blank, sohl.get("attributes"), sohl.get("items"), rulesets["mastery"].rulebook)


def _aliases(given: object) -> list[str]:
    return [text(alias, "An alias") for alias in ([given] if isinstance(given, str) else array(given, "aliases"))]
