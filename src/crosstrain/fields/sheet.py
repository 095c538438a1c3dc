"""A d20 character laid out to be read, and the catalogue likewise."""

from collections import defaultdict

from crosstrain.core.answer import Answer, as_json
from crosstrain.core.catalogue import Catalogue
from crosstrain.core.explanation import Explanation, Grid, Line
from crosstrain.fields.abilities import ABILITIES, SAVES
from crosstrain.fields.advancement import level_due, next_level_at
from crosstrain.fields.character import Character
from crosstrain.fields.rulebook import CULTURE, Rulebook, kind_of
from crosstrain.fields.standing import standing

INFERRED = "Who each field is for is partly inferred, not the game's own word. House rules can change it."


def sheet(character: Character, rulebook: Rulebook) -> Answer:
    scores = tuple(
        (ability, str(character.score(ability)), save, str(character.score(save)))
        for ability in ABILITIES
        for save in SAVES
        if SAVES[save].major == ability
    )
    fields = []
    for name, field in sorted(character.fields.items()):
        stands = standing(character, name, rulebook)
        fields.append(Line(f"{field.bonus:+d}", f"{name} ({stands.label})" if stands.archetypal else name, total=True))
        fields.append(Line("", ", ".join(field.skills) or "no skill"))
    levels = ", ".join(f"{name} {level}" for name, level in character.archetypes.items())
    age = f", age {character.age}" if character.age else ""
    explanation = Explanation(
        title=f"{character.name} · {character.species} {levels}{age}",
        headline=status(character),
        parts=(
            Explanation(grid=Grid(("Ability", "Score", "Saving roll", "Score"), scores)),
            Explanation(lines=tuple(fields)),
        ),
        notes=tuple(filter(None, [level_due(character)])),
    )
    worked_out = {
        "rules": character.rules,
        "level": character.total_level,
        "levels": character.archetypes,
        "level_due": bool(level_due(character)),
        "saves": {save: character.score(save) for save in SAVES},
    }
    return Answer(as_json(character) | worked_out, explanation)


def status(character: Character) -> str:
    return f"Mojo {character.mojo} · Experience {character.experience:,} of {next_level_at(character):,}"


def list_fields(rulebook: Rulebook, character: Character | None) -> Catalogue:
    header: tuple[str, ...] = ("Name", "Kind", "Archetypes", "Skills")
    rows = []
    for name, entry in sorted(rulebook.fields.items()):
        skills = [*entry.skills, *(f"any {subject}" for subject in entry.subjects)]
        marks = [standing(character, name, rulebook).label] if character else []
        rows.append((name, kind_of(name), list(entry.archetypes), skills, *marks))
    if character:
        header += ("Standing",)
    return Catalogue(header, rows, (INFERRED, f"{CULTURE} stands for any number of fields, each named for its people."))


def list_skills(rulebook: Rulebook, character: Character | None) -> Catalogue:
    """Which fields teach each skill; for a character, which of those are archetypal and what is held."""
    teaching = defaultdict(list)
    for name, entry in sorted(rulebook.fields.items()):
        for skill in entry.skills:
            teaching[skill].append(name)
    if character is None:
        return Catalogue(("Name", "Fields"), sorted(teaching.items()))
    rows = []
    for skill, fields in sorted(teaching.items()):
        archetypal = [field for field in fields if standing(character, field, rulebook).archetypal]
        rows.append((skill, fields, archetypal, bool(character.holding(skill))))
    return Catalogue(("Name", "Fields", "Archetypal", "Held"), rows, (INFERRED,))
