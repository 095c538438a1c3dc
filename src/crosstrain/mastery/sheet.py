"""A d100 character laid out to be read, and the catalogues likewise."""

from collections.abc import Iterator

from crosstrain.core.answer import Answer
from crosstrain.core.catalogue import Catalogue
from crosstrain.core.explanation import Explanation, Grid
from crosstrain.core.wording import figure, listed
from crosstrain.mastery.character import UNLIMITED, Character
from crosstrain.mastery.rating import Rating
from crosstrain.mastery.rulebook import Rulebook
from crosstrain.mastery.secondary import secondary_modifier
from crosstrain.mastery.skills import own_rating


def sheet(character: Character, rulebook: Rulebook) -> Answer:
    attributes = [(name, str(character.scores[name]), *_read(r)) for name, r in sorted(character.attributes.items())]
    skills = [
        (
            name + " *" * (name in character.flagged),
            *_read(rating),
            rating.competence if rating.has_mastery else "none",
        )
        for name, rating in sorted(character.skills.items())
    ]
    grids = (
        Grid(("Attribute", "Score", "ML", "Index", "Lends"), tuple(attributes)),
        Grid(("Skill", "ML", "Index", "Lends", "Mastery"), tuple(skills)),
    )
    data = {
        "name": character.name,
        "rules": character.rules,
        "aliases": list(character.aliases),
        "npc": character.npc,
        "beast": character.beast,
        "attributes": dict(sorted(character.scores.items())),
        "skills": dict(sorted(character.mls.items())),
        "fatigue": character.total_fatigue,
        "fatigue_by_kind": character.fatigue,
        "fate_points": character.fate_points,
        "fate": character.fate,
        "flagged": sorted(character.flagged),
    }
    parts = tuple(Explanation(grid=grid) for grid in grids if grid.rows)
    notes = tuple(_notes(character, rulebook))
    return Answer(data, Explanation(character.name, status(character), parts=parts, notes=notes))


def status(character: Character) -> str:
    kinds = ", ".join(f"{amount} {kind}" for kind, amount in sorted(character.fatigue.items()))
    fate = ", ".join(f"{points} {source}" for source, points in sorted(character.fate.items()))
    total = UNLIMITED if UNLIMITED in character.fate.values() else character.fate_points
    plain = character.fate.keys() <= {"general"}
    return f"Fatigue {character.total_fatigue}{f' ({kinds})' if kinds else ''} · Fate {total if plain else fate}"


def unwritten(character: Character, rulebook: Rulebook) -> list[Rating]:
    """The skills that are not on the sheet and are learned just by living."""
    return [rating for name in sorted(rulebook.skills) if (rating := own_rating(character, name, rulebook)).note]


def _read(rating: Rating) -> tuple[str, str, str]:
    return (
        str(rating.ml),
        str(rating.index),
        f"{secondary_modifier(rating):+d}" if rating.has_mastery else "bars",
    )


def _notes(character: Character, rulebook: Rulebook) -> Iterator[str]:
    if character.flagged:
        yield f"* Flagged for development: {listed(sorted(character.flagged), most=100)}."
    if living := unwritten(character, rulebook):
        yield f"Learned by living: {', '.join(f'{rating.name} {rating.ml}' for rating in living)}."


def list_skills(rulebook: Rulebook) -> Catalogue:
    rows = [
        (name, skill.group, ", ".join(skill.attributes), skill.multiple, " ".join(skill.codes))
        for name, skill in sorted(rulebook.skills.items())
    ]
    return Catalogue(("Name", "Group", "Attributes", "Multiple", "Codes"), rows)


def list_tasks(rulebook: Rulebook) -> Catalogue:
    rows = [(name, task.test, task.fatigue or "") for name, task in sorted(rulebook.tasks.items())]
    return Catalogue(("Name", "Test", "Fatigue"), rows)


def list_articles(rulebook: Rulebook) -> Catalogue:
    rows = [(name, a.test, figure(a.cost), figure(a.hours), a.cap) for name, a in rulebook.articles.items()]
    return Catalogue(("Name", "Test", "Pence", "Hours", "Cap"), rows)
