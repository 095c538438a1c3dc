import csv
import io

import pytest

from crosstrain.campaign import history
from crosstrain.campaign.visibility import Viewer
from tests.campaign.playing import opened, play
from tests.running import run


def numbers(options):
    return [entry["entry"] for entry in play(f"log {options}")["entries"]]


def rows(options=""):
    return list(csv.DictReader(io.StringIO(run(f"log --format csv {options}").out)))


def test_the_log_is_filtered_by_character_and_kind_and_then_cut_to_its_last_entries(d100):
    play("roll Stealth --as Mara", "roll Stealth --as Odo", "set Stealth 61 --as Mara", "roll Stealth --as Mara")
    assert numbers("--as Mara") == [1, 2, 4, 5]
    assert numbers("--kind roll") == [2, 3, 5]
    assert numbers("--as Mara --kind roll --kind import --last 2") == [2, 5]
    assert numbers("--last 0") == []
    assert numbers(f"--last {10**30}") == [1, 2, 3, 4, 5]


def test_a_log_longer_than_a_page_is_read_without_gap_or_repeat(d100, monkeypatch):
    monkeypatch.setattr("crosstrain.campaign.entries.LARGEST_PAGE", 4)
    play(*["roll Stealth 50"] * 20)
    assert numbers("") == list(range(1, 22))
    assert numbers("--last 19") == list(range(3, 22))


def test_for_players_last_counts_only_what_they_see_and_no_number_shows_a_gap(d100):
    play("roll Stealth --as Mara", "roll Awareness --as Grendel", "roll Stealth --as Odo", "roll Stealth 50 --secret")
    seen = rows("--last 2")
    assert [row["test"] for row in seen] == ["Mara Tull · Stealth", "Odo · Stealth"]
    assert not any(row["entry"].isdigit() for row in seen)
    assert [(row["entry"], row["marks"]) for row in rows("--last 2 --gm")] == [("4", ""), ("5", "secret")]


@pytest.mark.parametrize("name", ["=1+1", "+1+a", "@SUM(A1)", "\t=cmd", "\uff1d1+1", "a;=1+1", 'a; "=1+1'])
def test_no_text_becomes_a_formula_even_where_cells_are_split_at_semicolons(d100, name):
    assert run(["add", name, "Stealth 50"]).status == 0
    pieces = [piece for row in rows() for cell in row.values() for piece in cell.split(";")]
    assert any(name[-3:] in piece for piece in pieces)
    assert not [piece for piece in pieces if piece.lstrip(' \t"').startswith(("=", "+", "-", "@", "\uff1d"))]


def test_a_name_stays_text_in_the_recap(d100):
    assert run(["add", "<b>*Wat*</b> [x](http://y)", "Stealth 50"]).status == 0
    assert r"\<b\>\*Wat\*\</b\> \[x\](http:\//y) joins" in run("log --format markdown").out


def test_the_ledger_accounts_for_every_point_of_mojo(d20):
    play("award --mojo 3 --all", "roll Strength --as Hale --dice 16", "bid 5", "buy War Craft --as Hale", "undo")
    ledger = play("ledger --as Hale")["ledger"]
    assert [(line["change"], line["mojo"]) for line in ledger] == [(12, 12), (3, 15), (-2, 13), (-6, 7), (6, 13)]
    assert "War Craft" in ledger[3]["reason"]


def test_a_players_ledger_shows_a_secret_bids_cost_and_nothing_of_its_roll(d20):
    play("roll Strength -1 trap --as Hale --secret --dice 16", "bid 5 --as Hale")
    with opened() as campaign:
        ledger = history.mojo_ledger(campaign, "Hale", Viewer(character="Hale")).data["ledger"]
    assert ledger[-1] == {"change": -3, "mojo": 9, "reason": "The Guide"}
