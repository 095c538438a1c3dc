from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crosstrain import Barred, Malformed, Refused
from crosstrain.core.dice import Dice
from crosstrain.core.request import Request
from crosstrain.game import rolls
from crosstrain.mastery.craft.odds import weigh_craft
from crosstrain.mastery.craft.order import Order, find_article, refuse_faster
from tests.brute_force import chances, every_result
from tests.mastery.sheets import RULEBOOK, game, sheet

HELPERS = sheet("Ann", Metalcraft=50, Weaponcraft=50), sheet("Bob", Weaponcraft=50), sheet("Col", Weaponcraft=50)


def crafter(ml):
    return sheet(Weaponcraft=ml, Fletching=ml, Metalcraft=50, Mineralogy=50, Woodworking=50, Timbercraft=50)


def ordered(typed, who, described=None, proxies=None, assistants=(), **order):
    name, article = find_article(typed, described or {}, RULEBOOK)
    request = Request(article.test, who.name, assistants, proxies or {})
    return game(who, *HELPERS), request, Order(name, article, **order)


def craft(typed, who, dice, faster=0, **options):
    played, request, order = ordered(typed, who, **options)
    return rolls.make(played, request, Dice(dice, seed=0), order, {} if faster is None else {"faster": faster}).result


@pytest.mark.parametrize(("ml", "grade"), [(20, "flawed"), (30, "sound"), (40, "sound"), (50, "masterwork")])
def test_the_sv_grades_the_article(ml, grade):
    assert craft("Dagger", crafter(ml), [1]).grade == grade


def test_an_article_takes_its_listed_cost_and_hours_at_ten_a_day():
    made = craft("Dagger", crafter(40), [1])
    assert (made.cost, made.hours, made.days, made.quality, made.value) == (3, 35, 3.5, 0, 1)


def test_a_critical_failure_adds_half_to_the_time():
    assert craft("Dagger", crafter(50), [100]).hours == 52.5


@pytest.mark.parametrize(("ml", "face", "loss"), [(20, 1, 1), (10, 99, 3), (10, 100, 4)])
def test_a_flawed_weapon_loses_one_for_each_point_of_sv_under_three(ml, face, loss):
    made = craft("Dagger", crafter(ml), [face])
    assert (made.quality, made.modifier) == (-loss, -loss)


@pytest.mark.parametrize("article", ["Arrows", "Longbow 2 lb"])
@pytest.mark.parametrize(("dice", "loss"), [([1, 1], 1), ([1, 2], 2), ([99, 2], 4)])
def test_a_flawed_bow_or_projectile_loses_one_d2_from_both_doubled_at_sv_0(article, dice, loss):
    made = craft(article, crafter(10), dice)
    assert (made.quality, made.modifier) == (-loss, -loss)


def test_a_bows_modifier_is_thirty_feet_of_range():
    assert "range -60 feet" in craft("Longbow 2 lb", crafter(10), [1, 2]).summary


@pytest.mark.parametrize(
    ("successes", "gains"), list(enumerate([(0, 0, 1), (1, 0, 2), (1, 1, 3), (2, 1, 4), (2, 2, 5), (3, 2, 6)]))
)
def test_each_diamond_rolls_a_d10_against_the_workshops_stars(successes, gains):
    made = craft("Longknife", crafter(90), [1, *[3] * successes, *[4] * (5 - successes)], workshop=3)
    assert (made.masterwork_successes, (made.quality, made.modifier, made.value)) == (successes, gains)


def test_successes_count_up_to_the_articles_cap():
    assert craft("Arrows", crafter(90), [1] * 6).masterwork_successes == 2


def test_a_diamond_on_speed_cuts_a_tenth_and_rolls_no_die():
    made = craft("Dagger", crafter(70), [1], faster=2)
    assert (made.hours, len(made.workshop_rolls)) == (28, 1)


def test_speed_takes_no_more_diamonds_than_there_are_and_three_at_most():
    assert craft("Dagger", crafter(50), [1], faster=3).faster == 1
    with pytest.raises(Refused):
        refuse_faster(4)


def test_a_masterwork_waits_for_the_crafters_choice_and_a_lesser_article_does_not():
    waiting = craft("Dagger", crafter(70), [1], faster=None)
    assert (waiting.pending, waiting.workshop_rolls) == (True, ())
    assert not craft("Dagger", crafter(40), [1], faster=None).pending


