import pytest

from tests.campaign.playing import entries, failure, play, sheet

TIRING = "roll Difficult Climb --as Mara --dice 41,9"


def test_amending_keeps_the_dice_and_the_tester_and_says_what_it_was(d100):
    amended = play("roll Stealth --as Mara --dice 61", "amend Stealth +10 fog")
    assert (amended["who"], amended["eml"], amended["roll"], amended["outcome"]) == ("Mara Tull", 70, 61, "MS")
    assert "Marginal Failure" in amended["message"]


def test_a_mistyped_face_is_corrected_and_the_others_stay(d100):
    amended = play(TIRING, "amend --dice 14")
    assert (amended["roll"], amended["secondary_rolls"][0]["roll"]) == (14, 9)


def test_a_die_that_an_amendment_dropped_comes_back_with_the_same_face(d100):
    amended = play("roll 'Stealth (Will SR)' --as Mara --dice 41,7", "amend Stealth", "amend 'Stealth (Will SR)'")
    assert amended["secondary_rolls"][0]["roll"] == 7


def test_a_roll_is_amended_against_the_sheets_and_conditions_of_its_time(d100):
    play("condition add dark -20", "roll Stealth --as Mara", "condition remove dark", "set Stealth 90 --as Mara")
    assert play("amend Stealth +5")["eml"] == 45
    assert play("amend --without dark")["eml"] == 65
    assert play("amend Stealth")["eml"] == 60


def test_amending_corrects_the_fatigue_that_the_roll_caused(d100):
    assert play(TIRING, "amend --dice 41,1")["eml"] == 60
    assert sheet("Mara")["fatigue"] == 0
    play("undo")
    assert sheet("Mara")["fatigue"] == 5


def test_a_roll_handed_to_another_takes_its_fatigue_along_and_is_found_as_theirs(d100):
    play("roll Stealth --as Mara --dice 91", TIRING, "amend Difficult Climb by Odo")
    assert (sheet("Mara")["fatigue"], sheet("Odo")["fatigue"]) == (0, 5)
    assert "On entry 3" in play("fate --as Odo --dice 41")["message"]
    assert "On entry 2" in play("fate --as Mara --dice 41")["message"]


def test_fatigue_that_has_since_been_rested_off_cannot_be_amended_away(d100):
    play(TIRING, "rest 10m")
    assert "Entry 3" in failure("amend --dice 41,1")
    assert play("amend --dice 42")["roll"] == 42


def test_a_roll_that_fate_has_changed_is_amended_only_once_that_is_undone(d100):
    play("roll Stealth --as Mara --dice 91", "fate --dice 41")
    assert "undo --entry 3" in failure("amend Stealth +5")
    assert play("undo", "amend Stealth +5")["level"] == 0


def test_a_roll_that_a_bid_has_changed_is_not_amended(d20):
    play("roll Strength --as Hale --dice 16", "bid 2")
    assert "Entry 3" in failure("amend Strength easy")


def test_an_amendment_must_change_something(d100):
    play(TIRING)
    assert "Say what to amend" in failure("amend", "malformed")


def test_the_field_that_the_guide_named_for_a_roll_still_fits_when_it_is_amended(d20):
    play("roll 'Wisdom (Food Craft: Fire Building)' --as Hale")
    assert play("amend 'Wisdom (Fire Building) easy'")["steps"][0]["target"] == 18


def test_a_field_that_is_first_named_in_an_amendment_is_remembered(d20):
    play("roll 'Wisdom (Fire Building)' --as Hale", "amend 'Wisdom (Food Craft: Fire Building)'")
    assert play("roll 'Wisdom (Fire Building)' --as Hale")["steps"][0]["target"] == 16


def test_undo_goes_back_one_entry_at_a_time_and_erases_nothing(d100):
    play("set Stealth 70 --as Mara", "set Stealth 80 --as Mara")
    assert "Stealth 80" in play("undo")["message"]
    assert sheet("Mara")["skills"]["Stealth"] == 70
    assert play("undo")["undone"] == 2
    assert sheet("Mara")["skills"]["Stealth"] == 60
    assert [entry["undone"] for entry in entries()] == [False, True, True, False, False]


def test_an_earlier_entry_can_be_undone_if_nothing_since_touched_the_same_thing(d100):
    play("set Stealth 70 --as Mara", "set Climbing 80 --as Mara", "undo --entry 2")
    assert (sheet("Mara")["skills"]["Stealth"], sheet("Mara")["skills"]["Climbing"]) == (60, 80)


def test_mojo_that_was_spent_since_cannot_be_unawarded(d20):
    play("award --mojo 5 --as Hale", "buy War Craft --as Hale")
    message = failure("undo --entry 2")
    assert "Entry 3" in message and "War Craft" in message


def test_a_roll_is_undone_only_after_its_later_gradings(d100):
    play("roll Stealth --as Mara --dice 91", "fate --dice 81")
    assert "Entry 3" in failure("undo --entry 2")


@pytest.mark.parametrize("since", ["roll Stealth --as Odo", "condition add lame -10 --as Odo"])
def test_an_import_is_not_undone_from_under_what_its_characters_have_done(d100, since):
    play(since)
    assert "Entry 2" in failure("undo --entry 1")
    play("undo", "undo --entry 1")
    failure("sheet --as Odo", "unknown")


def test_neither_an_undo_nor_an_undone_entry_can_be_undone(d100):
    play("undo")
    assert "already" in failure("undo --entry 1")
    assert "itself an undo" in failure("undo --entry 2")
    assert "nothing to undo" in failure("undo")
