"""Calls: the GM asks for a test, and each player rolls their own."""

import secrets
from collections.abc import Mapping
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from crosstrain.campaign import gradings, rolls
from crosstrain.campaign.campaign import Campaign
from crosstrain.campaign.permissions import actors, gm_only, known_game
from crosstrain.campaign.seats import kept, recalled
from crosstrain.campaign.store.log import Entry
from crosstrain.campaign.store.records import CallRecord, ResponseRecord
from crosstrain.campaign.visibility import Receipt, View, gm_view, guarded
from crosstrain.core.answer import Explanation
from crosstrain.core.contest import PreparedContest
from crosstrain.core.dice import Dice
from crosstrain.core.errors import Ambiguous, Barred, CrosstrainError, Malformed, Refused, Unknown
from crosstrain.core.facts import FactWanted
from crosstrain.core.names import pick
from crosstrain.core.notation import Test
from crosstrain.core.plain_dice import are_plain_dice
from crosstrain.core.request import Request
from crosstrain.core.roll import Prepared, Roll
from crosstrain.rounds import testers_of

MOST_CALLS = 12

Stage = Literal["waiting", "suggests", "unable", "passed", "rolled"]


class Response(Struct, frozen=True):
    """One character's part in a call, for the GM. `stand_ins` are the odds with a suggested skill in each step."""

    who: str
    stage: Stage
    skill: str = ""
    allowed: bool | None = None
    stand_ins: Mapping[str, Explanation] = {}
    why: str = ""
    entry: View | None = None


class Call(Struct, frozen=True):
    id: str
    request: Request
    responses: tuple[Response, ...]


class Asked(Struct, frozen=True):
    """A call as its player may know it. `remedies` are the labels of the ways round `error`."""

    id: str
    title: str
    skill: str = ""
    allowed: bool | None = None
    suggestible: tuple[str, ...] = ()
    odds: Explanation | None = None
    error: CrosstrainError | None = None
    remedies: tuple[str, ...] = ()


@gm_only
def call(campaign: Campaign, request: Request) -> Call:
    """For `request.who`, each of `request.each`, or everyone. Any opponent rolls once, for them all."""
    with campaign.writing():
        now = campaign.now
        called = actors(campaign, request.each or request.who, request.everyone)
        if request.everyone and not request.track:  # An opponent who is a player's character is not called on.
            called = testers_of(now.game, request)
        if npcs := [name for name in called if now.game.party[name].npc]:
            raise Refused(f"{npcs[0]} has no player to call on.")
        request = now.game.settled(replace(request, who=None, each=(), everyone=None))
        subjects = [subject for name in called if (subject := _subject(campaign, request, name))]
        responses = {now.ids[name]: ResponseRecord() for name in called}
        made = CallRecord(secrets.token_hex(8), kept(request, now), next(iter(subjects), "A test"), responses)
        campaign.calls.put(made.id, made)
        campaign.calls.keep_latest(MOST_CALLS)
        return _for_the_gm(campaign, made)


def _subject(campaign: Campaign, request: Request, who: str) -> str | None:
    """That somebody is barred, or must give a missing score, is for that player to deal with."""
    try:
        prepared = rolls.bind(campaign, campaign.now, campaign.now.game, replace(request, who=who))
    except (Barred, Ambiguous) as error:
        if isinstance(error, FactWanted) or (isinstance(error, Ambiguous) and error.remedies):
            raise
        return None
    roller = prepared.sides[_own_seat(prepared, who) - 1].roller
    return roller.skill if roller.secret else roller.subject


def _own_seat(prepared: Prepared, who: str) -> int:
    if (who,) not in (testers := [side.roller.names for side in prepared.sides]):
        raise Malformed('A call is for each character\'s own test. Leave out the "by" that names its tester.')
    return testers.index((who,)) + 1


@gm_only
def close_call(campaign: Campaign, id: str) -> None:
    campaign.calls.remove(id)


@gm_only
def open_calls(campaign: Campaign) -> list[Call]:
    return [_for_the_gm(campaign, each) for each in campaign.calls.all()]


def _for_the_gm(campaign: Campaign, record: CallRecord) -> Call:
    present = [name for name, id in campaign.now.ids.items() if id in record.responses]
    responses = tuple(_response(campaign, record, name) for name in present)
    return Call(record.id, recalled(record.saved, campaign.now), responses)


