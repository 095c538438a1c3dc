"""Gathers characters from files and folders, handing each document to the game that it belongs to."""

import os
import tomllib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from importlib import import_module
from pathlib import Path, PurePath

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from crosstrain.core.character import Character, Party, refuse_crowd
from crosstrain.core.errors import Faults, Malformed, located
from crosstrain.core.names import fold, identity, same, suggestion, tidy
from crosstrain.core.ruleset import Reading, RuleSet
from crosstrain.core.spreadsheet import Worksheet
from crosstrain.core.validation import Document
from crosstrain.files import csv, toml
from crosstrain.files.source import NotACharacter, Source, plain_os_errors, refuse_size

DEMO = "demo"
ZIP = ".zip"
NOTES = (".md", ".markdown")
DELIMITED = (".csv", ".tsv", ".txt")
WORKBOOKS = (".xlsx", ".xlsm")
TEXTS = (".toml", ".json", *NOTES, *DELIMITED)
SAVE_AGAIN = (".ods", ".xls", ".numbers")
SUFFIXES = (*TEXTS, *WORKBOOKS, ZIP, *SAVE_AGAIN)  # Of a file that may be meant as characters.

MOST_SKIPPED = 20
SHEET_KEYS = {"attributes", "abilities", "archetype"}  # House rules have none of these.
NAMED_SHEET_KEYS = {"rules", "skills", "fields"}

Progress = Callable[[list[Path]], Iterable[Path]]


class Skipped(Struct, frozen=True):
    file: str
    reason: str


class Found(Struct, frozen=True):
    file: str
    character: Character


