from pathlib import Path

import pytest

import crosstrain
from tests.campaign.playing import D20, D100, entries, failure, opened, play, sheet
from tests.running import run


@pytest.mark.parametrize("rules", ["mastery", "fields"])
def test_a_demo_campaign_holds_the_sample_party(rules):
    play(f"init vale --demo --rules {rules}")
    with opened() as campaign:
        assert dict(campaign.game().party) == dict(crosstrain.load("demo", rules=rules))


def test_one_bad_file_lets_none_in(d100):
    Path("good.toml").write_text('name = "Wat"\nrules = "mastery"')
    Path("bad.toml").write_text('name = "Tib')
    assert "bad.toml" in failure("import good.toml bad.toml", "malformed")


def test_an_import_lists_what_it_skipped_and_why(d100):
    Path("more").mkdir()
    Path("more/wat.toml").write_text('name = "Wat"\nrules = "mastery"')
    Path("more/hale.toml").write_text(D20["Hale"])
    Path("more/notes.md").write_text("# The inn")
    imported = play("import more")
    reasons = {Path(each["file"]).name: each["reason"] for each in imported["skipped"]}
    assert (imported["imported"], sorted(reasons)) == (["Wat"], ["hale.toml", "notes.md"])
    assert "fields rules" in reasons["hale.toml"]
    assert "no character of the mastery rules" in failure("import more/hale.toml", "malformed")


def test_two_different_sheets_of_one_name_are_not_chosen_between(d100):
    Path("other.toml").write_text(D100["Odo"].replace("70", "71"))
    assert "other.toml" in failure("import party other.toml --replace", "ambiguous")


def test_a_character_is_replaced_only_when_asked_and_then_wholly(d100):
    play("set Guile 50 --as Odo")
    assert "--replace" in failure("import party/Odo.toml")
    play("import party/Odo.toml --replace")
    assert "Guile" not in sheet("Odo")["skills"]
    play("undo")
    assert sheet("Odo")["skills"]["Guile"] == 50


def test_replacing_a_non_player_character_does_not_bring_it_into_the_open(d100):
    assert play("add Grendel Awareness 60 --replace")["visibility"] == "secret"
    assert play("roll Awareness --as Grendel")["visibility"] == "secret"
    assert play("set --player --as Grendel", "roll Awareness --as Grendel")["visibility"] == "public"


def test_a_removed_character_takes_its_conditions_stays_in_the_log_and_can_come_back(d100):
    play("condition add lame -10 --as Odo", "remove Odo")
    failure("sheet --as Odo", "unknown")
    failure("condition remove lame", "unknown")
    assert [entry["kind"] for entry in play("log --as Odo")["entries"]] == ["import", "condition", "remove"]
    assert play("undo", "odds Climbing --as Odo")["eml"] == 30


@pytest.mark.parametrize("words", ["", "Stealth 50 --npc"])
def test_set_takes_ratings_or_a_change_of_player_but_not_both(d100, words):
    assert "Say what to set" in failure(f"set {words} --as Odo", "malformed")


@pytest.mark.parametrize(
    ("game", "evening"),
    [
        (
            "d100",
            [
                "roll Difficult Climb --as Mara --dice 41,9",
                "flag Stealth --as Mara",
                "award --fate 1 --skill Stealth --all",
            ],
        ),
        (
            "d20",
            [
                "buy Language Science: Elvish --as Hale",
                "move-language --as Hale",
                "award --level --archetype Thief --all",
            ],
        ),
    ],
)
def test_an_export_reads_back_as_the_same_characters(request, game, evening):
    request.getfixturevalue(game)
    play(*evening, "export out")
    with opened() as campaign:
        assert dict(crosstrain.load("out")) == dict(campaign.game().party)
    assert len(entries()) == 4


def test_an_export_writes_nothing_if_one_file_is_in_the_way(d100):
    Path("out").mkdir()
    Path("out/Odo.toml").write_text("mine")
    assert "--replace" in failure("export out")
    assert [path.read_text() for path in Path("out").iterdir()] == ["mine"]
    play("export out --replace")
    assert len(crosstrain.load("out")) == 3


def test_no_name_steers_a_file_out_of_the_folder_or_onto_anothers(folder):
    names = ["../up", "a/b", "a\\b", "a:b", "..", "CON", "x" * 199 + "1", "x" * 199 + "2"]
    play("init vale")
    for name in names:
        assert run(["add", name, "Stealth 50"]).status == 0
    play("export deep/out")
    assert {path.parent for path in folder.rglob("*.toml")} == {folder / "deep" / "out"}
    assert sorted(crosstrain.load("deep/out")) == sorted(names)