def _response(campaign: Campaign, record: CallRecord, who: str) -> Response:
    own = record.responses[campaign.now.ids[who]]
    response = Response(who, "passed" if own.passed else "waiting", own.skill, own.allowed)
    if entry := _answer(campaign, own):
        return replace(response, stage="rolled", entry=gm_view(entry, campaign.rules))
    game = campaign.now.game
    try:
        rolls.bind(campaign, campaign.now, game, _request(campaign, record, who))
        if own.skill and own.allowed is None:
            ways = _stand_ins(campaign, record, who, own.skill).items()
            odds = {step: game.prepare(request).odds().explain() for step, request in ways}
            return replace(response, stage="suggests", stand_ins=odds)
    except CrosstrainError as error:
        return replace(response, stage="passed" if own.passed else "unable", why=error.cause)
    return response


def _answer(campaign: Campaign, response: ResponseRecord) -> Entry | None:
    """An answer that is undone opens its call again."""
    return campaign.entries.current(campaign.entries[response.entry]) if response.entry else None


def _awaits(campaign: Campaign, record: CallRecord, who: str) -> bool:
    response = record.responses.get(campaign.now.ids[who])
    return response is not None and not response.passed and _answer(campaign, response) is None


def _request(campaign: Campaign, record: CallRecord, who: str) -> Request:
    own = record.responses[campaign.now.ids[who]]
    if own.allowed and (ways := list(_stand_ins(campaign, record, who, own.skill).values())):
        return ways[min(own.step, len(ways) - 1)]
    return replace(recalled(record.saved, campaign.now), who=who)


def _stand_ins(campaign: Campaign, record: CallRecord, who: str, skill: str) -> dict[str, Request]:
    request = replace(recalled(record.saved, campaign.now), who=who)
    if request.track or are_plain_dice(request.text):
        return {}
    ruleset, test, _ = campaign.now.game.parse(request)
    at = _own_side(campaign, test, who)
    ways = ruleset.stand_ins(Test((test.sides[at],)), skill)
    return {step: replace(request, text=str(test.with_side(at, way.sides[0]))) for step, way in ways.items()}


def _own_side(campaign: Campaign, test: Test, who: str) -> int:
    party = campaign.now.game.party
    return next(at for at, side in enumerate(test.sides) if who in map(party.full_name, side.tested.by))


# The player's part


def asked(campaign: Campaign, who: str | None = None) -> list[Asked]:
    """The calls that wait for one character."""
    (name,) = actors(campaign, who)
    return [_asked(campaign, each, name) for each in campaign.calls.all() if _awaits(campaign, each, name)]


def _asked(campaign: Campaign, record: CallRecord, who: str) -> Asked:
    game, own = known_game(campaign), record.responses[campaign.now.ids[who]]
    suggestible = () if record.saved.request.track else tuple(game.ruleset().suggestible(game.party[who]))
    known = Asked(record.id, record.subject, own.skill, own.allowed, suggestible)
    try:
        request = _request(campaign, record, who)
        rolls.bind(campaign, campaign.now, campaign.now.game, request)
    except CrosstrainError:
        error = _known_fault(campaign, record, who)
        remedies, error.remedies = tuple(each.label for each in error.remedies), ()  # They spell out the test.
        return replace(known, error=error, remedies=remedies)
    try:
        prepared = rolls.bind(campaign, campaign.now, game, request)
    except CrosstrainError:  # It has a secret in it.
        return known
    if request.visibility not in (None, "public", "private") or len(prepared.sides) > 1:
        return known
    return replace(known, title=prepared.test, odds=prepared.odds().explain())


def _known_fault(campaign: Campaign, record: CallRecord, who: str) -> CrosstrainError:
    """Why a character cannot answer, as far as that lies in their own side of the test and gives no secret away."""
    try:
        request = _request(campaign, record, who)
        if not request.track:
            test = campaign.now.game.parse(request)[1]
            request = Request(str(test.sides[_own_side(campaign, test, who)]), who, proxies=request.proxies)
        rolls.bind(campaign, campaign.now, campaign.now.game.for_players(), request)
    except (Barred, Ambiguous) as error:
        return error
    except CrosstrainError:
        pass
    return Refused("This cannot be rolled as it was called. Ask the GM.")


