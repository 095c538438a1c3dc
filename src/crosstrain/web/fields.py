"""The d20 game's tiles, chips, pages and actions."""

from collections.abc import Iterable, Mapping, Sequence

from msgspec.structs import replace

from crosstrain.core import character as core
from crosstrain.core.character import playing
from crosstrain.core.errors import CrosstrainError, Malformed
from crosstrain.core.facts import Fact
from crosstrain.core.names import fold, same
from crosstrain.core.notation import Rated, Secondary, Side, spell
from crosstrain.fields.abilities import ABILITIES, ARCHETYPES, SAVES, SCORES, SPECIES
from crosstrain.fields.action import CIRCUMSTANCES, DIFFICULTY_AMOUNTS
from crosstrain.fields.advancement import wares
from crosstrain.fields.builder import Builder, Draft
from crosstrain.fields.character import Character, ScoreWanted
from crosstrain.fields.names import culture_of
from crosstrain.fields.rulebook import CULTURE
from crosstrain.game import Game
from crosstrain.web.actions import action, told
from crosstrain.web.composer import Edit, GamePages, Tile, game_pages, names_in, with_secondary
from crosstrain.web.forms import Form, Reply
from crosstrain.web.markup import fragment
from crosstrain.web.pages import Page, page
from crosstrain.web.site import Visit

RULES = Character.rules


@game_pages
class FieldsPages(GamePages):
    rules = RULES
    gm = "Guide"
    modifiers = (-2, -1, 1, 2)
    examples = {"test": "Intelligence (Bridges)", "amount": "-2", "ratings": "Strength 16, War Craft 3"}
    archetypes = ARCHETYPES

    def tiles(self, character: core.Character, game: Game) -> Mapping[str, Sequence[Tile]]:
        own = playing(Character, character)
        fields = sorted(own.fields.values(), key=lambda field: field.bonus)
        best = {skill: field.bonus for field in fields for skill in field.skills}
        return {
            "Skills": [Tile(name, f"{bonus:+d}", str(_rated(name))) for name, bonus in sorted(best.items())],
            "Abilities": _scores(own, ABILITIES),
            "Saving rolls": _scores(own, SAVES),
        }

    def edits(self, game: Game, side: Side, tester: core.Character | None) -> Mapping[str, Iterable[Edit]]:
        held = tester.fields if isinstance(tester, Character) else {}
        names = [*sorted({skill for field in held.values() for skill in field.skills}), *sorted(held)]
        return {
            "Difficulty": (
                (f"{name} {by:+d}", replace(side, difficulty=name)) for name, by in DIFFICULTY_AMOUNTS.items()
            ),
            "Skill or field": (
                (name, with_secondary(side, Secondary((_rated(name),))))
                for name in names
                if fold(name) not in names_in(side)
            ),
            "Roll it with": ((score, _rolled_with(side, score)) for score in SCORES),
            "Contributing ability": (
                (f"{name} {weight}", with_secondary(side, Secondary((Rated(name),), weight=weight)))
                for name in ABILITIES
                for weight in ("major", "minor")
            ),
        }

    def facts(self, game: Game, side: Side, tester: core.Character | None) -> Sequence[Fact]:
        return CIRCUMSTANCES

    def wanted(self, error: CrosstrainError) -> tuple[str, str] | None:
        return (error.who, error.score) if isinstance(error, ScoreWanted) else None

    def made(self, visit: Visit, form: Form) -> tuple[core.Character, Sequence[str]]:
        return _builder(visit, form).finished(keep_picks=True), ()

    def due_a_level(self, game: Game) -> list[Character]:
        return [each for each in game.party.players().playing(Character) if game.ruleset().rulebook.level_due(each)]


def _rated(name: str) -> Rated:
    return Rated(spell(name, difficulties=True))


def _scores(character: Character, names: Iterable[str]) -> list[Tile]:
    """A non-player character may lack some."""
    tiles = []
    for name in names:
        try:
            tiles.append(Tile(name, str(character.score(name)), name))
        except ScoreWanted:
            continue
    return tiles


def _rolled_with(side: Side, score: str) -> Side:
    """A skill that stood where the score belongs moves into the parentheses."""
    moved = () if same(side.tested.name, SCORES) else (Secondary((Rated(side.tested.name),)),)
    return replace(side, tested=replace(side.tested, name=score), secondaries=(*moved, *side.secondaries))


@page("table", "invitation", rules=RULES)
@page("make", "gm", rules=RULES)
def build(visit: Visit, _: Form) -> Page:
    return Page("fields/build", {"abilities": ABILITIES, "species": SPECIES})


@page("advance", "gm", "player", rules=RULES)
def advance(visit: Visit, query: Form) -> Page:
    character = playing(Character, visit.character(query.text("who")))
    menu, ledger = [*wares(character, visit.game.ruleset().rulebook)], visit.table.ledger(character.name)
    return Page("fields/advance", {"character": character, "menu": menu, "ledger": ledger.explanation.grid})


def _builder(visit: Visit, form: Form) -> Builder:
    """The page holds the draft, so an unfinished character is stored nowhere."""
    return Builder(replace(form.read(Draft), adjusted=True), visit.game.ruleset().rulebook)


def _purchase(form: Form) -> str:
    """A tapped purchase, or a field with a skill typed under it."""
    if tapped := form.text("purchase"):
        return tapped
    field = form.text("field")
    if not (skill := form.text(f"skill:{field}")):
        raise Malformed("Type the skill's name first.")
    return f"{culture_of(form.text('people')) if field == CULTURE else field}: {skill}"


@action("question")
def draft(visit: Visit, form: Form) -> Reply:
    if form.read(Draft).wanted:
        return Reply()
    builder = _builder(visit, form)
    if form.flag("unpick"):
        builder = builder.unpicked(form.text("unpick"))
    elif form.flag("purchase") or form.flag("field"):
        builder = builder.picked(_purchase(form))
    regions = {
        "picks-left": fragment("fields/parts", "picks_left", builder.ledger),
        "draft-fields": fragment("fields/parts", "fields", builder),
        "draft-ledger": fragment("parts", "explained", builder.ledger.answer().explanation),
    }
    return Reply(regions=regions)


@action()
def buy(visit: Visit, form: Form) -> Reply:
    return told(visit.table.buy(_purchase(form), who=visit.named(form.text("who"))))
