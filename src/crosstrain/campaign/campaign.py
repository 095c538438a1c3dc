"""An open campaign: the game as it stands, and the one way to change it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Self

import msgspec

from crosstrain.campaign.entries import PAST_THE_LAST, Entry, Log
from crosstrain.campaign.state import NAME, TABLE, State, Writes, flattened
from crosstrain.campaign.store import DAMAGED, Store
from crosstrain.core.character import Character
from crosstrain.core.errors import Malformed, located
from crosstrain.core.names import identity
from crosstrain.core.party import Party
from crosstrain.core.scene import Change, Condition, Scene
from crosstrain.core.validation import validated
from crosstrain.rulesets import KINDS, Game, RuleSets

GM = "GM"
MOST_SENTENCES = 30

# The table's own keys.
HOUSE = "house"
WORKSHOP = "workshop"
CONDITION = "condition/"
FIT = "fit/"


class Campaign:
    """`by` is who its entries are made by."""

    def __init__(self, store: Store, by: str = GM) -> None:
        self.store = store
        self.by = by
        self.log = Log(store)
        self.state = State(store)
        self.writing = store.writing
        self.name: str = store.value("SELECT name FROM campaign")
        self.rules: str = store.value("SELECT rules FROM campaign")
        if self.rules not in KINDS:
            raise Malformed(f"{store.path}: {DAMAGED}")

    @classmethod
    def open(cls, path: Path, by: str = GM) -> Self:
        return cls(Store(path), by)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.store.close()

    def game(self, before: int = PAST_THE_LAST) -> Game:
        """The sheets, conditions and house rules: now, or just before an entry."""
        state = State(self.store, before)
        table = state.of(TABLE)
        party = Party(state.roster(), lambda name: state.character(identity(name), KINDS[self.rules].kind))
        with self.store.explained():
            conditions = tuple(
                msgspec.convert(value, Condition) for key, value in table.items() if key.startswith(CONDITION)
            )
        fits = {key.removeprefix(FIT): value for key, value in table.items() if key.startswith(FIT)}
        return Game(Scene(party, conditions, fits), _rulesets(msgspec.json.encode(table.get(HOUSE))), self.rules)

    def record(self, entry: Entry, writes: Writes) -> Entry:
        entry = self.log.append(entry, self.by)
        self.state.write(entry.number, writes)
        # A whole new sheet has been validated by its reader.
        for owner in {owner for owner, _ in writes if owner != TABLE and (owner, NAME) not in writes}:
            # A sheet that would not read back, such as one with a number past its limit, is never committed.
            if document := self.state.document(owner):
                with located(document.get(NAME, owner)):
                    validated(document, KINDS[self.rules].kind)
        return entry

    def record_sheets(
        self,
        kind: str,
        changed: Sequence[tuple[Character, str]],
        writes: Writes | None = None,
        dice: Iterable[str] = (),
    ) -> Entry:
        """An entry that changes sheets: each as it now is, and what happened to it. Players hear of their own."""
        told = [words for character, words in changed if not character.npc]
        entry = Entry(
            kind,
            summary=_sentences([words for _, words in changed]),
            told=_sentences(told),
            who=tuple(character.name for character, _ in changed),
            visibility="public" if told else "secret",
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
        for sign, group in ((1, changes), (-1, reversing)):
            for change in group:
                net[identity(change.who), change.key] += sign * change.amount
        return {place: (self.state.get(*place) or 0) + amount or None for place, amount in net.items() if amount}


def _sentences(each: Sequence[str]) -> str:
    more = len(each) - MOST_SENTENCES
    return "; ".join(each[:MOST_SENTENCES]) + f"; and {more} more" * (more > 0)


@lru_cache(maxsize=8)
def _rulesets(house: bytes) -> RuleSets:
    return RuleSets(msgspec.json.decode(house))
