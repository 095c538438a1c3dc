"""The bar: a test that lacks mastery is refused, with the ways round it."""

from collections.abc import Iterator, Sequence

from crosstrain.core.errors import Barred
from crosstrain.core.explanation import Remedy
from crosstrain.core.notation import Side, Test, spell_person
from crosstrain.core.wording import listed
from crosstrain.mastery.binding import Binding, Lack
from crosstrain.mastery.character import Character
from crosstrain.mastery.resolving import Resolver
from crosstrain.mastery.skills import rating_of

MOST_OFFERS = 3

Supplier = tuple[Character, str, int]  # Who, which skill, and at what ML.


def barred(bindings: Sequence[Binding], assistants: tuple[str, ...], resolver: Resolver) -> Barred:
    """Names every missing skill, and who in the party could supply it."""
    party = resolver.scene.party.playing(Character)
    suppliers = {lack: _suppliers(lack, party, resolver) for binding in bindings for lack in binding.lacks}
    return Barred(
        "\n".join(_sentence(lack, found, bool(party)) for lack, found in suppliers.items()),
        list(dict.fromkeys(skill for binding in bindings for skill in binding.missing)),
        hint="The GM can allow it with --overrule REASON.",
        remedies=list(dict.fromkeys(_remedies(bindings, assistants, suppliers, resolver))),
    )


def _suppliers(lack: Lack, party: Sequence[Character], resolver: Resolver) -> list[Supplier]:
    rated = [(who, skill, rating_of(who, skill, resolver.rulebook).ml) for who in party for skill in lack.skills]
    return sorted((supplier for supplier in rated if supplier[2]), key=lambda supplier: -supplier[2])


def _sentence(lack: Lack, suppliers: Sequence[Supplier], has_party: bool) -> str:
    skills = listed(lack.skills, "or")
    lacking = f"{lack.who} has no mastery of {skills}" if lack.who else f"ML 0 is no mastery of {skills}"
    if not suppliers:
        return f"{lacking}, which bars the test.{' Nobody in the party can supply it.' * has_party}"
    able = listed((f"{who.name} (ML {ml})" for who, _, ml in suppliers), "or", most=5)
    return f"{lacking}, which bars the test. {able} could {'make the test' if lack.tested else 'supply it'}."


def _remedies(
    bindings: Sequence[Binding],
    assistants: tuple[str, ...],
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
                proxy = resolver.scene.party.short_name(who.name)
                resolved = resolved.with_proxy(skill, (spell_person(proxy),), resolver.rulebook)
                proxies.append((skill, proxy))
            sides.append(resolved.side)
        test, tester = Test(tuple(sides)), None
        if len(sides) == len(sides[0].tested.by) == 1:
            test, tester = Test((sides[0].unclaimed(),)), str(sides[0].tested.by[0])
        label = f"With {listed(f'{skill} by {proxy}' for skill, proxy in proxies)}"
        yield Remedy(label, str(test), tester, assistants, tuple(proxies))
