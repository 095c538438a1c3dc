"""The pages: who may open each, and what it shows."""

from collections.abc import Callable
from itertools import islice
from typing import Any

from msgspec import Struct

from crosstrain import fields, mastery
from crosstrain.campaign import history, rolling
from crosstrain.campaign.entries import PAST_THE_LAST
from crosstrain.campaign.visibility import ALL_PLAYERS, sight, view
from crosstrain.core.character import playing
from crosstrain.core.errors import Unknown
from crosstrain.fields import advancement
from crosstrain.fields.abilities import ABILITIES, ARCHETYPES, SPECIES
from crosstrain.fields.building import can_move_language
from crosstrain.mastery.fatigue import RESTS
from crosstrain.mastery.craft.order import MOST_STARS
from crosstrain.mastery.rating import ATTRIBUTES
from crosstrain.web import evening as the_evening
from crosstrain.web import offers
from crosstrain.web.actions import calling, making
from crosstrain.web.forms import Form
from crosstrain.web.rendering import render
from crosstrain.web.seats import Role
from crosstrain.web.site import Denied, Visit
from crosstrain.web.snapshots import Snapshots
from crosstrain.web.tiles import FOLDED, side_by_side, tiles

MOST_SIDE_BY_SIDE = 8
LOG_PAGE = 50


class Page(Struct, frozen=True):
    template: str
    values: dict[str, Any]


Maker = Callable[[Visit, Form], Page]
PAGES: dict[str, dict[Role, Maker]] = {}


def page(name: str, *roles: Role) -> Callable[[Maker], Maker]:
    def register(maker: Maker) -> Maker:
        PAGES.setdefault(name, {}).update(dict.fromkeys(roles, maker))
        return maker

    return register


def draw(visit: Visit, name: str, query: Form) -> str:
    if name not in PAGES:
        raise Denied(404, "There is no such page.")
    if visit.seat.role not in PAGES[name]:
        raise Denied(403, "That page is not for this link.")
    # Taken first, so that a change made while the page is drawn shows as a stamp that is out of date.
    snapshot = Snapshots(visit.campaign).of(visit.seat)
    made = _instead(visit) or PAGES[name][visit.seat.role](visit, query)
    shared = {
        "here": name,
        "layout": made.template,
        "gm": visit.is_gm,
        "d100": visit.campaign.rules == mastery.Character.rules,
        "called": [call for call in visit.calls.all() if visit.own and call.awaits(visit.own)],
    }
    return render(made.template, visit=visit, snapshot=snapshot, **shared, **made.values)


def _instead(visit: Visit) -> Page | None:
    """What stands in for every page while the seat has nothing to play."""
    if visit.site.scratch == "lobby":
        return Page("start", {})
    if visit.seat.role == "player" and visit.own is None:
        return Page("absent", {})
    return None


@page("table", "player")
def play(visit: Visit, _: Form) -> Page:
    character, game = visit.character(), visit.game
    values = {
        "character": character,
        "status": game.ruleset().sheet(character).explanation.headline,
        "conditions": [each for each in game.scene.conditions if each.bears_on([character.name])],
        "tiles": tiles(character, game),
        "folded": FOLDED,
        "calls": [calling.asked(visit, call) for call in visit.calls.all() if call.awaits(character.name)],
        "latest": offers.latest_result(visit),
    }
    return Page("play", values)


@page("table", "gm")
def table(visit: Visit, _: Form) -> Page:
    game = visit.game
    party = list(islice(game.party.players().values(), MOST_SIDE_BY_SIDE))
    calls = visit.calls.all()
    answered = (visit.entry(each.entry) for call in calls for each in call.responses.values() if each.entry)
    values = {
        "party": [(each, game.ruleset().sheet(each).explanation.headline) for each in party],
        "ratings": side_by_side(party, game),
        "calls": calls,
        "answers": {entry.id: view(visit.campaign.log.latest_grading(entry), visit.viewer) for entry in answered},
        "applicants": [seat for seat in visit.seats.all() if seat.role == "applicant"],
        "latest": offers.latest_result(visit),
        "rests": RESTS,
    }
    return Page("table", values)


@page("table", "applicant")
def waiting(visit: Visit, _: Form) -> Page:
    return Page("waiting", {"sheet": visit.game.ruleset().sheet(making.applicant(visit, visit.seat)).explanation})


