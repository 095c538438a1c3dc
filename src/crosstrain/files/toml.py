"""Our own format, for characters and for house rules."""

import re
import tomllib

import msgspec

from crosstrain.core.character import Character
from crosstrain.core.errors import Malformed
from crosstrain.core.names import fold, same, suggestion
from crosstrain.core.validation import Document
from crosstrain.files.source import NotACharacter, Reading, Source
from crosstrain.rulesets import KINDS, RuleSets

LARGEST_TOML = 256_000
LONGEST_LINE = 2000
SHEET_KEYS = {"attributes", "skills", "abilities", "fields", "archetype"}


def parse(source: Source) -> Document:
    if len(source.data) > LARGEST_TOML:
        raise Malformed(f"A TOML file is limited to {LARGEST_TOML // 1000} kB, and this is larger.")
    text = source.text()
    for number, line in enumerate(text.split("\n"), 1):
        # tomllib's time and memory grow with the square of a dotted key's length.
        if len(line) > LONGEST_LINE:
            raise Malformed(f"Line {number} is over the limit of {LONGEST_LINE:,} characters.")
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        curly = " It has curly quotes, where TOML needs straight ones." * bool(re.search("=\\s*[“‘]", text))
        raise Malformed(f"This is not valid TOML: {error}.{curly}") from None
    except RecursionError:
        raise Malformed("This TOML is nested too deeply.") from None


def read(source: Source, rulesets: RuleSets) -> Reading:
    document = dict(parse(source))
    keys = {fold(key) for key in document}
    if not ({"name", "rules"} <= keys or ("name" in keys and keys & SHEET_KEYS) or _names_a_game(document)):
        raise NotACharacter("This is not a character: it needs a name and its rules.")
    rules = document.pop(same("rules", document) or "rules", None)
    if not isinstance(rules, str):
        raise Malformed('"rules" is missing: add rules = "mastery" or rules = "fields".')
    if not (name := same(rules, KINDS)):
        raise Malformed(f'rules: there is no rule set "{rules[:40]}". {suggestion(rules, KINDS)}')
    character, remarks = rulesets[name].read(document)
    return Reading([character], remarks)


def _names_a_game(document: Document) -> bool:
    rules = document.get(same("rules", document) or "")
    return isinstance(rules, str) and same(rules, KINDS) is not None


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
