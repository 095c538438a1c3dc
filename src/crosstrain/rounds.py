"""A round: one test made by several characters, against one roll of any opponent."""

from collections.abc import Mapping
from fractions import Fraction
from math import prod

from msgspec import Struct
from msgspec.structs import replace

from crosstrain.core.answer import Answer, as_json
from crosstrain.core.contest import PreparedContest
from crosstrain.core.dice import Dice, Throw
from crosstrain.core.errors import Ambiguous, Barred, CrosstrainError, Malformed
from crosstrain.core.explanation import Bar, Explanation, Grid
from crosstrain.core.names import identity
from crosstrain.core.plain_dice import PlainDice, are_plain_dice
from crosstrain.core.request import Request
from crosstrain.core.roll import Prepared, Roll
from crosstrain.core.wording import percent
from crosstrain.game import Game


class Round(Struct, frozen=True):
    """Each character's test in alphabetical order, and why anyone cannot make it."""

    requests: dict[str, Request]
    tests: dict[str, Prepared]
    unable: dict[str, CrosstrainError]
    opponent: int | None  # The seat of the side that they all face.

    def roll(self, dice: Dice) -> dict[str, Roll]:
        throws = {name: dice.throw() for name in self.tests}
        if self.opponent:
            self._throw_side_by_side(self.opponent, throws, dice.throw())
        return {name: Roll.thrown(self.requests[name], self.tests[name], throw) for name, throw in throws.items()}

    def _throw_side_by_side(self, opponent: int, throws: Mapping[str, Throw], shared: Throw) -> None:
        """Typed dice go to every first side before any second, so they are thrown before any contest is graded."""
        for seat in (1, 2):
            for name, test in self.tests.items():
                test.sides[seat - 1].grade(shared if seat == opponent else throws[name], {})
        for throw in throws.values():
            throw.faces.update(shared.faces)
            throw.sources.update(shared.sources)

    def odds(self) -> Answer:
        """The chance that all succeed, and that any does. Only their opponent's roll ties their results together."""
        if any(isinstance(test, PlainDice) for test in self.tests.values()):
            raise Malformed("Plain dice have the same odds for everyone, so ask for them without a round.")
        each, every, none = dict.fromkeys(self.tests, Fraction(0)), Fraction(0), Fraction(0)
        for share, chances in self._cases():
            each = {name: each[name] + share * chances[name] for name in each}
            every += share * prod(chances.values())
            none += share * prod(1 - chance for chance in chances.values())
        data = {
            "all": every,
            "any": 1 - none,
            "characters": [{"who": name, "success": chance} for name, chance in each.items()],
            "success": each,
            "unable": unable_as_json(self.unable),
        }
        first = next(iter(self.requests.values()))
        explanation = Explanation(
            title=first.text,
            headline=f"{percent(every)} that all {'win' if self.opponent else 'succeed'}, "
            f"and {percent(1 - none)} that at least one does",
            bars=tuple(Bar(name, chance) for name, chance in each.items()),
            notes=tuple(f"{name} is left out. {error.cause}" for name, error in self.unable.items()),
        )
        return Answer(as_json(data), explanation)

    def _cases(self) -> list[tuple[Fraction, dict[str, Fraction]]]:
        """For each way that the opponent's roll can go: its chance, and then each character's."""
        contests = {name: test for name, test in self.tests.items() if isinstance(test, PreparedContest)}
        if self.opponent is None:
            return [(Fraction(1), {name: test.odds().success for name, test in self.tests.items()})]
        wins = {name: test.wins_against(self.opponent) for name, test in contests.items()}
        shares = [share for share, _ in next(iter(wins.values()))]
        return [(share, {name: own[at][1] for name, own in wins.items()}) for at, share in enumerate(shares)]


def prepare_round(game: Game, request: Request) -> Round:
    if request.who or request.assistants or (request.each and request.everyone):
        raise Malformed("A round is made by everyone, or by each of those named, with no other tester or assistant.")
    requests, tests, unable = {}, {}, {}
    for name in sorted(_testers(game, request), key=identity):
        requests[name] = replace(request, who=name, each=(), everyone=None)
        try:
            tests[name] = game.prepare(requests[name])
        except (Barred, Ambiguous) as error:
            unable[name] = error
    if not tests:
        raise next(iter(unable.values()))
    seats = {_opponent(name, test) for name, test in tests.items()}
    return Round({name: requests[name] for name in tests}, tests, dict(unable), seats.pop())


def _testers(game: Game, request: Request) -> set[str]:
    if request.each:
        return set(map(game.party.full_name, request.each))
    npcs = request.everyone == "characters"
    if are_plain_dice(request.text) and (everyone := game.party if npcs else game.party.players()):
        return set(everyone)
    *_, party = game.parse_for_anyone(request, npcs)
    return {character.name for character in party}


def _opponent(name: str, test: Prepared) -> int | None:
    own = [side.roller.names == (name,) for side in test.sides]
    if not any(own) or len({side.roller.names for side in test.sides}) < len(own):
        raise Malformed('In a round each character makes a test of their own. Leave out the "by" that names them.')
    return own.index(False) + 1 if len(own) > 1 else None


def unable_as_json(unable: Mapping[str, CrosstrainError]) -> list[dict[str, object]]:
    return [{"who": name, "error": error.as_json()} for name, error in unable.items()]


def answer_of(answers: Mapping[str, Answer], unable: Mapping[str, CrosstrainError]) -> Answer:
    """The answers of a round as one, with the outcomes at a glance before the workings."""
    left_out = [Explanation(name, "Not rolled", "bad", notes=(error.cause,)) for name, error in unable.items()]
    outcomes = [(name, each.explanation.headline) for name, each in answers.items()]
    at_a_glance = Grid(("Character", "Outcome"), (*outcomes, *((each.title, each.headline) for each in left_out)))
    parts = (*(each.explanation for each in answers.values()), *left_out)
    data = {"rolls": [each.data for each in answers.values()], "unable": unable_as_json(unable)}
    hints = [hint for each in answers.values() for hint in each.hints]
    return Answer(data, Explanation(grid=at_a_glance, parts=parts), hints)