def test_a_metalcraft_proxy_on_a_projectile_is_bought_heads_and_time_factors_multiply():
    made = craft("Arrows", crafter(90), [100], faster=2, proxies={"Metalcraft": "Ann"})
    assert (made.cost, made.hours) == (4, 12)


@pytest.mark.parametrize(("article", "proxy", "hours"), [("Dagger", "Ann", 35), ("Arrows", "Mara", 20)])
def test_no_other_proxy_means_bought_heads(article, proxy, hours):
    assert craft(article, crafter(40), [1], proxies={"Metalcraft": proxy}).hours == hours


def test_plain_arrows_take_metalcraft_alone_and_the_catalogues_take_woodworking_too():
    fletcher = sheet(Fletching=40, Metalcraft=50)
    assert craft("Arrows", fletcher, [1]).grade == "sound"
    with pytest.raises(Barred, match="Woodworking"):
        craft("Standard Arrow", fletcher, [1])


def test_a_craft_takes_two_assistants_at_most():
    assert craft("Dagger", crafter(40), [1], assistants=("Ann", "Bob")).tested.eml == 50
    with pytest.raises(Refused):
        craft("Dagger", crafter(40), [1], assistants=("Ann", "Bob", "Col"))


@pytest.mark.parametrize(("ml", "face", "restored"), [(10, 1, 1), (10, 99, 0), (90, 5, 1)])
def test_a_field_repair_has_no_secondary_modifiers_and_restores_one_point_from_sv_1(ml, face, restored):
    made = craft("Dagger", sheet(Weaponcraft=ml), [face], repair=True)
    assert (made.quality, made.hours, made.cost, made.workshop_rolls) == (restored, 3.5, 0, ())


def test_an_article_can_be_described_on_the_spot_or_have_a_figure_changed():
    assert craft("Oar", crafter(40), [1], described={"test": "Woodworking", "hours": 6}, faster=1).hours == 5.4
    assert craft("Dagger", crafter(40), [1], described={"cost": 9}).cost == 9


@pytest.mark.parametrize(
    "order", [{"workshop": 0}, {"workshop": 6}, {"days": 0}, {"days": 10_000}, {"described": {"hours": 0}}]
)
def test_an_order_out_of_bounds_is_malformed(order):
    with pytest.raises(Malformed):
        craft("Dagger", crafter(40), [], **order)


def test_days_hold_as_many_articles_as_fit():
    week = craft("Arrows", crafter(30), [1, 99, 1, 1], days=7)
    assert (week.grades, week.hours, week.cost) == ({"flawed": 1, "sound": 2, "masterwork": 0}, 60, 6)


def test_an_article_that_overruns_the_days_is_unfinished_and_its_materials_are_spent():
    days = craft("Arrows", crafter(40), [1, 100], days=4)
    assert (days.unfinished, sum(days.grades.values()), days.hours, days.cost) == (True, 1, 40, 4)
    assert "unfinished" in str(days.explain())


def test_too_few_days_for_one_article_are_refused_with_the_days_that_it_takes():
    with pytest.raises(Refused, match="Allow 4 days"):
        craft("Dagger", crafter(40), [], days=3)


@settings(max_examples=12)
@given(
    st.sampled_from(["Arrows", "Dagger"]), st.integers(1, 59), st.integers(1, 5), st.integers(0, 3), st.integers(0, 1)
)
def test_the_odds_of_a_craft_equal_brute_force(article, ml, workshop, faster, cap):
    prepared = rolls.prepare(*ordered(article, crafter(ml + 10 * faster), {"cap": cap + 1}, workshop=workshop))
    results, odds = list(every_result(prepared, {"faster": faster})), weigh_craft(prepared, faster)
    assert {grade: chance for grade, chance in odds.grades.items() if chance} == chances(results, lambda r: r.grade)
    assert odds.improved == sum(chance for made, chance in results if made.masterwork_successes)
    assert odds.splits[faster].value == sum(made.value * chance for made, chance in results)
    assert odds.splits[faster].hours == sum(Fraction(str(made.hours)) * chance for made, chance in results)


def test_the_odds_of_a_repair_are_those_of_sv_1():
    assert weigh_craft(rolls.prepare(*ordered("Dagger", crafter(15), repair=True))).restored == Fraction(15, 100)


def test_a_repair_keeps_its_secondary_roll_and_is_slowed_by_a_critical_failure():
    described = {"test": "Weaponcraft (Metalcraft, Mineralogy SR +1 SV)"}
    made = craft("Dagger", crafter(20), [100, 1], described=described, repair=True)
    assert (made.quality, made.hours) == (1, 5.25)
