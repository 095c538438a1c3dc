"""Our own format, for characters and for house rules."""

import re
import tomllib

import msgspec

from crosstrain.core.character import Character
from crosstrain.core.errors import Malformed
from crosstrain.core.names import fold, same, suggestion, tidy
from crosstrain.core.validation import Document
from crosstrain.files.source import NotACharacter, Reading, Source
from crosstrain.game import GAMES, RuleSets

LARGEST_TOML = 256_000
LONGEST_LINE = 2000
DEEPEST_KEY = 20
DEEP_KEY = re.compile(rf"""[\s\[]*+(?:(?:[\w-]++|"(?:\\.|[^"])*+"|'[^']*+')\s*\.\s*){{{DEEPEST_KEY}}}""")
SHEET_KEYS = {"attributes", "abilities", "archetype"}  # House rules have none of these.
NAMED_SHEET_KEYS = {"rules", "skills", "fields"}


def parse(source: Source) -> Document:
    if len(source.data) > LARGEST_TOML:
        raise Malformed(f"A TOML file is limited to {LARGEST_TOML // 1000} kB, and this is larger.")
    text = source.text()
    lines = text.split("\n")
    for number, line in enumerate(lines, 1):
        if len(line) > LONGEST_LINE:
            raise Malformed(f"Line {number} is over the limit of {LONGEST_LINE:,} characters.")
        if DEEP_KEY.match(line):  # tomllib's time and memory grow with the square of a key's parts.
            raise Malformed(f"Line {number} has a key over the limit of {DEEPEST_KEY} dotted parts.")
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise Malformed(f"This is not valid TOML: {tidy(str(error))}.{_line_at_fault(error, lines)}") from None
    except RecursionError:
        raise Malformed("This TOML is nested too deeply.") from None


def _line_at_fault(error: tomllib.TOMLDecodeError, lines: list[str]) -> str:
    if (place := re.search(r"\(at line (\d+), column \d+\)$", str(error))) is None:
        return ""
    line = tidy(lines[int(place[1]) - 1])
    curly = "\nTOML needs straight quotes, and these are curly." if re.search("[“”‘]", line) else ""
    return f"\n  {line[:72]}{curly}"


def read(source: Source, rulesets: RuleSets) -> Reading:
    document = dict(parse(source))
    if not _is_sheet(document):
        raise NotACharacter("This is not a character: it needs a name and its rules.")
    rules = document.pop(same("rules", document) or "rules", None)
    if not isinstance(rules, str):
        raise Malformed('"rules" is missing: add rules = "mastery" or rules = "fields".')
    if not (name := same(rules, GAMES)):
        raise Malformed(f'rules: there is no rule set "{tidy(rules[:40])}". {suggestion(rules, GAMES)}')
    character, remarks = rulesets[name].read(document)
    return Reading([character], remarks)


def _is_sheet(document: Document) -> bool:
    """Generous, so that a sheet with a misspelt key is refused and not passed over."""
    values = {fold(key): value for key, value in document.items()}
    names_a_game = isinstance(rules := values.get("rules"), str) and same(rules, GAMES)
    return bool(names_a_game or values.keys() & SHEET_KEYS or ("name" in values and values.keys() & NAMED_SHEET_KEYS))


def read_house(source: Source) -> RuleSets:
    return RuleSets(parse(source)).checked()


def written(document: Document) -> str:
    import tomli_w

    return tomli_w.dumps(document)


def written_character(character: Character) -> str:
    values = msgspec.to_builtins(character, order="deterministic")
    ordered = {
        field.encode_name: values[field.encode_name]
        for field in msgspec.structs.fields(character)
        if field.encode_name in values
    }
    return written({"name": character.name, "rules": character.rules} | ordered)
