"""What a character can tap to start a test."""

from msgspec import Struct

from crosstrain import fields, mastery
from crosstrain.core.character import Character
from crosstrain.core.notation import Rated, spell
from crosstrain.fields.abilities import ABILITIES, SAVES
from crosstrain.mastery.sheet import unwritten
from crosstrain.game import Game

# The groups that are not on the sheet itself, and so start out folded away.
FOLDED = ("Learned by living", "Tasks")


class Tile(Struct, frozen=True):
    label: str
    number: str
    test: str


def tiles(character: Character, game: Game) -> dict[str, list[Tile]]:
    """By heading."""
    groups = _mastery(character, game) if isinstance(character, mastery.Character) else _fields(character)
    return {heading: group for heading, group in groups.items() if group}


def _mastery(character: mastery.Character, game: Game) -> dict[str, list[Tile]]:
    rulebook = game.rulesets.mastery.rulebook
    return {
        "Skills": [Tile(name, str(ml), _written(name)) for name, ml in sorted(character.mls.items()) if ml],
        "Attributes": [Tile(name, str(score), name) for name, score in sorted(character.scores.items())],
        "Learned by living": [
            Tile(each.name, str(each.ml), _written(each.name)) for each in unwritten(character, rulebook)
        ],
        "Tasks": [Tile(name, "", _written(name)) for name in sorted(rulebook.tasks)],
    }


def _fields(character: Character) -> dict[str, list[Tile]]:
    assert isinstance(character, fields.Character)
    best = {
        skill: field.bonus
        for field in sorted(character.fields.values(), key=lambda f: f.bonus)
        for skill in field.skills
    }
    return {
        "Skills": [Tile(skill, f"{bonus:+d}", _written(skill, True)) for skill, bonus in sorted(best.items())],
        "Abilities": [Tile(name, str(character.score(name)), name) for name in ABILITIES],
        "Saving rolls": [Tile(name, str(character.score(name)), name) for name in SAVES],
    }


def _written(name: str, difficulties: bool = False) -> str:
    return str(Rated(spell(name, difficulties)))


def side_by_side(party: list[Character], game: Game) -> dict[str, dict[str, list[Tile | None]]]:
    """Under each heading, a row for each number that is on anyone's sheet, with a cell for each character."""
    groups = [tiles(character, game) for character in party]
    cells = [{tile.label: tile for group in own.values() for tile in group if tile.number} for own in groups]
    labels: dict[str, set[str]] = {}
    for own in groups:
        for heading in (heading for heading in own if heading not in FOLDED):
            labels.setdefault(heading, set()).update(tile.label for tile in own[heading])
    return {
        heading: {label: [own.get(label) for own in cells] for label in sorted(under)}
        for heading, under in labels.items()
    }
