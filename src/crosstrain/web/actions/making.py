"""Making a character in the browser, and the GM's acceptance of it."""

import msgspec
from msgspec.structs import replace

from crosstrain import fields, mastery
from crosstrain.campaign import roster
from crosstrain.core.character import Character, playing
from crosstrain.core.errors import Malformed, Refused, Unknown
from crosstrain.core.names import proper
from crosstrain.fields.abilities import ABILITIES, ARCHETYPES
from crosstrain.fields.building import Draft, culture_of
from crosstrain.fields.creation import ledger
from crosstrain.fields.naming import Named, filed_field, filed_skill
from crosstrain.web.actions.buying import purchase_of
from crosstrain.web.actions.registry import action, told
from crosstrain.web.forms import Form, Reply
from crosstrain.web.rendering import fragment
from crosstrain.web.seats import Seat
from crosstrain.web.site import Denied, Visit

MOST_APPLICANTS = 20
MOST_PICKS = 100
AVERAGE_SCORE = "10"


def draft_of(visit: Visit, form: Form) -> Draft:
    """The page holds the draft, so an unfinished character is stored nowhere."""
    native = {
        "culture": culture_of(form.text("culture")),
        "language": form.text("language"),
        "etiquette": form.text("etiquette"),
    }
    document = {
        "name": form.text("name") or "A new character",
        "archetype": form.text("archetype") or next(iter(ARCHETYPES)),
        "species": form.text("species") or "Human",
        "age": form.text("age") or 0,
        "borrowed_field": form.text("borrowed"),
        "abilities": {name: form.text(name) or AVERAGE_SCORE for name in ABILITIES},
        "native": native if all(native.values()) else None,
    }
    ruleset = visit.game.rulesets.fields
    if len(picks := form.all("picks")) > MOST_PICKS:
        raise Malformed(f"A new character is limited to {MOST_PICKS} picks.")
    origin, _ = ruleset.read(document)
    return Draft(origin, ruleset.rulebook, tuple(_pick(visit, each) for each in picks), form.flag("moved"))


def _pick(visit: Visit, written: str) -> Named:
    rulebook = visit.game.rulesets.fields.rulebook
    pick = Named.of_purchase(written)
    return Named(filed_field(pick.field, rulebook), pick.skill and filed_skill(pick.skill, rulebook))


def draft_regions(draft: Draft) -> dict[str, str]:
    character = draft.character()
    counts = ledger(character, draft.rulebook)
    return {
        "picks-left": fragment("draft", "picks_left", counts),
        "draft-fields": fragment("draft", "fields", draft, character),
        "draft-ledger": fragment("parts", "explained", counts.answer().explanation),
    }


@action("gm", "invitation", effect="question")
def draft(visit: Visit, form: Form) -> Reply:
    made = draft_of(visit, form)
    if form.flag("unpick"):
        made = made.unpicked(_pick(visit, form.text("unpick")))
    elif form.flag("purchase") or form.flag("field"):
        made = made.picked(purchase_of(form))
    return Reply(regions=draft_regions(made))


@action("gm", "invitation")
def submit(visit: Visit, form: Form) -> Reply:
    """The GM's character joins at once. Anyone else's waits for the GM, under a link of its own."""
    character = _made(visit, form)
    if visit.is_gm:
        admitted = roster.admit(visit.campaign, [replace(character, npc=form.flag("npc"))])
        return replace(told(visit, admitted), go="people")
    if sum(seat.role == "applicant" for seat in visit.seats.all()) >= MOST_APPLICANTS:
        raise Refused(f"{MOST_APPLICANTS} characters are waiting for the GM already, which is the limit.")
    return Reply(go=visit.seats.add("applicant", character.name, msgspec.to_builtins(character)).link)


def _made(visit: Visit, form: Form) -> Character:
    name = proper(form.text("name"))
    if visit.campaign.rules == mastery.Character.rules:
        character = mastery.Character(name=name)
        for text in form.ratings():
            character, _ = visit.game.rulesets.mastery.corrected(character, text)
        return character
    made = draft_of(visit, form)
    if faults := ledger(made.character(), made.rulebook).faults:
        raise Refused(" ".join(faults))
    return made.character()


def applicant(visit: Visit, seat: Seat) -> Character:
    return msgspec.convert(seat.sheet, visit.game.ruleset().kind)


@action("gm")
def accept(visit: Visit, form: Form) -> Reply:
    seat = visit.seats.get(form.text("seat"))
    if seat is None or seat.role != "applicant":
        raise Unknown("That character is no longer waiting.")
    character = replace(applicant(visit, seat), name=proper(form.text("name") or seat.character))
    admitted = roster.admit(visit.campaign, [character])
    visit.seats.release(character.name)
    visit.seats.put(seat.id, replace(seat, role="player", character=character.name, sheet={}))
    return told(visit, admitted)


@action("gm", "player")
def write(visit: Visit, form: Form) -> Reply:
    """Writes numbers on a sheet. A player copies in their own d100 ratings, in sight of the whole table."""
    before = visit.character(form.text("whose"))
    if not visit.is_gm and isinstance(before, fields.Character):
        raise Denied(403, "Only the Guide can change the numbers on a d20 sheet.")
    receipts = [roster.correct(visit.campaign, before.name, text) for text in form.ratings()]
    if not visit.is_gm:
        after = playing(mastery.Character, visit.campaign.game().party[before.name])
        if replace(before, scores=after.scores, mls=after.mls) != after:
            raise Denied(403, "Only the GM can change fatigue.")
    return Reply(say=" ".join(told(visit, receipt).say for receipt in receipts))
