"""What every reader takes and gives."""

from collections.abc import Iterator
from contextlib import contextmanager
from math import inf
from pathlib import Path, PurePath

from msgspec import Struct

from crosstrain.core.character import Character
from crosstrain.core.errors import Malformed, Unknown

LARGEST_FILE = 20_000_000
ENCODINGS = ["utf_8", "utf_16", "cp1252"]


class NotACharacter(Malformed):
    """A file of some other kind: passed over in a folder, and an error if it was asked for by name."""


class Source(Struct, frozen=True):
    """A file's bytes, from a disk or from a browser. `asked` is false of one that was only met in a folder."""

    name: str
    data: bytes
    asked: bool = True

    @classmethod
    def read(cls, path: Path) -> "Source":
        """One byte past the limit is enough to refuse a file by."""
        with plain_os_errors(), path.open("rb") as file:
            return cls(str(path), file.read(LARGEST_FILE + 1))

    @property
    def path(self) -> PurePath:
        return PurePath(self.name)

    def text(self) -> str:
        """With plain line ends, and plain spaces for the no-break ones that pasting brings."""
        from charset_normalizer import from_bytes

        fits = from_bytes(self.data, cp_isolation=ENCODINGS, threshold=inf)
        if not fits:
            raise Malformed("This is not text. Save it as UTF-8.")
        # Valid UTF-8 is no accident, but the library's own ranking would take an unusual name in it for cp1252.
        text = str(max(fits, key=lambda fit: fit.encoding == "utf_8"))
        return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")


class Reading(Struct, frozen=True):
    """A file's characters, and what its reader should be told of how it was read."""

    characters: list[Character]
    remarks: list[str]


def refuse_size(size: int, what: str = "A file") -> None:
    if size > LARGEST_FILE:
        raise Malformed(f"{what} is limited to {LARGEST_FILE // 1_000_000} MB, and this is larger.")


@contextmanager
def plain_os_errors() -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise Unknown("There is no such file or folder.") from None
    except OSError as error:
        raise Malformed(f"{error.strerror or error}.") from None
