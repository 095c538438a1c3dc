"""From a parsed d100 test to a prepared one."""

from collections.abc import Sequence

from msgspec.structs import replace

from crosstrain.core.errors import Malformed
from crosstrain.core.notation import Test
from crosstrain.core.request import Request
from crosstrain.mastery.bar import barred
from crosstrain.mastery.binding import Binding
from crosstrain.mastery.contest import PreparedContest
from crosstrain.mastery.grading import Prepared
from crosstrain.mastery.resolved import Resolved
from crosstrain.mastery.resolving import Resolver


def prepare(test: Test, request: Request, resolver: Resolver) -> Prepared | PreparedContest:
    bindings = bind(resolve(test, request, resolver), request, resolver)
    return joined([binding.prepared for binding in bindings], request)


def resolve(test: Test, request: Request, resolver: Resolver) -> list[Resolved]:
    sides = [resolver.resolve(side, resolver.crew(side.tested.by)) for side in test.sides]
    return resolver.with_proxies(sides, request)


def bind(sides: Sequence[Resolved], request: Request, resolver: Resolver) -> list[Binding]:
    """Binds each side, or raises the bar. Assistants help the side of `request.who`, or else the first."""
    who = resolver.crew([request.who] if request.who else [])
    helped = next((at for at, side in enumerate(sides) if who and resolver.crew(side.side.tested.by) == who), 0)
    bindings = [
        Binding(resolver, side, request, at + 1, request.assistants if at == helped else ())
        for at, side in enumerate(sides)
    ]
    if not request.overrule and any(binding.lacks for binding in bindings):
        raise barred(bindings, request, resolver)
    return bindings


def joined(sides: Sequence[Prepared], request: Request) -> Prepared | PreparedContest:
    if request.basic and any(side.sv for side in sides):
        raise Malformed("A basic test reports only success or failure, so it has no SV.")
    if len(sides) == 1:
        return sides[0]
    first, second = (replace(side, opposed=True) for side in sides)
    if first.sv != second.sv:
        raise Malformed("In a contest both sides make an SV test, or neither does.")
    return PreparedContest((first, second), request.tiebreak)
