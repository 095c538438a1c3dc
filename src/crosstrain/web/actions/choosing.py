"""The choices that a result leaves open: Fate, a bid, and the split of diamonds."""

from crosstrain.campaign import revising
from crosstrain.campaign.standing import Target
from crosstrain.campaign.visibility import Sight, sight
from crosstrain.core.errors import Refused
from crosstrain.web.actions.asking import request_of
from crosstrain.web.actions.registry import action, told
from crosstrain.web.forms import Form, Reply
from crosstrain.web.site import Visit


def _target(visit: Visit, form: Form) -> Target:
    """Checked here, since the campaign's own refusals name entries by numbers that players must not learn."""
    entry, who = visit.entry(form.text("entry")), visit.who(form.text("who"))
    if entry.roll is None or entry.undone or not (visit.is_gm or any(map(visit.acts_for, entry.who))):
        raise Refused("That is not a roll of yours that still stands.")
    return Target(entry.number, who)


@action("gm", "player")
def fate(visit: Visit, form: Form) -> Reply:
    return told(visit, revising.try_fate(visit.campaign, _target(visit, form), form.dice(), form.text("point") or None))


@action("gm", "player")
def choose(visit: Visit, form: Form) -> Reply:
    return told(visit, revising.choose_fate(visit.campaign, _target(visit, form), form.dice(), form.flag("spend")))


@action("gm", "player")
def bid(visit: Visit, form: Form) -> Reply:
    overrule = request_of(visit, form, "").overrule
    made = revising.bid(visit.campaign, _target(visit, form), form.number("bid"), form.dice(), overrule)
    spent = made.data["spent"]
    return Reply(say=f"The bid wins, for {spent} mojo." if spent else "The bid is too low, and costs nothing.")


@action("gm", "player")
def split(visit: Visit, form: Form) -> Reply:
    if sight(visit.entry(form.text("entry")), visit.viewer) is not Sight.WHOLE:
        raise Refused("That result is the GM's to settle.")
    return told(visit, revising.split(visit.campaign, _target(visit, form), form.number("faster"), form.dice()))
