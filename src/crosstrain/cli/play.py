"""The command that makes a test."""

from typing import Any

import click
from msgspec.structs import replace

from crosstrain import fields
from crosstrain.cli import framework as cli
from crosstrain.cli import options, terminal
from crosstrain.cli.sources import Sources
from crosstrain.core.answer import Answer, answer
from crosstrain.core.character import playing
from crosstrain.core.dice import Dice
from crosstrain.core.request import Request
from crosstrain.game import rolls


@cli.command('roll "Stealth (Awareness SR) -20 mud" --as Tamsin --party demo', cli.ANY_SOURCE)
@options.test
@options.dice
@options.of_a_test
@options.visibility
@options.everyone
def roll(sources: Sources, words: tuple[str, ...], everyone: bool, npcs: bool, **given: Any) -> Answer:
    """Make a test, and explain every number."""
    request = options.request_of(words, sources.who, given)
    dice, visibility = Dice(given["dice"], given["seed"]), options.visibility_of(given)
    if sources.interactive and not everyone:
        request = _with_fields_asked(sources, request)
    if (campaign := sources.campaign) is None:
        if everyone:
            return rolls.make_round(sources.game, request, dice, npcs).answer()
        return answer(rolls.make(sources.game, request, dice).result)
    from crosstrain.campaign import rolling

    if everyone:
        return rolling.roll_all(campaign, request, dice, visibility, npcs)
    return rolling.roll(campaign, request, dice, visibility).answer()


def _with_fields_asked(sources: Sources, request: Request) -> Request:
    """For a skill that no field lists, the Guide says which of the character's fields fits."""
    fits: dict[str, str] = {}
    for side in sources.game.prepare(request).sides:
        if isinstance(side, fields.Prepared) and side.unfitted:
            character = playing(fields.Character, sources.game.party[side.roller.names[0]])
            fits |= {skill: _field_asked(character, skill) for skill in side.unfitted}
    return replace(request, fits=fits)


def _field_asked(character: fields.Character, skill: str) -> str:
    choices = ["", *sorted(character.fields)]
    question = f"No field lists {skill}. Which of {character.name}'s fits, Guide?"
    menu = [f"{number:>4}  {field or 'none of them'}" for number, field in enumerate(choices)]
    terminal.write(*map(terminal.printable, (question, *menu)))
    number: int = click.prompt("Field", 0, type=click.IntRange(0, len(choices) - 1))
    click.echo()
    return choices[number]
