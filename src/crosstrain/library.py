"""The calls that Python programs use."""

import os
from collections.abc import Iterable, Mapping
from typing import Any, TypedDict, Unpack, cast

from crosstrain import fields, mastery
from crosstrain.core.character import Character as AnyCharacter
from crosstrain.core.contest import ContestOdds
from crosstrain.core.dice import Dice
from crosstrain.core.distribution import Distribution
from crosstrain.core.errors import Malformed, located
from crosstrain.core.names import suggestion
from crosstrain.core.party import Party
from crosstrain.core.request import Request, Untrained
from crosstrain.core.roll import Prepared, Roll
from crosstrain.core.scene import Scene
from crosstrain.core.validation import scalar
from crosstrain.files.loader import Loader
from crosstrain.game import Game, RuleSets, load_house
from crosstrain.mastery import success
from crosstrain.mastery.contest import Chances, level_chances
from crosstrain.mastery.rating import held, index_of
from crosstrain.mastery.success import LEVELS, faces_by_level

Path = str | os.PathLike[str]
Character = mastery.Character | fields.Character
Result = mastery.Result | mastery.Contest | fields.Result | fields.Contest
Odds = mastery.Odds | fields.Odds | ContestOdds


class Options(TypedDict, total=False):
    """What `roll` and `odds` both take. Each is as the command line's option of the same name."""

    who: str | Character | None
    party: Mapping[str, Character] | None
    rules: str | None
    house: Path | None
    assist: str | Iterable[str]
    proxy: Mapping[str, str | int]
    tiebreak: bool
    basic: bool
    overrule: str | None
    untrained: Untrained | None


def load(*paths: Path, rules: str | None = None, house: Path | None = None) -> Party[Character]:
    """The characters in these files and folder trees. `"demo"` is the sample party of `rules`."""
    loader = Loader(_house(house))
    for path in paths:
        loader.add(_path(path), _checked("rules", rules, str | None))
    return cast(Party[Character], loader.party())


def roll(
    test: str, *, dice: str | int | Iterable[int | str] = (), seed: int | None = None, **options: Unpack[Options]
) -> Result:
    """Makes a test. Dice that are not given are rolled, from the system's random source unless seeded."""
    cup = Dice(dice if isinstance(dice, Iterable) else [dice], _checked("seed", seed, int | None))
    made = Roll.thrown(Request(test), _prepare(test, options), cup.throw())
    cup.finish(made.unreached)
    return cast(Result, made.result)


def odds(test: str, *, times: int | None = None, reach: int | None = None, **options: Unpack[Options]) -> Odds:
    """The exact odds of a test, and of its total over `times` tests."""
    one = _prepare(test, options).odds()
    return cast(Odds, one).repeated(_checked("times", times, int | None), _checked("reach", reach, int | None))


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


def _prepare(test: str, options: Options) -> Prepared:
    if unknown := options.keys() - Options.__optional_keys__:
        raise Malformed(f"There is no option {min(unknown)!r}. {suggestion(min(unknown), Options.__annotations__)}")
    party, who, assist = _party(options.get("party")), options.get("who"), options.get("assist", ())
    if isinstance(who, AnyCharacter):
        party, who = party.replacing(who), who.name
    if isinstance(assist, Iterable):
        assist = [assist] if isinstance(assist, str) else list(assist)
    proxies = _checked("proxy", options.get("proxy", {}), dict[str, str | int])
    request = Request(
        _checked("test", test, str),
        _checked("who", who, str | None),
        assistants=_checked("assist", assist, tuple[str, ...]),
        proxies={skill: str(proxy) for skill, proxy in proxies.items()},
        tiebreak=bool(options.get("tiebreak")),
        basic=bool(options.get("basic")),
        overrule=_checked("overrule", options.get("overrule"), str | None),
        untrained=_checked("untrained", options.get("untrained"), Untrained | None),
    )
    rules = _checked("rules", options.get("rules"), str | None)
    return Game(Scene(party), _house(options.get("house")), rules).prepare(request)


def _party(given: object) -> Party[AnyCharacter]:
    if isinstance(given, Party):
        return given
    if given is None:
        return Party.of([])
    if isinstance(given, Mapping) and all(isinstance(member, AnyCharacter) for member in given.values()):
        return Party.of(given.values())
    raise Malformed("party: Expected a mapping of name to character, such as crosstrain.load() gives.")


def _house(path: Path | None) -> RuleSets:
    return load_house(None if path is None else _path(path))


def _path(path: object) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise Malformed(f"Expected a path, got {type(path).__name__}.")
    return path


def _checked(name: str, given: object, kind: Any) -> Any:
    with located(name):
        return scalar(given, kind)


def _require_whole(first: object, second: object) -> None:
    if not (hasattr(first, "__index__") and hasattr(second, "__index__")):
        raise Malformed("An EML or an Index is a whole number.")