class Loader:
    """A file that is asked for by name must be a character. In a folder or a zip, other files are passed over.

    The first of `rulesets` is the default game.
    """

    def __init__(self, rulesets: Mapping[str, RuleSet], progress: Progress = iter) -> None:
        self.found: list[Found] = []
        self.remarks: dict[str, list[str]] = {}  # By file, on how it was read.
        self.warnings: list[str] = []  # What any answer should say: a file that was not read, or may be misread.
        self.rulesets = rulesets
        self._progress = progress
        self._skipped: list[Skipped] = []

    @property
    def skipped(self) -> list[Skipped]:
        """Each file that was passed over, or a count if they are many. A spreadsheet to save again is always named."""
        if len(self._skipped) <= MOST_SKIPPED:
            return self._skipped
        named = [each for each in self._skipped if each.file.lower().endswith(SAVE_AGAIN)][:MOST_SKIPPED]
        return [*named, Skipped(f"{len(self._skipped) - len(named):,} other files", "They hold no character.")]

    def add(self, path: str | os.PathLike[str], rules: str | None = None) -> None:
        """`demo` is the sample party of `rules`, unless there is a file or folder of that name."""
        place = Path(path)
        with located(path), plain_os_errors():
            is_demo, is_folder = str(path) == DEMO and not place.exists(), place.is_dir()
        if is_demo:
            self.add_demo(rules or next(iter(self.rulesets)))
        elif is_folder:
            self._add_folder(place)
        else:
            self.add_source(_source(place))

    def add_demo(self, rules: str) -> None:
        folder = Path(import_module(self.rulesets[rules].package).__path__[0], "data", DEMO)
        for path in sorted(folder.glob("*.toml")):
            self._keep(str(path), self._read_sheet(tomllib.loads(path.read_text(encoding="utf-8"))))

    def add_source(self, source: Source, *, asked: bool = True) -> None:
        with located(source.name):
            refuse_size(len(source.data))
        if _suffix(source.name) == ZIP:
            self._add_zip(source)
            return
        try:
            with located(source.name):
                reading = self._read(source, asked)
        except NotACharacter as error:
            if asked:
                raise
            self._skip(source.name, error.cause.removeprefix(f"{source.name}: "))
        else:
            self._keep(source.name, reading)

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
        return [_on(file, remark) for file in dict.fromkeys(files) for remark in self.remarks[file]]

    def party(self) -> Party[Character]:
        return Party.of(character for group in self.namesakes() for character in _told_apart(group))

    def _keep(self, file: str, reading: Reading) -> None:
        self.found += [Found(file, character) for character in reading.characters]
        self.remarks[file] = list(dict.fromkeys(reading.remarks))
        refuse_crowd(len(self.found))

    def _skip(self, file: str, reason: str) -> None:
        self._skipped.append(Skipped(file, reason))
        if _suffix(file) in SAVE_AGAIN:
            self._warn([f"{file}: {reason}"])

    def _warn(self, warnings: Iterable[str]) -> None:
        self.warnings = [*self.warnings, *warnings][:MOST_SKIPPED]

    def _add_folder(self, folder: Path) -> None:
        faults = Faults()
        for path in self._progress(list(_files_under(folder, faults))):
            with faults.gathering():
                if _suffix(path.name) in (*TEXTS, *WORKBOOKS):
                    self.add_source(_source(path), asked=False)
                else:  # Not even opened: it may be a film.
                    self._skip(str(path), _unread(path.name))
            refuse_crowd(len(self.found))
        faults.raise_any()

    def _add_zip(self, archive: Source) -> None:
        """Only text is read from it, since packing within packing could swell past any limit."""
        with located(archive.name):
            members = [each for each in archive.members("zip file") if not each.name.endswith("/")]
            csv.refuse_swell(each.data for each in members if _suffix(each.name) in DELIMITED)
        faults = Faults()
        for member in members:
            if any(map(_is_hidden, member.path.parts)):
                continue
            name = f"{archive.name}/{tidy(member.name)}"
            with faults.gathering():
                if _suffix(name) in TEXTS:
                    self.add_source(Source(name, member.data), asked=False)
                else:
                    self._skip(name, _unread(name))
            refuse_crowd(len(self.found))
        faults.raise_any()

    def _read(self, source: Source, asked: bool) -> Reading:
        suffix = _suffix(source.name)
        if suffix not in (*TEXTS, *WORKBOOKS):
            raise NotACharacter(_unread(source.name))
        if not source.data or (suffix in TEXTS and not source.text.strip()):
            raise NotACharacter("The file is empty.")
        if suffix in WORKBOOKS:
            return self._read_workbook(source, asked)
        reading = self._read_text(source, asked)
        self._warn(_on(source.name, remark) for remark in source.text_remarks)
        return Reading(reading.characters, [*source.text_remarks, *reading.remarks])

    def _read_text(self, source: Source, asked: bool) -> Reading:
        suffix, text = _suffix(source.name), source.text
        if "\0" in text:
            raise Malformed("This is not plain text. Save it as UTF-8.")
        if suffix == ".toml":
            return self._read_sheet(toml.parse(source))
        if suffix in DELIMITED:
            return self._read_worksheet(Worksheet(source.path.stem, csv.rows(text)), asked)
        if suffix in NOTES:
            return self._first_reading(self.rulesets, lambda ruleset: ruleset.read_note(text))
        return self._first_reading(self.rulesets, lambda ruleset: ruleset.read_json(text))

    def _read_sheet(self, document: Document) -> Reading:
        """Our own format."""
        if not self._is_sheet(document):
            raise NotACharacter("This is not a character: it needs a name and its rules.")
        sheet = dict(document)
        rules = sheet.pop(same("rules", sheet) or "rules", None)
        if not isinstance(rules, str):
            choices = " or ".join(f'rules = "{name}"' for name in self.rulesets)
            raise Malformed(f'"rules" is missing: add {choices}.')
        if not (name := same(rules, self.rulesets)):
            raise Malformed(f'rules: there is no rule set "{tidy(rules[:40])}". {suggestion(rules, self.rulesets)}')
        character, remarks = self.rulesets[name].read(sheet)
        return Reading([character], remarks)

    def _is_sheet(self, document: Document) -> bool:
        """Generous, so that a sheet with a misspelt key is refused and not passed over."""
        values = {fold(key): value for key, value in document.items()}
        names_a_game = isinstance(rules := values.get("rules"), str) and same(rules, self.rulesets)
        keys = values.keys()
        return bool(names_a_game or keys & SHEET_KEYS or ("name" in keys and keys & NAMED_SHEET_KEYS))

    def _read_workbook(self, source: Source, asked: bool) -> Reading:
        from crosstrain.files.xlsx import Workbook

        workbook = Workbook(source)
        sheets = [sheet for sheet in workbook.worksheets if sheet.has_header]
        try:
            if len(sheets) > 1:
                reading = self._read_worksheets(sheets)
            else:
                lone = sheets[0] if sheets else Worksheet("", [])
                reading = self._read_worksheet(replace(lone, title=source.path.stem), asked)
        except Malformed as error:  # What is hidden may be just what is missed.
            error.cause = " ".join([error.cause, *workbook.remarks])
            raise
        return Reading(reading.characters, [*workbook.remarks, *reading.remarks])

    def _read_worksheets(self, sheets: list[Worksheet]) -> Reading:
        """Among several, a sheet is met as a file is in a folder."""
        characters: list[Character] = []
        remarks: list[str] = []
        for sheet in sheets:
            try:
                with located(f"sheet {sheet.title}"):
                    reading = self._read_worksheet(sheet, asked=False)
            except NotACharacter as error:
                reading = Reading([], [f"{error} It is left out."])
            characters += reading.characters
            remarks += reading.remarks
            refuse_crowd(len(characters))
        if not characters:
            raise NotACharacter("This is not a party: no sheet has a known skill or attribute.")
        return Reading(characters, remarks)

    def _read_worksheet(self, sheet: Worksheet, asked: bool) -> Reading:
        if not sheet.has_header:
            raise NotACharacter('This is not a party: no header row has "Name" or "Character", or starts with "Skill".')
        # The default game is asked last: it takes any party that no other knows by its headings.
        return self._first_reading(list(self.rulesets)[::-1], lambda ruleset: ruleset.read_worksheet(sheet, asked))

    def _first_reading(self, games: Iterable[str], read: Callable[[RuleSet], Reading | None]) -> Reading:
        for rules in games:
            if reading := read(self.rulesets[rules]):
                return reading
        raise NotACharacter("This is not a character.")


