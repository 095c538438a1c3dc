"""The GM's questions before a roll."""

from crosstrain.core.request import Request
from crosstrain.game import planning
from crosstrain.web.actions.registry import action
from crosstrain.web.forms import Form, Reply
from crosstrain.web.rendering import fragment
from crosstrain.web.site import Visit


@action("gm", effect="question")
def plan(visit: Visit, form: Form) -> Reply:
    game, request = visit.game, Request(form.text("test"), visit.who(form.text("who")))
    match form.text("ask"):
        case "who":
            explanation = planning.who_should_try(game, Request(request.text), form.flag("npcs")).explanation
        case "improve":
            explanation = planning.what_to_improve(game, request).explanation
        case _:
            explanation = (
                game.prepare(request).odds().repeated(form.maybe_number("times"), form.maybe_number("reach")).explain()
            )
    return Reply(regions={"answer": fragment("composer", "planned", explanation, game.party)})
