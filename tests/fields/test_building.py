"""Building a character a pick at a time."""

import pytest
from msgspec.structs import replace

from crosstrain.core.errors import Refused
from crosstrain.fields.building import Draft, can_move_language, culture_of
from crosstrain.fields.creation import ledger
from tests.fields.sheets import NATIVE, RULEBOOK, sheet

LINGUIST = "Language Science: Elvish"


def draft(*picks, **given):
    made = Draft(replace(sheet(**{"Intelligence": 15, "age": 40} | given), fields={}), RULEBOOK)
    for pick in picks:
        made = made.picked(pick)
    return made


def count(made):
    return ledger(made.character(), RULEBOOK)


def test_a_draft_begins_with_the_native_culture_free():
    assert draft().character().fields[NATIVE.culture].skills == (NATIVE.language, NATIVE.etiquette)
    assert count(draft()).spent == 0


def test_a_field_opens_with_a_skill_and_then_takes_a_bonus():
    assert draft("War Craft: Armorer", "War Craft").character().fields["War Craft"].bonus == 2
    with pytest.raises(Refused, match="opens with a skill"):
        draft("War Craft")


def test_every_choice_costs_what_it_says():
    made = draft("War Craft: Armorer")
    for choice in made.choices():
        if choice.skills and choice.field != "Culture":
            after = made.picked(f"{choice.field}: {choice.skills[0]}")
            assert count(after).spent - count(made).spent == choice.picks, choice.field


def test_a_pick_past_the_last_is_refused_with_its_cost():
    made = draft("War Craft: Armorer")
    while count(made).spent < count(made).total:
        made = made.picked("War Craft")
    with pytest.raises(Refused, match="costs 1 pick, with 0 picks left"):
        made.picked("War Craft: Bowyer")


def test_unpicking_a_bonus_takes_one_step_back():
    made = draft("War Craft: Armorer", "War Craft", "War Craft")
    assert made.unpicked(made.picks[1]) == draft("War Craft: Armorer", "War Craft")


def test_a_field_keeps_its_bonus_until_its_last_skill_goes():
    made = draft("War Craft: Armorer", "War Craft", "War Craft: Bowyer")
    armorer, _, bowyer = made.picks
    field = made.unpicked(armorer).character().fields["War Craft"]
    assert (field.bonus, field.skills) == (2, ("Bowyer",))
    assert made.unpicked(armorer).unpicked(bowyer) == draft()


def test_a_free_field_keeps_its_bonus_with_no_skill_picked():
    made = draft(NATIVE.culture, "War Craft: Armorer")
    assert made.unpicked(made.picks[1]) == draft(NATIVE.culture)


def test_unpicking_twice_is_unpicking_once():
    made = draft("War Craft: Armorer", "War Craft: Bowyer")
    once = made.unpicked(made.picks[1])
    assert once.unpicked(made.picks[1]) == once


def test_the_native_language_moves_free_once_language_science_is_open():
    assert not draft().can_move_language()
    made = draft(LINGUIST)
    moved = replace(made, moves_language=True)
    assert moved.character().holding(NATIVE.language) == ["Language Science"]
    assert (count(moved).spent, count(moved).faults) == (count(made).spent, count(made).faults)


def test_a_draft_can_take_the_move_back_though_a_sheet_moves_once():
    moved = replace(draft(LINGUIST), moves_language=True)
    assert moved.can_move_language()
    assert not can_move_language(moved.character())


def test_the_language_goes_home_when_language_science_is_unpicked():
    moved = replace(draft(LINGUIST), moves_language=True)
    assert moved.unpicked(moved.picks[0]).character() == draft().character()


def test_a_moved_language_cannot_be_picked_back_into_its_culture():
    moved = replace(draft(LINGUIST), moves_language=True)
    with pytest.raises(Refused, match="already has"):
        moved.picked(f"{NATIVE.culture}: {NATIVE.language}")


def test_only_a_dear_field_is_worth_borrowing():
    borrowable = draft(borrowed_field="Engineering Science").borrowable()
    assert "Engineering Science" in borrowable
    assert "War Craft" not in borrowable


@pytest.mark.parametrize(("typed", "field"), [("Dwarven", "Dwarven Culture"), ("Hill Culture",) * 2, ("", "")])
def test_a_culture_is_named_with_or_without_the_word(typed, field):
    assert culture_of(typed) == field
