"""What every reader takes and gives."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath

from msgspec import Struct

from crosstrain.core.character import Character
from crosstrain.core.errors import Malformed, Unknown

LARGEST_FILE = 20_000_000


class NotACharacter(Malformed):
    """A file of some other kind: passed over in a folder, and an error if it was asked for by name.

    If it is only doubtful, `anyway` reads it for somebody who did ask for it by name.
    """

    def __init__(self, cause: str, anyway: "Callable[[], Reading] | None" = None) -> None:
        super().__init__(cause)
        self.anyway = anyway


class Source(Struct, frozen=True):
    """A file's bytes, from a disk or from a browser."""

    name: str
    data: bytes

    def __post_init__(self) -> None:
        refuse_size(len(self.data))

    @classmethod
    def read(cls, path: Path) -> "Source":
        with plain_os_errors(), path.open("rb") as file:
            refuse_size(size := path.stat().st_size)
            return cls(str(path), file.read(size or LARGEST_FILE + 1))

    @property
    def path(self) -> PurePath:
        return PurePath(self.name)

    def text(self) -> str:
        from charset_normalizer import from_bytes

        # Left to choose among all encodings, it reads a short file's Søren as Sřren.
        best = from_bytes(self.data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0).best()
        if best is None:
            raise Malformed("This is not text. Save it as UTF-8.")
        return str(best).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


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
