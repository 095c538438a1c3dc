"""Spending mojo."""

from crosstrain import fields
from crosstrain.campaign import advancing
from crosstrain.core.character import playing
from crosstrain.core.errors import Malformed
from crosstrain.fields.building import culture_of
from crosstrain.fields.rulebook import CULTURE
from crosstrain.web.actions.registry import action, told
from crosstrain.web.forms import Form, Reply
from crosstrain.web.site import Visit


def purchase_of(form: Form) -> str:
    """A tapped purchase, or a field with a skill typed under it."""
    if tapped := form.text("purchase"):
        return tapped
    field = form.text("field")
    if not (skill := form.text(f"skill:{field}")):
        raise Malformed("Type the skill's name first.")
    return f"{culture_of(form.text('people')) if field == CULTURE else field}: {skill}"


@action("gm", "player")
def buy(visit: Visit, form: Form) -> Reply:
    character = playing(fields.Character, visit.character(form.text("who")))
    return told(visit, advancing.buy(visit.campaign, character.name, purchase_of(form)))


@action("gm", "player")
def move_language(visit: Visit, form: Form) -> Reply:
    return told(visit, advancing.move_language(visit.campaign, visit.character(form.text("who")).name))
