"""The GM calls a test, and players answer it."""

from crosstrain.core.errors import Malformed
from crosstrain.web.actions import action, told
from crosstrain.web.actions.rolls import request_of
from crosstrain.web.forms import Form, Reply
from crosstrain.web.site import Visit


@action()
def call(visit: Visit, form: Form) -> Reply:
    if form.flag("dice"):
        raise Malformed("Those who are called roll their own dice. Clear the box.")
    made = visit.table.call(request_of(visit, form)).request
    return Reply(say=f"Called: {made.track or made.text}.")


@action()
def close_call(visit: Visit, form: Form) -> Reply:
    visit.table.close_call(form.text("call"))
    return Reply(say="The call is closed.")


@action()
def answer(visit: Visit, form: Form) -> Reply:
    who = visit.named(form.text("who"))
    return told(visit.table.answer_call(form.text("call"), form.dice(), who, form.text("remedy")))


@action()
def pass_call(visit: Visit, form: Form) -> Reply:
    if form.flag("dice"):
        raise Malformed("Passing rolls no dice. Roll them, or clear the box.")
    visit.table.pass_call(form.text("call"), visit.named(form.text("who")))
    return Reply(say="Passed.")


@action()
def suggest(visit: Visit, form: Form) -> Reply:
    return Reply(say=f"You suggest {visit.table.suggest(form.text('call'), form.text('skill'))}.")


@action()
def allow(visit: Visit, form: Form) -> Reply:
    """With no `step` for the skill to stand in for, it is refused."""
    who, skill, step = form.text("who"), form.text("skill"), form.text("step")
    visit.table.allow(form.text("call"), visit.named(who) or "", skill, step or None)
    return Reply(say=f"{skill} is {'allowed' if step else 'not allowed'} for {who}.")
