from collections import Counter, defaultdict
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from crosstrain import Barred
from crosstrain.core.answer import as_json
from crosstrain.mastery.odds import Step, steps
from tests.brute_force import chances, every_result, in_proportion
from tests.mastery.sheets import ABLE, RULEBOOK, prepare, sheet, with_facts

POOL_TARGETS = {"food_days": 1, "boosts": 3, "insights": 3, "successes": 6}  # As `with_facts` and ABLE have them.


def results_of(prepared):
    """Every face of the d100 and of any SR. Five d10s are too many for that, so a pool's die succeeds or fails."""

    def ways(role, sides):
        effect = role.split()[1]
        if target := POOL_TARGETS.get(effect):
            return [(target, Fraction(target, 10)), (target + 1, 1 - Fraction(target, 10))]
        if effect == "rounds":  # No odds are given of it.
            return [(1, 1)]
        return [(face, Fraction(1, sides)) for face in range(1, sides + 1)]

    def graded(faces, chance):
        wanted = []
        result = prepared.grade(lambda role, sides: faces.get(role) or wanted.append((role, sides)) or 1, {})
        if not wanted:
            yield result, chance
        for role, sides in wanted[:1]:
            for face, share in ways(role, sides):
                yield from graded(faces | {role: face}, chance * share)

    return list(graded({}, Fraction(1)))


def effects_of(results, task):
    found = defaultdict(dict)
    for name in (effect.name for effect in task.effects if effect.odds):
        if arisen := [(result, chance) for result, chance in results if name in result.effects]:
            found[name] = chances(arisen, lambda result: result.effects[name])  # noqa: B023
    return found


@pytest.mark.parametrize("name", [name for name, task in RULEBOOK.tasks.items() if task.effects])
@settings(max_examples=2)
@given(ml=st.integers(61, 99), amount=st.integers(-50, 10))
def test_the_odds_of_each_effect_equal_brute_force(name, ml, amount):
    who = replace(ABLE, mls=dict.fromkeys(ABLE.mls, ml) | {"Mathematics": 64})
    prepared = prepare(f"{with_facts(name)} {amount:+d}", who)
    assert prepared.odds().effects == effects_of(results_of(prepared), prepared.task) != {}


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("Sneaking 66 vs Awareness 43", {}),
        ("Awareness 91 vs Disguise 38 [type]", {}),
        ("Fear 13 vs Will 9", {"basic": True}),
    ],
)
def test_the_odds_of_a_contests_effects_equal_brute_force(text, options):
    prepared = prepare(text, **options)
    assert prepared.odds().effects == effects_of(list(every_result(prepared)), prepared.reader.task)


def test_true_and_false_are_written_as_json_has_them():
    assert as_json(prepare("Smell 40").odds())["effects"] == {"noticed": {"true": "2/5", "false": "3/5"}}


def test_the_odds_show_the_mean_of_a_number():
    assert prepare("Blood Loss 10").odds().explain().headline.startswith("Points: 1.5 on average")


@pytest.mark.parametrize(
    "text",
    [
        "Difficult Climb [sheer]",
        "Distance Swim [slow, wind 4] -1 SV",
        "Catching Fish [poor]",
        "Picking a Lock [complexity 2]",
        "Law SV -5 SV",
        "Fear",
    ],
)
def test_the_steps_of_a_track_equal_brute_force(text):
    def step(result):
        return Step(result.progress, sum(change.amount for change in result.changes), result.setbacks)

    prepared = prepare(text, ABLE)
    assert in_proportion(steps(prepared)) == chances(results_of(prepared), step)
    assert len({Counter(steps(prepared.after(fatigue))).total() for fatigue in (0, 15, 60)}) == 1


def test_a_later_test_is_as_if_it_were_prepared_then():
    for fatigue, jams in product((0, 7, 50), (0, 1, 2)):
        tired = replace(ABLE, fatigue={"windedness": fatigue})
        for text in ("Difficult Climb [sheer]", "Picking a Lock [complexity 2, jams {}]"):
            assert steps(prepare(text.format(0), ABLE).after(fatigue, jams)) == steps(prepare(text.format(jams), tired))


def test_there_is_no_later_test_once_it_is_barred_or_the_swimmer_goes_under():
    assert prepare("Picking a Lock 60 [complexity 2]").after(setbacks=2) is None
    assert prepare("Distance Swim", sheet(Swimming=20)).after(fatigue=21) is None
    with pytest.raises(Barred):
        prepare("Picking a Lock 60 [complexity 2, jams 2]")
