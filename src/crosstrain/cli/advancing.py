"""Commands for between tests: awards, rest, development and purchases."""

from typing import Any

import click

from crosstrain.campaign import advancing
from crosstrain.cli import completion, options
from crosstrain.cli import framework as cli
from crosstrain.cli.sources import Sources
from crosstrain.core.answer import Answer, said
from crosstrain.core.dice import Dice
from crosstrain.core.errors import Ambiguous
from crosstrain.mastery.fatigue import RESTS


@cli.command("award --experience 500 --all", "as campaign")
@click.option("--all", "everyone", is_flag=True, help="To every player character.")
@click.option("--npcs", is_flag=True, help="With --all, non-player characters too.")
@click.option("--mojo", type=options.Amount(), default=0, help="Mojo (d20). A negative amount takes back.")
@click.option("--experience", type=options.Amount(), default=0, help="Experience points (d20).")
@click.option("--level", is_flag=True, help="The next level, with its mojo (d20).")
@click.option("--archetype", metavar="NAME", help="Which archetype the level is in.")
@click.option("--fate", type=options.Amount(), default=0, help="Fate Points (d100).")
@click.option(
    "--skill", metavar="SKILL", shell_complete=completion.skills, help="The skill that the Fate Points are tied to."
)
def award(sources: Sources, everyone: bool, npcs: bool, **given: Any) -> Answer:
    """Give mojo, experience, a level or Fate Points."""
    campaign = sources.need_campaign()
    if everyone and sources.who:
        raise Ambiguous("An award goes to one character or to all.", hint="Use --as WHO or --all.")
    who = None if everyone else sources.character().name
    return advancing.award(campaign, who, advancing.Award(**given), npcs).answer()


@cli.command("rest night", "as campaign")
@click.argument("length", type=options.one_of(*RESTS))
def rest(sources: Sources, length: str) -> Answer:
    """Clear fatigue, for everyone or for one (d100)."""
    return advancing.rest(sources.need_campaign(), length, sources.who).answer()


@cli.command("flag Fletching, Stealth --as Tamsin", "as campaign")
@click.argument("words", metavar="SKILLS", nargs=-1, required=True, shell_complete=completion.skills)
def flag(sources: Sources, words: tuple[str, ...]) -> Answer:
    """Mark skills for a development roll (d100)."""
    skills = [skill.strip() for skill in " ".join(words).split(",") if skill.strip()]
    return advancing.flag(sources.need_campaign(), sources.character().name, skills).answer()


@cli.command("develop --as Tamsin", "as campaign")
@options.dice
def develop(sources: Sources, dice: str, seed: int | None) -> Answer:
    """Roll for every flagged skill to rise (d100).

    Real dice go to the characters in alphabetical order, and to each one's skills likewise.
    """
    receipt = advancing.develop(sources.need_campaign(), sources.who, Dice(dice, seed))
    if receipt is None:
        return said("No skill is flagged", "Mark one with: flag SKILL --as WHO", results=[])
    return receipt.answer()


@cli.command('buy "War Craft: Bowyer" --as Dagna', "as campaign")
@click.argument("words", metavar="PURCHASE", nargs=-1, required=True)
def buy(sources: Sources, words: tuple[str, ...]) -> Answer:
    """Spend mojo on a field or a skill (d20)."""
    return advancing.buy(sources.need_campaign(), sources.character().name, " ".join(words)).answer()


@cli.command("move-language --as Hesper", "as campaign", name="move-language")
def move_language(sources: Sources) -> Answer:
    """Move the native language to Language Science (d20)."""
    return advancing.move_language(sources.need_campaign(), sources.character().name).answer()
