"""Being notes: Markdown with YAML front matter."""

import re
from typing import Any

import yaml

from crosstrain.core.errors import Malformed
from crosstrain.core.names import fold
from crosstrain.files.items import array, read_being, table, text
from crosstrain.files.source import NotACharacter, Reading, Source
from crosstrain.mastery import Character
from crosstrain.rulesets import RuleSets

LARGEST_FRONT_MATTER = 500_000
MOST_KEYS = 1000
OPENING = re.compile(r"\s*---[ \t]*\n")
CLOSING = re.compile(r"\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)")
SAYS_BEING = re.compile(r"""type["']?[ \t]*:\s*["']?being\b""", re.IGNORECASE)
NOT_A_BEING = 'This is not a character: a being note has front matter with "type: being".'


class _Loader(getattr(yaml, "CSafeLoader", yaml.SafeLoader)):  # type: ignore[misc]
    """A plain alias is a shared reference and costs nothing, but a merge is not."""

    def flatten_mapping(self, node: yaml.MappingNode) -> None:
        super().flatten_mapping(node)
        # A merge copies its source, so a chain of them doubles at each link.
        if len(node.value) > MOST_KEYS:
            raise Malformed(f"A table in the front matter is limited to {MOST_KEYS:,} keys, merged ones included.")


def read(source: Source, rulesets: RuleSets) -> Reading:
    note = table(_front_matter(source.text()), "The front matter")
    if fold(text(note.get("type"), "type")) != "being":
        raise NotACharacter(NOT_A_BEING)
    names = {"full": note["name"]} if isinstance(note.get("name"), str) else table(note.get("name"), "name")
    if not (name := text(names.get("full"), "name.full")):
        raise Malformed("The being has no name.full.")
    aliases = [alias for given in (note.get("aliases"), names.get("aliases")) for alias in _aliases(given)]
    sohl = table(note.get("sohl"), "sohl")
    blank = Character(name=name, aliases=tuple(aliases))
    reading = read_being(blank, sohl.get("attributes"), sohl.get("items"), rulesets.mastery.rulebook)
    return reading if sohl else Reading(reading.characters, ["It has no sohl block, and so no ratings."])


def _aliases(given: object) -> list[str]:
    return [given] if isinstance(given, str) else [text(alias, "An alias") for alias in array(given, "aliases")]


def _front_matter(note: str) -> Any:
    opening = OPENING.match(note)
    closing = CLOSING.search(note, opening.end() - 1) if opening else None
    matter = note[opening.end() : closing.start() if closing else None] if opening else ""
    # Other notes are passed over unparsed, so that one with broken front matter does not stop a folder.
    if not opening or not SAYS_BEING.search(matter):
        raise NotACharacter(NOT_A_BEING)
    if closing is None:
        raise Malformed('The front matter is never closed with a line of "---".')
    if len(matter) > LARGEST_FRONT_MATTER:
        raise Malformed(f"Front matter is limited to {LARGEST_FRONT_MATTER // 1000} kB, and this is larger.")
    try:
        # The blank lines keep PyYAML's line numbers those of the file.
        return yaml.load("\n" * note.count("\n", 0, opening.end()) + matter, _Loader)
    except yaml.MarkedYAMLError as error:
        line = f" on line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise Malformed(f"The front matter is not valid YAML{line}: {error.problem}.") from None
    except RecursionError:
        raise Malformed("The front matter is nested too deeply.") from None
    except (yaml.YAMLError, ValueError, LookupError, AttributeError, TypeError) as error:
        # PyYAML lets Python's own errors out of a bad date or a wrongly tagged value.
        raise Malformed(f"The front matter is not valid YAML: {str(error)[:200]}.") from None
