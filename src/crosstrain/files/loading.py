"""Gathers characters from files and folders."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from pathlib import Path, PurePath

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from crosstrain.core.character import Character
from crosstrain.core.errors import Faults, located
from crosstrain.core.names import identity, tidy
from crosstrain.core.party import Party, refuse_crowd
from crosstrain.files.source import NotACharacter, Reading, Source, plain_os_errors, refuse_size
from crosstrain.game import DEFAULT, RuleSets

DEMO = "demo"

# Each reader is imported when a file needs it, since some bring a heavy library.
READERS = {
    ".toml": "toml",
    ".md": "being",
    ".markdown": "being",
    ".json": "foundry",
    ".csv": "delimited",
    ".tsv": "delimited",
    ".txt": "delimited",
    ".xlsx": "workbook",
    ".xlsm": "workbook",
}
SAVE_AGAIN = (".ods", ".xls", ".numbers")

Progress = Callable[[list[Path]], Iterable[Path]]


class Skipped(Struct, frozen=True):
    file: str
    reason: str


class Found(Struct, frozen=True):
    file: str
    character: Character


class Loader:
    """A file that is asked for by name must be a character. In a folder, other notes are passed over."""

    def __init__(self, rulesets: RuleSets, progress: Progress = iter) -> None:
        self.found: list[Found] = []
        self.skipped: list[Skipped] = []
        self.remarks: dict[str, list[str]] = {}  # By file, on how it was read.
        self.warnings: list[str] = []  # Files that may well be characters, and were not read.
        self.rulesets = rulesets
        self._progress = progress

    def add(self, path: str | os.PathLike[str], rules: str | None = None) -> None:
        """`demo` is the sample party of `rules`, unless there is a file or folder of that name."""
        place = Path(path)
        with located(path), plain_os_errors():
            is_demo, is_folder = str(path) == DEMO and not place.exists(), place.is_dir()
        if is_demo:
            self.add_demo(rules or DEFAULT)
        elif is_folder:
            self._add_folder(place)
        else:
            self._add_file(place, asked=True)

    def add_demo(self, rules: str) -> None:
        package = import_module(self.rulesets[rules].package)
        self._add_folder(Path(package.__path__[0], "data", DEMO))

    def add_source(self, source: Source, *, asked: bool = True) -> None:
        try:
            with located(source.name):
                reading = self._read(replace(source, asked=asked))
        except NotACharacter as error:
            if asked:
                raise
            self.skipped.append(Skipped(source.name, error.cause.removeprefix(f"{source.name}: ")))
            return
        self.found += [Found(source.name, character) for character in reading.characters]
        self.remarks[source.name] = reading.remarks
        refuse_crowd(len(self.found))

    def namesakes(self) -> list[list[Found]]:
        """The characters found, grouped by name. The same sheet met twice counts once."""
        groups: dict[str, dict[bytes, Found]] = defaultdict(dict)
        for found in self.found:
            sheet = msgspec.json.encode(found.character, order="deterministic")
            groups[identity(found.character.name)].setdefault(sheet, found)
        return [list(group.values()) for group in groups.values()]

    def remarks_on(self, character: Character | None = None) -> list[str]:
        """On one character's file, or on them all."""
        files = [found.file for found in self.found if character in (None, found.character)]
        return [f"{PurePath(file).name}: {remark}" for file in dict.fromkeys(files) for remark in self.remarks[file]]

    def party(self) -> Party[Character]:
        return Party.of(character for group in self.namesakes() for character in _told_apart(group))

    def _add_folder(self, folder: Path) -> None:
        faults = Faults()
        for path in self._progress(list(_files_under(folder, faults))):
            with faults.gathering():
                self._add_file(path, asked=False)
            refuse_crowd(len(self.found))
        faults.raise_any()

    def _add_file(self, path: Path, *, asked: bool) -> None:
        if not asked and path.suffix.lower() not in READERS:
            # Not even opened: it may be a film.
            self.skipped.append(Skipped(str(path), _unreadable(path)))
            if path.suffix.lower() in SAVE_AGAIN:
                self.warnings.append(f"{path}: {_unreadable(path)}")
            return
        with located(path):
            source = Source.read(path)
        self.add_source(source, asked=asked)

    def _read(self, source: Source) -> Reading:
        if (reader := READERS.get(source.path.suffix.lower())) is None:
            raise NotACharacter(_unreadable(source.path))
        refuse_size(len(source.data))
        read: Callable[[Source, RuleSets], Reading] = import_module(f"{__package__}.{reader}").read
        return read(source, self.rulesets)


def _told_apart(namesakes: list[Found]) -> list[Character]:
    """By their files' names, or else by number, so that none hides another."""
    characters = [found.character for found in namesakes]
    if len(characters) == 1:
        return characters
    files = [tidy(PurePath(found.file).name) for found in namesakes]
    labels = files if len(set(map(identity, files))) == len(files) else range(1, len(files) + 1)
    return [
        replace(character, name=f"{character.name} [{label}]", aliases=(character.name, *character.aliases))
        for character, label in zip(characters, labels, strict=True)
    ]


def _unreadable(path: PurePath) -> str:
    if path.suffix.lower() in SAVE_AGAIN:
        return f"A {path.suffix} file cannot be read. Save it as xlsx, CSV or TSV."
    return "This is not a character file, which ends in .toml, .md, .json, .csv, .tsv or .xlsx."


def _files_under(folder: Path, faults: Faults) -> Iterator[Path]:
    """In a steady order, without hidden folders or the lock files of an open spreadsheet."""
    walk = os.walk(folder, onerror=lambda error: faults.append(f"{error.filename}: {error.strerror}."))
    for parent, folders, files in walk:
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        paths = (Path(parent, name) for name in sorted(files) if not name.startswith((".", "~$")))
        # A pipe or device would never end. A broken link is kept, so that it is named.
        yield from (path for path in paths if path.is_file() or not path.exists())


def load_house(path: str | os.PathLike[str] | None) -> RuleSets:
    if path is None:
        return RuleSets()
    from crosstrain.files.toml import read_house

    with located(path):
        return read_house(Source.read(Path(path)))
