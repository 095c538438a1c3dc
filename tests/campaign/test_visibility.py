"""What players learn, tested on all that they are given."""

import re

import msgspec
import pytest

from crosstrain.campaign import history, rolling
from crosstrain.campaign.visibility import ALL_PLAYERS, Viewer
from crosstrain.core.dice import Dice
from crosstrain.core.errors import Unknown
from crosstrain.core.request import Request
from tests.campaign.playing import entries, opened, play
from tests.running import run

MARA, ODO = Viewer(character="Mara Tull"), Viewer(character="Odo")


def views(viewer):
    """Of all that followed the import."""
    with opened() as campaign:
        return [shown for _, shown in history.read(campaign, viewer)][1:]


def words_in(shown):
    """Everything in a view but its id and time."""
    return msgspec.json.encode(msgspec.structs.replace(shown, id="", time=None)).decode()


def all_that_players_get():
    with opened() as campaign:
        live = [words_in(shown) for viewer in (MARA, ODO, ALL_PLAYERS) for _, shown in history.read(campaign, viewer)]
    return "\n".join([*live, handouts()])


def handouts():
    return run("log --format markdown").out + run("log --format csv").out


@pytest.mark.parametrize(
    ("test", "visibility"),
    [
        ("Stealth --as Mara", "public"),
        ("Stealth 50", "public"),
        ("Awareness --as Grendel", "secret"),
        ("Climbing by Mara '&' Grendel", "secret"),
        ("Awareness by Grendel vs Stealth 50", "secret"),
        ("Awareness by Grendel vs Stealth by Mara", "public"),
        ("Awareness --as Odo", "verdict"),
        ("Stealth by Mara vs Awareness by Odo", "verdict"),
        ("'Fletching (Metalcraft by Grendel)' --as Mara", "verdict"),
        ("Climbing --as Mara --assist Grendel", "verdict"),
    ],
)
def test_secrecy_needs_no_option(d100, test, visibility):
    assert play("condition add curse -10 --as Odo --secret", f"roll {test}")["visibility"] == visibility


def test_a_public_roll_is_seen_whole_but_without_its_number(d100):
    play("roll Stealth +7 fog --as Mara --dice 43")
    (shown,) = views(ODO)
    assert "fog" in words_in(shown) and "rolled 43" in words_in(shown)
    assert (shown.number, shown.visibility) == (None, None)


def test_a_secret_roll_leaves_no_trace_whatever_is_done_to_it(d100):
    play("roll Stealth --as Mara --secret", "amend Stealth +5 --as Mara", "fate --as Mara --dice 81", *["undo"] * 3)
    assert views(MARA) == views(ALL_PLAYERS) == []


def test_a_private_roll_is_for_its_roller_alone(d100):
    play("roll Stealth +7 fog --as Mara --visibility private")
    assert "fog" in words_in(*views(MARA))
    assert views(ODO) == views(ALL_PLAYERS) == []


def test_privacy_does_not_lay_a_secret_condition_bare(d100):
    play(
        "condition add curse -10 --secret", "roll Stealth --as Mara --visibility private --dice 41", "amend Stealth +5"
    )
    assert [shown.explanation.headline for shown in views(MARA)] == ["Success", "Success"]
    assert views(ODO) == []
    assert "curse" not in all_that_players_get()


@pytest.mark.parametrize(
    "evening",
    [
        [
            "roll 'Stealth SV (Will SR) -5 ambush' --as Mara --dice 91,3",
            "amend --dice 92",
            "fate --dice 40",
            "fate --keep",
            "undo",
        ],
        ["roll Stealth by Mara vs Awareness by Odo --tiebreak --dice 20,20"],
        ["roll Stealth by Mara vs Awareness 45"],
        ["craft Arrows --as Mara --proxy Metalcraft=Odo --dice 41 --wait", "craft --faster 1"],
        ["craft Arrows --as Mara --proxy Metalcraft=Odo --days 3"],
    ],
)
def test_a_d100_verdict_has_no_number_reason_or_level_in_it(d100, evening):
    play("condition add curse -10 --secret", *evening)
    seen = [words_in(shown) for shown in views(MARA)]
    assert len(seen) == len(evening)
    assert not re.search(r"[0-9]|curse|ambush|Marginal|Critical|Masterwork|★|◆", "".join(seen))


