"""What a test is bound to: what was asked, who is there, and what bears on them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

from msgspec import Struct

from crosstrain.core.character import Character
from crosstrain.core.errors import Ambiguous
from crosstrain.core.names import fold, identity, pick
from crosstrain.core.party import Party
from crosstrain.core.wording import listed

Untrained = Literal["fail", "waive"]


class Request(Struct, frozen=True, omit_defaults=True):
    """A test as it was asked for, with its options."""

    text: str
    who: str | None = None
    assistants: tuple[str, ...] = ()
    proxies: dict[str, str] = {}
    former_proxies: dict[str, str] = {}  # Those of a roll being amended, kept wherever they still apply.
    tiebreak: bool = False
    basic: bool = False
    overrule: str | None = None
    untrained: Untrained | None = None
    without: tuple[str, ...] = ()
    fits: dict[str, str] = {}  # The Guide's word on which field fits a skill; "" for none.


class Condition(Struct, frozen=True, omit_defaults=True):
    """A standing modifier: for everyone or for `who`, on every test or `on` some."""

    name: str
    amount: int
    who: str | None = None
    on: tuple[str, ...] = ()
    secret: bool = False

    def bears_on(self, names: Iterable[str]) -> bool:
        """Whether it is for everyone, or for one of these characters."""
        return not self.who or identity(self.who) in map(identity, names)

    def __str__(self) -> str:
        on = f" on {listed(self.on)}" if self.on else ""
        secret = " (secret)" if self.secret else ""
        return f"{self.name} {self.amount:+d}{on} for {self.who or 'everyone'}{secret}"


class Scene(Struct, frozen=True):
    party: Party[Character]
    conditions: tuple[Condition, ...] = ()
    fits: Mapping[str, str] = {}

    def conditions_on(self, testers: Sequence[str], tested: Iterable[str], without: Iterable[str]) -> list[Condition]:
        standing = [condition.name for condition in self.conditions]
        lifted = {fold(pick(name, standing, "condition")) for name in without}
        keys = set(map(fold, tested))
        return [
            condition
            for condition in self.conditions
            if fold(condition.name) not in lifted
            and condition.bears_on(testers)
            and (not condition.on or keys.intersection(map(fold, condition.on)))
        ]

    def nobody_to_test(self, tested: str, example: int) -> Ambiguous:
        here = f" ({listed(self.party, 'or', most=6)})" if self.party else ""
        return Ambiguous(
            f'Whose {tested}? Name a character{here}, or give a number, as in "{tested} {example}".',
            hint="Use --as WHO" + ("." if self.party else ", or try --party demo."),
        )


class Roller(Struct, frozen=True, omit_defaults=True):
    """Who makes one side of a test, and what players must not learn of it."""

    names: tuple[str, ...]
    subject: str  # What is tested, with no number, modifier or helper in it.
    claimed: str  # The side's test with its testers in it, as a contest writes it.
    npc: bool = False
    concealed: bool = False  # A secret condition or a non-player character is among its numbers.

    @property
    def who(self) -> str | None:
        return " & ".join(self.names) or None

    def titled(self, test: str) -> str:
        return f"{self.who} · {test}" if self.who else test


class Amount(Struct, frozen=True, omit_defaults=True):
    """One named change to a number."""

    source: str
    amount: int
    detail: str = ""

    @classmethod
    def of_condition(cls, condition: Condition) -> "Amount":
        return cls(condition.name, condition.amount, " (secret condition)" if condition.secret else " (condition)")


class Change(Struct, frozen=True):
    """What a result does to a sheet: `amount` is added to the number under `key`."""

    who: str
    key: str
    amount: int
