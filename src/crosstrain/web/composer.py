"""Building a test by tapping. A tap names a change, which is made to the test as it is when the tap arrives."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import ClassVar, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from crosstrain.core.character import Character
from crosstrain.core.errors import CrosstrainError, Malformed
from crosstrain.core.facts import Fact, Value, read_facts, written_facts
from crosstrain.core.names import beginning, fold, same
from crosstrain.core.notation import (
    Modifier,
    Quoted,
    Rated,
    Secondary,
    Side,
    Test,
    TypedFact,
    Unit,
    spell,
    spell_person,
)
from crosstrain.core.request import Remedy, Request
from crosstrain.core.validation import scalar
from crosstrain.game import Game
from crosstrain.web.forms import Form
from crosstrain.web.site import Visit

MOST_COMPLETIONS = 8
LAST_NAME = re.compile(r"(?P<lead>.*(?:[(,]|\b(?P<by>by)\s|\bor\s|\bvs\s)\s*|)(?P<begun>[^(),]+)", re.IGNORECASE)
MODIFIER, TAKE_OUT, REASON, FACT, AGAINST = "Modifier", "Take out", "reason", "fact", "against"
ON_A_TRACK = "Track"  # Stands for its test, so that what is added to that can be parsed.
OPPOSED_BY, OPPONENT, NUMBER = "opposed by", "opponent", "or its number"

Edit = tuple[str, Side]  # A label, and the side as it would then be.


class Tile(Struct, frozen=True):
    """What a character can tap to start a test."""

    label: str
    number: str
    test: str


class TaskTile(Struct, frozen=True):
    """A named task, for those who do not know its name."""

    name: str
    subject: str
    purpose: str
    skills: Sequence[str]
    is_track: bool = False

    @property
    def test(self) -> str:
        return str(Rated(spell(self.name)))

    def mentions(self, word: str) -> bool:
        texts = (self.name, self.purpose, *self.skills)
        return any(fold(each).startswith(fold(word)) for text in texts for each in text.split())


class GamePages(ABC):
    """What one game puts on the shared pages. Templates have it as `own`, and its includes are in its own folder."""

    rules: ClassVar[str]
    gm: ClassVar[str]  # What the game calls its GM.
    modifiers: ClassVar[tuple[int, ...]]  # Those that are one tap each.
    folded: ClassVar[tuple[str, ...]] = ()  # The headings of tiles that are not on the sheet itself.
    folds_facts: ClassVar[bool] = True  # They are seldom wanted.
    examples: ClassVar[Mapping[str, str]]  # For empty boxes: a `test`, a condition's `amount`, and `ratings`.

    @abstractmethod
    def tiles(self, character: Character, game: Game) -> Mapping[str, Sequence[Tile]]:
        """By heading."""

    @abstractmethod
    def edits(self, game: Game, side: Side, tester: Character | None) -> Mapping[str, Iterable[Edit]]:
        """By heading, the ways to change a side. No two under one heading have the same label."""

    def facts(self, game: Game, side: Side, tester: Character | None) -> Sequence[Fact]:
        """What a side can take in its brackets. Each gets a control."""
        return ()

    def tasks(self, game: Game) -> Sequence[TaskTile]:
        """All that can be browsed and searched. The chips of a side's own tasks are its edits under "Task"."""
        return ()

    def opponents(self, game: Game, side: Side) -> Mapping[str, Side]:
        """By label, the sides that could be set against one, with no tester yet."""
        return {}

    def usual_opponents(self, game: Game, side: Side) -> Sequence[str]:
        """The labels of those that are one tap each."""
        return ()

    def instead(self, game: Game, request: Request) -> tuple[Remedy, ...]:
        """Other ways to make a test that could be rolled as it is."""
        return ()

    @abstractmethod
    def wanted(self, error: CrosstrainError) -> tuple[str, str] | None:
        """Whose score and which, if the error asks for one that a sheet lacks."""

    @abstractmethod
    def made(self, visit: Visit, form: Form) -> tuple[Character, Sequence[str]]:
        """The character in this game's form for a new one, and remarks on how that was read."""


GAME_PAGES: dict[str, GamePages] = {}
Own = TypeVar("Own", bound=type[GamePages])


def game_pages(kind: Own) -> Own:
    GAME_PAGES[kind.rules] = kind()
    return kind


def completions(game: Game, text: str, tester: Character | None) -> dict[str, str]:
    """The names that the last words could be the start of, each with the test that it would make."""
    if not (match := LAST_NAME.fullmatch(text)):
        return {}
    people = bool(match["by"])
    known = [*map(game.party.short_name, game.party)] if people else game.ruleset().vocabulary(game.scene, tester).names
    if same(match["begun"], known):
        return {}
    closing = ")" * (match["lead"].count("(") - match["lead"].count(")"))
    return {
        name: f"{match['lead']}{Rated(spell_person(name) if people else spell(name))}{closing}"
        for name in beginning(match["begun"], known)[:MOST_COMPLETIONS]
    }


