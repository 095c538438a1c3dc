import pytest

from crosstrain import Ambiguous
from crosstrain.core.request import Request
from crosstrain.planning import what_to_improve, who_should_try
from tests.fields.sheets import game, sheet

PARTY = game(
    sheet({"Sea Craft": (2, "Navigation")}, "Ann"),
    sheet({"Sea Craft": (2, "Weather")}, "Bob"),
    sheet({}, "Col", Wisdom=15),
)


def test_who_ranks_by_chance_and_then_a_specific_success_first():
    candidates = who_should_try(PARTY, Request("Wisdom (Weather)")).data["candidates"]
    assert [(each["who"], each["alone"]["target"], each["alone"]["kind"]) for each in candidates] == [
        ("Col", 15, "general"),
        ("Bob", 12, "specific"),
        ("Ann", 12, "general"),
    ]


def test_who_keeps_the_opponent_in_its_answer_and_its_commands():
    answer = who_should_try(PARTY, Request("Wisdom vs Wisdom by Col"))
    best = answer.explanation.remedies[0]
    assert answer.data["test"] == "Wisdom vs Wisdom by Col"
    assert (
        str(PARTY.prepare(Request(best.test, best.request.who)).odds().first)
        == answer.data["candidates"][0]["alone"]["success"]
    )


def test_who_asks_for_the_score_without_offering_one_characters_roll():
    with pytest.raises(Ambiguous, match=r"Wisdom \(Navigation\)") as raised:
        who_should_try(PARTY, Request("Navigation"))
    assert raised.value.remedies == ()


def test_improving_shows_each_purchase_that_bears_on_the_roll_with_its_mojo():
    steps = what_to_improve(PARTY, Request("Willpower (Navigation)", "Bob")).data["improve"]
    assert [(step["step"], step["price"], step["gain"]) for step in steps] == [
        ("Sea Craft to +3", "6 mojo", "0"),
        ("Sea Craft: Navigation", "5 mojo", "1/10"),
    ]
