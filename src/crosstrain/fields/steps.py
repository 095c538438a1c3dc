"""One roll of an action: what its success means, why its field gave a bonus, and why others did not."""

from collections.abc import Iterator

from crosstrain.core.wording import listed
from crosstrain.fields.abilities import SAVES
from crosstrain.fields.character import Character
from crosstrain.fields.fitting import Group, fits
from crosstrain.fields.grading import PreparedStep
from crosstrain.fields.rulebook import Rulebook
from crosstrain.fields.standing import standing


def step_of(character: Character | None, score: str, group: Group, rulebook: Rulebook) -> PreparedStep:
    skills = ", ".join(" or ".join(option.skill or option.field for option in need) for need in group.needs)
    if character is None:
        why = f"{skills}: no sheet, so no field" if skills else ""
        return PreparedStep(skills, None, 0, why, specific=False, archetypal=False)
    held = [any(option.skill and character.holding(option.skill) for option in need) for need in group.needs]
    own_field = group.field is not None and group.held and standing(character, group.field, rulebook).archetypal
    return PreparedStep(
        skills=skills,
        field=group.field,
        field_bonus=group.bonus,
        why=_why(character, score, group, skills),
        specific=bool(held) and all(held),
        archetypal=score in character.archetypal_scores or own_field,
    )


def _why(character: Character, score: str, group: Group, skills: str) -> str:
    if group.field is None:
        return f"{skills}: no field on the sheet fits" if skills else ""
    field = character.fields[group.field]
    called = [[option.skill for option in need if option.skill] for need in group.needs]
    held = listed(skill for need in called for skill in need if field.holds(skill))
    lacking = listed((skill for need in called if not any(map(field.holds, need)) for skill in need), "or")
    if held:
        return f"{group.field}, which holds {held}" + (f" but not {lacking}" if lacking else "")
    no_bonus = ", so a saving roll gets no bonus" if score in SAVES else ""
    return f"{group.field}, which fits but does not hold {lacking or 'the skill'}{no_bonus}"


def passed_over(character: Character | None, group: Group, rulebook: Rulebook) -> Iterator[str]:
    """Why each other field that might seem to help does not."""
    if character is None:
        return
    for option in (option for need in group.needs for option in need):
        found = fits(character, option, rulebook)
        rivals = {fit.field for fit in found} | {option.field, *rulebook.teaching(option.skill)}
        for name in sorted(rivals.intersection(character.fields) - {group.field}):
            reason = "only one field bonus applies to a roll"
            if group.held and not character.fields[name].holds(option.skill):
                reason = f"it does not hold {option.skill or 'the skill'}, and {reason}"
            yield f"{name} {character.fields[name].bonus:+d} is not added: {reason}."
        if group.field is None and found:
            yield f"{character.name} does not have {listed((fit.field for fit in found), 'or')}."
        elif group.field is None:
            yield f'No listed field fits {option.skill}. If the Guide says one does, write "FIELD: {option.skill}".'
