import pytest

from crosstrain import Barred, Refused
from crosstrain.mastery.fatigue import RESTS, rested
from tests.mastery.sheets import RULEBOOK, noted, prepare, roll, sheet

CLIMBER = sheet(Climbing=64, Timbercraft=50, Endurance=12)


def gains(result):
    return [(change.who, change.key, change.amount) for change in result.changes]


def test_every_named_task_runs_its_own_test():
    skills = ("Seamanship", "Climbing", "Timbercraft", "Survival", "Fishing", "Melee", "Physician", "Discourse")
    more = ("Law", "Guile", "Theatrics", "Piloting", "Shipwright", "Woodworking")
    who = sheet(Strength=13, Endurance=9, Dexterity=15, **{name: 20 + 5 * at for at, name in enumerate(skills + more)})
    assert len(RULEBOOK.tasks) == 12
    for name, task in RULEBOOK.tasks.items():
        named, written = prepare(name, who).odds(), prepare(task.test, who).odds()
        assert (named.eml, named.success_value, named.secondary_rolls) == (
            written.eml,
            written.success_value,
            written.secondary_rolls,
        )


def test_a_task_is_found_only_in_full():
    with pytest.raises(Barred, match="Fell,"):
        prepare("Fell", CLIMBER)


def test_what_is_typed_fills_in_a_tasks_own_secondary_or_adds_another():
    assert roll("Rowing 14 (Seamanship 50)", [1, 5]).success_value == 8
    assert prepare("Voyage 50 (Piloting by Ann, Will 16)", CLIMBER, sheet("Ann", Piloting=70)).eml == 75


def test_hand_fishing_costs_two_sv():
    assert roll("Hand Fishing 60 (Dexterity 10)", [1]).success_value == 4


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        ("Difficult Climb 5 (Endurance 10)", "No progress"),
        ("Difficult Climb 40 (Endurance 10)", "a very steep face"),
        ("Difficult Climb 90 (Endurance 10)", "holdless"),
        ("Setting Pitons 70 (Climbing 50)", "+3 SV"),
        ("Rope Climb 10 (Climbing 50)", "knotted rope, but not a bare"),
        ("Shipbuilding 40 (Woodworking 50)", "×1.3, cost ×1.2"),
        ("Shipbuilding 80 (Woodworking 50)", "×0.9, cost ×1."),
    ],
)
def test_a_task_with_a_table_reports_from_it(text, reading):
    assert noted(roll(text, [1]), reading)


def test_a_tiring_task_adds_personal_fatigue_less_five_for_a_won_sr():
    assert gains(roll("Difficult Climb", [1, 7], CLIMBER)) == [("Mara", "fatigue/windedness", 5)]
    assert gains(roll("Difficult Climb", [1, 6], CLIMBER)) == []
    laden = sheet(Timbercraft=50, Endurance=12, personal_fatigue=15)
    assert gains(roll("Felling", [1, 6], laden)) == [("Mara", "fatigue/weariness", 10)]


def test_no_test_takes_fatigue_away():
    assert gains(roll("Felling", [1, 1], sheet(Timbercraft=50, Endurance=12, personal_fatigue=0))) == []


def test_only_the_tasks_own_sr_spares_fatigue():
    assert gains(roll("Difficult Climb (Will 20 SR)", [1, 7, 1], CLIMBER)) == [("Mara", "fatigue/windedness", 5)]


def test_each_of_a_crew_tires_and_an_assistant_does_not():
    ann = sheet("Ann", Timbercraft=50, Endurance=12, personal_fatigue=10)
    assert [amount for *_, amount in gains(roll("Felling by Mara & Ann", [1, 10], CLIMBER, ann))] == [5, 10]
    assert [who for who, *_ in gains(roll("Felling", [1, 10], CLIMBER, ann, assistants=("Ann",)))] == ["Mara"]


def test_two_fell_a_tree_at_most():
    with pytest.raises(Refused, match="2 at most"):
        prepare("Felling", CLIMBER, sheet("Ann"), sheet("Bob"), assistants=("Ann", "Bob"))


def test_all_three_kinds_of_fatigue_are_a_penalty():
    assert prepare("Law", sheet(Law=60, fatigue={"windedness": 5, "weariness": 10, "weakness": 3})).eml == 42


@pytest.mark.parametrize(
    ("rest", "left"),
    [("10m", {"windedness": 15, "weariness": 20}), ("4h", {"weariness": 15}), ("night", {"weariness": 5})],
)
def test_rest_clears_its_share_and_never_weakness(rest, left):
    tired = sheet(fatigue={"windedness": 20, "weariness": 20, "weakness": 5})
    assert rested(tired, RESTS[rest]).fatigue == left | {"weakness": 5}
