"""What only the GM can do."""

import base64
import binascii
from pathlib import Path

from msgspec.structs import replace

from crosstrain.campaign import advancing, conditions, correcting, roster
from crosstrain.campaign.campaign import Campaign
from crosstrain.campaign.standing import Target
from crosstrain.core.errors import Malformed, Refused, Unknown, located
from crosstrain.core.names import proper, tidy
from crosstrain.files import toml
from crosstrain.files.loading import Loader
from crosstrain.files.saving import file_stem
from crosstrain.files.source import Source
from crosstrain.rulesets import find_rules
from crosstrain.web.actions.playing import request_of
from crosstrain.web.actions.registry import action, told
from crosstrain.web.forms import Form, Reply
from crosstrain.web.seats import Seats
from crosstrain.web.site import Visit


@action("gm")
def add_condition(visit: Visit, form: Form) -> Reply:
    on = [test for test in form.text("on").split(",") if test.strip()]
    name, amount, who = form.text("name"), form.number("amount"), visit.who(form.text("who"))
    return told(visit, conditions.add_condition(visit.campaign, name, amount, who, on, form.flag("secret")))


@action("gm")
def remove_condition(visit: Visit, form: Form) -> Reply:
    return told(visit, conditions.remove_condition(visit.campaign, form.text("name"), form.text("who") or None))


@action("gm")
def award(visit: Visit, form: Form) -> Reply:
    given = advancing.Award(
        mojo=form.maybe_number("mojo") or 0,
        experience=form.maybe_number("experience") or 0,
        level=form.flag("level"),
        archetype=form.text("archetype") or None,
        fate=form.maybe_number("fate") or 0,
        skill=form.text("skill") or None,
    )
    return told(visit, advancing.award(visit.campaign, visit.who(form.text("who")), given))


@action("gm")
def rest(visit: Visit, form: Form) -> Reply:
    return told(visit, advancing.rest(visit.campaign, form.text("length"), visit.who(form.text("who"))))


@action("gm")
def flag(visit: Visit, form: Form) -> Reply:
    return told(visit, advancing.flag(visit.campaign, visit.character(form.text("who")).name, form.all("skill")))


@action("gm")
def develop(visit: Visit, form: Form) -> Reply:
    receipt = advancing.develop(visit.campaign, None, form.dice())
    return told(visit, receipt) if receipt else Reply(say="No skill is flagged.")


@action("gm")
def amend(visit: Visit, form: Form) -> Reply:
    target, changes = Target(visit.entry(form.text("entry")).number), request_of(visit, form, form.text("test"))
    receipt = correcting.amend(visit.campaign, target, changes, form.dice(), form.visibility())
    return replace(told(visit, receipt), go=f"entry?id={receipt.entry.id}")


@action("gm")
def undo(visit: Visit, form: Form) -> Reply:
    """Always of a named entry: "the latest" might be a roll that a player has only just made."""
    return told(visit, correcting.undo(visit.campaign, visit.entry(form.text("entry")).number))


@action("gm")
def mark(visit: Visit, form: Form) -> Reply:
    return told(visit, roster.mark_npc(visit.campaign, visit.character(form.text("who")).name, form.flag("npc")))


@action("gm")
def remove(visit: Visit, form: Form) -> Reply:
    who = visit.character(form.text("who")).name
    visit.seats.release(who)
    return replace(told(visit, roster.remove(visit.campaign, who)), go="people")


@action("gm")
def revoke(visit: Visit, form: Form) -> Reply:
    """The link stops working at once. Its seat gets a new one, unless it was only an applicant's."""
    if (seat := visit.seats.get(form.text("seat"))) is None:
        raise Unknown("That link has been revoked already.")
    visit.seats.remove(seat.id)
    if seat.role == "applicant":
        return Reply(say=f"{seat.character} is declined.")
    renewed = visit.seats.add(seat.role, seat.character, buttons=seat.buttons)
    return Reply(say="The old link no longer works.", go=renewed.link if seat.role == "gm" else "")


def _uploads(form: Form) -> list[Source]:
    names, contents = form.fields.get("file", []), form.fields.get("content", [])
    if not names or len(names) != len(contents):
        raise Malformed("Choose a file first.")
    sources = []
    for name, content in zip(map(tidy, names), contents, strict=True):
        with located(name):
            try:
                sources.append(Source(name, base64.b64decode(content, validate=True)))
            except (binascii.Error, ValueError):
                raise Malformed("It did not arrive whole. Try again.") from None
    return sources


@action("gm", effect="upload")
def import_(visit: Visit, form: Form) -> Reply:
    loader, uploads = Loader(visit.game.rulesets), _uploads(form)
    for source in uploads:
        loader.add_source(source, asked=len(uploads) == 1)
    return told(visit, roster.import_(visit.campaign, loader, npc=form.flag("npc"), replace=form.flag("replace")))


@action("gm", effect="upload")
def house(visit: Visit, form: Form) -> Reply:
    source = _uploads(form)[0]
    with located(source.name):
        rulesets = toml.read_house(source)
    return told(visit, conditions.set_house(visit.campaign, rulesets))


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
