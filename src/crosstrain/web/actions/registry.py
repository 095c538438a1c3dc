"""Every action, who may take it, and the making sure that it happens once."""

from collections.abc import Callable
from typing import Literal

from msgspec import Struct

from crosstrain.campaign.papers import Papers
from crosstrain.campaign.receipt import Receipt
from crosstrain.campaign.visibility import view
from crosstrain.web.forms import Form, Reply
from crosstrain.web.seats import Role
from crosstrain.web.site import Denied, Visit

REPLIES_KEPT = 2000
LONGEST_KEY = 64

Handler = Callable[[Visit, Form], Reply]

# A question changes nothing. A change is one transaction. A move goes to another file, so it cannot be.
Effect = Literal["question", "change", "upload", "move"]


class Action(Struct, frozen=True):
    handler: Handler
    roles: tuple[Role, ...]
    effect: Effect


ACTIONS: dict[str, Action] = {}


def action(*roles: Role, effect: Effect = "change") -> Callable[[Handler], Handler]:
    def register(handler: Handler) -> Handler:
        ACTIONS[handler.__name__.strip("_").replace("_", "-")] = Action(handler, roles, effect)
        return handler

    return register


def perform(visit: Visit, asked: Action, form: Form, once: str) -> Reply:
    """A change that comes again under the same `once` key gets its first reply, and is not made again."""
    if visit.seat.role not in asked.roles:
        raise Denied(403, "Only the GM can do that." if asked.roles == ("gm",) else "That is not for this link.")
    if asked.effect in ("question", "move"):
        return asked.handler(visit, form)
    if visit.site.scratch == "lobby":
        raise Denied(409, "Start a campaign first.")
    if not 0 < len(once) <= LONGEST_KEY:
        raise Denied(400, f"A change needs an Idempotency-Key header, of {LONGEST_KEY} characters at most.")
    replies, key = Papers(visit.campaign.store, "reply", Reply), f"{visit.seat.id} {once}"
    with visit.campaign.writing():
        if (reply := replies.get(key)) is None:
            replies.put(key, reply := asked.handler(visit, form))
            replies.keep_latest(REPLIES_KEPT)
        return reply


def told(visit: Visit, receipt: Receipt) -> Reply:
    """Words on what was done, as far as this seat may know it."""
    seen = view(receipt.entry, visit.viewer)
    assert seen
    reminders = receipt.notes if visit.is_gm else ()
    # A result speaks for itself, where the page shows it.
    words = [] if seen.explanation else [f"{seen.summary}."]
    return Reply(say=" ".join([*words, *reminders]))
