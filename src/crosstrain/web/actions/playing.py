"""Making a test, and the choices that its result leaves open."""

from contextlib import suppress

from msgspec.structs import replace

from crosstrain import fields, mastery
from crosstrain.campaign import advancing, revising, rolling
from crosstrain.campaign.standing import Target
from crosstrain.campaign.visibility import Sight, sight
from crosstrain.core.character import playing
from crosstrain.core.errors import CrosstrainError, Malformed, Refused
from crosstrain.core.scene import Request, Untrained
from crosstrain.fields.building import culture_of
from crosstrain.fields.rulebook import CULTURE
from crosstrain.mastery.binding import AttributeWanted
from crosstrain.mastery.craft_odds import weigh_craft
from crosstrain.mastery.ordering import Order, find_article
from crosstrain.rulesets import Prepared, rolls
from crosstrain.web import composer
from crosstrain.web.actions.registry import action, told
from crosstrain.web.forms import Form, Reply
from crosstrain.web.rendering import fragment
from crosstrain.web.site import Denied, Visit

EVERYONE = "*"
MOST_BUTTONS = 24
FOR_THE_GM = ("overrule", "without", "visibility", "untrained", "tiebreak", "workshop")


def request_of(visit: Visit, form: Form, text: str) -> Request:
    if not visit.is_gm and (asked := [name for name in FOR_THE_GM if form.flag(name)]):
        raise Denied(403, f"Only the GM can set {asked[0]}.")
    return Request(
        text,
        None if visit.is_gm and form.text("who") == EVERYONE else visit.who(form.text("who")),
        assistants=tuple(form.all("assist")),
        proxies=proxies_of(form),
        tiebreak=form.flag("tiebreak"),
        overrule=form.text("overrule") or None,
        untrained=form.of_type("untrained", Untrained | None),
        without=tuple(form.all("without")),
    )


def proxies_of(form: Form) -> dict[str, str]:
    pairs = (pair.partition("=") for value in form.all("proxy") for pair in value.split(","))
    return {skill.strip(): who.strip() for skill, _, who in pairs if skill.strip()}


def prepared_for(visit: Visit, request: Request, order: Order | None = None) -> Prepared:
    """As this seat may know it. A player's test has one side, and it is their own."""
    prepared = rolls.prepare(visit.game, request, order)
    if not visit.is_gm and [side.roller.names for side in prepared.sides] != [(request.who,)]:
        raise Refused(f"You roll as {request.who} alone. Contests and crews are the GM's to roll.")
    return prepared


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
            side = prepared_for(visit, request).sides[0]
            odds = game.prepare(request).odds().explain()
            if isinstance(side, fields.Prepared) and isinstance(tester, fields.Character):
                unfitted = {skill: composer.fitting_fields(game, text, tester, skill) for skill in side.unfitted}
    except CrosstrainError as caught:
        error = caught
    with suppress(CrosstrainError):
        chips = composer.chips(game, text, tester)
    regions = {
        "completions": fragment("composer", "chips", composer.completions(game, text, tester)),
        "preview": fragment(
            "composer", "preview", odds, error, error if isinstance(error, AttributeWanted) else None, unfitted
        ),
        "tools": fragment("composer", "tools", chips),
    }
    return Reply(regions=regions)


@action("gm", "player")
def roll(visit: Visit, form: Form) -> Reply:
    request = request_of(visit, form, form.text("offered") or form.text("test"))
    if request.who is None and form.text("who") == EVERYONE:
        rolled = rolling.roll_all(visit.campaign, request, form.dice(), form.visibility())
        unable = [f"{each['who']} could not roll." for each in rolled.data["unable"]]
        return Reply(say=" ".join(["Everyone has rolled; see the log.", *unable]))
    prepared_for(visit, request)
    return told(visit, rolling.roll(visit.campaign, request, form.dice(), form.visibility(), by_player=not visit.is_gm))


@action("gm", "player")
def save_button(visit: Visit, form: Form) -> Reply:
    """Saves a test as a button, or takes away one that is saved."""
    test, buttons = form.text("test"), visit.seat.buttons
    if form.flag("forget"):
        buttons = tuple(button for button in buttons if button != form.text("forget"))
    elif len(buttons) >= MOST_BUTTONS:
        raise Malformed(f"Saved tests are limited to {MOST_BUTTONS}. Take one away first.")
    else:
        visit.game.parse(Request(test))
        buttons = tuple(dict.fromkeys((*buttons, test)))
    visit.seats.put(visit.seat.id, replace(visit.seat, buttons=buttons))
    return Reply(say="Taken away." if form.flag("forget") else f"Saved: {test}")


def _order(visit: Visit, form: Form) -> tuple[Order, Request]:
    described = {key: form.text(key) for key in ("test", "hours", "cost", "cap") if visit.is_gm and form.flag(key)}
    name, article = find_article(form.text("article"), described, visit.game.rulesets.mastery.rulebook)
    stars = form.maybe_number("workshop") or rolling.workshop(visit.campaign)
    order = Order(name, article, stars, form.flag("repair"), form.maybe_number("days"))
    return order, request_of(visit, form, article.test)


@action("gm", "player", effect="question")
def weigh(visit: Visit, form: Form) -> Reply:
    """The odds of a craft."""
    odds = error = None
    try:
        order, request = _order(visit, form)
        prepared = prepared_for(visit, request, replace(order, days=None))
        assert isinstance(prepared, mastery.PreparedCraft)
        odds = weigh_craft(prepared).explain()
    except CrosstrainError as caught:
        error = caught
    return Reply(regions={"craft-odds": fragment("composer", "craft_odds", odds, error)})


@action("gm", "player")
def craft(visit: Visit, form: Form) -> Reply:
    order, request = _order(visit, form)
    prepared_for(visit, request, order)
    made = rolling.roll(visit.campaign, request, form.dice(), form.visibility(), order=order, by_player=not visit.is_gm)
    return told(visit, made)


def _target(visit: Visit, form: Form) -> Target:
    """Checked here, since the campaign's own refusals name entries by numbers that players must not learn."""
    entry, who = visit.entry(form.text("entry")), visit.who(form.text("who"))
    if entry.roll is None or entry.undone or not (visit.is_gm or who in entry.who):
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
    return Reply(
        say=f"The bid wins, for {made.data['spent']} mojo."
        if made.data["spent"]
        else "The bid is too low, and costs nothing."
    )


@action("gm", "player")
def split(visit: Visit, form: Form) -> Reply:
    if sight(visit.entry(form.text("entry")), visit.viewer) is not Sight.WHOLE:
        raise Refused("That result is the GM's to settle.")
    return told(visit, revising.split(visit.campaign, _target(visit, form), form.number("faster"), form.dice()))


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
