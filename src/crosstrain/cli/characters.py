"""Commands that show, check and make characters, and look things up."""

from pathlib import Path

import click

from crosstrain import mastery
from crosstrain.cli import framework as cli
from crosstrain.cli import options
from crosstrain.cli.sources import Sources
from crosstrain.core.answer import Answer, said
from crosstrain.core.catalogue import Catalogue
from crosstrain.core.errors import Refused, Unknown
from crosstrain.core.explanation import Explanation
from crosstrain.core.names import fold, proper
from crosstrain.core.overlay import packaged
from crosstrain.files.saving import save
from crosstrain.game import DEFAULT, KINDS


@cli.command("sheet --as Tamsin --party demo", cli.ANY_SOURCE)
def sheet(sources: Sources) -> Answer:
    """Show a character."""
    character = sources.character()
    conditions = [each for each in sources.game.scene.conditions if each.bears_on([character.name])]
    notes = [*(f"Condition: {each}." for each in conditions), *sources.remarks(character)]
    return cli.with_notes(sources.game.ruleset(character).sheet(character), notes)


@cli.command("check Mara.toml", "house")
@click.argument("file", type=click.Path())
def check(sources: Sources, file: str) -> None:
    """List every fault of a character file at once."""
    loader = sources.loader
    loader.add(file)
    answers = [loader.rulesets[found.character.rules].check(found.character) for found in loader.found]
    if not answers:
        raise Unknown(f"{file} holds no character.")
    verdict = answers[0] if len(answers) == 1 else _checked_together(answers)
    cli.show(cli.with_notes(verdict, loader.remarks_on()), sources)
    if not verdict.data["legal"]:
        click.get_current_context().exit(Refused.exit_status)


def _checked_together(answers: list[Answer]) -> Answer:
    faults = [f"{each.data['name']}: {fault}" for each in answers for fault in each.data["faults"]]
    data = {"legal": not faults, "faults": faults, "characters": [each.data for each in answers]}
    return Answer(data, Explanation(parts=tuple(each.explanation for each in answers)))


@cli.command("template fields > Hale.toml", "rules")
@click.argument("game", type=options.one_of(*KINDS), required=False)
def template(sources: Sources, game: str | None) -> Answer | None:
    """Print a commented character file to start from."""
    text = packaged(KINDS[game or sources.rules or DEFAULT].package, "data/template.toml")
    return cli.document(text.splitlines(), sources, "template")


@cli.command("list skills weather --rules fields", cli.ANY_SOURCE, name="list")
@click.argument("what", type=options.one_of("characters", "skills", "fields", "tasks", "articles", "conditions"))
@click.argument("words", metavar="[CONTAINING]", nargs=-1)
def list_(sources: Sources, what: str, words: tuple[str, ...]) -> Answer:
    """Look up characters, skills, tasks and the like."""
    game = sources.game
    if what == "characters":
        people = sorted(game.party.values(), key=lambda each: fold(each.name))
        rows = [(each.name, each.rules, each.player, each.npc) for each in people]
        found = Catalogue(("Name", "Rules", "Player", "NPC"), rows).answer(what, words)
        return cli.with_notes(found, sources.remarks())
    if what == "conditions":
        standing = [(c.name, c.amount, c.who or "everyone", list(c.on), c.secret) for c in game.scene.conditions]
        return Catalogue(("Name", "Amount", "For", "On", "Secret"), standing).answer(what, words)
    character = sources.character() if sources.who else None
    catalogues = game.ruleset(character).lists(character)
    if what not in catalogues:
        # Only one game has fields, and only the other has tasks, so those need no --rules.
        catalogues = next(lists for name in KINDS if what in (lists := game.rulesets[name].lists(None)))
    return catalogues[what].answer(what, words)


@cli.command('add Mara "Fletching 62, Dexterity 14"', "campaign house")
@click.argument("name")
@click.argument("ratings", nargs=-1, required=True)
@click.option("--npc", is_flag=True, help="A non-player character.")
@click.option("--replace", is_flag=True, help="Overwrite a character of that name.")
def add(sources: Sources, name: str, ratings: tuple[str, ...], npc: bool, replace: bool) -> Answer:
    """Add a character from a paper sheet (d100).

    It goes into the campaign, or else into NAME.toml.
    """
    blank = mastery.Character(name=proper(name), npc=npc)
    character, written = sources.game.rulesets.mastery.corrected(blank, " ".join(ratings))
    ratings_read = f"{', '.join(written)}."
    if sources.campaign:
        from crosstrain.campaign.receipt import Receipt
        from crosstrain.campaign.roster import admit

        sources.campaign.require("mastery", "A sheet of ratings")
        receipt = admit(sources.campaign, [character], replace=replace)
        return Receipt(receipt.entry, {"name": character.name}, (ratings_read,)).answer()
    (path,) = save([character], Path(), replace=replace)
    return said(f"Wrote {path} for {character.name}", ratings_read, name=character.name, file=str(path))
