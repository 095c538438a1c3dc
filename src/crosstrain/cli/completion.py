"""Shell completion of the names of characters, skills and conditions."""

import re
from collections.abc import Iterable
from contextlib import suppress

import click

from crosstrain.cli.sources import Sources
from crosstrain.core.errors import CrosstrainError
from crosstrain.core.names import beginning

LEADS_TO_NAME = re.compile(r".*(?:[(,]| vs | or )\s*")


def characters(context: click.Context, _: click.Parameter, typed: str) -> list[str]:
    with suppress(CrosstrainError):
        party = _sources(context, as_=None).game.party
        return _fitting(typed, map(party.short_name, party))
    return []


def skills(context: click.Context, _: click.Parameter, typed: str) -> list[str]:
    """Inside a quoted test, the name that is being typed: `Fletching (Met`."""
    before = LEADS_TO_NAME.match(typed)
    lead = before[0] if before else ""
    with suppress(CrosstrainError):
        sources = _sources(context, context.params.get("as_"))
        tester = sources.game.party[sources.who] if sources.who else None
        vocabulary = sources.game.ruleset(tester).vocabulary(sources.game.scene, tester)
        return [lead + name for name in _fitting(typed.removeprefix(lead), vocabulary.names)]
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
