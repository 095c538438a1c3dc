import msgspec
import pytest

import crosstrain
from crosstrain import Barred, Malformed
from crosstrain.core.dice import Dice
from crosstrain.core.request import Request
from crosstrain.core.scene import Scene
from crosstrain.game import Game, RuleSets, rolls
from crosstrain.mastery.craft.order import Order
from tests.running import run

GAME = Game(Scene(crosstrain.load("demo")), RuleSets())


def make(text, dice):
    return rolls.make(GAME, Request(text), Dice(dice))


def test_fate_grades_the_same_dice_anew_and_all_that_follows_from_them():
    made = make("Law 60 SV (Will 12 SR +1 SV) vs Law 70 SV", [99, 1, 1])
    fated = made.graded_anew(Dice(), {"1 fate": 2})
    assert (made.result.winner, fated.result.winner) == ("second", "first")
    assert fated.faces == made.faces
    assert fated.result.sides[0].diamonds == 4


def test_an_amended_test_keeps_each_die_in_its_role_and_draws_only_the_new():
    made = make("Law 60 (Will 12 SR)", [33, 4])
    amended = made.graded_anew(Dice(seed=0), {}, GAME.prepare(Request("Law 60 (Aura 12 SR, Will 12 SR) -30")))
    assert (amended.result.outcome, amended.result.roll, amended.result.secondary_rolls[1].roll) == ("MF", 33, 4)
    assert amended.sources == ("real", "seeded")


def test_a_die_that_an_amendment_left_out_comes_back_with_its_role():
    made = make("Law 60 (Will 12 SR)", [33, 4])
    plain = made.graded_anew(Dice(), {}, GAME.prepare(Request("Law 60")))
    assert plain.graded_anew(Dice(), {}, made.result.prepared).result == made.result


def test_everyone_rolls_in_alphabetical_order_against_one_roll_of_the_opponent():
    everyone = rolls.make_round(GAME, Request("Awareness vs Stealth by Nib"), Dice([1, 2, 3, 4, 50]))
    assert {name.split()[0]: [side.roll for side in roll.result.sides] for name, roll in everyone.rolls.items()} == {
        "Borin": [1, 50],
        "Corwen": [2, 50],
        "Isaura": [3, 50],
        "Tamsin": [4, 50],
    }


def test_when_everyone_rolls_the_barred_are_reported_and_the_rest_go_on():
    everyone = rolls.make_round(GAME, Request("Metalcraft"), Dice(seed=0))
    assert (list(everyone.rolls), len(everyone.unable)) == (["Borin Ashlock", "Nib Sparrow"], 3)
    with pytest.raises(Barred):
        rolls.make_round(GAME, Request("Alchemy"), Dice())


def test_when_everyone_rolls_nobody_is_named():
    with pytest.raises(Malformed):
        rolls.make_round(GAME, Request("Awareness by Nib"), Dice())


@pytest.mark.parametrize(
    ("rules", "text", "days"),
    [
        ("mastery", "Felling 50 (Endurance 12)", None),
        ("mastery", "Law 50 vs Law 40", None),
        ("mastery", "Woodworking 70", 3),
        ("fields", "Wisdom 12 (Baking) easy vs Perception 7", None),
    ],
)
def test_a_roll_survives_being_stored(rules, text, days):
    order = Order("Club", GAME.rulesets.mastery.rulebook.articles["Club"], days=days) if days else None
    made = rolls.make(Game(GAME.scene, GAME.rulesets, rules), Request(text), Dice(seed=0), order)
    assert msgspec.json.decode(msgspec.json.encode(made), type=rolls.Roll) == made


def test_everyone_who_can_crafts_each_with_their_own_dice():
    made = run("craft Club --all --party demo --faster 3 --dice 41,41,41 --json").json
    assert [(roll["who"], roll["grade"]) for roll in made["rolls"]] == [
        ("Borin Ashlock", "sound"),
        ("Corwen Pike", "flawed"),
        ("Tamsin Reed", "masterwork"),
    ]
    assert [each["who"] for each in made["unable"]] == ["Isaura Venn", "Nib Sparrow"]


def test_everyones_outcomes_come_before_their_numbers():
    shown = run("roll Fletching --all --party demo --dice 99,41").text
    assert "Borin Ashlock Marginal Failure Tamsin Reed Marginal Success" in shown.partition("EML")[0]
