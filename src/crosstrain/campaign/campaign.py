"""An open campaign: the game as it stands, and the one way to change it."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Self

import msgspec

from crosstrain.campaign.entries import PAST_THE_LAST, Entry, Log
from crosstrain.campaign.state import NAME, TABLE, State, Writes, flattened
from crosstrain.campaign.store import Store
from crosstrain.core.character import Character
from crosstrain.core.errors import Malformed, located
from crosstrain.core.names import identity
from crosstrain.core.party import Party
from crosstrain.core.roll import Change
from crosstrain.core.condition import Condition
from crosstrain.core.scene import Scene
from crosstrain.core.validation import validated
from crosstrain.game import KINDS, Game, RuleSets

GM = "GM"
MOST_NAMED = 30  # Characters, in the words of one entry.

# The table's own keys.
HOUSE = "house"
WORKSHOP = "workshop"
CONDITION = "condition/"
FIT = "fit/"


class Campaign:
    """`by` is who its entries are made by."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.by = GM
        self.log = Log(store)
        self.state = State(store)
        self.writing = store.writing
        self.name: str = store.value("SELECT name FROM campaign")
        self.rules: str = store.value("SELECT rules FROM campaign")
        if self.rules not in KINDS:
            store.close()
            raise store.damaged()

    @classmethod
    def open(cls, path: Path) -> Self:
        return cls(Store(path))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.store.close()

    def require(self, rules: str, what: str) -> None:
        """Refuses what belongs to the other game."""
        if self.rules != rules:
            raise Malformed(f"{what} belongs to the {rules} rules, and {self.name} plays the {self.rules} rules.")

    def game(self, before: int = PAST_THE_LAST) -> Game:
        """The sheets, conditions and house rules: now, or just before an entry."""
        # Sheets are fetched as they are needed, so "now" is pinned: another process may write meanwhile.
        state = State(self.store, min(before, self.log.latest_number() + 1))
        table = state.of(TABLE)
        party = Party(state.roster(), lambda name: state.character(identity(name), KINDS[self.rules].kind))
        with self.store.explained():
            conditions = tuple(
                msgspec.convert(value, Condition) for key, value in table.items() if key.startswith(CONDITION)
            )
        fits = {key.removeprefix(FIT): value for key, value in table.items() if key.startswith(FIT)}
        return Game(Scene(party, conditions, fits), _rulesets(msgspec.json.encode(table.get(HOUSE))), self.rules)

    def record(self, entry: Entry, writes: Writes) -> Entry:
        """Appends an entry, and what it changes. A sheet that would not read back is never committed."""
        with self.writing():
            entry = self.log.append(entry, self.by)
            self.state.write(entry.number, writes)
            owners = {owner for owner, _ in writes if owner != TABLE}
            # A whole new sheet has been validated by its reader, so only the edited ones are left.
            for owner in sorted(owner for owner in owners if (owner, NAME) not in writes):
                document = self.state.document(owner)
                with located(document.get(NAME, owner)):
                    validated(document, KINDS[self.rules].kind)
        return entry

    def record_sheets(
        self,
        kind: str,
        changed: Sequence[tuple[Character, str]],
        writes: Writes | None = None,
        dice: Iterable[str] = (),
        wording: Callable[[Sequence[str]], str] | None = None,
    ) -> Entry:
        """An entry that changes sheets: each as it now is, and what happened to it.

        Players hear only of player characters. `wording` joins what happened; by default, as sentences.
        """
        wording = wording or _sentences
        in_sight = [words for character, words in changed if not character.npc]
        entry = Entry(
            kind,
            summary=wording([words for _, words in changed]),
            told=wording(in_sight) if in_sight else "",
            who=tuple(character.name for character, _ in changed),
            visibility="public" if in_sight else "secret",
            dice=tuple(sorted(dice)),
        )
        if writes is None:
            writes = {place: value for character, _ in changed for place, value in self.edits(character).items()}
        return self.record(entry, writes)

    def edits(self, character: Character) -> Writes:
        """The keys in which this sheet differs from the stored one."""
        owner = identity(character.name)
        old, new = self.state.of(owner), flattened(character)
        return {(owner, key): new.get(key) for key in old.keys() | new.keys() if old.get(key) != new.get(key)}

    def replacement(self, name: str, character: Character | None) -> Writes:
        """Every key of a character who comes, is replaced, or (with None) goes."""
        owner, new = identity(name), flattened(character)
        return {(owner, key): new.get(key) for key in self.state.of(owner).keys() | new.keys()}

    def effects(self, changes: Iterable[Change], reversing: Iterable[Change] = ()) -> Writes:
        """What a result's changes come to, less those of the grading that it replaces."""
        net: Counter[tuple[str, str]] = Counter()
        for change in changes:
            net[identity(change.who), change.key] += change.amount
        for change in reversing:
            net[identity(change.who), change.key] -= change.amount
        totals = {place: (self.state.get(*place) or 0) + amount for place, amount in net.items() if amount}
        # A sheet leaves out what is 0.
        return {place: total or None for place, total in totals.items()}


def _sentences(each: Sequence[str]) -> str:
    named, more = each[:MOST_NAMED], len(each) - MOST_NAMED
    return "; ".join([*named, f"and {more} more"] if more > 0 else named)


@lru_cache(maxsize=8)
def _rulesets(house: bytes) -> RuleSets:
    return RuleSets(msgspec.json.decode(house))
