"""Our own format, for characters and for house rules: reading it, and writing it to files."""

import io
import os
import re
import tomllib
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import msgspec

from crosstrain.core.character import Character
from crosstrain.core.errors import Malformed, Refused, located
from crosstrain.core.names import identity, tidy
from crosstrain.core.phrases import listed
from crosstrain.core.request import Hint
from crosstrain.core.validation import Document
from crosstrain.files.source import Source, plain_os_errors

LARGEST_TOML = 256_000
LONGEST_LINE = 2000
DEEPEST_KEY = 20
DEEP_KEY = re.compile(rf"""[\s\[]*+(?:(?:[\w-]++|"(?:\\.|[^"])*+"|'[^']*+')\s*\.\s*){{{DEEPEST_KEY}}}""")
LONGEST_STEM = 50  # At four bytes a character, this is within every file system's 255.
RESERVED = re.compile(r"con|prn|aux|nul|com[0-9]|lpt[0-9]", re.IGNORECASE)


def parse(source: Source) -> Document:
    if len(source.data) > LARGEST_TOML:
        raise Malformed(f"A TOML file is limited to {LARGEST_TOML // 1000} kB, and this is larger.")
    text = source.text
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


def file_stem(name: str) -> str:
    """A name as a file may be called on Linux, macOS and Windows alike."""
    stem = re.sub(r"[^\w '&()-]+", "_", name)[:LONGEST_STEM].strip(" -") or "_"
    return f"{stem}_" if RESERVED.fullmatch(stem) else stem


def _files(characters: Iterable[Character]) -> dict[str, bytes]:
    """No two names are alike, even to a file system that ignores letter case or accents."""
    uses: Counter[str] = Counter()
    files = {}
    for character in characters:
        stem = file_stem(character.name)
        uses[identity(stem)] += 1
        # No stem has a full stop, so a numbered one cannot be another character's.
        copy = uses[identity(stem)]
        files[f"{stem}.toml" if copy == 1 else f"{stem}.{copy}.toml"] = written_character(character).encode()
    return files


def zipped(characters: Iterable[Character]) -> bytes:
    from zipfile import ZIP_DEFLATED, ZipFile

    packed = io.BytesIO()
    with ZipFile(packed, "w", ZIP_DEFLATED) as archive:
        for name, data in _files(characters).items():
            archive.writestr(name, data)
    return packed.getvalue()


def save(characters: Iterable[Character], folder: Path, *, replace: bool = False) -> list[Path]:
    """Writes nothing if any file is in the way, and nothing outside the folder."""
    files = {folder / name: data for name, data in _files(characters).items()}
    with located(folder), plain_os_errors():
        if not replace and (present := [path for path in files if os.path.lexists(path)]):
            raise Refused(
                f"{listed((path.name for path in present), most=4)} would be overwritten.",
                hint=Hint("To allow it", options={"replace": True}),
            )
        folder.mkdir(parents=True, exist_ok=True)
        _write_all(files)
    return list(files)


def _write_all(files: dict[Path, bytes]) -> None:
    """Every file is whole before any takes its place, so a full disk spoils nothing."""
    # Each draft lies beside its file: on Windows, one made in a private folder would stay private when moved.
    drafts = {path: path.with_name(f".{os.urandom(8).hex()}.draft") for path in files}
    try:
        for path, draft in drafts.items():
            draft.write_bytes(files[path])
        for path, draft in drafts.items():
            draft.replace(path)
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)
