import pytest

from crosstrain import Refused
from crosstrain.fields.bids import bid_role, refuse_overbid
from tests.fields.sheets import roll, sheet

BRAM = sheet(
    {"War Craft": (2, "Armorer"), "Food Craft": (1, "Brewing"), "Gem Craft": (1, "Appraisal")},
    mojo=5,
    borrowed_field="Gem Craft",
)


def bid(text, dice, mojo):
    return roll(text, dice, BRAM, choices={bid_role(roll(text, dice[:1], BRAM), BRAM): mojo})


@pytest.mark.parametrize("mojo", [3, 5])
def test_a_bid_at_or_above_the_shortfall_costs_only_the_shortfall_and_earns_25_experience_a_mojo(mojo):
    result = bid("Strength", [13], mojo)
    assert result.success
    assert {change.key: change.amount for change in result.changes} == {"mojo": -3, "experience": 75}


def test_a_lower_bid_costs_nothing_and_there_is_one_bid_for_each_d20():
    result = bid("Strength", [13], 2)
    assert (result.success, result.changes) == (False, ())
    with pytest.raises(Refused, match="already"):
        bid_role(result, BRAM)


def test_a_won_bid_lets_a_split_action_go_on():
    assert [step.success for step in bid("Strength (Armorer, Brewing)", [13, 20], 1).steps] == [True, False]


@pytest.mark.parametrize("text", ["Strength", "Fortitude", "Wisdom (Armorer)", "Wisdom (Appraisal)"])
def test_bids_are_for_the_archetypes_scores_and_skills_held_in_archetypal_fields(text):
    assert bid(text, [20], 20).success


@pytest.mark.parametrize("text", ["Wisdom", "Wisdom (Brewing)", "Wisdom (Bowyer)"])
def test_any_other_bid_needs_the_guides_word(text):
    failed = roll(text, [20], BRAM)
    assert bid_role(failed, BRAM, overruled=True)
    with pytest.raises(Refused, match="archetypal"):
        bid_role(failed, BRAM)


def test_there_is_no_bid_on_a_success_or_above_the_mojo_held():
    with pytest.raises(Refused, match="succeeded"):
        bid_role(roll("Strength", [1], BRAM), BRAM)
    refuse_overbid(5, BRAM)
    with pytest.raises(Refused, match="5 mojo"):
        refuse_overbid(6, BRAM)


@pytest.mark.parametrize(("face", "words"), [(13, "3 would make it a success, and Bram has 5"), (17, "has only 5")])
def test_a_failure_shows_the_shortfall_and_whether_mojo_covers_it(face, words):
    assert words in str(roll("Strength", [face], BRAM))
