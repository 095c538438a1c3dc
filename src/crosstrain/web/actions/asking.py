"""From a form to a test, within what its seat may ask for."""

from crosstrain.core.errors import Refused
from crosstrain.core.request import Request
from crosstrain.core.request import Untrained
from crosstrain.mastery.craft.order import Order
from crosstrain.game import Prepared, rolls
from crosstrain.web.forms import Form
from crosstrain.web.site import Denied, Visit

EVERYONE = "*"
FOR_THE_GM = ("overrule", "without", "visibility", "untrained", "tiebreak", "workshop")


def request_of(visit: Visit, form: Form, text: str) -> Request:
    if not visit.is_gm and (asked := [name for name in FOR_THE_GM if form.flag(name)]):
        raise Denied(403, f"Only the GM can set {asked[0]}.")
    return Request(
        text,
        None if visit.is_gm and form.text("who") == EVERYONE else visit.who(form.text("who")),
        assistants=tuple(form.all("assist")),
        proxies=proxies_of(form),
        tiebreak=form.flag("tiebreak"),
        overrule=form.text("overrule") or None,
        untrained=form.of_type("untrained", Untrained | None),
        without=tuple(form.all("without")),
    )


def proxies_of(form: Form) -> dict[str, str]:
    pairs = (pair.partition("=") for value in form.all("proxy") for pair in value.split(","))
    return {skill.strip(): who.strip() for skill, _, who in pairs if skill.strip()}


def prepared_for(visit: Visit, request: Request, order: Order | None = None) -> Prepared:
    """As this seat may know it. A player's test has one side, and it is their own."""
    prepared = rolls.prepare(visit.game, request, order)
    if not visit.is_gm and [side.roller.names for side in prepared.sides] != [(request.who,)]:
        raise Refused(f"You roll as {request.who} alone. Contests and crews are the GM's to roll.")
    return prepared