def answer_call(campaign: Campaign, id: str, dice: Dice, who: str | None = None, remedy: str = "") -> Receipt:
    with campaign.writing():
        record, name = _open_call(campaign, id, who)
        request = _with_remedy(campaign, record, name, remedy) if remedy else _request(campaign, record, name)
        try:
            prepared = rolls.bind_to_roll(campaign, campaign.now.game, request)
        except CrosstrainError:
            raise Refused(_known_fault(campaign, record, name).cause) from None
        if isinstance(prepared, PreparedContest):
            made, round = _against_opponent(campaign, record, request, prepared, dice)
        else:
            if guarded(request.visibility, [prepared.sides[0].roller]) != "public":
                dice.check(prepared.sides[0].dice)
            made, round = Roll.thrown(request, prepared, dice.throw()), None
        notes = dice.finish(made.unreached)
        entry = rolls.enter(campaign, made, round, called=True)
        _respond(campaign, record, name, entry=entry.number)
        return rolls.told(campaign, entry, made, notes)


def _with_remedy(campaign: Campaign, record: CallRecord, who: str, label: str) -> Request:
    request = _request(campaign, record, who)
    remedy = next((each for each in _known_fault(campaign, record, who).remedies if each.label == label), None)
    if remedy is None:
        raise Refused("That help is no longer available.")
    if request.track:
        return remedy.request
    game = campaign.now.game
    test, (helped,) = game.parse(request)[1], game.parse(remedy.request)[1].sides
    return replace(request, text=str(test.with_side(_own_side(campaign, test, who), helped)), proxies={})


def _against_opponent(
    campaign: Campaign, record: CallRecord, request: Request, prepared: PreparedContest, dice: Dice
) -> tuple[Roll, int]:
    """The first to answer sets the opponent's one roll, and the others join that round."""
    seat = _own_seat(prepared, request.who or "")
    own, theirs, throw = prepared.sides[seat - 1], 3 - seat, dice.throw()
    dice.check(own.dice)
    own.grade(throw, {})
    dice.finish()  # A player's real dice are never the opponent's.
    made = Roll.thrown(request, prepared, throw)
    earlier = next(filter(None, (_answer(campaign, each) for each in record.responses.values())), None)
    if earlier is None or (round := campaign.entries[earlier.root or earlier.number].round) is None:
        return made, campaign.entries.begin_round(theirs)
    model = gradings.grading_of(campaign, earlier).roll
    made = replace(made, prepared=prepared.against(theirs, model.prepared.sides[theirs - 1]))
    return gradings.with_opponent_of(made, model, theirs).after({}, dice), round


def pass_call(campaign: Campaign, id: str, who: str | None = None) -> None:
    """For a player who cannot or will not roll."""
    with campaign.writing():
        _respond(campaign, *_open_call(campaign, id, who), passed=True)


def suggest(campaign: Campaign, id: str, skill: str, who: str | None = None) -> str:
    """Puts a skill of the character's own to the GM, and gives its proper name."""
    with campaign.writing():
        record, name = _open_call(campaign, id, who)
        skill = pick(skill, _asked(campaign, record, name).suggestible, "skill to suggest called")
        _respond(campaign, record, name, skill=skill, allowed=None)
        return skill


@gm_only
def allow(campaign: Campaign, id: str, who: str, skill: str, step: str | None) -> None:
    """The GM's word on the skill that they saw: the step that it stands in for, or None if it may not."""
    with campaign.writing():
        record, name = _open_call(campaign, id, who)
        if not skill or skill != record.responses[campaign.now.ids[name]].skill:
            raise Refused(f"{name} no longer suggests that.")
        steps = list(_stand_ins(campaign, record, name, skill))
        at = 0 if step is None else steps.index(pick(step, steps, "step"))
        _respond(campaign, record, name, allowed=step is not None, step=at)


def _open_call(campaign: Campaign, id: str, who: str | None) -> tuple[CallRecord, str]:
    record, (name,) = campaign.calls.get(id), actors(campaign, who)
    if record is None or not _awaits(campaign, record, name):
        raise Unknown("That call has been answered or withdrawn.")
    return record, name


def _respond(campaign: Campaign, record: CallRecord, who: str, **changes: Any) -> None:
    id = campaign.now.ids[who]
    responses = record.responses | {id: replace(record.responses[id], **changes)}
    campaign.calls.put(record.id, replace(record, responses=responses))
