"""The GM calls a test, and players answer it."""

import secrets
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from crosstrain import fields
from crosstrain.campaign import rolling
from crosstrain.core.character import playing
from crosstrain.core.errors import Ambiguous, Barred, CrosstrainError, Malformed, Refused, Unknown
from crosstrain.core.explanation import Explanation
from crosstrain.core.names import pick
from crosstrain.core.request import Request
from crosstrain.mastery.binding import AttributeWanted
from crosstrain.web.actions.asking import prepared_for, proxies_of
from crosstrain.web.actions.registry import action, told
from crosstrain.web.calls import Call, Response
from crosstrain.web.forms import Form, Reply
from crosstrain.web.site import Visit

MOST_CALLS = 12


class Asked(Struct, frozen=True):
    """A call as its player may know it."""

    id: str
    title: str
    response: Response
    odds: Explanation | None = None
    error: CrosstrainError | None = None


def asked(visit: Visit, call: Call) -> Asked:
    who = visit.character().name
    known = Asked(call.id, call.subject, call.response(who))
    try:
        prepared = visit.game.prepare(call.request(who, visit.game))
        return known if call.verdict else replace(known, title=prepared.test, odds=prepared.odds().explain())
    except (AttributeWanted, Barred) as error:
        return replace(known, error=error)
    except CrosstrainError:
        return replace(known, error=Refused("This cannot be rolled as it was called. Ask the GM."))


@action("gm")
def call(visit: Visit, form: Form) -> Reply:
    game, text = visit.game.for_players(), form.text("test")
    called = [visit.character(who).name for who in form.all("who")]
    if not called:
        raise Ambiguous("Choose who is to roll.")
    sides = game.parse(Request(text))[1].sides
    if len(sides) > 1 or sides[0].tested.by:
        raise Malformed('A call is for each character\'s own test. Roll a contest, or a test with "by", yourself.')
    subject = str(sides[0].tested.name)
    for who in called:
        # That somebody is barred, or must give an attribute, is for that player to deal with.
        with suppress(Barred, AttributeWanted):
            subject = game.prepare(Request(text, who)).sides[0].roller.subject
    made = Call(secrets.token_hex(8), text, subject, form.flag("verdict"), dict.fromkeys(called, Response()))
    visit.calls.put(made.id, made)
    visit.calls.keep_latest(MOST_CALLS)
    return Reply(say=f"Called: {text}")


def _open_call(visit: Visit, form: Form) -> tuple[Call, str]:
    found, who = visit.calls.get(form.text("call")), visit.character(form.text("who")).name
    if found is None or not found.awaits(who):
        raise Unknown("That call has been answered or withdrawn.")
    return found, who


@action("gm", "player")
def answer(visit: Visit, form: Form) -> Reply:
    found, who = _open_call(visit, form)
    request = replace(found.request(who, visit.game), proxies=proxies_of(form))
    try:
        prepared_for(visit, request)
    except CrosstrainError as error:
        raise Refused(error.cause) from None  # Its remedies would spell out the called test.
    receipt = rolling.roll(visit.campaign, request, form.dice(), "verdict" if found.verdict else None, by_player=True)
    visit.calls.put(found.id, found.with_response(who, replace(found.response(who), entry=receipt.entry.id)))
    return told(visit, receipt)


@action("player")
def suggest(visit: Visit, form: Form) -> Reply:
    found, who = _open_call(visit, form)
    held = playing(fields.Character, visit.character()).fields
    skill = pick(
        form.text("skill"), (skill for field in held.values() for skill in field.skills), "skill on your sheet"
    )
    visit.calls.put(found.id, found.with_response(who, Response(skill)))
    return Reply(say=f"You suggest {skill}.")


@action("gm")
def allow(visit: Visit, form: Form) -> Reply:
    """The Guide's word on the skill that was on their screen, in case the player has since changed it."""
    found, who = _open_call(visit, form)
    skill = found.response(who).skill
    if not skill or skill != form.text("skill"):
        raise Refused(f"{who} no longer suggests that.")
    visit.calls.put(found.id, found.with_response(who, Response(skill, form.flag("allowed"))))
    return Reply(say=f"{skill} is {'allowed' if form.flag('allowed') else 'not allowed'} for {who}.")


@action("gm")
def close_call(visit: Visit, form: Form) -> Reply:
    visit.calls.remove(form.text("call"))
    return Reply(say="The call is closed.")
