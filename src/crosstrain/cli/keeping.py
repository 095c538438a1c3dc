"""Commands that start a campaign and keep it and its characters."""

import os
from datetime import datetime
from pathlib import Path

import click

from crosstrain.campaign import roster
from crosstrain.cli import completion, terminal
from crosstrain.cli import framework as cli
from crosstrain.cli.sources import Sources, with_suffix
from crosstrain.core.answer import Answer, said
from crosstrain.core.errors import Malformed
from crosstrain.core.names import UNPRINTABLE, tidy
from crosstrain.core.wording import counted, listed
from crosstrain.files.loading import Loader
from crosstrain.files.saving import save
from crosstrain.game import DEFAULT

BACKUP = ".backup"


@cli.command("init ashford --rules mastery --demo", "rules")
@click.argument("name")
@click.option("--demo", is_flag=True, help="Fill it with the sample party.")
def init(sources: Sources, name: str, demo: bool) -> Answer:
    """Start a campaign, as one file."""
    path, rules = Path(with_suffix(name)), sources.rules or DEFAULT
    if path.name.startswith(".") or not tidy(path.stem) or UNPRINTABLE.search(path.name):
        raise Malformed("A campaign needs a name that does not begin with a dot, and has no control character.")
    roster.start(path, rules, demo)
    then = "See its party with: list characters" if demo else "Bring characters in with: import PATH"
    return said(f"Started {path}, under the {rules} rules", then, file=str(path), rules=rules)


@cli.command("import party/ --npc", "campaign", name="import")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=click.Path())
@click.option("--npc", is_flag=True, help="Mark them as non-player characters.")
@click.option("--replace", is_flag=True, help="Overwrite characters of the same names.")
def import_(sources: Sources, paths: tuple[str, ...], npc: bool, replace: bool) -> Answer:
    """Bring characters in from files: all of them, or none."""
    campaign = sources.need_campaign()
    loader = Loader(sources.game.rulesets, terminal.with_progress)
    for path in paths:
        loader.add(path, campaign.rules)
    return roster.import_(campaign, loader, npc=npc, replace=replace).answer()


@cli.command("export sheets/", "as party campaign rules")
@click.argument("folder", type=click.Path(path_type=Path))
@click.option("--replace", is_flag=True, help="Overwrite files that are there.")
def export(sources: Sources, folder: Path, replace: bool) -> Answer:
    """Write each character as a TOML file."""
    if not sources.party and not sources.as_file:
        sources.need_campaign()
    characters = [sources.character()] if sources.who else list(sources.game.party.values())
    paths = save(characters, folder, replace=replace)
    notes = [f"{listed(path.name for path in paths)}."] if paths else []
    return said(f"Wrote {counted(len(paths), 'character')} to {folder}", *notes, files=[str(path) for path in paths])


@cli.command("backup ashford-spring", "campaign")
@click.argument("path", type=click.Path(path_type=Path))
def backup(sources: Sources, path: Path) -> Answer:
    """Copy the campaign safely, even during play.

    Given a folder, it names the copy after the date and time.
    """
    campaign = sources.need_campaign()
    # Under the usual ending, a copy beside the campaign would make every command ask which is meant.
    if os.path.isdir(path):  # noqa: PTH112
        path /= f"{campaign.store.path.stem}-{datetime.now():%Y-%m-%d-%H%M}{BACKUP}"
    elif not path.suffix:
        path = Path(f"{path}{BACKUP}")
    campaign.store.copy_to(path)
    return said(f"Copied {campaign.name} to {path}", f"Open the copy with --campaign {path}", file=str(path))


@cli.command('set "Stealth 80" --as Tamsin', "as campaign", name="set")
@click.argument("words", metavar="RATINGS", nargs=-1, shell_complete=completion.skills)
@click.option("--npc/--player", default=None, help="Make it a non-player character, or a player's.")
def set_(sources: Sources, words: tuple[str, ...], npc: bool | None) -> Answer:
    """Correct numbers on a sheet."""
    campaign, who = sources.need_campaign(), sources.character().name
    if words and npc is None:
        return roster.correct(campaign, who, " ".join(words)).answer()
    if npc is not None and not words:
        return roster.mark_npc(campaign, who, npc).answer()
    raise Malformed('Say what to set: either ratings, as in "Stealth 80", or else --npc or --player.')


@cli.command("remove Nib", "as campaign")
@click.argument("words", metavar="WHO", nargs=-1, shell_complete=completion.characters)
def remove(sources: Sources, words: tuple[str, ...]) -> Answer:
    """Take a character out of the campaign. This can be undone."""
    if not (who := " ".join(words) or sources.who):
        raise Malformed("Name the character to remove.")
    return roster.remove(sources.need_campaign(), who).answer()
