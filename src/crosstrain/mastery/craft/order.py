"""From an order for an article to a prepared craft."""

from math import ceil
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict, replace

from crosstrain.core.errors import Malformed, Refused
from crosstrain.core.names import pick, proper
from crosstrain.core.notation import Side, Test
from crosstrain.core.request import Request
from crosstrain.core.validation import Document, validated
from crosstrain.core.wording import counted, figure
from crosstrain.mastery import bind
from crosstrain.mastery.craft.article import Article, articles
from crosstrain.mastery.craft.days import PreparedDays
from crosstrain.mastery.craft.piece import PreparedCraft
from crosstrain.mastery.craft.workmanship import HOURS_A_DAY, MOST_FASTER, Work
from crosstrain.mastery.names import Resolved, Resolver
from crosstrain.mastery.rulebook import Rulebook

MOST_ASSISTANTS = 2
MOST_STARS = 5
MOST_PIECES = 500


WORKSHOP = "workshop"


class Order(Struct, frozen=True, forbid_unknown_fields=True):
    """A request's order. Its test travels as the request's text, so that it can be amended like any other."""

    article: str
    described: dict[str, Any] = {}  # Figures of the article that are given on the spot.
    workshop: int | None = None
    repair: bool = False
    days: int | None = None
    faster: int | None = 0  # None leaves the diamonds to be split later.


def ordered(request: Request, rulebook: Rulebook) -> Request:
    order = validated(request.order, Order)
    return replace(request, text=request.text or find_article(order.article, order.described, rulebook)[1].test)


def find_article(typed: str, described: Document, rulebook: Rulebook) -> tuple[str, Article]:
    """A listed article, with any of its figures changed; or, given a test, one described on the spot."""
    if "test" in described and "hours" in described:
        return proper(typed, "article"), validated(described, Article)
    listed = articles(rulebook)
    name = pick(typed, listed, "article")
    return name, validated(asdict(listed[name]) | dict(described), Article)


def refuse_faster(faster: int) -> None:
    if not 0 <= faster <= MOST_FASTER:
        raise Refused(f"From 0 to {MOST_FASTER} diamonds can go on speed, and this is {faster}.")


def prepare_craft(test: Test, request: Request, resolver: Resolver) -> PreparedCraft | PreparedDays:
    order = validated(request.order, Order)
    name, article = find_article(order.article, order.described, resolver.rulebook)
    common = resolver.scene.ruling(WORKSHOP, "")
    stars = (int(common.value) if common else 1) if order.workshop is None else order.workshop
    refuse_faster(order.faster or 0)
    if len(test.sides) > 1 or request.basic:
        raise Malformed("A craft is one SV test: it cannot be opposed, or basic.")
    if not 1 <= stars <= MOST_STARS:
        raise Malformed(f"A workshop has 1 to {MOST_STARS} stars, and this is {stars}.")
    if (helpers := len(resolver.crew(request.assistants))) > MOST_ASSISTANTS:
        raise Refused(f"A craft takes {MOST_ASSISTANTS} assistants at most, and this has {helpers}.")
    (resolved,) = bind.resolve(test, request, resolver)
    side = replace(resolved.expanded(resolver.rulebook), sv=True)
    if order.repair:
        side = replace(side, secondaries=tuple(secondary for secondary in side.secondaries if secondary.roll))
    (binding,) = bind.bind([Resolved(side)], request, resolver)
    bought_heads = article.kind == "projectile" and _has_metalcraft_proxy(side)
    work = Work(name, article, stars, order.repair, bought_heads)
    craft = PreparedCraft(binding.prepared, work, order.faster)
    return craft if order.days is None else _for_days(craft, order.days)


def _has_metalcraft_proxy(side: Side) -> bool:
    options = (option for secondary in side.secondaries for option in secondary.options)
    return any(option.name == "Metalcraft" and option.by not in ((), side.tested.by) for option in options)


def _for_days(craft: PreparedCraft, days: int) -> PreparedDays:
    planned = craft.work.planned_hours
    if days < 1 or days * HOURS_A_DAY > planned * MOST_PIECES:
        raise Malformed(f"The days must be 1 or more, and are limited to the time of {MOST_PIECES} articles.")
    if planned > days * HOURS_A_DAY:
        raise Refused(
            f"{craft.work.name} takes {figure(planned)} hours, and {counted(days, 'day')} of work"
            f" is {days * HOURS_A_DAY}. Allow {counted(ceil(planned / HOURS_A_DAY), 'day')}."
        )
    return PreparedDays(craft, days)
