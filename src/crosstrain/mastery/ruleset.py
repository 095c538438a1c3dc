"""The d100 rules as a rule set."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import msgspec
from msgspec.structs import replace

from crosstrain.core import character as core
from crosstrain.core import overlay, roll
from crosstrain.core.answer import Answer
from crosstrain.core.catalogue import Catalogue
from crosstrain.core.character import playing
from crosstrain.core.errors import Faults, Malformed
from crosstrain.core.move import Move, Offer, RollSituation
from crosstrain.core.names import pick, proper, same
from crosstrain.core.notation import Test, Vocabulary, parse
from crosstrain.core.party import Party
from crosstrain.core.request import Request
from crosstrain.core.ruleset import Improvement, Reading, RuleSet, TrackTerms
from crosstrain.core.scene import Ruling, Scene
from crosstrain.core.spreadsheet import Worksheet
from crosstrain.core.validation import Document
from crosstrain.core.wording import counted
from crosstrain.mastery import development, fate, fatigue, format1, improving, preparing, reading, sheet
from crosstrain.mastery.character import Character
from crosstrain.mastery.contest import PreparedContest
from crosstrain.mastery.craft import moves as craft_moves
from crosstrain.mastery.craft import order
from crosstrain.mastery.craft.days import PreparedDays
from crosstrain.mastery.craft.piece import PreparedCraft
from crosstrain.mastery.grading import Prepared
from crosstrain.mastery.impossible import refuse_impossible
from crosstrain.mastery.planner import Planner
from crosstrain.mastery.rating import ATTRIBUTES
from crosstrain.mastery.resolving import Resolver
from crosstrain.mastery.rulebook import Rulebook
from crosstrain.mastery.skills import find_name


class Mastery(RuleSet):
    name = "mastery"
    package = "crosstrain.mastery"
    kind = Character
    house_keys = Rulebook.__struct_fields__

    rulebook: Rulebook

    def __init__(self, house: Document) -> None:
        rulebook = overlay.rulebook(self.package, house, Rulebook)
        self.rulebook = _checked(rulebook) if house else rulebook

    def as_house_rules(self) -> Document:
        document: Document = msgspec.to_builtins(self.rulebook, str_keys=True)
        return document

    def resolver(self, scene: Scene) -> Resolver:
        return Resolver(scene, self.rulebook)

    def vocabulary(self, scene: Scene, tester: core.Character | None) -> Vocabulary:
        held = tester.mls if isinstance(tester, Character) else ()
        return Vocabulary([*self.rulebook.names.values(), *self.rulebook.tasks, *held], scene.party)

    def prepare(self, test: Test, request: Request, scene: Scene) -> roll.Prepared:
        prepare = order.prepare_craft if request.order else preparing.prepare
        return prepare(test, request, self.resolver(scene))

    def ordered(self, request: Request) -> Request:
        return order.ordered(request, self.rulebook)

    def track_terms(self, test: Test, scene: Scene) -> TrackTerms:
        side = self.resolver(scene).resolve(test.sides[0], []).expanded(self.rulebook)
        return TrackTerms("SV" if side.sv else "successes")

    def targets(self, scene: Scene) -> Mapping[str, Sequence[str]]:
        return {"Skills": sorted(self.rulebook.skills), "Attributes": ATTRIBUTES, "Tasks": sorted(self.rulebook.tasks)}

    def ruled(self, ruling: Ruling) -> str:
        return f"{ruling.who or 'Everyone'} has a workshop of {counted(int(ruling.value), 'star')}"

    @classmethod
    def moves(cls) -> Sequence[type[Move]]:
        between_rolls = (reading.Set, fatigue.Rest, development.Award, development.Flag, development.Develop)
        return (fate.Fate, craft_moves.Split, *between_rolls)

    def offers(self, at: RollSituation[Any, Any]) -> Sequence[Offer]:
        return [*fate.offers(at), *craft_moves.offers(at)]

    @classmethod
    def stored(cls) -> Mapping[str, type[roll.Prepared]]:
        return {"test 2": Prepared, "contest 2": PreparedContest, "craft 2": PreparedCraft, "days 2": PreparedDays}

    @classmethod
    def from_format_1(cls, old: Document) -> tuple[roll.Prepared, Document, Document]:
        return format1.upgraded(old)

    def rank(self, test: Test, request: Request, scene: Scene, party: Sequence[core.Character]) -> Answer:
        return Planner(test, request, self.resolver(scene), [playing(Character, who) for who in party]).ranked()

    def improvements(self, test: Test, scene: Scene, character: core.Character) -> Iterator[Improvement]:
        tester = playing(Character, character)
        side = self.resolver(scene).resolve(test.sides[0], [tester]).expanded(self.rulebook)
        return improving.improvements(tester, side, self.rulebook)

    def target(self, typed: str, scene: Scene) -> str:
        held = {name for character in scene.party.playing(Character) for name in character.mls}
        return same(typed, self.rulebook.tasks) or str(find_name(typed, held, self.rulebook))

    def read(self, document: Document) -> tuple[Character, list[str]]:
        return sheet.from_document(document, self.rulebook)

    def read_worksheet(self, sheet: Worksheet, asked: bool) -> Reading:
        from crosstrain.mastery.importers import spreadsheet

        return spreadsheet.read(sheet, asked, self.rulebook)

    def read_note(self, text: str) -> Reading:
        from crosstrain.mastery.importers import being

        return being.read_note(text, self.rulebook)

    def read_json(self, text: str) -> Reading:
        from crosstrain.mastery.importers import being

        return being.read_actor(text, self.rulebook)

    def from_paper(self, name: str, text: str, npc: bool) -> reading.Reading:
        character, written = reading.corrected(Character(name=proper(name), npc=npc), text, self.rulebook)
        return character, [f"{', '.join(written)}."]

    def sheet(self, character: core.Character) -> Answer:
        return sheet.sheet(playing(Character, character), self.rulebook)

    def check(self, character: core.Character) -> Answer:
        return sheet.check(playing(Character, character), self.rulebook)

    def lists(self, character: core.Character | None) -> Mapping[str, Catalogue]:
        return {
            "skills": sheet.list_skills(self.rulebook),
            "tasks": sheet.list_tasks(self.rulebook),
            "articles": sheet.list_articles(self.rulebook),
        }


def _checked(rulebook: Rulebook) -> Rulebook:
    """The rulebook with its attributes and tests in standard form, or else every fault of them."""
    faults = Faults()
    skills, tasks, articles = dict(rulebook.skills), dict(rulebook.tasks), dict(rulebook.articles)
    for name, skill in rulebook.skills.items():
        with faults.gathering(f"skills.{name}"):
            if same(name, ATTRIBUTES):
                raise Malformed("That is the name of an attribute.")
            attributes = tuple(pick(typed, ATTRIBUTES, "attribute") for typed in skill.attributes)
            skills[name] = replace(skill, attributes=attributes, group=skill.group.lower())
    resolver = Resolver(Scene(Party.of([])), replace(rulebook, tasks={}))
    for name, task in rulebook.tasks.items():
        with faults.gathering(f"tasks.{name}.test"):
            tasks[name] = replace(task, test=_standard(task.test, resolver))
    for name, article in rulebook.articles.items():
        with faults.gathering(f"articles.{name}.test"):
            articles[name] = replace(article, test=_standard(article.test, resolver, sv=True))
    faults.raise_any()
    return replace(rulebook, skills=skills, tasks=tasks, articles=articles)


def _standard(text: str, resolver: Resolver, sv: bool = False) -> str:
    first, *others = parse(text, Vocabulary(resolver.rulebook.skills)).sides
    if others or first.tested.by or first.tested.number is not None:
        raise Malformed("It must be one test, with no opponent, tester or ML in it.")
    side = resolver.resolve(first, []).side
    refuse_impossible(replace(side, sv=side.sv or sv))
    return str(side)
