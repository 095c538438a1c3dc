"""Binds one side of a d20 roll to its sheet."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from crosstrain.core.character import playing
from crosstrain.core.condition import Condition
from crosstrain.core.errors import Malformed, Refused
from crosstrain.core.facts import Fact
from crosstrain.core.names import fold, pick
from crosstrain.core.notation import DIFFICULTIES, Rated, Secondary, Side, Test, spell_person
from crosstrain.core.request import Request
from crosstrain.core.roll import Amount, Roller
from crosstrain.core.scene import Ruling, Scene
from crosstrain.fields.abilities import ABILITIES, SAVES, major, minor
from crosstrain.fields.character import Character
from crosstrain.fields.contest import PreparedContest
from crosstrain.fields.fitting import Group, Need, split
from crosstrain.fields.grading import Prepared
from crosstrain.fields.naming import Named, Namer
from crosstrain.fields.rulebook import Rulebook
from crosstrain.fields.scores import find_score, refuse_score_as_skill, which_score
from crosstrain.fields.steps import passed_over, step_of

FIT = "fit"
NO_FIT = "none of them"
DIFFICULTY_AMOUNTS = dict(zip(DIFFICULTIES, (16, 8, 4, 2, 0, -2, -4, -8, -16), strict=True))


def prepare(test: Test, request: Request, scene: Scene, rulebook: Rulebook) -> Prepared | PreparedContest:
    _refuse_the_other_game(test, request)
    sides = [Binding(side, request, scene, rulebook).prepare(seat) for seat, side in enumerate(test.sides, 1)]
    return PreparedContest((sides[0], sides[1])) if len(sides) == 2 else sides[0]


def _refuse_the_other_game(test: Test, request: Request) -> None:
    secondaries = [secondary for side in test.sides for secondary in side.secondaries]
    options = [option for secondary in secondaries for option in secondary.options]
    found = {
        "SV": any(side.sv or any(modifier.unit == "SV" for modifier in side.modifiers) for side in test.sides),
        "SR": any(secondary.roll for secondary in secondaries),
        "ML": any(rated.unit == "ML" for rated in (*options, *(side.tested for side in test.sides))),
        "A proxy": request.proxies or any(option.by for option in options),
        "A crew": any(len(side.tested.by) > 1 for side in test.sides),
        "Assistance": request.assistants,
        "A tiebreak": request.tiebreak,
        "A basic test": request.basic,
    }
    for what, present in found.items():
        if present:
            raise Malformed(f"{what} belongs to the mastery (d100) rules, and this is a d20 roll.")


class Binding:
    def __init__(self, side: Side, request: Request, scene: Scene, rulebook: Rulebook) -> None:
        self._side, self._request, self._scene, self._rulebook = side, request, scene, rulebook
        self._character = playing(Character, scene.party[side.tested.by[0]]) if side.tested.by else None
        self._namer = Namer(filter(None, [self._character]), rulebook)
        self._notes: list[str] = []
        self._questions: list[Fact] = []
        self._rulings: list[Ruling] = []
        self._names = (self._character.name,) if self._character else ()
        self._by = tuple(spell_person(scene.party.short_name(name)) for name in self._names)
        score = find_score(side.tested.name, self._namer)
        if score is None:
            raise which_score(side.made_by(*self._by), self._character, self._namer)
        self._score = score

    def needs(self) -> list[Need]:
        items = [secondary for secondary in self._side.secondaries if not secondary.weight]
        return list(dict.fromkeys(tuple(map(self._named, secondary.options)) for secondary in items))

    def prepare(self, seat: int) -> Prepared:
        character, rulebook = self._character, self._rulebook
        needs = self.needs()
        ruled = [tuple(map(self._ruled, need)) for need in needs]
        groups = split(character, ruled, self._score in SAVES, rulebook)
        contributors = dict(self._contributors())
        conditions = self._conditions(needs, groups)
        skills = tuple(Secondary(tuple(Rated(option.spelt()) for option in need)) for need in needs)
        tested = Rated(self._score, self._side.tested.number, by=self._by)
        standard = replace(self._side, tested=tested, secondaries=(*skills, *contributors))
        roller = Roller(
            names=self._names,
            subject=str(Side(Rated(self._score), secondaries=skills)),
            claimed=str(standard),
            npc=bool(character and character.npc),
            concealed=any(condition.secret for condition in conditions),
        )
        notes = (note for group in groups for note in passed_over(character, group, rulebook))
        return Prepared(
            test=str(standard.unclaimed()),
            roller=roller,
            seat=seat,
            score=self._score_amount(),
            modifiers=(*contributors.values(), *self._typed_modifiers(), *map(Amount.of_condition, conditions)),
            steps=tuple(step_of(character, self._score, group, rulebook) for group in groups),
            mojo=character.mojo if character else None,
            questions=tuple(self._questions),
            rulings=tuple(self._rulings),
            notes=tuple(dict.fromkeys([*self._notes, *notes])),
        )

    def _conditions(self, needs: Sequence[Need], groups: Sequence[Group]) -> list[Condition]:
        """Those on the score, on a skill or field that is named, or on a field that is used."""
        named = [name for need in needs for option in need for name in (option.field, option.skill) if name]
        used = [group.field for group in groups if group.field]
        return self._scene.conditions_on(
            next(iter(self._names), None), [self._score, *named, *used], self._request.without
        )

    def _typed_modifiers(self) -> Iterator[Amount]:
        if difficulty := self._side.difficulty:
            yield Amount(difficulty, DIFFICULTY_AMOUNTS[difficulty])
        for modifier in self._side.modifiers:
            yield Amount(str(modifier.reason or "modifier"), modifier.amount)

    def _score_amount(self) -> Amount:
        name, number, character = self._score, self._side.tested.number, self._character
        if number is not None:
            return Amount(name, number, f" (as typed; the sheet has {character.score(name)})" if character else "")
        if character is None:
            raise self._scene.nobody_to_test(name, 12)
        if name not in SAVES or name in character.saves:
            return Amount(name, character.score(name))
        parts = ", ".join(f"{source} {amount:+d}" for source, amount in character.save_parts(name).items() if amount)
        return Amount(name, character.score(name), f" ({parts})")

    def _contributors(self) -> Iterator[tuple[Secondary, Amount]]:
        weighted = [secondary for secondary in self._side.secondaries if secondary.weight]
        if sum(len(secondary.options) for secondary in weighted) > 1:
            raise Refused("Only one other ability can contribute to a roll. Keep the one that matters most.")
        for secondary in weighted:
            (option,) = secondary.options
            name = pick(option.name, ABILITIES, "ability")
            if name == self._score:
                raise Refused(f"{name} is what is rolled, so it cannot contribute too. Name another ability.")
            score = self._character.abilities[name] if self._character and option.number is None else option.number
            if score is None:
                raise self._scene.nobody_to_test(name, 12)
            contribution = major(score) if secondary.weight == "major" else minor(score)
            amount = Amount(name, contribution, f" {score}, as {secondary.weight}")
            yield replace(secondary, options=(Rated(name, option.number),)), amount

    def _named(self, option: Rated) -> Named:
        refuse_score_as_skill(option.name, self._namer)
        if option.number is not None:
            raise Malformed(
                f'A skill has no number under the d20 rules. For a bonus with no sheet, write "+{option.number} '
                f'{option.name}" after the parentheses.'
            )
        return self._namer.find(option.name)

    def _ruled(self, option: Named) -> Named:
        """For a skill that no field lists or holds, the field that the Guide says fits, now or before."""
        character, skill = self._character, str(option.skill)
        if not character or not skill or character.holding(skill) or self._namer.knows(skill):
            return option
        answers = {fold(typed): field for typed, field in self._request.fits.items()}
        field = option.field or answers.get(fold(skill))
        if field is not None:
            field = "" if field == NO_FIT else field and str(self._namer.field(field))
            self._rulings.append(Ruling(FIT, skill, field, None if field else character.name))
        elif ruled := self._scene.ruling(FIT, skill):
            field = str(ruled.value)
            self._notes.append(f"The Guide ruled earlier that {field} fits {skill}.")
        elif not self._scene.ruling(FIT, skill, character.name):
            label = f"No field lists {skill}. Which of {character.name}'s fits, Guide?"
            self._questions.append(
                Fact(name=skill, kind="choice", choices=(NO_FIT, *sorted(character.fields)), label=label)
            )
        return Named(field or "", skill)
