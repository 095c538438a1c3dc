"""How a sheet grows, by a pick or a purchase: +1 to a field, another skill, or a new field."""

from msgspec.structs import replace

from crosstrain.core.errors import Refused
from crosstrain.core.names import fold
from crosstrain.core.wording import listed
from crosstrain.fields.character import Character, Field
from crosstrain.fields.naming import Named
from crosstrain.fields.rulebook import LANGUAGE_SCIENCE, Rulebook


def with_field(character: Character, name: str, field: Field | None) -> Character:
    fields = {**character.fields, name: field}
    return replace(character, fields={key: kept for key, kept in fields.items() if kept})


def without_skill(field: Field, skill: str) -> Field:
    return replace(field, skills=tuple(held for held in field.skills if fold(held) != fold(skill)))


def unlearned(character: Character, field: str, rulebook: Rulebook) -> tuple[str, ...]:
    """The skills that a field lists and the character does not hold in it."""
    listing, held = rulebook.listing(field), character.fields.get(field, Field(0))
    return tuple(skill for skill in listing.skills if not held.holds(skill)) if listing else ()


def grown(character: Character, step: Named, rulebook: Rulebook) -> Character:
    field = character.fields.get(step.field)
    if field is None and not step.skill:
        skills = unlearned(character, step.field, rulebook)
        choices = f" It teaches {listed(skills)}." if skills else ""
        example = f"{step.field}: {skills[0] if skills else 'SKILL'}"
        raise Refused(f'{step.field} is new to {character.name}, and opens with a skill, as in "{example}".{choices}')
    if field is None:
        return with_field(character, step.field, Field(1, (step.skill,)))
    if not step.skill:
        return with_field(character, step.field, replace(field, bonus=field.bonus + 1))
    if field.holds(step.skill):
        raise Refused(f'{character.name} already has {step.skill} in {step.field}. For +1, name "{step.field}" alone.')
    return with_field(character, step.field, replace(field, skills=(*field.skills, str(step.skill))))


def shrunk(character: Character, step: Named) -> Character:
    """The sheet as it was before `step`."""
    field = character.fields.get(step.field)
    if field is None or (step.skill and not field.holds(step.skill)) or (not step.skill and field.bonus < 2):
        raise Refused(f'"{step}" is listed as bought, but the sheet does not show it. Add it, or strike it off.')
    if not step.skill:
        return with_field(character, step.field, replace(field, bonus=field.bonus - 1))
    field = without_skill(field, step.skill)
    return with_field(character, step.field, field if field.skills or field.bonus > 1 else None)


def language_has_moved(character: Character) -> bool:
    if character.native is None:
        return False
    holding = character.holding(character.native.language)
    return LANGUAGE_SCIENCE in holding and character.native.culture not in holding


def with_language_in(character: Character, source: str, target: str) -> Character:
    assert character.native
    language = character.native.language
    to = character.fields.get(target, Field(0))
    character = with_field(character, target, replace(to, skills=(*to.skills, language)))
    return with_field(character, source, without_skill(character.fields[source], language))


def with_language_moved(character: Character) -> Character:
    """The native language moves to Language Science, free. Each field keeps its bonus and its other skills."""
    native = character.native
    if LANGUAGE_SCIENCE not in character.fields:
        raise Refused(f"{character.name} needs {LANGUAGE_SCIENCE} before the native language can move there.")
    if native is None or native.culture not in character.holding(native.language):
        raise Refused(f"{character.name}'s native culture holds no native language to move.")
    if LANGUAGE_SCIENCE in character.holding(native.language):
        raise Refused(f"{native.language} is in {LANGUAGE_SCIENCE} already.")
    return with_language_in(character, native.culture, LANGUAGE_SCIENCE)
