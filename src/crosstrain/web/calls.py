"""Tests that the GM calls for, and the players' answers."""

from msgspec import Struct
from msgspec.structs import replace

from crosstrain.campaign.papers import Papers
from crosstrain.campaign.store import Store
from crosstrain.core.notation import Rated, Secondary, spell
from crosstrain.core.scene import Request
from crosstrain.rulesets import Game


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
        return who in self.responses and not self.responses[who].entry

    def with_response(self, who: str, response: Response) -> "Call":
        return replace(self, responses=self.responses | {who: response})

    def request(self, who: str, game: Game) -> Request:
        """An allowed skill is an alternative to the first that the Guide named, so it never splits the roll."""
        response = self.responses[who]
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
