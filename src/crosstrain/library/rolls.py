"""Rolls and odds from files, or from numbers alone. Nothing is stored."""

from collections.abc import Mapping
from typing import Any, Unpack, cast

from crosstrain import fields, mastery, questions
from crosstrain.core.answer import Answer
from crosstrain.core.character import Character as AnyCharacter
from crosstrain.core.character import Party
from crosstrain.core.contest import ContestOdds
from crosstrain.core.dice import Dice
from crosstrain.core.distribution import Distribution
from crosstrain.core.errors import Malformed
from crosstrain.core.request import Request
from crosstrain.core.roll import Roll
from crosstrain.core.scene import Scene
from crosstrain.files.loader import Loader
from crosstrain.game import Game, RuleSets, load_house
from crosstrain.library.options import (
    Faces,
    Path,
    TestOptions,
    checked,
    dice_of,
    ordered,
    path_of,
    refuse_unknown,
    request_of,
)
from crosstrain.mastery import success
from crosstrain.mastery.character import index_of
from crosstrain.mastery.contest import Chances, level_chances
from crosstrain.mastery.success import LEVELS, faces_by_level, held

Character = mastery.Character | fields.Character
Result = mastery.Result | mastery.Contest | fields.Result | fields.Contest
Odds = mastery.Odds | fields.Odds | ContestOdds

NOBODY: Party[AnyCharacter] = Party.of([])


class Options(TestOptions, total=False):
    """With those of a test, what says where its characters and rules come from."""

    who: str | Character | None
    party: Mapping[str, Character] | None
    rules: str | None
    house: Path | None


def load(*paths: Path, rules: str | None = None, house: Path | None = None) -> Party[Character]:
    """The characters in these files and folder trees. `"demo"` is the sample party of `rules`."""
    loader = Loader(_house(house))
    for path in paths:
        loader.add(path_of(path), checked("rules", rules, str | None))
    return cast(Party[Character], loader.party())


def roll(test: str, *, dice: Faces = (), seed: int | None = None, **options: Unpack[Options]) -> Result:
    """Makes a test. Dice that are not given are rolled, from the system's random source unless seeded."""
    refuse_unknown(options, Options.__annotations__)
    game, own = _game(options)
    return cast(Result, _rolled(game, request_of(test, own), dice_of(dice, seed)))


def craft(article: str, *, dice: Faces = (), seed: int | None = None, **options: Any) -> Any:
    """Makes an article. It takes the options of `roll`, and those of the order: `workshop`, `days` and so on."""
    game, own = _game(options)
    return _rolled(game, ordered(article, own), dice_of(dice, seed))


def craft_odds(article: str, **options: Any) -> Any:
    """The exact odds of `craft`, with the same options."""
    game, own = _game(options)
    return game.prepare(ordered(article, own)).odds()


def odds(test: str, *, times: int | None = None, reach: int | None = None, **options: Unpack[Options]) -> Odds:
    """The exact odds of a test, and of its total over `times` tests."""
    refuse_unknown(options, Options.__annotations__)
    game, own = _game(options)
    one = cast(Odds, game.prepare(request_of(test, own)).odds())
    return one.repeated(checked("times", times, int | None), checked("reach", reach, int | None))


def who(test: str, *, npcs: bool = False, **options: Unpack[Options]) -> Answer:
    """Ranks the party for a test. Its `data` is as the command's JSON."""
    refuse_unknown(options, Options.__annotations__)
    game, own = _game(options)
    return questions.who_should_try(game, request_of(test, own), npcs)


def contest_odds(first: int, second: int, *, tiebreak: bool = False) -> Chances:
    """A d100 contest between two EMLs, each held within 5 to 95. A tiebreak takes them for the MLs too."""
    _require_whole(first, second)
    return level_chances(held(first), held(second), tiebreak_lead=first - second if tiebreak else None)


def success_values(eml: int, index: int | None = None) -> Distribution:
    """What one d100 SV test adds to a total, where an SV below 0 adds 0. The Index defaults to the EML's own."""
    _require_whole(eml, index or 0)
    if index is None:
        index = index_of(eml)
    ways: dict[int, int] = {}
    for level, faces in zip(LEVELS, faces_by_level(held(eml)), strict=True):
        added = success.toward_total(success.success_value(index, level, 0))
        ways[added] = ways.get(added, 0) + faces
    return Distribution(ways)


def _game(options: Mapping[str, Any]) -> tuple[Game, dict[str, Any]]:
    """The game that the options set up, and the rest of them."""
    own = dict(options)
    party, house = _party(own.pop("party", None)), _house(own.pop("house", None))
    if isinstance(tester := own.get("who"), AnyCharacter):
        party, own["who"] = party.replacing(tester), tester.name
    return Game(Scene(party), house, checked("rules", own.pop("rules", None), str | None)), own


def _rolled(game: Game, request: Request, dice: Dice) -> object:
    made = Roll.thrown(request, game.prepare(request), dice.throw())
    dice.finish(made.unreached)
    return made.result


def _party(given: object) -> Party[AnyCharacter]:
    if isinstance(given, Party):
        return given
    if given is None:
        return NOBODY
    if isinstance(given, Mapping) and all(isinstance(member, AnyCharacter) for member in given.values()):
        return Party.of(given.values())
    raise Malformed("party: Expected a mapping of name to character, such as crosstrain.load() gives.")


def _house(path: Path | None) -> RuleSets:
    return load_house(None if path is None else path_of(path))


def _require_whole(first: object, second: object) -> None:
    if not (hasattr(first, "__index__") and hasattr(second, "__index__")):
        raise Malformed("An EML or an Index is a whole number.")
