"""Campaigns of format 1, which every later release must open whole."""

import sqlite3
from contextlib import closing
from pathlib import Path
from typing import get_args

import pytest

from crosstrain.campaign.entries import ENTRY_KINDS
from crosstrain.game import Result
from tests.campaign.playing import FILE, entries, opened, play, sheet
from tests.running import run

DUMPS = Path(__file__).parent / "format1"
LENGTHS = {"mastery": 24, "fields": 16}


def restore(rules):
    FILE.unlink(missing_ok=True)
    with closing(sqlite3.connect(FILE)) as db:
        db.executescript((DUMPS / f"{rules}.sql").read_text(encoding="utf-8"))


def result(number):
    return play(f"log --entry {number}")["result"]


def test_the_dumps_hold_every_kind_of_entry_and_of_result():
    stored = []
    for rules in LENGTHS:
        restore(rules)
        with opened() as campaign:
            stored += campaign.log.oldest_first()
    assert {entry.kind for entry in stored} == set(ENTRY_KINDS)
    assert {type(entry.roll.result) for entry in stored if entry.roll} == set(get_args(Result))


@pytest.mark.parametrize("rules", LENGTHS)
def test_every_entry_can_be_shown_and_then_undone(rules):
    restore(rules)
    assert len(entries()) == LENGTHS[rules]
    for command in ["log", "log --format markdown", "log --format csv --gm", "export out"]:
        assert run(command).status == 0
    play(*["undo"] * (LENGTHS[rules] - 2))
    with opened() as campaign:
        assert not campaign.game().party


def test_a_d100_campaign_has_its_rolls_sheets_conditions_and_house_rules():
    restore("mastery")
    assert [result(8)[key] for key in ("eml", "roll", "level", "success_value")] == [60, 62, 2, 9]
    assert (result(10)["winner"], result(14)["workshop_rolls"]) == ("first", [1, 9])
    mara = sheet("Mara")
    assert (mara["skills"]["Climbing"], mara["fate_points"], sheet("Odo")["fatigue"]) == (61, 2, 5)
    assert play("odds Sneaking --as Odo")["eml"] == 45
    assert "Grendel" not in run("log --format markdown").out
    assert play("amend --entry 10 --without darkness")["sides"][0]["eml"] == 55  # She was winded then.
    assert [each["skill"] for each in play("develop")["results"]] == ["Stealth"]


def test_a_d20_campaign_has_its_rolls_sheets_and_rulings():
    restore("fields")
    assert [(step["target"], step["roll"]) for step in result(5)["steps"]] == [(13, 15), (12, 2)]
    assert (sheet("Hale")["mojo"], sheet("Hale")["experience"], sheet("Ysolde")["mojo"]) == (10, 1050, 13)
    assert "Hillish" in sheet("Ysolde")["fields"]["Language Science"]["skills"]
    assert play("roll 'Wisdom (Fire Building)' --as Hale")["steps"][0]["target"] == 16
    assert play("cost Natural Science: Botany --as Hale")["cost"] == 11
