"""A scene under its rules: where the rule set for a test is picked."""

from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from crosstrain import mastery
from crosstrain.core.character import Character
from crosstrain.core.errors import CrosstrainError, Unknown
from crosstrain.core.names import proper
from crosstrain.core.notation import Test, parse, spell_person
from crosstrain.core.party import Party
from crosstrain.core.ruleset import RuleSet
from crosstrain.core.scene import Request, Scene
from crosstrain.mastery.ordering import Order, prepare_craft
from crosstrain.rulesets.registry import DEFAULT, KINDS, PreparedTest, RuleSets


class Game(Struct, frozen=True):
    """A scene and the rules that it is played under: all that a test needs. `rules` is for a test with no sheet."""

    scene: Scene
    rulesets: RuleSets
    rules: str | None = None

    @property
    def party(self) -> Party[Character]:
        return self.scene.party

    def ruleset(self, character: Character | None = None) -> RuleSet[PreparedTest]:
        return self.rulesets[character.rules if character else self.rules or DEFAULT]

    def for_players(self) -> "Game":
        """Without the non-player characters."""
        return replace(self, scene=replace(self.scene, party=self.party.players()))

    def parse(self, request: Request) -> tuple[RuleSet[PreparedTest], Test]:
        """The rule set, and the test with `request.who` written in as a tester."""
        if request.overrule is not None:
            proper(request.overrule, "reason for overruling")
        who = self.party[request.who] if request.who else None
        ruleset = self.ruleset(who or self._tester_in(request.text))
        test = parse(request.text, ruleset.vocabulary(self.scene, who))
        if who is None or (at := test.open_side()) is None:
            return ruleset, test
        if any(self.party.full_name(person) == who.name for side in test.sides for person in side.tested.by):
            return ruleset, test
        return ruleset, test.with_side(at, test.sides[at].made_by(spell_person(who.name)))

    def prepare(self, request: Request) -> PreparedTest:
        ruleset, test = self.parse(request)
        return ruleset.prepare(test, request, self.scene)

    def prepare_craft(self, order: Order, request: Request) -> mastery.PreparedCraft | mastery.PreparedDays:
        _, test = replace(self, rules="mastery").parse(request)
        return prepare_craft(order, test, request, self.rulesets.mastery.resolver(self.scene))

    def parse_for_anyone(self, request: Request, npcs: bool) -> tuple[RuleSet[PreparedTest], Test, list[Character]]:
        """A test with no tester yet, and those who could make it. A party all of one game decides the rule set."""
        candidates = list((self.party if npcs else self.party.players()).values())
        games = {character.rules for character in candidates}
        game = replace(self, rules=games.pop()) if self.rules is None and len(games) == 1 else self
        ruleset, test = game.parse(request)
        named = {self.party.full_name(person) for side in test.sides for person in side.tested.by}
        party = [who for who in candidates if who.rules == ruleset.name and who.name not in named]
        if not party:
            raise Unknown(f"There is no player character of the {ruleset.name} rules here.", hint="Give --party PATH.")
        return ruleset, test, party

    def _tester_in(self, text: str) -> Character | None:
        """Where a name ends depends on the game (`by Ysolde very easy`), so each game's reading is tried."""
        if not self.party or "by" not in text.lower():
            return None
        for name in sorted(KINDS, key=lambda name: name != (self.rules or DEFAULT)):
            with suppress(CrosstrainError):
                for side in parse(text, self.rulesets[name].vocabulary(self.scene, None)).sides:
                    if side.tested.by:
                        return self.party[side.tested.by[0]]
        return None
