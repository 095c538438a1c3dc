"""Crafts and workshops at the command line, and through the library."""

import pytest

import crosstrain
from crosstrain.campaign.permissions import Forbidden
from tests.running import run

DAGGER = "craft Dagger --as Borin --faster 0"


@pytest.fixture
def guild(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with crosstrain.create_campaign("guild.crosstrain", demo=True) as table:
        yield table


def stars(command):
    return run(f"{command} --odds --json").json["workshop"]


def test_stars_that_are_given_are_remembered_for_that_crafter_and_trade_until_undone(guild):
    run(f"{DAGGER} --workshop 3")
    run("craft Club --as Tamsin --workshop 2")
    assert [stars(each) for each in (DAGGER, "craft Club --as Borin", "craft Club --as Tamsin")] == [3, 1, 2]
    run("undo")
    assert stars("craft Club --as Tamsin") == 1


def test_the_gm_sets_stars_without_rolling_and_the_player_crafts_with_them(guild):
    run("workshop 2 --all")
    run("workshop 4 --as Borin --trade Weaponcraft")
    with crosstrain.open_campaign("guild.crosstrain", seat="Borin") as borin:
        assert [borin.craft(article).result.workshop for article in ("Dagger", "Knife")] == [4, 2]


@pytest.mark.parametrize(
    "given",
    [{"workshop": 5}, {"test": "Woodworking"}, {"hours": 1}, {"kind": "goods"}, {"cost": 0}, {"price": 99}, {"cap": 5}],
)
def test_a_player_neither_sets_stars_nor_describes_an_article(guild, given):
    with crosstrain.open_campaign("guild.crosstrain", seat="Borin") as borin, pytest.raises(Forbidden):
        borin.craft("Dagger", **given)


def test_a_player_who_sees_only_the_verdict_splits_their_own_diamonds(guild):
    entry = guild.craft("Dagger", who="Borin", faster=None, dice=[21], visibility="verdict")
    with crosstrain.open_campaign("guild.crosstrain", seat="Borin") as borin:
        told = borin.split(3)
    assert "Base article" in str(told)
    assert "2 diamonds" not in f"{told} {told.answer().data}"
    assert guild.entry(entry.number + 1).result.faster == 2


def test_a_field_repair_names_the_other_kind():
    assert "--workshop-repair" in run("craft Dagger --as Borin --party demo --repair").text
    assert "--workshop-repair" not in run("craft Dagger --as Borin --party demo --repair --workshop-repair 1").text


def test_an_amendment_changes_a_part_of_the_order_and_keeps_the_dice(guild):
    run(f"{DAGGER} --workshop 1 --hours 10 --dice 21,2,3")
    amended = run("amend --workshop 2 --json").json
    assert (amended["workshop_rolls"], amended["quality"], amended["hours"]) == ([2, 3], 1, 10)


def test_only_a_craft_has_an_order_to_amend(guild):
    run("roll Stealth --as Nib")
    assert "Only a craft" in run("amend --workshop 2").text


@pytest.mark.parametrize(
    ("command", "idle"), [("craft --faster 1 --workshop 2", "--workshop"), (f"{DAGGER} --odds --dice 5", "--dice")]
)
def test_an_option_that_could_have_no_effect_is_an_error(guild, command, idle):
    ran = run(command)
    assert (ran.status, idle in ran.text) == (2, True)


def test_the_odds_of_a_round_are_each_crafters_of_work_with_no_flaw():
    each = run("craft Club --party demo --each Borin --each Corwen --odds --json").json["success"]
    corwen = crosstrain.craft_odds("Club", who="Corwen", party=crosstrain.load("demo"))
    assert each["Corwen Pike"] == str(1 - corwen.grades["flawed"]) != "1"


@pytest.mark.parametrize(("word", "found"), [("sled", "Cart"), ("drawing", "Picture"), ("hourglass", "Hourglass")])
def test_articles_are_listed_by_alias_trade_or_name(word, found):
    assert [each["name"] for each in run(f"list articles {word} --json").json["articles"]] == [found]


@pytest.mark.parametrize(("amount", "figures"), [("-10", (68, 6)), ("+2 SV", (78, 8)), ("-10 ML", (68, 5))])
def test_a_condition_of_any_unit_on_the_tested_skill_bears_on_a_craft(guild, amount, figures):
    guild.add_condition("tools", amount, on="Weaponcraft")
    guild.add_condition("soot", amount, on="Metalcraft")
    tested = guild.craft("Dagger", who="Borin", dice=[21]).result.tested
    assert (tested.eml, tested.success_value) == figures


def test_a_condition_that_lasts_for_one_test_bears_on_the_first_piece_of_days_alone(guild):
    guild.add_condition("fresh", "+1 SV", once=True)
    days = guild.craft("Club", who="Borin", days=3, dice=[21, 9, 21, 21]).result
    assert [piece.tested.success_value for piece in days.pieces] == [5, 4, 4]
    assert guild.craft("Club", who="Borin", dice=[21]).result.tested.success_value == 4
