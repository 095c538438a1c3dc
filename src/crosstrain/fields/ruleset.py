"""The d20 rules as a rule set."""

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
from crosstrain.core.names import fold, proper, same
from crosstrain.core.notation import Test, Vocabulary
from crosstrain.core.plain_dice import PlainDice
from crosstrain.core.request import Request
from crosstrain.core.ruleset import Improvement, RuleSet, TrackTerms
from crosstrain.core.scene import Ruling, Scene
from crosstrain.core.validation import Document
from crosstrain.fields import advancement, bids, binding, creation, format1, planner, reading, sheet
from crosstrain.fields.abilities import ARCHETYPES, SCORES, find_archetype
from crosstrain.fields.character import Character
from crosstrain.fields.contest import PreparedContest
from crosstrain.fields.grading import Prepared
from crosstrain.fields.naming import Namer, filed_field
from crosstrain.fields.rulebook import GENERAL, Listing, Rulebook
from crosstrain.fields.scores import find_score


class Fields(RuleSet):
    name = "fields"
    package = "crosstrain.fields"
    kind = Character
    house_keys = Rulebook.__struct_fields__
    purse = "mojo"

    rulebook: Rulebook

    def __init__(self, house: Document) -> None:
        own = overlay.rulebook(self.package, {}, Rulebook)
        self.rulebook = _checked(overlay.rulebook(self.package, house, Rulebook), own, house) if house else own

    def as_house_rules(self) -> Document:
        # An entry that left out `attested` would load back as the table's own word, and no longer as inferred.
        listings = self.rulebook.fields.items()
        return {"fields": {name: msgspec.to_builtins(each) | {"attested": each.attested} for name, each in listings}}

    def vocabulary(self, scene: Scene, tester: core.Character | None) -> Vocabulary:
        namer = Namer([tester] if isinstance(tester, Character) else [], self.rulebook)
        return Vocabulary([*SCORES, *namer.names], scene.party, difficulties=True)

    def prepare(self, test: Test, request: Request, scene: Scene) -> Prepared | PreparedContest:
        return binding.prepare(test, request, scene, self.rulebook)

    def rank(self, test: Test, request: Request, scene: Scene, party: Sequence[core.Character]) -> Answer:
        return planner.rank(test, request, scene, [playing(Character, who) for who in party], self.rulebook)

    def improvements(self, test: Test, scene: Scene, character: core.Character) -> Iterator[Improvement]:
        return planner.improvements(playing(Character, character), test.sides[0], scene, self.rulebook)

    def track_terms(self, test: Test, scene: Scene) -> TrackTerms:
        return TrackTerms()

    def targets(self, scene: Scene) -> Mapping[str, Sequence[str]]:
        return {"Scores": list(SCORES), "Fields": sorted(self.rulebook.fields)}

    def ruled(self, ruling: Ruling) -> str:
        return (
            f"{ruling.value} fits {ruling.subject}"
            if ruling.value
            else f"No field of {ruling.who}'s fits {ruling.subject}"
        )

    @classmethod
    def moves(cls) -> Sequence[type[Move]]:
        return (bids.Bid, reading.Set, advancement.Award, advancement.Buy, advancement.MoveLanguage)

    def offers(self, at: RollSituation[Any, Any]) -> Sequence[Offer]:
        return list(bids.offers(at))

    def reminders(self, at: RollSituation[Any, Any]) -> Sequence[str]:
        return (
            [] if at.side.success else [f"{at.name}'s player must be told that this roll failed, so that they can bid."]
        )

    @classmethod
    def stored(cls) -> Mapping[str, type[roll.Prepared]]:
        return {"test 2": Prepared, "dice 2": PlainDice, "contest 2": PreparedContest}

    @classmethod
    def from_format_1(cls, old: Document) -> tuple[roll.Prepared, Document, Document]:
        return format1.upgraded(old), {}, {}

    def target(self, typed: str, scene: Scene) -> str:
        namer = Namer(scene.party.playing(Character), self.rulebook)
        if score := find_score(typed, namer):
            return score
        named = namer.find(typed)
        return str(named.skill or named.field)

    def read(self, document: Document) -> tuple[Character, list[str]]:
        return reading.from_document(document, self.rulebook)

    def from_paper(self, name: str, text: str, npc: bool) -> tuple[Character, list[str]]:
        raise Malformed("A sheet of ratings belongs to the mastery rules, and this is the d20 game.")

    def sheet(self, character: core.Character) -> Answer:
        return sheet.sheet(playing(Character, character), self.rulebook)

    def check(self, character: core.Character) -> Answer:
        return creation.ledger(playing(Character, character), self.rulebook).answer()

    def lists(self, character: core.Character | None) -> Mapping[str, Catalogue]:
        marked = playing(Character, character) if character else None
        return {
            "skills": sheet.list_skills(self.rulebook, marked),
            "fields": sheet.list_fields(self.rulebook, marked),
        }


def _checked(rulebook: Rulebook, own: Rulebook, house: Document) -> Rulebook:
    """The rulebook with its names in standard form, or else every fault of them."""
    faults = Faults()
    entries = {fold(name): entry for name, entry in house["fields"].items()}
    fields = {}
    for name, listing in rulebook.fields.items():
        with faults.gathering(f"fields.{name}"):
            if name not in own.fields and (meant := filed_field(name, own)) != name:
                faults.append(f'fields.{name}: write it as "{meant}".')
            if name not in own.fields and not listing.archetypes:
                faults.append(f'fields.{name}: say who it is for, as in archetypes = ["{GENERAL}"].')
            ruled = _is_ruled(entries.get(fold(name), {}), listing, own.fields.get(name))
            fields[name] = replace(
                listing,
                archetypes=tuple(same(typed, [GENERAL]) or find_archetype(typed) for typed in listing.archetypes),
                attested=tuple(ARCHETYPES if ruled else map(find_archetype, listing.attested)),
                skills=tuple(own.skill_names.get(fold(skill)) or proper(skill) for skill in listing.skills),
            )
    faults.raise_any()
    return Rulebook(fields)


def _is_ruled(entry: Document, listing: Listing, own: Listing | None) -> bool:
    """Who a field is for is the table's own word once house rules say it, unless they only copy ours whole."""
    copied = own is not None and own.archetypes == listing.archetypes and same("attested", entry) is not None
    return same("archetypes", entry) is not None and not copied
