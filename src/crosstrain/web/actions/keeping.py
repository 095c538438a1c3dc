"""The GM's keeping of the campaign: conditions, awards, corrections and links."""

from msgspec.structs import replace

from crosstrain.campaign import advancing, conditions, correcting, roster
from crosstrain.campaign.standing import Target
from crosstrain.core.errors import Unknown
from crosstrain.web.actions.asking import request_of
from crosstrain.web.actions.registry import action, told
from crosstrain.web.forms import Form, Reply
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
