"""Building a test by tapping. Every chip carries the whole test that tapping it would make."""

import re
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from crosstrain import fields, mastery
from crosstrain.core.character import Character
from crosstrain.core.names import beginning, fold, same
from crosstrain.core.notation import Modifier, Rated, Secondary, Side, Test, spell, spell_person
from crosstrain.core.request import Request
from crosstrain.fields.abilities import ABILITIES, SCORES
from crosstrain.fields.binding import DIFFICULTY_AMOUNTS
from crosstrain.mastery.rating import ATTRIBUTES
from crosstrain.mastery.resolved import lent_skills
from crosstrain.mastery.skills import rating_of
from crosstrain.game import Game

MOST_COMPLETIONS = 8
MOST_PROXIES = 4
LAST_NAME = re.compile(r"(?P<lead>.*(?:[(,]|\b(?P<by>by)\s|\bor\s|\bvs\s)\s*|)(?P<begun>[^(),]+)", re.IGNORECASE)

Edit = tuple[str, Side]  # A label, and the side as it would then be.


class Chip(Struct, frozen=True):
    label: str
    test: str


def completions(game: Game, text: str, tester: Character | None) -> list[Chip]:
    """The names that the last words could be the start of."""
    if not (match := LAST_NAME.fullmatch(text)):
        return []
    known = (
        list(map(game.party.short_name, game.party))
        if match["by"]
        else game.ruleset().vocabulary(game.scene, tester).names
    )
    if same(match["begun"], known):
        return []
    names = beginning(match["begun"], known)[:MOST_COMPLETIONS]
    closing = ")" * (match["lead"].count("(") - match["lead"].count(")"))
    return [
        Chip(name, f"{match['lead']}{Rated(spell_person(name) if match['by'] else spell(name))}{closing}")
        for name in names
    ]


def chips(game: Game, text: str, tester: Character | None) -> dict[str, list[Chip]]:
    """By heading, the ways to change the test's first side."""
    ruleset, test = game.parse(Request(text))
    side = test.sides[0]
    tester = game.party[side.tested.by[0]] if side.tested.by else tester
    groups = _d100(game, side, tester) if ruleset.kind is mastery.Character else _d20(side, tester)
    groups["Take out"] = _removals(side)
    made = {
        heading: [Chip(label, _written(test, edited)) for label, edited in edits] for heading, edits in groups.items()
    }
    return {heading: group for heading, group in made.items() if group}


def _written(test: Test, side: Side) -> str:
    return str(test.with_side(0, side))


def _adding(side: Side, secondary: Secondary) -> Side:
    return replace(side, secondaries=(*side.secondaries, secondary))


def _modifiers(side: Side, *amounts: int) -> Iterator[Edit]:
    return ((f"{amount:+d}", replace(side, modifiers=(*side.modifiers, Modifier(amount)))) for amount in amounts)


def _called(side: Side) -> set[str]:
    return {
        fold(rated.name) for rated in (side.tested, *(option for each in side.secondaries for option in each.options))
    }


def _removals(side: Side) -> Iterator[Edit]:
    for at, secondary in enumerate(side.secondaries):
        yield str(secondary), replace(side, secondaries=side.secondaries[:at] + side.secondaries[at + 1 :])
    for at, modifier in enumerate(side.modifiers):
        yield str(modifier), replace(side, modifiers=side.modifiers[:at] + side.modifiers[at + 1 :])
    if side.difficulty:
        yield side.difficulty, replace(side, difficulty="")
    if side.sv:
        yield "SV", replace(side, sv=False)


def _d100(game: Game, side: Side, tester: Character | None) -> dict[str, Iterator[Edit]]:
    own = tester.mls if isinstance(tester, mastery.Character) else {}
    others = sorted(game.rulesets.mastery.rulebook.skills.keys() - own.keys())
    names = [spell(name) for name in (*sorted(own), *ATTRIBUTES, *others) if tester and fold(name) not in _called(side)]
    return {
        "Modifier": _modifiers(side, -20, -10, -5, 5, 10, 20),
        "Secondary Modifier": ((name, _adding(side, Secondary((Rated(name),)))) for name in names),
        "Secondary Roll": ((name, _adding(side, Secondary((Rated(name),), roll=True))) for name in names),
        "Proxy": _proxies(game, side, tester),
        "Success Value": iter([] if side.sv else [("Make it an SV test", replace(side, sv=True))]),
    }


def _proxies(game: Game, side: Side, tester: Character | None) -> Iterator[Edit]:
    rulebook = game.rulesets.mastery.rulebook
    resolver = game.rulesets.mastery.resolver(game.scene)
    resolved = resolver.resolve(side, resolver.crew(side.tested.by or ([tester.name] if tester else [])))
    for skill in lent_skills(resolved.expanded(rulebook)):
        others = (each for each in game.party.playing(mastery.Character) if each != tester)
        rated = sorted(((rating_of(each, skill, rulebook).ml, each.name) for each in others), reverse=True)
        for ml, name in rated[:MOST_PROXIES]:
            if ml:
                proxy = spell_person(game.party.short_name(name))
                yield f"{skill} by {proxy} ({ml})", resolved.with_proxy(skill, (proxy,)).side


def _d20(side: Side, tester: Character | None) -> dict[str, Iterator[Edit]]:
    held = tester.fields if isinstance(tester, fields.Character) else {}
    names = [*sorted({skill for field in held.values() for skill in field.skills}), *sorted(held)]
    return {
        "Modifier": _modifiers(side, -2, -1, 1, 2),
        "Difficulty": (
            (f"{name} {amount:+d}", replace(side, difficulty=name)) for name, amount in DIFFICULTY_AMOUNTS.items()
        ),
        "Skill or field": (
            (name, _adding(side, Secondary((Rated(spell(name, difficulties=True)),))))
            for name in names
            if fold(name) not in _called(side)
        ),
        "Roll it with": ((score, _rolled_with(side, score)) for score in SCORES),
        "Contributing ability": (
            (f"{name} {weight}", _adding(side, Secondary((Rated(name),), weight=weight)))
            for name in ABILITIES
            for weight in ("major", "minor")
        ),
    }


def _rolled_with(side: Side, score: str) -> Side:
    """A skill that stood where the score belongs moves into the parentheses."""
    moved = () if same(side.tested.name, SCORES) else (Secondary((Rated(side.tested.name),)),)
    return replace(side, tested=replace(side.tested, name=score), secondaries=(*moved, *side.secondaries))


def fitting_fields(game: Game, text: str, tester: fields.Character, skill: str) -> list[Chip]:
    """For a skill that no field lists, the test with each of the character's fields named for it."""
    _, test = game.parse(Request(text))
    side = test.sides[0]

    def under(field: str) -> Side:
        named = Rated(spell(f"{field}: {skill}", difficulties=True))
        return side.with_each_option(lambda option: named if fold(option.name) == fold(skill) else option)

    return [Chip(field, _written(test, under(field))) for field in sorted(tester.fields)]
