import pytest

from crosstrain import Ambiguous, Malformed, Party, Unknown
from crosstrain.core.character import Character
from crosstrain.core.names import pick, proper, same, slips

PARTY = Party.of(
    [
        Character(name="Chéleb Rhýddýn", aliases=("the Fletcher",)),
        Character(name="Ann Lee"),
        Character(name="Ann Roe"),
        Character(name="Annika"),
        Character(name="Lurker", npc=True),
    ]
)


@pytest.mark.parametrize(("typed", "name"), [("AEgir", "Ægir"), ("gudrun", "Guðrún"), ("war  craft", "WarCraft")])
def test_letter_case_accents_and_spacing_never_matter(typed, name):
    assert same(typed, [name]) == name


@pytest.mark.parametrize("typed", ["Stelth", "Steatlh", "Stealthy", "Steelth"])
def test_a_slip_is_one_edit_or_swap_from_a_long_name(typed):
    assert slips(typed, ["Stealth"]) == ["Stealth"]


@pytest.mark.parametrize(("typed", "name"), [("Tealth", "Stealth"), ("Stlth", "Stealth"), ("Mele", "Melee")])
def test_a_new_first_letter_two_edits_or_a_short_name_make_no_slip(typed, name):
    assert slips(typed, [name]) == []


def test_one_of_a_closed_list_is_picked_by_a_unique_beginning():
    assert pick("ma", ["mastery", "fields"], "rule set") == "mastery"
    with pytest.raises(Unknown, match="Choose from mastery or fields"):
        pick("go", ["mastery", "fields"], "rule set")


def test_a_name_loses_its_control_characters_and_cannot_be_empty():
    assert proper("Ann\x1b\u202e\n Lee") == "Ann Lee"
    with pytest.raises(Malformed):
        proper("\x00 ")


@pytest.mark.parametrize("typed", ["cheleb rhyddyn", "Rhyddyn", "the fletcher", "Fletcher", "Ch"])
def test_a_character_is_found_by_full_name_any_word_an_alias_or_a_unique_beginning(typed):
    assert PARTY[typed].name == "Chéleb Rhýddýn"


def test_a_name_that_fits_several_is_ambiguous_and_a_whole_word_beats_a_beginning():
    with pytest.raises(Ambiguous, match=r"Ann Lee or Ann Roe\."):
        PARTY["Ann"]


def test_a_party_is_a_mapping():
    assert ("Lee" in PARTY, "Ann" in PARTY, PARTY.get("Zed"), len(PARTY)) == (True, False, None, 5)


def test_a_short_name_is_the_first_word_only_where_that_finds_the_character():
    assert [PARTY.short_name(name) for name in ("Chéleb Rhýddýn", "Ann Lee")] == ["Chéleb", "Ann Lee"]


def test_players_are_not_even_offered_the_name_of_an_npc():
    with pytest.raises(Unknown) as raised:
        PARTY.players()["Lurkr"]
    assert "Lurker" not in str(raised.value)


def test_a_party_is_limited_to_five_thousand():
    with pytest.raises(Malformed, match="5,000"):
        Party.of(Character(name=str(number)) for number in range(5001))
