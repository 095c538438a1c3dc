"""From an order for an article to a prepared craft."""

from math import ceil

from msgspec import Struct
from msgspec.structs import asdict, replace

from crosstrain.core.errors import Malformed, Refused
from crosstrain.core.names import pick, proper
from crosstrain.core.notation import Side, Test
from crosstrain.core.scene import Request
from crosstrain.core.validation import Document, validated
from crosstrain.core.wording import counted, figure
from crosstrain.mastery import preparing
from crosstrain.mastery.crafting import PreparedCraft
from crosstrain.mastery.resolved import Resolved
from crosstrain.mastery.resolving import Resolver
from crosstrain.mastery.rulebook import Article, Rulebook
from crosstrain.mastery.workdays import PreparedDays
from crosstrain.mastery.workmanship import HOURS_A_DAY, MOST_FASTER, Work

MOST_ASSISTANTS = 2
MOST_STARS = 5
MOST_PIECES = 500


class Order(Struct, frozen=True):
    """What to craft. Its test travels as a `Request`, so that it can be amended like any other."""

    name: str
    article: Article
    workshop: int = 1
    repair: bool = False
    days: int | None = None


def find_article(typed: str, described: Document, rulebook: Rulebook) -> tuple[str, Article]:
    """A listed article, with any of its figures changed; or, given a test, one described on the spot."""
    if "test" in described and "hours" in described:
        return proper(typed, "article"), validated(described, Article)
    name = pick(typed, rulebook.articles, "article")
    return name, validated(asdict(rulebook.articles[name]) | dict(described), Article)


def refuse_faster(faster: int) -> None:
    if not 0 <= faster <= MOST_FASTER:
        raise Refused(f"From 0 to {MOST_FASTER} diamonds can go on speed, and this is {faster}.")


def prepare_craft(order: Order, test: Test, request: Request, resolver: Resolver) -> PreparedCraft | PreparedDays:
    if len(test.sides) > 1 or request.basic:
        raise Malformed("A craft is one SV test: it cannot be opposed, or basic.")
    if not 1 <= order.workshop <= MOST_STARS:
        raise Malformed(f"A workshop has 1 to {MOST_STARS} stars, and this is {order.workshop}.")
    if (helpers := len(resolver.crew(request.assistants))) > MOST_ASSISTANTS:
        raise Refused(f"A craft takes {MOST_ASSISTANTS} assistants at most, and this has {helpers}.")
    (resolved,) = preparing.resolve(test, request, resolver)
    side = replace(resolved.expanded(resolver.rulebook), sv=True)
    if order.repair:
        side = replace(side, secondaries=tuple(secondary for secondary in side.secondaries if secondary.roll))
    (binding,) = preparing.bind([Resolved(side)], request, resolver)
    bought_heads = order.article.kind == "projectile" and _has_metalcraft_proxy(side)
    work = Work(order.name, order.article, order.workshop, order.repair, bought_heads)
    craft = PreparedCraft(binding.prepared, work)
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