@page("table", "invitation")
@page("make", "gm")
def make(visit: Visit, _: Form) -> Page:
    if visit.campaign.rules == mastery.Character.rules:
        return Page("enter", {"attributes": ATTRIBUTES, "skills": sorted(visit.game.rulesets.mastery.rulebook.skills)})
    regions = making.draft_regions(making.draft_of(visit, Form({})))
    return Page("build", {"abilities": ABILITIES, "archetypes": ARCHETYPES, "species": SPECIES, "regions": regions})


@page("sheet", "gm", "player")
def sheet(visit: Visit, query: Form) -> Page:
    character = visit.character(query.text("who"))
    values = {"character": character, "sheet": visit.game.ruleset().sheet(character).explanation}
    return Page("sheet", values | {"attributes": ATTRIBUTES, "archetypes": ARCHETYPES, "rests": RESTS})


@page("advance", "gm", "player")
def advance(visit: Visit, query: Form) -> Page:
    visit.campaign.require("fields", "Spending mojo")
    character = playing(fields.Character, visit.character(query.text("who")))
    rulebook = visit.game.rulesets.fields.rulebook
    values = {
        "character": character,
        "menu": list(advancement.offers(character, rulebook)),
        "can_move": can_move_language(character),
        "ledger": history.mojo_ledger(visit.campaign, character.name, visit.viewer).explanation.grid,
    }
    return Page("advance", values)


@page("craft", "gm", "player")
def craft(visit: Visit, _: Form) -> Page:
    visit.campaign.require("mastery", "Crafting")
    values = {
        "articles": visit.game.rulesets.mastery.rulebook.articles,
        "workshop": rolling.workshop(visit.campaign) if visit.is_gm else None,
        "most_stars": MOST_STARS,
        "latest": offers.latest_result(visit),
    }
    return Page("craft", values)


@page("plan", "gm")
def plan(visit: Visit, _: Form) -> Page:
    return Page("plan", {})


@page("log", "gm", "player")
def log(visit: Visit, query: Form) -> Page:
    before = visit.entry(query.text("before")).number if query.flag("before") else PAST_THE_LAST
    entries = visit.campaign.log.newest_first(before=before, secrets=visit.is_gm)
    views = [seen for _, seen in islice(history.seen(entries, visit.viewer), LOG_PAGE + 1)]
    return Page("log", {"views": views[:LOG_PAGE], "more": len(views) > LOG_PAGE})


@page("entry", "gm", "player")
def entry(visit: Visit, query: Form) -> Page:
    found = visit.entry(query.text("id"))
    values: dict[str, Any] = {"shown": offers.shown(visit, found), "regraded": None, "amendable": None}
    if found.roll and not found.undone:
        latest = visit.campaign.log.latest_grading(found)
        if latest.id != found.id and sight(latest, visit.viewer):
            values["regraded"] = offers.shown(visit, latest)
        elif visit.is_gm:
            conditions = visit.campaign.game(before=found.root).scene.conditions
            values |= {"amendable": found.roll, "conditions": sorted({each.name for each in conditions})}
    return Page("entry", values)


@page("people", "gm")
def people(visit: Visit, _: Form) -> Page:
    applicants = [(seat, making.applicant(visit, seat)) for seat in visit.seats.all() if seat.role == "applicant"]
    ruleset = visit.game.ruleset()
    sheets = [(seat, ruleset.sheet(made).explanation) for seat, made in applicants]
    return Page("people", {"applicants": sheets, "roster": list(visit.game.party.roster.values())})


@page("link", "gm")
def link(visit: Visit, query: Form) -> Page:
    who = visit.who(query.text("who"))
    if who and who not in visit.game.party.players().roster:
        raise Unknown(f"{who} is a non-player character, and has no link.")
    (seat,) = visit.seats.ensure("player", who) if who else visit.seats.ensure("invitation")
    return Page("link", {"seat": seat})


@page("evening", "gm")
def evening(visit: Visit, _: Form) -> Page:
    entries, players = the_evening.this_evening(visit.campaign), visit.game.party.players()
    values = {
        "used": the_evening.skills_used(entries, visit.game),
        "flagged": [each for each in players.playing(mastery.Character) if each.flagged],
        "due": [each for each in players.playing(fields.Character) if advancement.level_due(each)],
        "recap": [seen for _, seen in history.seen(entries, ALL_PLAYERS)],
    }
    return Page("evening", values)
