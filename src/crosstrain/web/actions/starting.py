"""From the lobby or a sample to a campaign of one's own."""

from pathlib import Path

from crosstrain.campaign import roster
from crosstrain.campaign.campaign import Campaign
from crosstrain.core.errors import Refused
from crosstrain.core.names import proper
from crosstrain.files.saving import file_stem
from crosstrain.game import find_rules
from crosstrain.web.actions.registry import action
from crosstrain.web.forms import Form, Reply
from crosstrain.web.seats import Seats
from crosstrain.web.site import Visit


def _new_path(visit: Visit, form: Form, scratch: str) -> Path:
    if visit.site.scratch != scratch:
        raise Refused("This table has its campaign already.")
    return visit.site.folder / f"{file_stem(proper(form.text('name')))}.crosstrain"


@action("gm", effect="move")
def start(visit: Visit, form: Form) -> Reply:
    path = _new_path(visit, form, "lobby")
    roster.start(path, find_rules(form.text("rules")), demo=form.flag("demo"))
    with Campaign.open(path) as started:
        Seats(started.store).put(visit.seat.id, visit.seat)
    visit.site.path, visit.site.scratch = path, None
    return Reply(go="table" if form.flag("demo") else "people")


@action("gm", effect="move")
def keep(visit: Visit, form: Form) -> Reply:
    path = _new_path(visit, form, "demo")
    visit.campaign.store.copy_to(path)
    with Campaign.open(path) as kept:
        kept.store.rows("UPDATE campaign SET name = ?", path.stem)
    visit.site.path, visit.site.scratch = path, None
    return Reply(say=f"Kept as {path.name}. Every link still works.", go="table")
