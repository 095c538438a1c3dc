"""Commands that show, check and make characters, and look things up."""

from pathlib import Path

import click

from crosstrain import mastery
from crosstrain.cli import framework as cli
from crosstrain.cli.sources import Sources
from crosstrain.core.answer import Answer, said
from crosstrain.core.catalogue import Catalogue
from crosstrain.core.errors import Unknown
from crosstrain.core.explanation import Explanation
from crosstrain.core.names import fold, proper
from crosstrain.core.overlay import packaged
from crosstrain.core.wording import listed
from crosstrain.files.saving import save
from crosstrain.rulesets import DEFAULT, KINDS


@cli.command("sheet --as Tamsin --party demo", cli.ANY_SOURCE)
def sheet(sources: Sources) -> Answer:
    """Show a character."""
    character = sources.character()
    conditions = [f"Condition: {each}." for each in sources.game.scene.conditions if each.who in (None, character.name)]
    return cli.with_notes(sources.game.ruleset(character).sheet(character), conditions + sources.remarks(character))


@cli.command("check Mara.toml", "house")
@click.argument("file", type=click.Path())
def check(sources: Sources, file: str) -> Answer:
    """List every fault of a character file at once."""
    loader = sources.loader
    loader.add(file)
    answers = [loader.rulesets[found.character.rules].check(found.character) for found in loader.found]
    if not answers:
        raise Unknown(f"{file} holds no character.")
    if len(answers) > 1:
        faults = [f"{each.data['name']}: {fault}" for each in answers for fault in each.data["faults"]]
        data = {"legal": not faults, "faults": faults, "characters": [each.data for each in answers]}
        answers = [Answer(data, Explanation(parts=tuple(each.explanation for each in answers)))]
    return cli.with_notes(answers[0], loader.remarks_on())


@cli.command("template fields > Hale.toml", "rules")
@click.argument("game", type=cli.one_of(*KINDS), required=False)
def template(sources: Sources, game: str | None) -> Answer | None:
    """Print a commented character file to start from."""
    text = packaged(KINDS[game or sources.rules or DEFAULT].package, "data/template.toml")
    return cli.document(text.splitlines(), sources, "template")


@cli.command("list skills weather --rules fields", cli.ANY_SOURCE, name="list")
@click.argument("what", type=cli.one_of("characters", "skills", "fields", "tasks", "articles", "conditions"))
@click.argument("words", metavar="[CONTAINING]", nargs=-1)
def list_(sources: Sources, what: str, words: tuple[str, ...]) -> Answer:
    """Look up characters, skills, fields, tasks, articles or conditions."""
    game = sources.game
    if what == "characters":
        people = sorted(game.party.values(), key=lambda each: fold(each.name))
        rows = [(each.name, each.rules, each.player, each.npc) for each in people]
        return cli.with_notes(
            Catalogue(("Name", "Rules", "Player", "NPC"), rows).answer(what, words), sources.remarks()
        )
    if what == "conditions":
        standing = [(c.name, c.amount, c.who or "everyone", list(c.on), c.secret) for c in game.scene.conditions]
        return Catalogue(("Name", "Amount", "For", "On", "Secret"), standing).answer(what, words)
    character = sources.character() if sources.who else None
    # Only one game has fields, and only the other has tasks, so those need no --rules.
    found = game.ruleset(character).lists(character).get(what) or next(
        lists[what] for name in KINDS if what in (lists := game.rulesets[name].lists(None))
    )
    return found.answer(what, words)


@cli.command('add Mara "Fletching 62, Dexterity 14"', "campaign house")
@click.argument("name")
@click.argument("ratings", nargs=-1, required=True)
@click.option("--npc", is_flag=True, help="A non-player character.")
@click.option("--replace", is_flag=True, help="Overwrite a character of that name.")
def add(sources: Sources, name: str, ratings: tuple[str, ...], npc: bool, replace: bool) -> Answer:
    """Add a d100 character from a paper sheet, to the campaign or else as a file."""
    blank = mastery.Character(name=proper(name), npc=npc)
    character, written = sources.game.rulesets.mastery.corrected(blank, " ".join(ratings))
    if sources.campaign:
        from crosstrain.campaign.roster import admit

        return cli.with_notes(admit(sources.campaign, [character], replace=replace).answer(), [", ".join(written)])
    (path,) = save([character], Path(), replace=replace)
    return said(f"Wrote {path} for {character.name}: {listed(written, most=100)}", name=character.name, file=str(path))
