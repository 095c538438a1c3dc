"""Shell completion of the names of characters, skills and conditions."""

from collections.abc import Iterable
from contextlib import suppress

import click

from crosstrain.cli.sources import Sources
from crosstrain.core.errors import CrosstrainError
from crosstrain.core.names import beginning


def characters(context: click.Context, _: click.Parameter, typed: str) -> list[str]:
    with suppress(CrosstrainError):
        party = _sources(context, as_=None).game.party
        return _fitting(typed, map(party.short_name, party))
    return []


def skills(context: click.Context, _: click.Parameter, typed: str) -> list[str]:
    with suppress(CrosstrainError):
        sources = _sources(context, context.params.get("as_"))
        tester = sources.game.party[sources.who] if sources.who else None
        return _fitting(typed, sources.game.ruleset(tester).vocabulary(sources.game.scene, tester).names)
    return []


def conditions(context: click.Context, _: click.Parameter, typed: str) -> list[str]:
    with suppress(CrosstrainError):
        return _fitting(typed, (each.name for each in _sources(context, as_=None).game.scene.conditions))
    return []


def _sources(context: click.Context, as_: str | None) -> Sources:
    given = context.params
    party = given.get("party") or ()
    sources = Sources(as_, party, given.get("campaign_path"), given.get("rules"), given.get("house"))
    context.call_on_close(sources.close)
    return sources


def _fitting(typed: str, names: Iterable[str]) -> list[str]:
    return beginning(typed, names) if typed else sorted(set(names))
