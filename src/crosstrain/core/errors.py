"""Every error that Crosstrain raises on purpose."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import ClassVar

from crosstrain.core.request import Hint, Remedy


class CrosstrainError(Exception):
    """The root error. `cause` reads well anywhere; each front end words `hint` and `remedies` in its own way."""

    kind: ClassVar[str]
    exit_status: ClassVar[int] = 2

    def __init__(self, cause: str, *, hint: Hint | None = None, remedies: Sequence[Remedy] = ()) -> None:
        super().__init__(cause)
        self.cause = cause
        self.hint = hint
        self.remedies = tuple(remedies)

    def __str__(self) -> str:
        return self.cause

    def __reduce__(self) -> tuple[object, ...]:
        """It can come back from another process, whatever its class is built from."""
        return Exception.__new__, (type(self), *self.args), vars(self)

    def as_json(self) -> dict[str, object]:
        return {"kind": self.kind, "message": str(self)}


class Malformed(CrosstrainError):
    """The input cannot be read, or passes a limit."""

    kind = "malformed"


class Misworded(Malformed):
    """A test that breaks the notation at `position`."""

    def __init__(self, cause: str, text: str, position: int) -> None:
        start = max(0, position - 50)
        super().__init__(f"{cause}\n  {text[start : start + 72]}\n  {' ' * (position - start)}^")
        self.position = position


class Faulty(Malformed):
    """A document with one fault or more, all listed at once."""

    SHOWN = 20

    def __init__(self, faults: Sequence[str]) -> None:
        lines = [f"  - {fault}" for fault in faults[: self.SHOWN]]
        if len(faults) > self.SHOWN:
            lines.append(f"  and {len(faults) - self.SHOWN} more")
        super().__init__(faults[0] if len(faults) == 1 else "\n".join([f"{len(faults)} faults:", *lines]))
        self.faults = tuple(faults)


class Unknown(CrosstrainError):
    """A name that fits nothing."""

    kind = "unknown"


class Ambiguous(CrosstrainError):
    """Input that could mean several things."""

    kind = "ambiguous"


class Refused(CrosstrainError):
    """A rule says no, or something would be overwritten."""

    kind = "refused"
    exit_status = 1


class Barred(CrosstrainError):
    """A test needs mastery that nobody in it has."""

    kind = "barred"
    exit_status = 1

    def __init__(
        self, cause: str, missing: Sequence[str], *, hint: Hint | None = None, remedies: Sequence[Remedy] = ()
    ) -> None:
        super().__init__(cause, hint=hint, remedies=remedies)
        self.missing = tuple(missing)

    def as_json(self) -> dict[str, object]:
        return super().as_json() | {"missing": list(self.missing)}


@contextmanager
def located(place: object) -> Iterator[None]:
    """Put `place` (a file, a row, a key) in front of any error raised inside."""
    try:
        yield
    except CrosstrainError as error:
        error.cause = f"{place}: {error.cause}"
        raise


class Faults(list[str]):
    """Gathers what is wrong with a document, so that its author hears of everything at once."""

    @contextmanager
    def gathering(self, place: str = "") -> Iterator[None]:
        try:
            yield
        except CrosstrainError as error:
            self.append(f"{place}: {error.cause}" if place else error.cause)

    def raise_any(self) -> None:
        if self:
            raise Faulty(self)
