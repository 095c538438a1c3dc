"""Commands that start a campaign and keep its characters, conditions and house rules."""

from pathlib import Path

import click

from crosstrain.campaign import conditions, roster
from crosstrain.cli import framework as cli
from crosstrain.cli import terminal
from crosstrain.cli.sources import SUFFIX, Sources, with_suffix
from crosstrain.core.answer import Answer, said
from crosstrain.core.errors import Malformed
from crosstrain.core.names import tidy
from crosstrain.core.overlay import packaged
from crosstrain.core.wording import counted, listed
from crosstrain.files import toml
from crosstrain.files.loading import Loader, load_house
from crosstrain.files.saving import save
from crosstrain.rulesets import DEFAULT


@cli.command("init ashford --rules mastery --demo", "rules")
@click.argument("name")
@click.option("--demo", is_flag=True, help="Fill it with the sample party.")
def init(sources: Sources, name: str, demo: bool) -> Answer:
    """Start a campaign, as one file."""
    path, rules = Path(with_suffix(name)), sources.rules or DEFAULT
    if path.name == SUFFIX or tidy(path.name) != path.name:
        raise Malformed("A campaign needs a name, with no control character or stray space in it.")
    roster.start(path, rules, demo)
    then = "See its party with: list characters" if demo else "Bring characters in with: import PATH"
    return said(f"Started {path}, under the {rules} rules", then, file=str(path), rules=rules)


@cli.command("import party/ --npc", "campaign", name="import")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=click.Path())
@click.option("--npc", is_flag=True, help="Mark them as non-player characters.")
@click.option("--replace", is_flag=True, help="Overwrite characters of the same names.")
def import_(sources: Sources, paths: tuple[str, ...], npc: bool, replace: bool) -> Answer:
    """Bring characters into the campaign: all of them, or none."""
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
    words = f"Wrote {counted(len(paths), 'character')} to {folder}: {listed(path.name for path in paths)}"
    return said(words.removesuffix(": "), files=[str(path) for path in paths])


@cli.command("backup ashford-spring", "campaign")
@click.argument("name")
def backup(sources: Sources, name: str) -> Answer:
    """Copy the campaign safely, even while it is being played."""
    campaign, path = sources.need_campaign(), Path(name)
    # Under the usual ending, a copy beside the campaign would make every command ask which is meant.
    path = path if path.suffix else path.with_name(f"{path.name}.backup")
    campaign.store.copy_to(path)
    return said(f"Copied {campaign.name} to {path}", f"Open the copy with --campaign {path}", file=str(path))


@cli.command('set "Stealth 80" --as Tamsin', "as campaign", name="set")
@click.argument("words", metavar="RATINGS", nargs=-1)
@click.option("--npc/--player", default=None, help="Make it a non-player character, or a player's.")
def set_(sources: Sources, words: tuple[str, ...], npc: bool | None) -> Answer:
    """Correct numbers on a sheet."""
    campaign, who = sources.need_campaign(), sources.character().name
    if npc is None:
        return roster.correct(campaign, who, " ".join(words)).answer()
    if words:
        raise Malformed("Set the ratings with one command, and --npc or --player with another.")
    return roster.mark_npc(campaign, who, npc).answer()


@cli.command("remove Nib", "as campaign")
@click.argument("words", metavar="WHO", nargs=-1)
def remove(sources: Sources, words: tuple[str, ...]) -> Answer:
    """Take a character out of the campaign. This can be undone."""
    if not (who := " ".join(words) or sources.who):
        raise Malformed("Name the character to remove.")
    return roster.remove(sources.need_campaign(), who).answer()


@cli.command("house our-rules.toml", "party campaign rules house")
@click.argument("file", type=click.Path(), required=False)
@click.option("--full", is_flag=True, help="Print the game's whole rulebook as it stands, not only the changes.")
def house(sources: Sources, file: str | None, full: bool) -> Answer | None:
    """Load house rules into the campaign, or print those in force."""
    if file:
        rulesets = load_house(file)
        if sources.campaign is None:
            return said(f"{file} is sound, but there is no campaign to keep it", f"Use it with --house {file}")
        return conditions.set_house(sources.campaign, rulesets).answer()
    rules = sources.game.ruleset().as_house_rules() if full else sources.game.rulesets.house
    if sources.json:
        return said("House rules", house=rules)
    text = toml.written(rules) if rules else packaged("crosstrain.rulesets", "house.toml")
    return cli.document(text.splitlines(), sources, "house")


@click.group(epilog="\b\nExample:\n  crosstrain condition add darkness -20")
def condition() -> None:
    """Add or remove a standing modifier."""


@cli.command("condition add ice -10 --on Climbing,Jumping", "as campaign", name="add")
@click.argument("words", metavar="NAME", nargs=-1, required=True)
@click.argument("amount", type=cli.Amount())
@click.option("--on", multiple=True, metavar="TESTS", help="Only on these, with commas between.")
@click.option("--secret", is_flag=True, help="Hide it: players get only the verdict of a roll that it touches.")
def add_condition(sources: Sources, words: tuple[str, ...], amount: int, on: tuple[str, ...], secret: bool) -> Answer:
    """Put a modifier on every test, or only on some or for someone."""
    tests = [test for given in on for test in given.split(",") if test.strip()]
    return conditions.add_condition(
        sources.need_campaign(), " ".join(words), amount, sources.who, tests, secret
    ).answer()


@cli.command("condition remove darkness", "as campaign", name="remove")
@click.argument("words", metavar="NAME", nargs=-1, required=True)
def remove_condition(sources: Sources, words: tuple[str, ...]) -> Answer:
    """Lift a condition."""
    return conditions.remove_condition(sources.need_campaign(), " ".join(words), sources.who).answer()


condition.add_command(add_condition)
condition.add_command(remove_condition)
