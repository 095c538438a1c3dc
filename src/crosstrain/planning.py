"""Questions to ask before a roll, of either game."""

from msgspec.structs import replace

from crosstrain.core.answer import Answer, as_json
from crosstrain.core.errors import Ambiguous, Malformed
from crosstrain.core.explanation import Explanation, Grid
from crosstrain.core.request import NAME_SOMEONE, Request
from crosstrain.core.wording import percent
from crosstrain.game import Game


def who_should_try(game: Game, request: Request, npcs: bool = False) -> Answer:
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
        part = Explanation(notes=("No step that is open to the character bears on this.",))
    return Answer(as_json(now) | {"improve": as_json(steps)}, replace(now.explain(), bars=(), parts=(part,)))
