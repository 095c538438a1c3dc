"""Questions about either game, which roll nothing and change nothing."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from crosstrain.core.answer import Answer, Catalogue, Explanation, Grid, as_json
from crosstrain.core.character import Character
from crosstrain.core.distribution import Watcher
from crosstrain.core.errors import Ambiguous, Malformed, Refused, Unknown
from crosstrain.core.names import identity
from crosstrain.core.odds import Odds
from crosstrain.core.phrases import percent
from crosstrain.core.request import NAME_SOMEONE, Hint, Request
from crosstrain.core.roll import Prepared
from crosstrain.game import GAMES, Game
from crosstrain.rounds import Round, RoundOdds


def odds(asked: Prepared | Round, times: int | None, reach: int | None, progress: Watcher = iter) -> Odds | RoundOdds:
    if isinstance(asked, Prepared):
        if times != 1 and (times, reach) != (None, None):
            _require_repeatable(asked)
        return asked.odds().repeated(times, reach, progress)
    if times is not None or reach is not None:
        raise Malformed("The odds of a round are for one test each. For a total, ask about one character.")
    return asked.odds()


def _require_repeatable(asked: Prepared) -> None:
    """A total repeats the test as it is now, so it would count a condition for one test every time."""
    if passing := [name for side in asked.sides for _, name in side.roller.spends]:
        raise Refused(
            f'The condition "{passing[0]}" lasts for one test, so it cannot be part of a total. '
            "The odds of a track count it once.",
            hint=Hint("The GM can leave it out", options={"without": passing[0]}),
        )


def explained(question: Callable[[], Any]) -> Explanation:
    """The answer in words, which is all that a page needs back from another process."""
    explanation: Explanation = question().explain()
    return explanation


def who_should_try(game: Game, request: Request, npcs: bool = False) -> Answer:
    if request.assistants or request.overrule or request.who or request.is_round:
        raise Malformed("This finds the tester and the help itself, and shows who is barred. Give only the test.")
    ruleset, test, request, party = game.parse_for_anyone(request, npcs)
    if test.sides[0].tested.by:
        raise Malformed('Who should try is the question, so the test cannot name its tester with "by".')
    return ruleset.rank(test, request, game.scene, party)


def what_to_improve(game: Game, request: Request) -> Answer:
    """What each step open to the first side's tester would add."""
    ruleset, test, request = game.parse(request)
    if len(test.sides[0].tested.by) != 1:
        raise Ambiguous("What to improve is a question about one character. Who?", hint=NAME_SOMEONE)
    now = ruleset.prepare(test, request, game.scene).odds()
    steps, rows = [], []
    notes: list[str] = []
    for step in ruleset.improvements(test, game.scene, game.party[test.sides[0].tested.by[0]]):
        improved = replace(game.scene, party=game.party.replacing(step.character))
        then = ruleset.prepare(test, request, improved).odds()
        gain = then.success - now.success
        steps.append({"step": step.step, "price": step.price, "success": then.success, "gain": gain})
        rows.append((step.step, step.price, percent(then.success), ", ".join(then.gains_over(now)) or "nothing"))
        notes += step.notes
    if rows:
        grid = Grid(("Step", "Takes", "Chance", "Adds"), tuple(rows))
        part = Explanation(grid=grid, notes=tuple(dict.fromkeys(notes)))
    else:
        part = Explanation(notes=("Nothing that the character can improve affects this test.",))
    return Answer(as_json(now) | {"improve": as_json(steps)}, replace(now.explain(), bars=(), parts=(part,)))


def sheet(game: Game, character: Character) -> Answer:
    """With the conditions that bear on it."""
    notes = [f"Condition: {each}." for each in game.scene.conditions_of(character.name)]
    return game.ruleset(character).sheet(character).with_notes(notes)


def catalogue(game: Game, what: str, character: Character | None) -> Catalogue:
    """What only the other game has needs no asking for that game."""
    if what == "characters":
        people = sorted(game.party.values(), key=lambda each: identity(each.name))
        return Catalogue(("Name", "Rules", "Player", "NPC"), [(c.name, c.rules, c.player, c.npc) for c in people])
    if what == "conditions":
        rows = [
            (c.name, c.amount, c.unit, c.whom, [*c.on], c.once, sorted(c.spent), c.wound, c.secret)
            for c in game.scene.conditions
        ]
        return Catalogue(("Name", "Amount", "Unit", "For", "On", "Once", "Used", "Wound", "Secret"), rows)
    own = game.ruleset(character)
    if what in (lists := own.lists(character)):
        return lists[what]
    for rules in GAMES:
        if what in (lists := game.rulesets[rules].lists(None)):
            return lists[what]
    raise Unknown(f"The {own.name} rules have no {what} to list.")
