"""Crafting an article, and its odds beforehand."""

from msgspec.structs import replace

from crosstrain import mastery
from crosstrain.campaign import rolling
from crosstrain.core.errors import CrosstrainError
from crosstrain.core.request import Request
from crosstrain.mastery.craft.odds import weigh_craft
from crosstrain.mastery.craft.order import Order, find_article
from crosstrain.web.actions.asking import prepared_for, request_of
from crosstrain.web.actions.registry import action, told
from crosstrain.web.forms import Form, Reply
from crosstrain.web.rendering import fragment
from crosstrain.web.site import Visit


def _order(visit: Visit, form: Form) -> tuple[Order, Request]:
    described = {key: form.text(key) for key in ("test", "hours", "cost", "cap") if visit.is_gm and form.flag(key)}
    name, article = find_article(form.text("article"), described, visit.game.rulesets.mastery.rulebook)
    stars = form.maybe_number("workshop") or rolling.workshop(visit.campaign)
    order = Order(name, article, stars, form.flag("repair"), form.maybe_number("days"))
    return order, request_of(visit, form, article.test)


@action("gm", "player", effect="question")
def weigh(visit: Visit, form: Form) -> Reply:
    """The odds of a craft."""
    odds = error = None
    try:
        order, request = _order(visit, form)
        prepared = prepared_for(visit, request, replace(order, days=None))
        assert isinstance(prepared, mastery.PreparedCraft)
        odds = weigh_craft(prepared).explain()
    except CrosstrainError as caught:
        error = caught
    return Reply(regions={"craft-odds": fragment("composer", "craft_odds", odds, error)})


@action("gm", "player")
def craft(visit: Visit, form: Form) -> Reply:
    order, request = _order(visit, form)
    prepared_for(visit, request, order)
    made = rolling.roll(visit.campaign, request, form.dice(), form.visibility(), order=order, by_player=not visit.is_gm)
    return told(visit, made)
