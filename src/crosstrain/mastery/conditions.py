"""What a condition can be on, and which conditions bear on a test."""

from collections.abc import Iterator, Mapping, Sequence

from crosstrain.core.errors import Unknown
from crosstrain.core.names import beginning, only, same, suggestion
from crosstrain.core.scene import Condition, Scene
from crosstrain.mastery.character import ATTRIBUTES, Character
from crosstrain.mastery.rulebook import HEALING_BASE, Rulebook, base_of
from crosstrain.mastery.skills import built_on, filed_name, group_of, groups

PERSUASION = ("Charm", "Command", "Discourse", "Guile", "Theatrics")

VITAL, CORE, MANIPULATOR, LOCOMOTOR = BODY_ROLES = ("vital", "core", "manipulator", "locomotor")
USUAL_ROLES = (VITAL, CORE, MANIPULATOR)
ROLES_OF_GROUP: dict[str, tuple[str, ...]] = {"script": (VITAL, CORE), "language": (VITAL,), "mystical": ()}
RATINGS_OF_ROLES: dict[tuple[str, ...], str] = {
    BODY_ROLES: "Acrobatics, Agriculture, Animalcraft, Climbing, Melee, Seamanship, Survival, Swimming, Timbercraft, "
    "Tracking",
    (VITAL, CORE, LOCOMOTOR): "Dancing, Dodge, Jumping, Stealth",
    (VITAL, CORE): "Charm, Command, Engineering, Initiative, Mineralogy, Perfumery, Shipwright, Theatrics",
    (VITAL,): "Awareness, Discourse, Folk Bite, Folk Headbutt, Folklore, Guile, Heraldry, Intrigue, Law, Mathematics, "
    "Mercantilism",
    (CORE,): "Press",
    (MANIPULATOR,): "Dexterity, Folk Punch, Grab, Limb Block",
    (LOCOMOTOR,): "Agility, Folk Kick, Trip",
    (): "Shock",
}
ROLES_OF_RATING = {name: roles for roles, names in RATINGS_OF_ROLES.items() for name in names.split(", ")}


def body_roles(name: str, rulebook: Rulebook) -> tuple[str, ...]:
    """The parts of the body whose wounds bear on a rating."""
    if (skill := rulebook.skills.get(base_of(name))) is None:
        return ROLES_OF_RATING.get(name, ())
    return ROLES_OF_RATING.get(base_of(name), ROLES_OF_GROUP.get(skill.group, USUAL_ROLES))


def answers_to(name: str, rulebook: Rulebook, tester: Character | None = None) -> Iterator[str]:
    """Each target that reaches a skill or an attribute."""
    yield from (name, base_of(name), *body_roles(name, rulebook))
    attributes = built_on(tester, name, rulebook) if tester else rulebook.skill(name).attributes
    yield from (f"built on {attribute}" for attribute in attributes)
    if name in ATTRIBUTES:
        yield f"built on {name}"
    elif skill := rulebook.skills.get(base_of(name)):
        yield f"{skill.group} group"
    if base_of(name) in PERSUASION:
        yield "persuasion"


def reach(target: str, rulebook: Rulebook) -> list[str]:
    ratings = (*sorted(rulebook.skills), *ATTRIBUTES)
    return [name for name in ratings if name != target and target in answers_to(name, rulebook)]


def targets(scene: Scene, rulebook: Rulebook) -> Mapping[str, Sequence[str]]:
    held = {name for character in scene.party.playing(Character) for name in character.mls}
    return {
        "Skills": sorted({*rulebook.skills, *held}),
        "Attributes": [*ATTRIBUTES, HEALING_BASE],
        "Tasks": sorted(rulebook.tasks),
        "Groups of skills": [*sorted(f"{group} group" for group in groups(rulebook)), "persuasion"],
        "Parts of the body": BODY_ROLES,
        "All that is built on an attribute": [f"built on {attribute}" for attribute in ATTRIBUTES],
    }


def target(typed: str, scene: Scene, rulebook: Rulebook) -> str:
    """A skill wins over a group of its name."""
    known = [name for names in targets(scene, rulebook).values() for name in names]
    for spelling in (typed, f"{typed} group", filed_name(typed, rulebook)):
        if found := same(spelling, known):
            return found
    if fits := beginning(typed, known):
        return only(typed, fits)
    raise Unknown(
        f'A condition cannot be on "{typed}". It can be on a skill, an attribute, a task, a group of skills, '
        f'persuasion, a part of the body, or all that is "built on" an attribute. {suggestion(typed, known)}'
    )


def bearing(
    scene: Scene, tester: Character | None, tested: Sequence[str], without: Sequence[str], sv: bool, rulebook: Rulebook
) -> list[Condition]:
    """Those on one tester's test of all that `tested` names. One on the SV does not touch a test that has none."""
    who = tester.name if tester else None
    names = [each for name in tested for each in (tester.lineage(name) if tester else [name])]
    reached = [target for name in names for target in answers_to(name, rulebook, tester)]
    reached += [f"{group_of(tester, name, rulebook)} group" for name in names if tester and name in tester.spells]
    idle = (
        each.name
        for each in scene.conditions_of(who)
        if (each.unit == "SV" and not sv) or (each.wound and "wounds" in without)
    )
    return scene.conditions_on(who, reached, [*without, *idle])
