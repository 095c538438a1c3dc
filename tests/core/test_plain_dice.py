from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

import crosstrain
from crosstrain import Malformed
from crosstrain.core.answer import as_json
from crosstrain.core.dice import Dice
from crosstrain.core.request import Request
from crosstrain.core.scene import Scene
from crosstrain.game import Game, RuleSets
from crosstrain.rounds import prepare_round

PARTY = crosstrain.load("demo")


@pytest.mark.parametrize("rules", ["mastery", "fields"])
def test_the_total_is_the_faces_and_the_number(rules):
    result = crosstrain.roll("3D6 + 2", dice="1,4,6", rules=rules)
    assert as_json(result) == {"test": "3d6+2", "who": None, "faces": [1, 4, 6], "total": 13}


def test_full_width_dice_and_faces_are_the_ordinary_ones():
    result = crosstrain.roll("\uff11d1000\u30fc\uff15", dice="\uff11000", who="Tamsin", party=PARTY)
    assert (result.test, result.total, result.who) == ("d1000-5", 995, "Tamsin Reed")


@pytest.mark.parametrize("times", [1, 2])
def test_the_odds_are_those_of_every_throw(times):
    ways = Counter(sum(faces) - 3 * times for faces in product(range(1, 5), repeat=2 * times))
    odds = crosstrain.odds("2d4-3", times=times, reach=3)
    assert odds.total == ways
    assert odds.reach == Fraction(sum(count for total, count in ways.items() if total >= 3), ways.total())


@pytest.mark.parametrize(
    "typed", ["0d6", "101d6", "d1", "d1001", "d6+10000", "2d6+1d4", "3d6 damage", "3d6*2", "d6+", "d6 vs d6", "d6²"]
)
def test_anything_but_one_kind_of_die_and_one_number_within_the_limits_is_refused(typed):
    with pytest.raises(Malformed):
        crosstrain.roll(typed)


@pytest.mark.parametrize(("typed", "times"), [("11d1000", None), ("100d6", 17), ("d6", 0)])
def test_odds_past_the_limit_are_refused(typed, times):
    with pytest.raises(Malformed, match="limited"):
        crosstrain.odds(typed, times=times)


@pytest.mark.parametrize(
    "option", [{"assist": "Nib"}, {"proxy": {"Law": 70}}, {"tiebreak": True}, {"basic": True}, {"overrule": "why not"}]
)
def test_an_option_that_is_for_tests_is_refused(option):
    with pytest.raises(Malformed, match="not a test"):
        crosstrain.roll("d6", party=PARTY, **option)


def test_in_a_round_each_character_throws_their_own():
    made = prepare_round(Game(Scene(PARTY), RuleSets()), Request("2d6", each=("Nib", "Borin")))
    assert [roll.result.faces for roll in made.roll(Dice("1,2,3,4")).values()] == [(1, 2), (3, 4)]
    with pytest.raises(Malformed, match="same odds"):
        made.odds()


def test_a_round_for_everyone_needs_no_sheet():
    made = prepare_round(Game(Scene(PARTY), RuleSets()), Request("d6", everyone="players"))
    assert set(made.tests) == set(PARTY.players())


@pytest.mark.parametrize(("rules", "who"), [("mastery", "Nib"), ("fields", "Pell")])
def test_a_player_rolls_them_in_a_campaign_and_they_are_logged(tmp_path, rules, who):
    path = tmp_path / "t.crosstrain"
    with crosstrain.create_campaign(path, rules, demo=True):
        pass
    with crosstrain.open_campaign(path, seat=who) as table:
        table.roll("2d6+1", dice=[3, 4])
    with crosstrain.open_campaign(path) as table:
        assert table.log()[-1].result.total == 8