def test_a_d20_verdict_tells_failure_and_the_kind_of_success_but_not_the_shortfall(d20):
    play("roll 'Wisdom (Weaponsmith) very difficult' --as Hale --visibility verdict --dice 18", "bid 5")
    seen = views(Viewer(character="Hale"))
    assert [shown.explanation.headline for shown in seen] == ["Failure", "Specific Success"]
    assert not re.search(r"[0-9]|ifficult", "".join(map(words_in, seen)))


def test_a_non_player_character_shows_nothing_of_its_side_in_a_contest(d100):
    play("roll Stealth by Mara vs Awareness by Grendel +3 nose --dice 61,23", "fate --as Grendel --dice 41")
    first, second = views(MARA)
    assert first.explanation.headline == "The opponent wins"
    assert "rolled 61" in words_in(first)
    assert not re.search("Awareness|nose|57|23|Fate|fate|★", words_in(first) + words_in(second))


def test_nothing_that_is_done_to_a_non_player_character_names_it_to_players(d100):
    done = [
        "roll Difficult Climb --all --npcs --dice 41,9,41,9,41,9",
        "roll Stealth by Mara vs Awareness by Grendel",
        "roll 'Fletching (Metalcraft by Grendel)' --as Mara",
        "rest night",
        "award --fate 1 --all --npcs",
        "condition add wounded -10 --as Grendel",
        "condition remove wounded",
        "set Climbing 30 --as Grendel",
        "flag Climbing --as Grendel",
        "flag Climbing --as Mara",
        "develop",
        "import party --replace",
        "remove Grendel",
    ]
    play(*done)
    assert not re.search("Grendel|wounded|NPC", all_that_players_get())
    play(*["undo"] * (len(entries()) - 1))
    assert not re.search("Grendel|wounded|NPC", all_that_players_get())
    assert "Grendel" in run("log --format markdown --gm").out


def test_a_roll_amended_to_secret_takes_its_earlier_entries_with_it(d100):
    play("roll Awareness -5 ambush --as Mara", "amend --dice 41", "amend --visibility secret")
    assert views(MARA) == []
    assert [entry["visibility"] for entry in entries()[1:]] == ["secret"] * 3


def test_a_roll_that_is_shown_again_shows_only_its_latest_wording(d100):
    play("roll Awareness -5 ambush --as Mara", "amend --secret", "amend Awareness -5 --entry 2 --visibility public")
    assert len(views(MARA)) == 1
    assert "ambush" not in all_that_players_get()


def test_undoing_the_amendment_that_showed_a_roll_hides_it_again(d100):
    play("roll Awareness --as Grendel", "amend --entry 2 --visibility public")
    assert len(views(MARA)) == 1
    assert play("undo")["visibility"] == "secret"
    assert views(MARA) == []


def test_an_amendment_that_brings_in_a_secret_hides_the_roll(d100):
    assert play("roll Awareness --as Mara", "amend Awareness by Grendel")["visibility"] == "secret"


def test_the_gm_is_told_what_a_public_roll_reveals_and_a_corrected_die_leaves_it_public(d100):
    revealed = play("condition add curse -10 --secret", "roll Stealth --as Mara --visibility public")
    assert "players see the secret condition" in revealed["reminders"][0]
    assert play("amend --dice 41")["visibility"] == "public"


@pytest.mark.parametrize(
    "slip", ["roll Awareness -5 ambush --as Mara", "condition add ambush -5", "add ambush Stealth 50"]
)
def test_what_was_entered_in_the_open_and_undone_is_left_out_of_the_handouts(d100, slip):
    play(slip)
    assert "ambush" in handouts()
    play("undo")
    assert "ambush" not in handouts()
    assert "(undone)" in run("log --format markdown --gm").out


def test_a_player_can_neither_call_on_a_non_player_character_nor_ask_to_see_a_secret(d100):
    play("condition add curse -10 --secret")
    with opened() as campaign:
        with pytest.raises(Unknown):
            rolling.roll(campaign, Request("Fletching (Metalcraft by Grendel)", "Mara"), Dice(), by_player=True)
        receipt = rolling.roll(campaign, Request("Stealth", "Mara"), Dice(), "public", by_player=True)
    assert receipt.entry.visibility == "verdict"