def _source(path: Path) -> Source:
    with located(path):
        return Source.read(path)


def _on(file: str, remark: str) -> str:
    return f"{PurePath(file).name}: {remark}"


def _suffix(name: str) -> str:
    return PurePath(name).suffix.lower()


def _is_hidden(name: str) -> bool:
    """Or the lock file of a spreadsheet that is open."""
    return name.startswith((".", "~$"))


def _unread(name: str) -> str:
    suffix = _suffix(name)
    if suffix in SAVE_AGAIN:
        return f"A {suffix} file cannot be read. Save it as xlsx, CSV or TSV."
    if suffix in (*WORKBOOKS, ZIP):
        return f"A {suffix} file is not opened here. Import it by itself."
    return "This is not a character file, which ends in .toml, .md, .json, .csv, .tsv, .xlsx or .zip."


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


def _files_under(folder: Path, faults: Faults) -> Iterator[Path]:
    """In a steady order."""
    walk = os.walk(folder, onerror=lambda error: faults.append(f"{error.filename}: {error.strerror}."))
    for parent, folders, files in walk:
        folders[:] = sorted(name for name in folders if not _is_hidden(name))
        paths = (Path(parent, name) for name in sorted(files) if not _is_hidden(name))
        # A pipe or device would never end. A broken link is kept, so that it is named.
        yield from (path for path in paths if path.is_file() or not path.exists())
