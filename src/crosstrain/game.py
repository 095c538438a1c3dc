"""A scene under its rules: where the rule set for a test is picked, so that nothing above asks which it is."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from importlib import import_module
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from crosstrain.core.character import Character, Party
from crosstrain.core.errors import CrosstrainError, Faults, Faulty, Malformed, Unknown, located
from crosstrain.core.names import fold, pick, proper, same, suggestion
from crosstrain.core.notation import Rated, Test, parse, spell_person
from crosstrain.core.plain_dice import are_plain_dice, prepare_dice
from crosstrain.core.request import Hint, Request
from crosstrain.core.roll import Prepared
from crosstrain.core.ruleset import RuleSet
from crosstrain.core.scene import Scene
from crosstrain.core.validation import Document
from crosstrain.files import toml
from crosstrain.files.source import Source

GAMES = ("mastery", "fields")
DEFAULT = "mastery"


def find_rules(typed: str) -> str:
    return typed if typed in GAMES else pick(typed, GAMES, "rule set")


def ruleset_type(rules: str) -> type[RuleSet]:
    """Imported when it is first needed, so that neither game pays for the other."""
    found: type[RuleSet] = getattr(import_module(f"crosstrain.{rules}.ruleset"), rules.title())
    return found


class RuleSets(Mapping[str, RuleSet]):
    """Both rule sets under one set of house rules. Each is built when it is first needed."""

    def __init__(self, house: Document | None = None, remarks: Sequence[str] = ()) -> None:
        self.house = house or {}
        self.remarks = remarks  # On how the house rules' file was read.
        self._built: dict[str, RuleSet] = {}

    def __getitem__(self, typed: str) -> RuleSet:
        rules = find_rules(typed)
        if rules not in self._built:
            kind = ruleset_type(rules)
            with located("The house rules"):
                self._built[rules] = kind(self._share(kind))
        return self._built[rules]

    def __iter__(self) -> Iterator[str]:
        return iter(GAMES)

    def __len__(self) -> int:
        return len(GAMES)

    def __reduce__(self) -> tuple[object, ...]:
        """Pickled as the house rules alone."""
        return RuleSets, (self.house,)

    def checked(self) -> "RuleSets":
        """Raises every fault of the house rules, whichever game they are for."""
        keys = dict.fromkeys(key for rules in GAMES for key in ruleset_type(rules).house_keys)
        faults = Faults(
            f'"{key[:40]}" is not a known key. {suggestion(key, keys)}' for key in self.house if not same(key, keys)
        )
        faults += [f'"{key}" is given twice.' for key in keys if list(map(fold, self.house)).count(fold(key)) > 1]
        for rules in GAMES:
            try:
                faults.extend(self[rules].faults())
            except Faulty as error:
                faults.extend(error.faults)
        faults.raise_any()
        return self

    @cached_property
    def secrets(self) -> frozenset[str]:
        """The folded names of the entries that the house rules mark as secret."""
        tables = (table for table in self.house.values() if isinstance(table, Mapping))
        return frozenset(fold(name) for table in tables for name, entry in table.items() if _says(entry, "secret"))

    @cached_property
    def for_players(self) -> "RuleSets":
        """Without the entries that the house rules mark as secret."""
        house = {
            key: {name: entry for name, entry in table.items() if not _says(entry, "secret")}
            if isinstance(table, Mapping)
            else table
            for key, table in self.house.items()
        }
        return self if house == self.house else RuleSets(house)

    def _share(self, kind: type[RuleSet]) -> Document:
        """Both games have tasks, and one that does not say whose it is belongs to the default game."""
        share = {key: value for typed, value in self.house.items() if (key := same(typed, kind.house_keys))}
        if isinstance(tasks := share.get("tasks"), Mapping):
            share["tasks"] = {
                name: {key: value for key, value in task.items() if fold(key) != "rules"}
                if isinstance(task, Mapping)
                else task
                for name, task in tasks.items()
                if _rules_of(task) == kind.name
            }
        return share


NO_HOUSE_RULES = RuleSets()


def load_house(path: str | os.PathLike[str] | None) -> RuleSets:
    if path is None:
        return NO_HOUSE_RULES
    with located(path):
        return read_house(Source.read(Path(path)))


def read_house(source: Source) -> RuleSets:
    return RuleSets(toml.parse(source), [f"{source.path.name}: {each}" for each in source.text_remarks]).checked()


def _says(entry: object, key: str) -> object:
    return entry.get(same(key, entry)) if isinstance(entry, Mapping) else None


def _rules_of(task: object) -> str:
    return find_rules(str(_says(task, "rules") or DEFAULT))


class Game(Struct, frozen=True):
    """A scene and the rules that it is played under: all that a test needs. `rules` is for a test with no sheet."""

    scene: Scene
    rulesets: RuleSets
    rules: str | None = None

    @property
    def party(self) -> Party[Character]:
        return self.scene.party

    def ruleset(self, character: Character | None = None) -> RuleSet:
        return self.rulesets[character.rules if character else self.rules or DEFAULT]

    def for_players(self) -> "Game":
        """Without the non-player characters and the secret house rules. Secret conditions still bear on it."""
        return Game(replace(self.scene, party=self.party.players()), self.rulesets.for_players, self.rules)

    def parse(self, request: Request) -> tuple[RuleSet, Test, Request]:
        """The rule set, the test with `request.who` written in as a tester, and the request in its standard form."""
        if are_plain_dice(request.text):
            raise Malformed("Plain dice can be rolled, and have odds, but this needs a test.")
        if request.overrule is not None:
            proper(request.overrule, "reason for overruling")
        who = self.party[request.who] if request.who else None
        ruleset = self.ruleset(who or self._tester_in(request.text))
        if request.order:
            request = ruleset.ordered(request)
        if not request.text.strip():
            raise Malformed("There is no test yet. Give a skill, a score or a task.")
        if request.without:
            liftable = [*(each.name for each in self.scene.conditions), *ruleset.burdens]
            request = replace(request, without=tuple(pick(name, liftable, "condition") for name in request.without))
        test = parse(request.text, ruleset.vocabulary(self.scene, who))
        if who and who.name not in self._testers(test):
            if (at := test.open_side()) is None:
                raise Malformed(f'The test says with "by" who makes it, which leaves no part in it for {who.name}.')
            test = test.with_side(at, test.sides[at].made_by(spell_person(who.name)))
        return ruleset, test, request

    def prepare(self, request: Request) -> Prepared:
        if are_plain_dice(request.text):
            return prepare_dice(request, self.party[request.who] if request.who else None)
        ruleset, test, request = self.parse(request)
        return ruleset.prepare(test, request, self.scene)

    def parse_for_anyone(self, request: Request, npcs: bool) -> tuple[RuleSet, Test, Request, list[Character]]:
        """As `parse`, for a test with no tester yet, with those who could make it. Their game decides the rule set."""
        candidates = list((self.party if npcs else self.party.players()).values())
        games = {character.rules for character in candidates}
        game = replace(self, rules=games.pop()) if self.rules is None and len(games) == 1 else self
        ruleset, test, request = game.parse(request)
        named = self._testers(test)
        party = [who for who in candidates if who.rules == ruleset.name and who.name not in named]
        if not party:
            hint = Hint("Bring some in", options={"party": "PATH"})
            raise Unknown(f"There is no player character of the {ruleset.name} rules here.", hint=hint)
        return ruleset, test, request, party

    def settled(self, request: Request) -> Request:
        """With every character's name in full, so that it means the same when others have joined."""

        def in_full(typed: str) -> str:
            return self.party.full_name(typed) if typed in self.party and not typed.isdecimal() else typed

        def claimed(rated: Rated) -> Rated:
            return replace(
                rated, by=tuple(each if each.isdecimal() else spell_person(in_full(each)) for each in rated.by)
            )

        text = request.text
        if text and not request.track and not are_plain_dice(text):
            who = self.party[request.who] if request.who else None
            sides = parse(text, self.ruleset(who).vocabulary(self.scene, who)).sides
            named = Test(tuple(replace(side.with_each_option(claimed), tested=claimed(side.tested)) for side in sides))
            text = text if named.sides == sides else str(named)
        return replace(
            request,
            text=text,
            who=request.who and self.party.full_name(request.who),
            each=tuple(map(self.party.full_name, request.each)),
            assistants=tuple(map(self.party.full_name, request.assistants)),
            proxies={skill: in_full(proxy) for skill, proxy in request.proxies.items()},
        )

    def _testers(self, test: Test) -> set[str]:
        return {self.party.full_name(person) for side in test.sides for person in side.tested.by}

    def _tester_in(self, text: str) -> Character | None:
        """Where a name ends depends on the game (`by Ysolde very easy`), so each game's reading is tried."""
        if not self.party or "by" not in text.lower():
            return None
        for name in sorted(GAMES, key=lambda name: name != (self.rules or DEFAULT)):
            with suppress(CrosstrainError):
                for side in parse(text, self.rulesets[name].vocabulary(self.scene, None)).sides:
                    if side.tested.by:
                        return self.party[side.tested.by[0]]
        return None
