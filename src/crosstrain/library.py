"""The calls that Python programs use."""

import os
from collections.abc import Iterable, Mapping
from typing import TypedDict, Unpack, cast

from crosstrain import fields, mastery
from crosstrain.core.character import Character as AnyCharacter
from crosstrain.core.contest import ContestOdds
from crosstrain.core.dice import Dice
from crosstrain.core.distribution import Distribution
from crosstrain.core.errors import Malformed
from crosstrain.core.party import Party
from crosstrain.core.scene import Request, Scene, Untrained
from crosstrain.core.validation import scalar
from crosstrain.files.loading import Loader, load_house
from crosstrain.mastery import value
from crosstrain.mastery.contest import Chances, level_chances
from crosstrain.mastery.rating import held
from crosstrain.mastery.success import LEVELS, faces_by_level
from crosstrain.rulesets import Game, PreparedTest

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
    loader = Loader(load_house(house))
    for path in paths:
        loader.add(path, rules)
    return cast(Party[Character], loader.party())


def roll(
    test: str, *, dice: str | Iterable[int | str] = (), seed: int | None = None, **options: Unpack[Options]
) -> Result:
    """Makes a test. Dice that are not given are rolled, from the system's random source unless seeded."""
    cup = Dice(dice, seed)
    result = _prepare(test, options).grade(cup.throw(), {})
    cup.refuse_spare()
    return result


def odds(test: str, *, times: int | None = None, reach: int | None = None, **options: Unpack[Options]) -> Odds:
    """The exact odds of a test, and of its total over `times` tests."""
    return _prepare(test, options).odds().repeated(times, reach)


def contest_odds(first: int, second: int, *, tiebreak: bool = False) -> Chances:
    """A d100 contest between two EMLs, each held within 5 to 95. A tiebreak takes them for the MLs too."""
    return level_chances(held(first), held(second), tiebreak_lead=first - second if tiebreak else None)


def success_values(eml: int, index: int | None = None) -> Distribution:
    """What one d100 SV test adds to a total, where an SV below 0 adds 0. The Index defaults to the EML's own."""
    ways: dict[int, int] = {}
    for level, faces in zip(LEVELS, faces_by_level(held(eml)), strict=True):
        added = max(0, value.success_value(eml // 10 if index is None else index, level, 0))
        ways[added] = ways.get(added, 0) + faces
    return Distribution(ways)


def _prepare(test: str, options: Options) -> PreparedTest:
    if unknown := options.keys() - Options.__optional_keys__:
        raise Malformed(f"There is no option {min(unknown)!r}.")
    who, given, assist = options.get("who"), options.get("party") or {}, options.get("assist", ())
    party: Party[AnyCharacter] = given if isinstance(given, Party) else Party.of(given.values())
    if isinstance(who, AnyCharacter):
        party, who = party.replacing(who), who.name
    request = Request(
        test,
        who,
        assistants=(assist,) if isinstance(assist, str) else tuple(assist),
        proxies={skill: str(proxy) for skill, proxy in options.get("proxy", {}).items()},
        tiebreak=options.get("tiebreak", False),
        basic=options.get("basic", False),
        overrule=options.get("overrule"),
        untrained=scalar(options.get("untrained"), Untrained | None),
    )
    return Game(Scene(party), load_house(options.get("house")), options.get("rules")).prepare(request)
