import pytest

from crosstrain import Malformed
from crosstrain.fields.abilities import ABILITIES
from crosstrain.fields.character import Field
from crosstrain.fields.reading import corrected, from_document
from tests.fields.sheets import RULEBOOK, RULES, sheet

BRAM = {"name": "Bram", "archetype": "Warrior", "abilities": dict.fromkeys(ABILITIES, 10)}


def read(**changes):
    return from_document(BRAM | changes, RULEBOOK)[0]


def test_the_catalogue_has_the_games_31_fields():
    assert len(RULEBOOK.fields) == 31


def test_names_are_filed_as_the_catalogue_spells_them():
    who = read(archetype="sorcerer", species="half elf", fields={"metal craft": {"bonus": 1, "skills": ["blacksmith"]}})
    assert (who.archetype, who.species, who.fields) == (
        "Sorceror",
        "Half-Elf",
        {"Metal Craft": Field(1, ("Blacksmithing",))},
    )


@pytest.mark.parametrize(
    ("changes", "fault"),
    [
        ({"archetype": "Warior"}, "Did you mean Warrior"),
        ({"archetype": ""}, '"archetype" is missing'),
        ({"abilities": {"Strength": 10}}, "Wisdom is missing"),
        ({"fields": {"Cooking": {"bonus": 1}}}, "its kind"),
        ({"fields": {"War Carft": {"bonus": 1}}}, "Did you mean War Craft"),
        ({"levels": {"Thief": 2}}, "none for Warrior"),
        ({"level": 2, "levels": {"Warrior": 3}}, "Give only one"),
    ],
)
def test_a_sheet_that_cannot_be_read_names_its_fault(changes, fault):
    with pytest.raises(Malformed, match=fault):
        read(**changes)


def test_a_correction_sets_an_ability_a_saving_roll_a_bonus_or_a_pool():
    who, changes = corrected(sheet({"War Craft": (2, "Armorer")}), "str 16, Health 9, War Craft +3, mojo 5")
    assert who == sheet({"War Craft": (3, "Armorer")}, Strength=16, saves={"Health": 9}, mojo=5)
    assert changes[2] == "War Craft 3 (was 2)"


def test_the_list_of_skills_says_which_fields_teach_one_and_which_are_archetypal():
    assert RULES["fields"].lists(sheet())["skills"].answer("skills", ["weather"]).data["skills"] == [
        {
            "name": "Weather",
            "fields": ["Natural Science", "Sea Craft", "Survival Craft"],
            "archetypal": ["Survival Craft"],
            "held": False,
        }
    ]
