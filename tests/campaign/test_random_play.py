"""Random evenings, in which whatever is done can be undone."""

import shutil
import tempfile
from collections import Counter
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from crosstrain.campaign import advancing, conditions, correcting, history, revising, rolling, roster
from crosstrain.campaign.advancing import Award
from crosstrain.campaign.campaign import Campaign
from crosstrain.campaign.standing import Target
from crosstrain.campaign.state import TABLE
from crosstrain.campaign.visibility import ALL_PLAYERS
from crosstrain.core.dice import Dice
from crosstrain.core.errors import Ambiguous, Barred, Refused, Unknown
from crosstrain.core.request import Request
from tests.campaign.playing import FILE, start

dice = st.integers(0, 999).map(lambda seed: Dice(seed=seed))
amounts = st.integers(-3, 6).filter(bool)
steps_back = st.integers(0, 6)
people = st.integers(0, 2)


class Evening(RuleBasedStateMachine):
    """A refusal is part of play. Any other error fails the test, as would a sheet that could not be stored."""

    def __init__(self, played):
        super().__init__()
        self.played = played
        self.campaign = Campaign.open(Path(shutil.copy(FILE, tempfile.mkdtemp(dir="."))))
        self.campaign.store.rows("PRAGMA synchronous = OFF")
        self.sheets = list(self.campaign.game().party.values())
        self.first = self.state()

    def state(self):
        return dict(self.campaign.game().party), self.campaign.state.of(TABLE)

    def act(self, action, *arguments, **options):
        with suppress(Refused, Barred, Unknown, Ambiguous):
            if receipt := action(self.campaign, *arguments, **options):
                self.played[receipt.entry.kind] += 1

    def name(self, who):
        return self.sheets[who].name

    def entry(self, back):
        return max(2, self.campaign.log.latest_number() - back)

    def make_roll(self, who, test, dice):
        self.act(rolling.roll, Request(self.tests[test], self.name(who)), dice)

    @rule(who=people, test=st.integers(0, 2), dice=dice)
    def roll(self, who, test, dice):
        self.make_roll(who, test, dice)

    @rule(who=people, test=st.integers(0, 2), dice=dice)
    def amend(self, who, test, dice):
        self.act(correcting.amend, Target(who=self.name(who)), Request(self.tests[test]), dice)

    @rule(back=steps_back)
    def undo(self, back):
        self.act(correcting.undo, self.entry(back))

    @rule(who=people, amount=amounts, secret=st.booleans(), lifted=st.booleans())
    def condition(self, who, amount, secret, lifted):
        if lifted:
            self.act(conditions.remove_condition, "chill", self.name(who))
        self.act(conditions.add_condition, "chill", amount, self.name(who), secret=secret)

    @rule(who=people, returns=st.booleans())
    def come_or_go(self, who, returns):
        if returns:
            self.act(roster.admit, [self.sheets[who]], replace=True)
        else:
            self.act(roster.remove, self.name(who))

    @invariant()
    def no_pool_is_below_zero(self):
        for sheet in self.campaign.game().party.values():
            assert min(self.pools(sheet), default=0) >= 0

    def teardown(self):
        with self.campaign as campaign:
            assert not any("Grendel" in repr(shown) for _, shown in history.read(campaign, ALL_PLAYERS))
            while campaign.log.latest_standing().number > 1:
                correcting.undo(campaign)
            assert self.state() == self.first


class D100Evening(Evening):
    tests = ("Difficult Climb", "Awareness", "Climbing vs Climbing by Odo")

    def pools(self, sheet):
        return [*sheet.fate.values(), *sheet.fatigue.values()]

    @rule(who=people, test=st.integers(0, 2), dice=dice, spend=st.none() | st.booleans())
    def roll_and_call_on_fate(self, who, test, dice, spend):
        self.make_roll(who, test, dice)
        self.act(revising.try_fate, Target(who=self.name(who)), dice, spend=spend)

    @rule(dice=dice, spend=st.booleans())
    def choose(self, dice, spend):
        self.act(revising.choose_fate, Target(), dice, spend)

    @rule(who=people, amount=amounts)
    def award(self, who, amount):
        self.act(advancing.award, self.name(who), Award(fate=amount))

    @rule(length=st.sampled_from(["10m", "night"]))
    def rest(self, length):
        self.act(advancing.rest, length)

    @rule(who=people, dice=dice)
    def develop(self, who, dice):
        self.act(advancing.flag, self.name(who), ["Climbing"])
        self.act(advancing.develop, None, dice)


class D20Evening(Evening):
    tests = ("Strength -5", "Strength (Weaponsmith, Brewing) -5", "Wisdom (Food Craft: Fire Building)")

    def pools(self, sheet):
        return [sheet.mojo, sheet.experience]

    @rule(who=people, test=st.integers(0, 2), dice=dice, mojo=st.integers(1, 14))
    def roll_and_bid(self, who, test, dice, mojo):
        self.make_roll(who, test, dice)
        self.act(revising.bid, Target(who=self.name(who)), mojo, dice)

    @rule(amount=amounts, level=st.booleans())
    def award(self, amount, level):
        self.act(advancing.award, None, Award(mojo=amount, level=level))

    @rule(who=people, purchase=st.sampled_from(["War Craft", "War Craft: Bowyer", "Language Science: Elvish"]))
    def buy(self, who, purchase):
        self.act(advancing.buy, self.name(who), purchase)
        self.act(advancing.move_language, self.name(who))


@pytest.mark.parametrize(
    ("rules", "evening", "own_kinds"),
    [("mastery", D100Evening, {"fate", "rest", "develop"}), ("fields", D20Evening, {"bid", "buy"})],
)
def test_undoing_everything_restores_the_first_state_and_no_pool_goes_below_zero(rules, evening, own_kinds):
    start(rules)
    played = Counter()
    run_state_machine_as_test(lambda: evening(played), settings=settings(max_examples=30, stateful_step_count=30))
    assert played.keys() >= own_kinds | {"roll", "amend", "undo", "award", "condition", "import", "remove"}
