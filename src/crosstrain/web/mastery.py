"""The d100 game's tiles, chips, pages and actions."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress

from msgspec.structs import replace

from crosstrain.core import character as core
from crosstrain.core.character import playing
from crosstrain.core.errors import CrosstrainError
from crosstrain.core.names import fold
from crosstrain.core.notation import Rated, Secondary, Side, spell, spell_person
from crosstrain.core.request import Request
from crosstrain.game import Game
from crosstrain.mastery.bind import AttributeWanted
from crosstrain.mastery.character import Character
from crosstrain.mastery.development import Develop, flaggable
from crosstrain.mastery.fatigue import RESTS
from crosstrain.mastery.names import Resolver
from crosstrain.mastery.rating import ATTRIBUTES
from crosstrain.mastery.secondary import lent_skills
from crosstrain.mastery.sheet import unwritten
from crosstrain.mastery.skills import rating_of
from crosstrain.web.actions import action, told
from crosstrain.web.actions.rolls import request_of
from crosstrain.web.actions.roster import ratings
from crosstrain.web.composer import Edit, GamePages, Tile, game_pages, names_in, with_secondary
from crosstrain.web.forms import Form, Reply
from crosstrain.web.markup import fragment
from crosstrain.web.pages import Page, page, results
from crosstrain.web.site import Visit

RULES = Character.rules
MOST_PROXIES = 4


@game_pages
class MasteryPages(GamePages):
    rules = RULES
    gm = "GM"
    modifiers = (-20, -10, -5, 5, 10, 20)
    folded = ("Learned by living", "Tasks")
    examples = {"test": "Fletching SV (Metalcraft)", "amount": "-20", "ratings": "Stealth 80, Dexterity 14"}
    attributes = ATTRIBUTES
    rests = RESTS

    def tiles(self, character: core.Character, game: Game) -> Mapping[str, Sequence[Tile]]:
        own, rulebook = playing(Character, character), game.ruleset().rulebook
        return {
            "Skills": [_tile(name, rating.ml) for name, rating in sorted(own.skills.items()) if rating.ml],
            "Attributes": [_tile(name, score) for name, score in sorted(own.scores.items())],
            "Learned by living": [_tile(each.name, each.ml) for each in unwritten(own, rulebook)],
            "Tasks": [_tile(name, "") for name in sorted(rulebook.tasks)],
        }

    def edits(self, game: Game, side: Side, tester: core.Character | None) -> Mapping[str, Iterable[Edit]]:
        own = tester.mls if isinstance(tester, Character) else {}
        every = (*sorted(own), *ATTRIBUTES, *sorted(game.ruleset().rulebook.skills.keys() - own.keys()))
        names = [spell(name) for name in every if tester and fold(name) not in names_in(side)]
        return {
            "Secondary Modifier": ((name, with_secondary(side, Secondary((Rated(name),)))) for name in names),
            "Secondary Roll": ((name, with_secondary(side, Secondary((Rated(name),), roll=True))) for name in names),
            "Proxy": _proxies(game, side, tester),
            "Success Value": [] if side.sv else [("Make it an SV test", replace(side, sv=True))],
        }

    def wanted(self, error: CrosstrainError) -> tuple[str, str] | None:
        return (error.who, error.attribute) if isinstance(error, AttributeWanted) else None

    def made(self, visit: Visit, form: Form) -> tuple[core.Character, Sequence[str]]:
        character, remarks = visit.game.ruleset().from_paper(form.text("name"), ", ".join(ratings(form)), False)
        return character, remarks[1:]

    def used(self, visit: Visit, evening: int) -> dict[str, dict[str, bool]]:
        """The skills that each character could flag, and whether its player saw a roll of each."""
        found: dict[str, dict[str, bool]] = {}
        for who, skills in visit.table.practice(evening, Develop.kind).items():
            character = playing(Character, visit.game.party[who])
            for skill in sorted(skills.keys() - character.flagged):
                with suppress(CrosstrainError):
                    flaggable(character, skill, visit.game.ruleset().rulebook)
                    found.setdefault(who, {})[skill] = skills[skill]
        return found


def _tile(name: str, number: int | str) -> Tile:
    return Tile(name, str(number), str(Rated(spell(name))))


def _proxies(game: Game, side: Side, tester: core.Character | None) -> Iterator[Edit]:
    rulebook = game.ruleset().rulebook
    resolver = Resolver(game.scene, rulebook)
    with suppress(CrosstrainError):
        resolved = resolver.resolve(side, resolver.crew(side.tested.by or ([tester.name] if tester else [])))
        for skill in lent_skills(resolved.expanded(rulebook)):
            others = (each for each in game.party.playing(Character) if each != tester)
            rated = sorted(((rating_of(each, skill, rulebook).ml, each.name) for each in others), reverse=True)
            for ml, name in rated[:MOST_PROXIES]:
                if ml:
                    proxy = spell_person(game.party.short_name(name))
                    yield f"{skill} by {proxy} ({ml})", resolved.with_proxy(skill, (proxy,)).side


@page("table", "invitation", rules=RULES)
@page("make", "gm", rules=RULES)
def enter(visit: Visit, _: Form) -> Page:
    return Page("mastery/enter", {"skills": sorted(visit.game.ruleset().rulebook.skills)})


@page("craft", "gm", "player", rules=RULES)
def workshop(visit: Visit, _: Form) -> Page:
    articles = visit.game.ruleset().lists(None)["articles"].rows
    return Page("mastery/craft", {"articles": [row[0] for row in articles], "results": results(visit)})


def _order(visit: Visit, form: Form) -> Request:
    order: dict[str, object] = {"article": form.text("article"), "faster": None, "repair": form.flag("repair")}
    order |= {key: form.number(key) for key in ("days", "workshop")}
    return replace(request_of(visit, form), order=order | ({"faster": 0} if order["days"] else {}))


@action("question")
def weigh(visit: Visit, form: Form) -> Reply:
    """The odds of a craft."""
    odds = error = None
    try:
        odds = visit.table.odds(_order(visit, form)).explain()
    except CrosstrainError as caught:
        error = caught
    return Reply(regions={"craft-odds": fragment("mastery/parts", "craft_odds", odds, error)})


@action()
def craft(visit: Visit, form: Form) -> Reply:
    return told(visit.table.roll(_order(visit, form), dice=form.dice()))
