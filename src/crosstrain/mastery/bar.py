"""The bar: a test that lacks mastery is refused, with the ways round it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from crosstrain.core.errors import Barred
from crosstrain.core.notation import Side, Test, spell_person
from crosstrain.core.request import OVERRULE, Remedy, Request
from crosstrain.core.wording import listed
from crosstrain.mastery.binding import Binding, Lack
from crosstrain.mastery.character import Character
from crosstrain.mastery.resolving import Resolver
from crosstrain.mastery.skills import rating_of

MOST_OFFERS = 3


class Supplier(NamedTuple):
    who: str
    skill: str
    ml: int


def barred(bindings: Sequence[Binding], request: Request, resolver: Resolver) -> Barred:
    """The refusal, with the best proxies for each lack."""
    party = resolver.scene.party.playing(Character)
    suppliers: dict[Lack, list[Supplier]] = {}
    for binding in bindings:
        opponents = {name for other in bindings if other is not binding for name in other.prepared.roller.names}
        allies = [who for who in party if who.name not in opponents]
        suppliers |= {lack: _suppliers(lack, allies, resolver) for lack in binding.lacks}
    return Barred(
        "\n".join(_sentence(lack, found, bool(party)) for lack, found in suppliers.items()),
        list(dict.fromkeys(skill for binding in bindings for skill in binding.missing)),
        hint=OVERRULE,
        remedies=list({each.label: each for each in _remedies(bindings, request, suppliers, resolver)}.values()),
    )


def _suppliers(lack: Lack, party: Sequence[Character], resolver: Resolver) -> list[Supplier]:
    """Those who have the mastery, best first."""
    rated = (
        Supplier(who.name, skill, rating_of(who, skill, resolver.rulebook).ml) for who in party for skill in lack.skills
    )
    return sorted((supplier for supplier in rated if supplier.ml), key=lambda supplier: -supplier.ml)


def _sentence(lack: Lack, suppliers: Sequence[Supplier], has_party: bool) -> str:
    skills = listed(lack.skills, "or")
    lacking = f"{lack.who} has no mastery of {skills}" if lack.who else f"ML 0 is no mastery of {skills}"
    barring = f"{lacking}, which bars the test."
    if not suppliers:
        return f"{barring} Nobody in the party can supply it." if has_party else barring
    able = listed((f"{supplier.who} (ML {supplier.ml})" for supplier in suppliers), "or", most=5)
    return f"{barring} {able} could {'make the test' if lack.tested else 'supply it'}."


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
