import pytest

from crosstrain import Ambiguous, Refused, Unknown
from crosstrain.fields.advancement import find_purchase, level_due, levelled, menu, price, purchased
from crosstrain.fields.character import Field
from crosstrain.fields.growth import with_language_moved
from tests.fields.sheets import RULEBOOK, sheet

HELD = {"War Craft": (2, "Armorer"), "Natural Science": (3, "Botany"), "Gem Craft": (1, "Appraisal")}
BRAM = sheet(HELD, mojo=11, borrowed_field="Gem Craft")


def priced(typed, who=BRAM):
    return price(who, find_purchase(typed, who, RULEBOOK), RULEBOOK)


def buy(typed, who=BRAM):
    return purchased(who, find_purchase(typed, who, RULEBOOK), RULEBOOK)[0]


@pytest.mark.parametrize(
    ("typed", "cost"),
    [
        ("War Craft", 6),
        ("war craft +1", 6),
        ("Natural Science", 7),
        ("War Craft: Bowyer", 5),
        ("War Craft (Bowyer)", 5),
        ("Gem Craft: Gem Cutting", 5),
        ("Natural Science: Weather", 7),
        ("Wood Craft: Carving", 11),
        ("War Art: Tactics", 11),
        ("Elvish Culture: Elvish", 11),
        ("Magical Science: Astrology", 15),
        ("Siege Craft: Rams", 15),
    ],
)
def test_what_mojo_buys(typed, cost):
    assert priced(typed).cost == cost


def test_a_field_is_archetypal_if_it_is_so_for_any_archetype_that_the_character_has():
    assert priced("Natural Science: Weather", sheet(HELD, levels={"Warrior": 1, "Sorceror": 1})).cost == 5


def test_a_price_says_when_an_inferred_entry_decided_it():
    assert "inferred" in priced("Natural Science: Weather").notes[0]
    assert priced("Natural Science").notes == priced("War Craft: Bowyer").notes == ()


@pytest.mark.parametrize(
    ("typed", "error"),
    [("Wood Craft", Refused), ("War Craft: Armorer", Refused), ("Bowyer", Ambiguous), ("Yodelling", Unknown)],
)
def test_what_cannot_be_bought(typed, error):
    with pytest.raises(error):
        priced(typed)


def test_a_purchase_is_paid_from_the_pool_and_recorded():
    after = buy("Wood Craft: Carving")
    assert (after.mojo, after.fields["Wood Craft"], after.bought) == (
        0,
        Field(1, ("Carving",)),
        ("Wood Craft: Carving",),
    )
    with pytest.raises(Refused, match="costs 6 mojo, and Bram has 0"):
        buy("War Craft", after)


def test_the_menu_marks_what_can_be_afforded():
    offers = menu(BRAM, RULEBOOK).data["menu"]
    assert {offer["cost"]: offer["affordable"] for offer in offers} == {5: True, 6: True, 7: True, 11: True, 15: False}


def test_the_native_language_moves_free_once_language_science_is_bought():
    with pytest.raises(Refused):
        with_language_moved(BRAM)
    moved = with_language_moved(buy("Language Science: Elvish"))
    assert moved.fields["Language Science"] == Field(1, ("Elvish", "Hillish"))
    assert moved.fields["Hill Culture"] == Field(2, ("Hill Etiquette",))


@pytest.mark.parametrize(("level", "due_at"), [(1, 1000), (2, 3000), (3, 6000)])
def test_leaving_level_n_takes_n_thousand_more_experience(level, due_at):
    assert not level_due(sheet(level=level, experience=due_at - 1))
    assert f"due level {level + 1}" in level_due(sheet(level=level, experience=due_at))


def test_a_level_gives_ten_mojo_and_the_new_level():
    risen = levelled(BRAM, None)
    assert (risen.level, risen.mojo) == (2, 23)


def test_with_several_archetypes_a_level_must_name_one_and_the_total_level_counts():
    both = levelled(sheet(level=2), "sorcerer")
    assert (both.archetypes, both.mojo) == ({"Warrior": 2, "Sorceror": 1}, 13)
    with pytest.raises(Ambiguous):
        levelled(both, None)
