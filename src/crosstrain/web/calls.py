"""Tests that the GM calls for, and the players' answers."""

from msgspec import Struct
from msgspec.structs import replace

from crosstrain.campaign.papers import Papers
from crosstrain.campaign.store import Store
from crosstrain.core.names import identity
from crosstrain.core.notation import Rated, Secondary, spell
from crosstrain.core.request import Request
from crosstrain.game import Game


class Response(Struct, frozen=True, omit_defaults=True):
    """One character's part in a call: a skill suggested, the Guide's word on it, and the roll's entry."""

    skill: str = ""
    allowed: bool | None = None
    entry: str = ""


class Call(Struct, frozen=True):
    """`subject` is the test with no numbers in it, which is all that players learn of a call for a verdict."""

    id: str
    text: str
    subject: str
    verdict: bool
    responses: dict[str, Response]

    def awaits(self, who: str) -> bool:
        return self._as_called(who) in self.responses and not self.response(who).entry

    def response(self, who: str) -> Response:
        return self.responses[self._as_called(who)]

    def with_response(self, who: str, response: Response) -> "Call":
        return replace(self, responses=self.responses | {self._as_called(who): response})

    def _as_called(self, who: str) -> str:
        """A sheet that is replaced may come back with its name spelt another way."""
        return next((name for name in self.responses if identity(name) == identity(who)), who)

    def request(self, who: str, game: Game) -> Request:
        """An allowed skill is an alternative to the first that the Guide named, so it never splits the roll."""
        response = self.response(who)
        if not response.allowed:
            return Request(self.text, who)
        side = game.parse(Request(self.text, who))[1].sides[0].unclaimed()
        offered = Rated(spell(response.skill, difficulties=True))
        named = next((each for each in side.secondaries if not each.weight), Secondary(()))
        others = (each for each in side.secondaries if each is not named)
        return Request(str(replace(side, secondaries=(Secondary((*named.options, offered)), *others))), who)


class Calls(Papers[Call]):
    def __init__(self, store: Store) -> None:
        super().__init__(store, "call", Call)
