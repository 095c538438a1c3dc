import pytest

from crosstrain import Refused
from crosstrain.mastery.development import developed, flaggable
from tests.mastery.sheets import RULEBOOK, sheet


def lawyer(ml, **more):
    return sheet(Reasoning=10, Will=10, Law=ml, **more)


def after(who, face):
    return developed(who, lambda role, sides: face, RULEBOOK)[0]


@pytest.mark.parametrize(("face", "ml"), [(50, 60), (51, 61)])
def test_d100_and_skill_base_above_the_ml_raises_it_by_one_and_the_flag_clears_either_way(face, ml):
    grown = after(lawyer(60, flagged=frozenset({"Law"})), face)
    assert (grown.mls["Law"], grown.flagged) == (ml, frozenset())


@pytest.mark.parametrize(("face", "ml"), [(99, 99), (100, 100)])
def test_a_skill_with_no_skill_base_rolls_the_d100_alone_and_has_no_cap(face, ml):
    assert after(sheet(Alchemy=99, flagged=frozenset({"Alchemy"})), face).mls["Alchemy"] == ml


def test_a_sheet_above_seven_times_the_skill_base_is_kept_as_it_is():
    assert after(lawyer(75, flagged=frozenset({"Law"})), 100).mls["Law"] == 75


def test_a_skill_can_be_flagged_only_below_seven_times_its_skill_base():
    assert flaggable(lawyer(69), "law", RULEBOOK) == "Law"
    with pytest.raises(Refused, match="= 70"):
        flaggable(lawyer(70), "Law", RULEBOOK)


@pytest.mark.parametrize(("typed", "why"), [("Will", "attribute"), ("Fletching", "no mastery"), ("Law", "already")])
def test_only_a_mastered_skill_is_flagged_and_only_once(typed, why):
    with pytest.raises(Refused, match=why):
        flaggable(lawyer(50, flagged=frozenset({"Law"})), typed, RULEBOOK)
