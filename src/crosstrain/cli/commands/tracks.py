"""Commands that start and end a track."""

import click

from crosstrain.cli import completion, terminal
from crosstrain.cli import framework as cli
from crosstrain.cli.sources import Sources
from crosstrain.core.answer import Answer


@click.group(cls=cli.Group, epilog='track start cliff "Difficult Climb [sheer, height 120]"')
def track() -> None:
    """Start or end work that takes many tests."""


@cli.command('track start cliff "Difficult Climb [sheer, height 120]"', "campaign")
@click.argument("name")
@click.argument("words", metavar="TEST", nargs=-1, required=True, shell_complete=completion.skills)
@click.option("--goal", type=int, metavar="N", help="The total to reach, unless the task's facts give it.")
@click.option("--shared", is_flag=True, help="One total for everyone, in place of one each.")
@click.option("--secret", is_flag=True, help="Hide it, and its rolls, from the players.")
def start(sources: Sources, name: str, words: tuple[str, ...], goal: int | None, shared: bool, secret: bool) -> Answer:
    """Start a track. Its tests are then made with: roll --track NAME."""
    test = terminal.printable(" ".join(words))
    return sources.need_table().start_track(name, test, goal=goal, shared=shared, secret=secret).answer()


@cli.command("track end cliff", "campaign")
@click.argument("words", metavar="NAME", nargs=-1, required=True)
def end(sources: Sources, words: tuple[str, ...]) -> Answer:
    """End a track, whether or not it is done."""
    return sources.need_table().end_track(" ".join(words)).answer()


track.add_command(start)
track.add_command(end)
