"""Making a test: its preview, its roll, and its saved button."""

from collections.abc import Iterable
from contextlib import suppress

from msgspec.structs import replace

from crosstrain import fields
from crosstrain.campaign import rolling
from crosstrain.core.errors import CrosstrainError, Malformed
from crosstrain.core.wording import listed
from crosstrain.game import PreparedTest
from crosstrain.web import composer
from crosstrain.web.actions.asking import EVERYONE, prepared_for, request_of
from crosstrain.web.actions.registry import action, told
from crosstrain.web.forms import Form, Reply
from crosstrain.web.rendering import fragment
from crosstrain.web.site import Visit

MOST_BUTTONS = 24


@action("gm", "player", effect="question")
def preview(visit: Visit, form: Form) -> Reply:
    """The notation, the breakdown and the odds before the roll, and what could be tapped next."""
    game, text = visit.game, form.text("test")
    request = request_of(visit, form, text)
    if form.text("who") == EVERYONE:
        request = replace(request, who=next(iter(game.party.players()), None))
    tester = game.party[request.who] if request.who else None
    odds = error = None
    unfitted, chips = {}, {}
    try:
        if text:
            prepared = prepared_for(visit, request)
            assert isinstance(prepared, PreparedTest)
            side, odds = prepared.sides[0], prepared.odds().explain()
            if isinstance(side, fields.Prepared) and isinstance(tester, fields.Character):
                unfitted = {skill: composer.fitting_fields(game, text, tester, skill) for skill in side.unfitted}
    except CrosstrainError as caught:
        error = caught
    with suppress(CrosstrainError):
        chips = composer.chips(game, text, tester)
    regions = {
        "completions": fragment("composer", "chips", composer.completions(game, text, tester)),
        "preview": fragment("composer", "preview", odds, error, unfitted),
        "tools": fragment("composer", "tools", chips),
    }
    return Reply(regions=regions)


@action("gm", "player")
def roll(visit: Visit, form: Form) -> Reply:
    request = request_of(visit, form, form.text("offered") or form.text("test"))
    if request.who is None and form.text("who") == EVERYONE:
        rolled = rolling.roll_all(visit.campaign, request, form.dice(), form.visibility())
        unable = [each["who"] for each in rolled.data["unable"]]
        return Reply(say="The rolls are in the log." + (f" {listed(unable, most=6)} could not roll." if unable else ""))
    prepared_for(visit, request)
    return told(visit, rolling.roll(visit.campaign, request, form.dice(), form.visibility(), by_player=not visit.is_gm))


@action("gm", "player")
def save_button(visit: Visit, form: Form) -> Reply:
    if len(visit.seat.buttons) >= MOST_BUTTONS:
        raise Malformed(f"Saved tests are limited to {MOST_BUTTONS}. Take one away first.")
    _, claimed = visit.game.parse(request := request_of(visit, form, form.text("test")))
    # The GM's button must remember its tester. A player's has only the one.
    test = str(claimed) if visit.is_gm else request.text
    _keep_buttons(visit, (*visit.seat.buttons, test))
    return Reply(say=f"Saved: {test}")


@action("gm", "player")
def forget_button(visit: Visit, form: Form) -> Reply:
    _keep_buttons(visit, (button for button in visit.seat.buttons if button != form.text("test")))
    return Reply(say="Taken away.")


def _keep_buttons(visit: Visit, tests: Iterable[str]) -> None:
    visit.seats.put(visit.seat.id, replace(visit.seat, buttons=tuple(dict.fromkeys(tests))))
