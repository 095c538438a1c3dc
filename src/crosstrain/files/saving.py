"""Writes characters as TOML files, never outside the folder and never over another file unasked."""

import re
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from crosstrain.core.character import Character
from crosstrain.core.errors import Refused, located
from crosstrain.core.names import identity
from crosstrain.core.request import Hint
from crosstrain.core.wording import listed
from crosstrain.files.source import plain_os_errors
from crosstrain.files.toml import written_character

LONGEST_STEM = 50  # At four bytes a character, this is within every file system's 255.
RESERVED = re.compile(r"con|prn|aux|nul|com[0-9]|lpt[0-9]", re.IGNORECASE)


def file_stem(name: str) -> str:
    """A name as a file may be called on Linux, macOS and Windows alike."""
    stem = re.sub(r"[^\w '&()-]+", "_", name)[:LONGEST_STEM].strip(" -") or "_"
    return f"{stem}_" if RESERVED.fullmatch(stem) else stem


def _file_names(characters: Iterable[Character]) -> Iterator[tuple[str, Character]]:
    """No two alike, even to a file system that ignores letter case or accents."""
    uses: Counter[str] = Counter()
    for character in characters:
        stem = file_stem(character.name)
        uses[identity(stem)] += 1
        # No stem has a full stop, so a numbered one cannot be another character's.
        copy = uses[identity(stem)]
        yield f"{stem}.toml" if copy == 1 else f"{stem}.{copy}.toml", character


def save(characters: Iterable[Character], folder: Path, *, replace: bool = False) -> list[Path]:
    """Writes nothing if any file is in the way."""
    texts = {folder / name: written_character(character) for name, character in _file_names(characters)}
    with located(folder), plain_os_errors():
        if not replace and (present := [path for path in texts if path.exists() or path.is_symlink()]):
            raise Refused(
                f"{listed((path.name for path in present), most=4)} would be overwritten.",
                hint=Hint("To allow it", options={"replace": True}),
            )
        folder.mkdir(parents=True, exist_ok=True)
        # Every file is whole before any takes its place, so a full disk spoils nothing.
        with tempfile.TemporaryDirectory(dir=folder, prefix=".") as scratch:
            for path, text in texts.items():
                Path(scratch, path.name).write_bytes(text.encode())
            for path in texts:
                Path(scratch, path.name).replace(path)
    return list(texts)
