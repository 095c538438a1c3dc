"""A roll of either game, with all that is needed to grade it anew."""

from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from crosstrain.core.answer import Answer, answer
from crosstrain.core.dice import Choices, Dice, Throw
from crosstrain.core.errors import Ambiguous, Barred, CrosstrainError, Malformed
from crosstrain.core.explanation import Explanation, Grid
from crosstrain.core.names import identity
from crosstrain.core.scene import Request
from crosstrain.mastery.fate import FateTest
from crosstrain.mastery.ordering import Order
from crosstrain.rulesets.game import Game
from crosstrain.rulesets.registry import Prepared, Result


class Roll(Struct, frozen=True, omit_defaults=True):
    """`faces` keeps every die ever thrown for it, even one that the latest grading did not use."""

    request: Request
    result: Result
    faces: dict[str, int]
    sources: tuple[str, ...]  # Of the dice: real, seeded or rolled.
    choices: dict[str, int] = {}
    order: Order | None = None
    fate_tests: dict[int, FateTest] = {}  # By seat.

    def graded_anew(self, dice: Dice, choices: Choices, prepared: Prepared | None = None) -> "Roll":
        """Under more choices. Typed dice go to new roles; for a newly `prepared` test, they correct the old."""
        throw = dice.throw(self.faces)
        if prepared is None:
            throw.faces.update(self.faces)
        chosen = {**self.choices, **choices}
        result = (prepared or self.result.prepared).grade(throw, chosen)
        dice.refuse_spare()
        sources = tuple(sorted(throw.sources.union(self.sources)))
        return replace(self, result=result, faces=self.faces | throw.faces, sources=sources, choices=chosen)


def prepare(game: Game, request: Request, order: Order | None) -> Prepared:
    return game.prepare_craft(order, request) if order else game.prepare(request)


def make(game: Game, request: Request, dice: Dice, order: Order | None = None, choices: Choices | None = None) -> Roll:
    roll = _graded(prepare(game, request, order), request, dice.throw(), choices or {})
    dice.refuse_spare()
    return replace(roll, order=order)


def _graded(prepared: Prepared, request: Request, throw: Throw, choices: Choices) -> Roll:
    result = prepared.grade(throw, choices)
    return Roll(request, result, throw.faces, tuple(sorted(throw.sources)), dict(choices))


class Round(Struct, frozen=True):
    """One test made by everyone: the rolls, and why anyone could not make it."""

    rolls: dict[str, Roll]
    unable: dict[str, CrosstrainError]

    def answer(self, answers: Mapping[str, Answer] | None = None) -> Answer:
        answers = answers or {name: answer(roll.result) for name, roll in self.rolls.items()}
        unable = [Explanation(name, "Not rolled", "bad", notes=(error.cause,)) for name, error in self.unable.items()]
        data = {
            "rolls": [each.data for each in answers.values()],
            "unable": [{"who": name, "error": error.as_json()} for name, error in self.unable.items()],
        }
        outcomes = [(name, each.explanation.headline) for name, each in answers.items()]
        at_a_glance = Grid(("Character", "Outcome"), (*outcomes, *((each.title, each.headline) for each in unable)))
        parts = (*(each.explanation for each in answers.values()), *unable)
        return Answer(data, Explanation(grid=at_a_glance, parts=parts))


def make_round(
    game: Game,
    request: Request,
    dice: Dice,
    npcs: bool = False,
    order: Order | None = None,
    choices: Choices | None = None,
) -> Round:
    """Each player character in alphabetical order, against one roll of any opponent."""
    prepared, unable = _prepare_round(game, request, npcs, order)
    throws = {name: dice.throw() for name in prepared}
    opponent = dice.throw()
    # Typed dice go to every first side before any second, so contests' dice are thrown before they are graded.
    contests = {name: test for name, test in prepared.items() if len(test.sides) > 1}
    for seat in range(2):
        for name, test in contests.items():
            side = test.sides[seat]
            side.grade(throws[name] if side.roller.names == (name,) else opponent, {})
    rolls = {}
    for name, throw in throws.items():
        throw.faces.update(opponent.faces)
        throw.sources.update(opponent.sources)
        rolls[name] = replace(_graded(prepared[name], replace(request, who=name), throw, choices or {}), order=order)
    dice.refuse_spare()
    return Round(rolls, unable)


def _prepare_round(
    game: Game, request: Request, npcs: bool, order: Order | None
) -> tuple[dict[str, Prepared], dict[str, CrosstrainError]]:
    if request.who or request.assistants:
        raise Malformed("When everyone rolls, no one tester or assistant can be named.")
    _, test, party = game.parse_for_anyone(request, npcs)
    if test.open_side() is None:
        raise Malformed('Everyone cannot roll a test whose testers are all named: leave out a "by".')
    prepared: dict[str, Prepared] = {}
    unable: dict[str, CrosstrainError] = {}
    for name in sorted((character.name for character in party), key=identity):
        try:
            prepared[name] = prepare(game, replace(request, who=name), order)
        except (Barred, Ambiguous) as error:
            unable[name] = error
    if not prepared:
        raise next(iter(unable.values()))
    return prepared, unable
