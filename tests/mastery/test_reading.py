import pytest

from crosstrain import Malformed
from crosstrain.mastery.reading import corrected
from crosstrain.mastery.sheet import from_document
from tests.mastery.sheets import RULEBOOK, RULES, sheet


def test_names_are_filed_as_the_catalogue_spells_them():
    document = {
        "name": "Mara",
        "attributes": {"dex": 14},
        "skills": {"FLTCH": 62, "Script(Lakaise)": 40, "Juggling": 9},
    }
    mara, _ = from_document(document, RULEBOOK)
    assert (mara.scores, mara.mls) == ({"Dexterity": 14}, {"Fletching": 62, "Script: Lakaise": 40, "Juggling": 9})


def test_every_fault_of_a_sheet_is_named_at_once():
    document = {"name": "Mara", "attributes": {"Luck": 9}, "skills": {"Will": 50, "Law": 1, "law": 2}}
    with pytest.raises(Malformed, match=r"(?s)3 faults.*Law is given twice.*Luck.*Will is an attribute"):
        from_document(document, RULEBOOK)


def test_a_likely_slip_is_kept_and_pointed_out():
    mara, (_, remark) = from_document({"name": "Mara", "skills": {"Flecthing": 62}}, RULEBOOK)
    assert mara.mls == {"Flecthing": 62}
    assert "Was Fletching meant?" in remark


def test_a_correction_writes_each_number_and_says_what_it_was():
    mara, changes = corrected(sheet(Law=50), "law 60; Dexterity: 14, weariness 5, personal fatigue 10", RULEBOOK)
    assert mara == sheet(Law=60, Dexterity=14, fatigue={"weariness": 5}, personal_fatigue=10)
    assert changes[:2] == ["Law 60 (was 50)", "Dexterity 14"]


@pytest.mark.parametrize("text", ["Law 50, law 60", "Dexterity 62 ML", "Law"])
def test_a_correction_that_cannot_be_kept_is_malformed(text):
    with pytest.raises(Malformed):
        corrected(sheet(), text, RULEBOOK)


def test_the_sheet_shows_what_each_rating_lends():
    shown = RULES["mastery"].sheet(sheet(Law=72, Fletching=0, fate={"general": 1, "Law": 2}, fatigue={"weakness": 5}))
    assert shown.explanation.headline == "Fatigue 5 (5 weakness) · Fate 2 Law, 1 general · Move 45 of 50"
    assert shown.explanation.parts[0].grid.rows == (
        ("Fletching", "0", "0", "bars", "", "", "none"),
        ("Law", "72", "7", "+10", "", "", "Professional"),
    )


def test_a_flag_on_a_skill_with_no_mastery_is_not_legal():
    assert RULES["mastery"].check(sheet(Law=50, flagged=frozenset({"Law"}))).data["legal"]
    assert not RULES["mastery"].check(sheet(flagged=frozenset({"Law"}))).data["legal"]