def tasks_for(game: Game, text: str, tester: Character | None) -> list[TaskTile]:
    """Those that these words could be a search for, which with no words is all of them."""
    ruleset = game.ruleset()
    tasks = GAME_PAGES[ruleset.name].tasks(game)
    names = (*ruleset.vocabulary(game.scene, tester).names, *(task.name for task in tasks))
    if fold(text) in map(fold, names):
        return []
    return [task for task in tasks if all(map(task.mentions, text.split()))]


class Composer:
    """The first side of a test, and what could be done to it. On a track, that is only to add modifiers and facts."""

    def __init__(self, game: Game, request: Request, tester: Character | None, tracks_test: str = "") -> None:
        self._game, self._request, self.on_track = game, request, bool(request.track)
        text = f"{ON_A_TRACK} {request.text}" if self.on_track else request.text
        ruleset, self._test, _ = game.parse(Request(text))
        self._own, self.side = GAME_PAGES[ruleset.name], self._test.sides[0]
        self.opponent = next(iter(self._test.sides[1:]), None)
        self._tester = game.party[self.side.tested.by[0]] if self.side.tested.by else tester
        self.folds_facts = self._own.folds_facts or self.on_track
        self.facts = self._facts_left(tracks_test) if self.on_track else self._own.facts(game, self.side, self._tester)

    def _facts_left(self, tracks_test: str) -> Sequence[Fact]:
        side = self._game.parse(Request(tracks_test))[1].sides[0]
        facts = self._own.facts(self._game, side, self._tester)
        given = read_facts(side.facts, facts, tracks_test, str)
        return [fact for fact in facts if fact.name not in given]

    @cached_property
    def labels(self) -> dict[str, list[str]]:
        """Of the chips, by heading."""
        found = {heading: [label for label, _ in edits] for heading, edits in self._edits().items()}
        return {heading: labels for heading, labels in found.items() if labels}

    @property
    def values(self) -> dict[str, Value]:
        """Of the facts that are typed and can be read."""
        return {name: value for typed in self.side.facts for name, value in self._read(typed).items()}

    def _read(self, typed: TypedFact) -> dict[str, Value]:
        try:
            return read_facts([typed], [replace(fact, required=False) for fact in self.facts], "", str)
        except CrosstrainError:
            return {}  # The preview says what is wrong with it.

    @property
    def usual_opponents(self) -> Sequence[str]:
        return () if self.on_track or self.opponent else self._own.usual_opponents(self._game, self.side)

    @property
    def contest(self) -> list[tuple[Fact, Value | None]]:
        """The controls for the second side, each with what it now says."""
        if self.on_track or not (names := self._own.opponents(self._game, self.side)):
            return []
        if self.opponent is None:
            return [(Fact(OPPOSED_BY, "choice", tuple(names)), None)]
        tested, party = self.opponent.tested, self._game.party
        opposed_by = (Fact(OPPOSED_BY, "choice", tuple(dict.fromkeys([*names, str(tested.name)]))), tested.name)
        if self.faces_the_ticked:
            return [opposed_by]
        who = next((party.full_name(each) for each in tested.by if each in party), None)
        return [
            opposed_by,
            *([(Fact(OPPONENT, "choice", tuple(party)), who)] if party else []),
            (Fact(NUMBER, "number"), tested.number),
        ]

    @property
    def faces_the_ticked(self) -> bool:
        """The first side names its tester, so the characters who are ticked make the second."""
        return bool(
            self.opponent and self.side.tested.by and self._test.open_side() and not self.opponent.tested.number
        )

    @property
    def against_several(self) -> Request | None:
        """The same contest with its tester named, and any opponent ticked, so that more can be."""
        request, party = self._request, self._game.party
        if not (self.opponent and self._tester) or self.faces_the_ticked or request.is_round or request.assistants:
            return None
        own = self.side if self.side.tested.by else self.side.made_by(party.written_name(self._tester.name))
        others = replace(self.opponent, tested=replace(self.opponent.tested, by=(), number=None))
        ticked = tuple(party.full_name(each) for each in self.opponent.tested.by if each in party)
        return replace(request, text=str(Test((own, others))), who=None, each=ticked)

    def edited(self, heading: str, label: str, value: str) -> str:
        """The test after a tap on a chip, or a change to the box for a reason or a fact."""
        if heading == AGAINST:
            return str(Test((self.side, *self._opposed(label, value))))
        if heading == REASON:
            side = self._with_reason(label, value)
        elif heading == FACT:
            side = self._with_fact(label, value)
        else:
            side = next((side for each, side in self._edits().get(heading, ()) if each == label), self.side)
        if self.on_track:
            return str(side).removeprefix(ON_A_TRACK).strip()
        # In a contest both sides make an SV test, or neither does.
        others = (each if side.sv == self.side.sv else replace(each, sv=side.sv) for each in self._test.sides[1:])
        return str(Test((side, *others)))

    def _opposed(self, part: str, typed: str) -> Iterator[Side]:
        """The second side, if one is left. It has a character or a number, and never both."""
        if part == OPPOSED_BY:
            if chosen := self._own.opponents(self._game, self.side).get(typed):
                yield chosen.made_by(*self.opponent.tested.by) if self.opponent else chosen
        elif self.opponent:
            by = (self._game.party.written_name(typed),) if typed and part == OPPONENT else ()
            number = scalar(typed, int) if typed and part == NUMBER else None
            yield replace(self.opponent, tested=replace(self.opponent.tested, by=by, number=number))

    def _edits(self) -> dict[str, Iterable[Edit]]:
        own = {} if self.on_track else self._own.edits(self._game, self.side, self._tester)
        return {MODIFIER: modified(self.side, self._own.modifiers), **own, TAKE_OUT: _removals(self.side)}

    def _with_reason(self, place: str, reason: str) -> Side:
        if '"' in reason:
            raise Malformed("A reason cannot hold a quotation mark.")
        written = reason if not reason or self._reads_back(reason) else Quoted(reason)
        modifiers = (replace(m, reason=written) if str(at) == place else m for at, m in enumerate(self.side.modifiers))
        return replace(self.side, modifiers=tuple(modifiers))

    def _reads_back(self, reason: str) -> bool:
        try:
            return self._game.parse(Request(f"Test +1 {reason}"))[1].sides[0].modifiers == (Modifier(1, reason),)
        except CrosstrainError:
            return False

    def _with_fact(self, name: str, typed: str) -> Side:
        values = {key: value for key, value in self.values.items() if key != name}
        values |= values_of({name: typed}, self.facts)
        unread = (each for each in self.side.facts if not self._read(each) and not each.words.startswith(name))
        return replace(self.side, facts=(*written_facts(values, self.facts), *unread))


