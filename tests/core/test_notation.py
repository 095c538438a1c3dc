from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crosstrain import Malformed
from crosstrain.core.errors import Misworded
from crosstrain.core.notation import Modifier, Rated, Secondary, Side, Vocabulary, parse, spell

D100 = Vocabulary(["Metalcraft", "Trial by Fire"], ["Tom and Jerry"])
D20 = Vocabulary(["Herbs & Spices", "Easy Listening"], difficulties=True)

names = st.sampled_from(
    ["Law", "War Craft: Bowyer", "Trial by Fire", '"vs 2"', "Éa's Way", "Ropes/Knots", "Half-Truth"]
)
marks = ["", " 12", " 60 ML", " by Ann", " by Ann & Guard 2", ' by "by"']
options = st.builds(str.__add__, names, st.sampled_from(marks))
secondaries = st.builds(
    lambda some, mark: " or ".join(some) + mark,
    st.lists(options, min_size=1, max_size=2),
    st.sampled_from(["", " SR", " SR +1 SV", " minor"]),
)
reasons = st.lists(
    st.sampled_from(["dark", "by", "or", ",", "SV", "3", "(wet)", '"-1 vs"', "very", "%", "&"]), max_size=3
)
modifiers = st.builds(
    lambda amount, sv, words: f" {amount:+d}{sv} {' '.join(words)}",
    st.integers(-99, 99),
    st.sampled_from(["", " SV"]),
    reasons,
)
sides = st.builds(
    lambda tested, sv, some, more: tested + sv + (f" ({', '.join(some)})" if some else "") + "".join(more),
    options,
    st.sampled_from(["", " SV"]),
    st.lists(secondaries, max_size=2),
    st.lists(modifiers, max_size=2),
)
pieces = st.sampled_from(
    [*'(),&"+-:%', " ", " ", "Law", "by", "or", "vs", "SV", "SR", "ML", "very", "easy", "major", "7", "Easy Listening"]
)


def test_a_test_is_the_tested_thing_its_secondaries_and_then_its_modifiers():
    assert parse("Fletching 62 SV (Metalcraft by Ann & Bob, Will or Aura 14 SR +1 SV) -20 poor light +2 SV").sides == (
        Side(
            Rated("Fletching", 62),
            sv=True,
            secondaries=(
                Secondary((Rated("Metalcraft", by=("Ann", "Bob")),)),
                Secondary((Rated("Will"), Rated("Aura", 14)), roll=True, reward=1),
            ),
            modifiers=(Modifier(-20, "poor light"), Modifier(2, unit="SV")),
        ),
    )


@pytest.mark.parametrize(
    ("typed", "standard"),
    [
        ("Law sv 60", "Law 60 SV"),
        ("Law(Will,Aura sr)-20dark", "Law (Will, Aura SR) -20 dark"),
        ("Law\u00a0(Will • Aura) − 20 “wet, -1”", 'Law (Will, Aura) -20 "wet, -1"'),
        ("Law 60% –20%", "Law 60 -20"),
        ("Law, -20 dark, +10 rope", "Law -20 dark +10 rope"),
        ("Law (Will) (Aura) versus Law", "Law (Will, Aura) vs Law"),
        ("Law (Language (Sylvan) 40)", "Law (Language: Sylvan 40)"),
        ("Law by Ann and Bob", "Law by Ann & Bob"),
    ],
)
def test_a_test_prints_back_in_one_standard_form(typed, standard):
    assert str(parse(typed)) == standard


def test_a_reason_runs_to_the_next_sign_or_vs():
    first, second = parse("Law -10 blinded by sun or rain (for 2 days) +5 hat vs Law").sides
    assert [modifier.reason for modifier in first.modifiers] == ["blinded by sun or rain (for 2 days)", "hat"]
    assert second == Side(Rated("Law"))


def test_a_difficulty_ends_a_reason_only_in_the_game_that_has_difficulties():
    assert parse("Agility -1 injury very easy", D20).sides[0].difficulty == "Very Easy"
    assert parse("Agility -1 injury very easy", D100).sides[0].modifiers[0].reason == "injury very easy"


def test_known_names_match_before_keywords():
    assert parse("trial by fire by Tom and Jerry", D100).sides[0].tested == Rated(
        "trial by fire", by=("Tom and Jerry",)
    )
    assert parse("Wisdom (Easy Listening, Herbs & Spices)", D20).sides[0].difficulty == ""


@pytest.mark.parametrize("name", ["Trial by Fire", "Area 51", "Hide (Deer)", "SV", "Tom's Way"])
def test_any_name_can_be_spelt_so_that_it_reads_back_as_one(name):
    assert parse(str(Rated(spell(name)))).sides[0] == Side(Rated(name))


@pytest.mark.parametrize(
    ("text", "position", "words"),
    [
        ("", 0, "expected a name"),
        ("Law (Will", 9, '")"'),
        ("Law (Will,)", 10, "expected a name"),
        ("Law 60 70", 7, "Only one number"),
        ("Law vs Law vs Law", 11, "cannot stand here"),
        ("Law (Will +1 SV)", 10, "SR"),
        ("Law 6.5", 4, "whole"),
        ("Law -10000", 4, "9,999"),
        ('Law -1 "wet', 7, "never closed"),
        ("Law -20 dark (Metalcraft)", 13, "Parentheses go before"),
    ],
)
def test_a_syntax_error_points_at_the_place_and_says_what_could_stand_there(text, position, words):
    with pytest.raises(Misworded) as raised:
        parse(text, D100)
    assert raised.value.position == position
    assert words in raised.value.cause


@pytest.mark.parametrize(("vocabulary", "own", "other"), [(D100, '"SV"', "difficulty"), (D20, "difficulty", '"SV"')])
def test_a_syntax_error_offers_only_its_own_games_words(vocabulary, own, other):
    with pytest.raises(Misworded) as raised:
        parse("Agility 12 hard", vocabulary)
    assert own in raised.value.cause
    assert other not in raised.value.cause


def test_a_test_is_limited_to_a_thousand_characters():
    assert parse("a" * 1000).sides[0].tested.name == "a" * 1000
    with pytest.raises(Malformed, match="1,000"):
        parse("a" * 1001)


@given(st.lists(sides, min_size=1, max_size=2).map(" vs ".join))
def test_a_printed_test_parses_back_to_itself(text):
    test = parse(text, D100)
    assert parse(str(test), D100) == test


@settings(max_examples=300)
@given(st.lists(pieces, max_size=8), st.sampled_from([" ", ""]), st.sampled_from([D100, D20]))
def test_whatever_jumble_parses_prints_back_to_itself(jumble, gap, vocabulary):
    test = None
    with suppress(Malformed):
        test = parse("Law " + gap.join(jumble), vocabulary)
    assert test is None or parse(str(test), vocabulary) == test
