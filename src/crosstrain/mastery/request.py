"""From a request for a d100 test to a prepared one: its sides, its options, and the ways round a bar."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from crosstrain.core.errors import Barred, Malformed, Refused
from crosstrain.core.facts import FactWanted
from crosstrain.core.notation import Side, Test, spell_person
from crosstrain.core.phrases import listed
from crosstrain.core.request import OVERRULE, Remedy, Request
from crosstrain.core.ruleset import TrackTerms
from crosstrain.mastery.bind import NO_TASK, Binding
from crosstrain.mastery.character import Character
from crosstrain.mastery.names import Resolved, Resolver
from crosstrain.mastery.roll import Prepared
from crosstrain.mastery.secondary import (
    Lack,
    Supplier,
    refuse_impossible,
)

if TYPE_CHECKING:
    from crosstrain.mastery.contest import PreparedContest

MOST_OFFERS = 3


def prepare(test: Test, request: Request, resolver: Resolver) -> "Prepared | PreparedContest":
    bindings = bind(resolve(test, request, resolver), request, resolver)
    return joined([binding.prepared for binding in bindings], request)


def resolve(test: Test, request: Request, resolver: Resolver) -> list[Resolved]:
    sides = [resolver.resolve(side, resolver.crew(side.tested.by)) for side in test.sides]
    return resolver.with_proxies(sides, request)


def bind(sides: Sequence[Resolved], request: Request, resolver: Resolver, first_seat: int = 1) -> list[Binding]:
    """Binds each side, or raises the bar. Assistants help the side of `request.who`, or else the first."""
    who = resolver.crew([request.who] if request.who else [])
    helped = next((at for at, side in enumerate(sides) if who and resolver.crew(side.side.tested.by) == who), 0)
    bindings = [
        Binding(resolver, side, request, at + first_seat, request.assistants if at == helped else ())
        for at, side in enumerate(sides)
    ]
    if not request.overrule and any(binding.lacks for binding in bindings):
        raise barred(bindings, request, resolver)
    for side in (binding.prepared for binding in bindings):
        if side.task and side.overwhelmed:
            raise Refused(f"{side.task.overwhelmed} {side.task.name} cannot be tried at an EML under 0.")
    for first in bindings[:1]:
        first.prepared = replace(
            first.prepared, notes=(*first.prepared.notes, *_option_notes(bindings, request, resolver))
        )
    return bindings


def _option_notes(bindings: Sequence[Binding], request: Request, resolver: Resolver) -> Iterator[str]:
    """Of each option whose effect, or want of one, would not show otherwise."""
    if request.fits:
        raise Malformed("Whether a skill fits is asked in the fields (d20) rules, and this is a d100 test.")
    if (request.tiebreak or request.ties) and (len(bindings) == 1 or bindings[0].side.sv):
        yield f"No tie is broken, since this is {'no contest' if len(bindings) == 1 else 'a contest of SVs'}."
    if request.untrained and not any(each.roll for binding in bindings for each in binding.side.secondaries):
        yield "There is no Secondary Roll here to fail or waive."
    if request.overrule and not any(binding.lacks for binding in bindings):
        yield "Nothing bars this test, so there is nothing to overrule."
    secret = {condition.name for condition in resolver.scene.conditions if condition.secret}
    if lifted := [name for name in request.without if name not in secret]:
        yield f"Made without {listed(lifted, 'or')}."


def joined(sides: Sequence[Prepared], request: Request) -> "Prepared | PreparedContest":
    if request.basic and any(side.sv for side in sides):
        raise Malformed("A basic test reports only success or failure, so it has no SV.")
    if request.tiebreak and request.ties:
        raise Malformed("A tie can go to one side or be broken by the dice, but not both.")
    if len(sides) == 1:
        return sides[0]
    from crosstrain.mastery.contest import PreparedContest

    first, second = (replace(side, opposed=True) for side in sides)
    if first.sv != second.sv:
        raise Malformed("In a contest both sides make an SV test, or neither does.")
    return PreparedContest((first, second), request.tiebreak, request.ties)


def track_terms(test: Test, resolver: Resolver) -> TrackTerms:
    resolved = resolver.resolve(test.sides[0], [])
    side, name, facts = resolved.expanded(resolver.rulebook), resolved.task or "", resolved.facts
    refuse_impossible(side)
    task = resolver.rulebook.tasks[name] if name else NO_TASK
    most, track = task.variant(facts).workers, task.track
    if track is None:
        return TrackTerms("SV" if side.sv else "successes", most_at_once=most)
    for fact in task.facts:
        if fact.name in track.needs and fact.name not in facts:
            raise FactWanted(f"A track of {name}", fact)
    unit = track.unit or track.adds.replace("_", " ") or "successes"
    return TrackTerms(unit, task.prepared(name, facts, {}, 0).goal, track.shared, most)


def barred(bindings: Sequence[Binding], request: Request, resolver: Resolver) -> Barred:
    """The refusal, with the best proxies for each lack."""
    party = resolver.scene.party.playing(Character)
    suppliers: dict[Lack, list[Supplier]] = {}
    for binding in bindings:
        opponents = {name for other in bindings if other is not binding for name in other.prepared.roller.names}
        allies = [who for who in party if who.name not in opponents]
        suppliers |= {lack: lack.suppliers(allies, resolver.rulebook) for lack in binding.lacks}
    return Barred(
        "\n".join(lack.bar(found, bool(party)) for lack, found in suppliers.items()),
        list(dict.fromkeys(skill for binding in bindings for skill in binding.missing)),
        hint=OVERRULE,
        remedies=list({each.label: each for each in _remedies(bindings, request, suppliers, resolver)}.values()),
    )


def _remedies(
    bindings: Sequence[Binding],
    request: Request,
    suppliers: dict[Lack, list[Supplier]],
    resolver: Resolver,
) -> Iterator[Remedy]:
    """The test with the best proxies in it, then with the next best."""
    if any(lack.tested or not found for lack, found in suppliers.items()):
        return
    for rank in range(MOST_OFFERS):
        sides: list[Side] = []
        proxies = []
        for binding in bindings:
            resolved = binding.resolved
            for lack in binding.lacks:
                who, skill, _ = suppliers[lack][min(rank, len(suppliers[lack]) - 1)]
                proxy = resolver.scene.party.short_name(who)
                resolved = resolved.with_proxy(skill, (spell_person(proxy),))
                proxies.append((skill, proxy))
            sides.append(resolver.with_best_specialities(resolved).side)
        test, tester = Test(tuple(sides)), None
        if len(sides) == len(sides[0].tested.by) == 1:
            test, tester = Test((sides[0].unclaimed(),)), str(sides[0].tested.by[0])
        label = f"With {listed(f'{skill} by {proxy}' for skill, proxy in proxies)}"
        yield Remedy(
            label,
            replace(request, proxies=request.proxies | dict(proxies))
            if request.order or request.track
            else replace(request, text=str(test), who=tester, proxies={}),
        )