def values_of(controls: Mapping[str, str], facts: Sequence[Fact]) -> dict[str, Value]:
    """What the controls of some facts say, by each fact's name."""
    given = ((fact, typed) for fact in facts if (typed := controls.get(fact.name)))
    return {f.name: scalar(typed, int) if f.kind == "number" else f.kind == "flag" or typed for f, typed in given}


def with_secondary(side: Side, secondary: Secondary) -> Side:
    return replace(side, secondaries=(*side.secondaries, secondary))


def names_in(side: Side) -> set[str]:
    """Folded."""
    return {fold(rated.name) for rated in (*side.options, *(o for each in side.secondaries for o in each.options))}


def modified(side: Side, amounts: Iterable[int], unit: Unit = "") -> Iterator[Edit]:
    for modifier in (Modifier(amount, unit=unit) for amount in amounts):
        yield str(modifier), replace(side, modifiers=(*side.modifiers, modifier))


def _removals(side: Side) -> Iterator[Edit]:
    for at, secondary in enumerate(side.secondaries):
        yield str(secondary), replace(side, secondaries=side.secondaries[:at] + side.secondaries[at + 1 :])
    for at, modifier in enumerate(side.modifiers):
        yield str(modifier), replace(side, modifiers=side.modifiers[:at] + side.modifiers[at + 1 :])
    for option in side.alternatives:
        yield f"or {option}", replace(side, alternatives=tuple(each for each in side.alternatives if each != option))
    if side.difficulty:
        yield side.difficulty, replace(side, difficulty="")
    if side.sv:
        yield "SV", replace(side, sv=False)


def side_by_side(own: GamePages, party: Sequence[Character], game: Game) -> dict[str, dict[str, list[Tile | None]]]:
    """Under each heading, a row for each number that is on anyone's sheet, with a cell for each character."""
    groups = [own.tiles(character, game) for character in party]
    labels: dict[str, set[str]] = {}
    for each in groups:
        for heading in (heading for heading in each if heading not in own.folded):
            labels.setdefault(heading, set()).update(tile.label for tile in each[heading] if tile.number)
    return {
        heading: {label: [row.get(label) for row in cells] for label in sorted(under)}
        for heading, under in labels.items()
        if under and (cells := [_by_label(each, (*own.folded, heading)) for each in groups])
    }


def _by_label(tiles: Mapping[str, Sequence[Tile]], headings: Iterable[str]) -> dict[str, Tile]:
    """Only under these headings, since a skill may share its name with a score."""
    return {tile.label: tile for heading in headings for tile in tiles.get(heading, ()) if tile.number}
