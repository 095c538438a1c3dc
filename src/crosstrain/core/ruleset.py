"""What every rule set can do, so that nothing above them asks which one it has."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar, Generic, TypeVar

from crosstrain.core.answer import Answer
from crosstrain.core.catalogue import Catalogue
from crosstrain.core.character import Character
from crosstrain.core.improvement import Improvement
from crosstrain.core.notation import Test, Vocabulary
from crosstrain.core.scene import Request, Scene
from crosstrain.core.validation import Document

P_co = TypeVar("P_co", covariant=True)


class RuleSet(ABC, Generic[P_co]):
    """One game's procedures over its rulebook. `P_co` is what it prepares a test as."""

    name: ClassVar[str]
    package: ClassVar[str]  # Where its data/ folder is.
    kind: ClassVar[type[Character]]
    house_keys: ClassVar[tuple[str, ...]]

    @abstractmethod
    def __init__(self, house: Document) -> None:
        """Lays `house` over the rulebook, and raises every fault of it."""

    @abstractmethod
    def as_house_rules(self) -> Document:
        """The whole rulebook in force, in the form that house rules take."""

    @abstractmethod
    def vocabulary(self, scene: Scene, tester: Character | None) -> Vocabulary: ...

    @abstractmethod
    def prepare(self, test: Test, request: Request, scene: Scene) -> P_co:
        """Binds a test, whose sides name their testers, to the sheets."""

    @abstractmethod
    def rank(self, test: Test, request: Request, scene: Scene, party: Sequence[Character]) -> Answer:
        """Each of `party` as the tester of the first side, best first."""

    @abstractmethod
    def improvements(self, test: Test, scene: Scene, character: Character) -> Iterator[Improvement]:
        """The steps open to the tester of a one-sided test that could bear on it."""

    @abstractmethod
    def testable(self, typed: str, scene: Scene) -> str:
        """The proper name of something that a condition can be on."""

    @abstractmethod
    def read(self, document: Document) -> tuple[Character, list[str]]:
        """A character from our own format, and remarks on how it was read."""

    @abstractmethod
    def corrected(self, character: Character, text: str) -> tuple[Character, list[str]]:
        """The sheet with `Name 12, Other 40` written on it, and each change in words."""

    @abstractmethod
    def sheet(self, character: Character) -> Answer: ...

    @abstractmethod
    def check(self, character: Character) -> Answer:
        """Its data has `legal` and `faults`."""

    @abstractmethod
    def lists(self, character: Character | None) -> Mapping[str, Catalogue]:
        """The catalogues, by what they list."""
