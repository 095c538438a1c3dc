"""A d100 character laid out to be read, and the catalogues likewise."""

from collections.abc import Iterator, Mapping
from typing import Any

from crosstrain.core.answer import Answer
from crosstrain.core.catalogue import Catalogue
from crosstrain.core.explanation import Explanation, Grid
from crosstrain.core.wording import figure, listed
from crosstrain.mastery.character import GENERAL_FATE, Character
from crosstrain.mastery.rating import Rating
from crosstrain.mastery.rulebook import Rulebook
from crosstrain.mastery.secondary import secondary_modifier
from crosstrain.mastery.skills import trained_rating


def sheet(character: Character, rulebook: Rulebook) -> Answer:
    attributes = [(name, str(character.scores[name]), *_read(r)) for name, r in sorted(character.attributes.items())]
    skills = [_skill_row(rating, name in character.flagged) for name, rating in sorted(character.skills.items())]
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
    fatigue = str(character.total_fatigue)
    if character.fatigue:
        fatigue += f" ({_by_kind(character.fatigue)})"
    tied = character.fate.keys() - {GENERAL_FATE}
    fate = _by_kind(character.fate) if tied else character.fate.get(GENERAL_FATE, 0)
    return f"Fatigue {fatigue} · Fate {fate}"


def _by_kind(amounts: Mapping[Any, object]) -> str:
    return ", ".join(f"{amounts[kind]} {kind}" for kind in sorted(amounts))


def unwritten(character: Character, rulebook: Rulebook) -> list[Rating]:
    """The skills that are not on the sheet and are learned just by living."""
    return [rating for name in sorted(rulebook.skills) if (rating := trained_rating(character, name, rulebook)).note]


def _read(rating: Rating) -> tuple[str, str, str]:
    lends = f"{secondary_modifier(rating):+d}" if rating.has_mastery else "bars"
    return str(rating.ml), str(rating.index), lends


def _skill_row(rating: Rating, flagged: bool) -> tuple[str, ...]:
    name = f"{rating.name} *" if flagged else rating.name
    return name, *_read(rating), rating.competence if rating.has_mastery else "none"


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
