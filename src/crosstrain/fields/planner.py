"""Planning a d20 roll: who should try it, with which friends or in what group, and what purchase would help."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache
from math import prod

from msgspec import Struct
from msgspec.structs import replace

from crosstrain.core.answer import Answer, Explanation, Grid, as_json
from crosstrain.core.errors import Ambiguous
from crosstrain.core.names import beginning, slips
from crosstrain.core.notation import Quoted, Side, Test
from crosstrain.core.phrases import listed, percent
from crosstrain.core.request import Remedy, Request
from crosstrain.core.ruleset import Improvement
from crosstrain.core.scene import Scene
from crosstrain.fields import group
from crosstrain.fields.action import Action, NoScore
from crosstrain.fields.advancement import quote_step
from crosstrain.fields.bind import Binding, action_of, asking, prepare, refuse_options
from crosstrain.fields.character import Character, Named
from crosstrain.fields.contest import PreparedContest
from crosstrain.fields.fit import Fitter, Rulings
from crosstrain.fields.names import Namer
from crosstrain.fields.rulebook import Rulebook
from crosstrain.fields.success import Prepared

COMMANDS_SHOWN = 3

Merit = tuple[Fraction, bool]  # The chance, and then whether a success is specific.


class Plan(Struct, frozen=True):
    """One way to make the test. `success` is the chance of the whole, which in a contest is to win."""

    side: Prepared
    success: Fraction
    request: Request

    @property
    def merit(self) -> Merit:
        return self.success, self.side.kind == "specific"

    @property
    def who(self) -> str:
        return self.side.roller.who or ""

    @property
    def friends(self) -> dict[str, str]:
        """By the skills of each step that a friend rolls."""
        friends = self.side.roller.friends
        return {step.skills: name for step in self.side.steps for name in step.names if name in friends}

    @property
    def row(self) -> tuple[str, ...]:
        efforts = (step.lone for step in self.side.steps if step.lone and step.lone.field_bonus)
        fields = listed(f"{effort.field} {effort.field_bonus:+d}" for effort in efforts)
        targets = ", ".join(str(step.target) for step in self.side.steps)
        return self.who, percent(self.success), targets, self.side.kind, fields

    def as_json(self) -> dict[str, object]:
        targets = [step.target for step in self.side.steps]
        return {"target": min(targets), "targets": targets, "success": as_json(self.success), "kind": self.side.kind}

    def in_words(self) -> str:
        return f"{percent(self.success)}, for a {self.side.kind} success"


class Planner:
    def __init__(
        self, test: Test, request: Request, scene: Scene, party: Sequence[Character], rulebook: Rulebook
    ) -> None:
        self._test, self._request, self._scene, self._rulebook = test, request, scene, rulebook
        self._party = {character.name: character for character in party}
        self._unable: dict[str, Ambiguous] = {}
        self._best_friend = cache(self._find_friend)
        refuse_options(request)
        try:
            self._action = _for_anyone(action_of(test.sides[0], party, scene, rulebook), rulebook)
        except NoScore as question:
            raise Ambiguous(f'{question.cause} Ask again, as in "{next(iter(question.sides.values()))}".') from None

    def ranked(self) -> Answer:
        """By the chance alone, and then a specific success before a general one."""
        alone = sorted(self._alone(), key=lambda plan: plan.merit, reverse=True)
        helped = [self._helped(plan) for plan in alone]
        together = self._best_group(alone)
        text = " vs ".join(map(str, (self._action.side(), *self._test.sides[1:])))
        candidates = [
            {
                "who": own.who,
                "alone": own.as_json(),
                "helped": aided.as_json() | {"proxies": {}, "assistants": [], "friends": aided.friends},
            }
            for own, aided in zip(alone, helped, strict=True)
        ]
        data = {
            "test": text,
            "candidates": candidates,
            "group": together and together.as_json() | {"members": list(together.side.roller.names)},
            "unable": [{"who": name, "error": error.as_json()} for name, error in self._unable.items()],
        }
        return Answer(data, self._explain(text, alone, max(helped, key=lambda plan: plan.merit), together))

    def _explain(self, text: str, alone: Sequence[Plan], helped: Plan, together: Plan | None) -> Explanation:
        best, notes, remedies = alone[0], [], []
        if helped.merit > best.merit:
            steps = listed(f"{name} for {skills}" for skills, name in helped.friends.items())
            notes.append(f"{helped.who} does better with {steps}: {helped.in_words()}.")
            remedies.append(Remedy(f"{helped.who}, with a friend", helped.request))
        if together and together.merit > best.merit:
            notes.append(f"As a group, {listed(together.side.roller.names)} do better: {together.in_words()}.")
            remedies.append(Remedy(f"{listed(together.side.roller.names)} together", together.request))
        elif together:
            notes.append(
                f"No group does better. The best is {listed(together.side.roller.names)}: {together.in_words()}."
            )
        return Explanation(
            title=f"Who should try {text}?",
            headline=f"{best.who}: {best.in_words()}",
            grid=Grid(("Character", "Chance", "Target", "Success is", "Field"), tuple(plan.row for plan in alone)),
            notes=(*notes, *(f"{name} is left out. {error.cause}" for name, error in self._unable.items())),
            remedies=(*remedies, *(Remedy(plan.who, plan.request) for plan in alone[:COMMANDS_SHOWN])),
        )

    def _plan(self, action: Action, *names: str) -> Plan:
        short = self._scene.party.short_name
        side = replace(action, friends={at: short(name) for at, name in action.friends.items()}).side()
        test = self._test.with_side(0, side.made_by(*map(self._scene.party.written_name, names)))
        prepared: Prepared | PreparedContest = prepare(test, self._request, self._scene, self._rulebook)
        return Plan(prepared.sides[0], prepared.odds().success, asking(test, self._request, self._scene))

    def _alone(self) -> Iterator[Plan]:
        """One who lacks the score, or has several etiquettes, is left out."""
        for name in self._party:
            try:
                yield self._plan(self._action, name)
            except Ambiguous as error:
                self._unable[name] = error
        if len(self._unable) == len(self._party):
            raise next(iter(self._unable.values()))

    def _steps(self, action: Action, name: str) -> dict[tuple[int, ...], Merit]:
        steps = Binding(action, [self._party[name]], self._request, self._scene, self._rulebook).steps()
        return {places: (step.chance, step.specific) for places, step in steps.items()}

    def _find_friend(self, places: tuple[int, ...]) -> tuple[Merit, str]:
        """Who does best at some of the action's needs."""
        part = replace(self._action, needs=tuple(self._action.needs[at] for at in places), friends={})

        def merit(name: str) -> Merit:
            steps = self._steps(part, name).values()
            return prod((chance for chance, _ in steps), start=Fraction(1)), all(specific for _, specific in steps)

        return max(((merit(name), name) for name in self._party if name not in self._unable), key=lambda each: each[0])

    def _helped(self, alone: Plan) -> Plan:
        """With the best friend for each step that one does better. The tester keeps one, or it is not their action."""
        action = self._action
        own = {places: merit for places, merit in self._steps(action, alone.who).items() if places}
        own = {places: merit for places, merit in own.items() if places[0] not in action.friends}
        if len(own) < 2 or action.has_typed_score:
            return alone
        given = [places for places in own if self._best_friend(places)[0] > own[places]]
        choices = [given] if len(given) < len(own) else [[each for each in given if each != kept] for kept in given]
        friends = ({at: self._best_friend(places)[1] for places in choice for at in places} for choice in choices)
        plans = (self._plan(replace(action, friends=action.friends | each), alone.who) for each in friends)
        return max((alone, *plans), key=lambda plan: plan.merit)

    def _best_group(self, alone: Sequence[Plan]) -> Plan | None:
        """Of those for whom the action is one roll."""
        steps = {plan.who: plan.side.steps[0] for plan in alone if len(plan.side.steps) == 1}
        if len(steps) < 2 or self._action.friends or self._action.has_typed_score:
            return None
        members = sorted(steps, key=lambda name: (steps[name].target, steps[name].specific), reverse=True)
        return self._plan(self._action, *members[: group.best_size([steps[name].target for name in members])])


def _for_anyone(action: Action, rulebook: Rulebook) -> Action:
    """A skill on one sheet is quoted where the others would read it as a listed one: Bridge is not Bridges."""
    known = Namer([], rulebook)

    def literal(option: Named) -> Named:
        skill = option.skill
        near = skill and not known.knows(skill) and (beginning(skill, known.names) or slips(skill, known.names))
        return replace(option, skill=Quoted(skill)) if near else option

    return replace(action, needs=tuple(tuple(map(literal, need)) for need in action.needs))


def improvements(character: Character, side: Side, scene: Scene, rulebook: Rulebook) -> Iterator[Improvement]:
    """+1 to each field that fits, and each skill that is called for, under each field that could teach it."""
    action, steps = action_of(side, [character], scene, rulebook), []
    fitter, rulings = Fitter(character, False, rulebook), Rulings({}, scene, rulebook)
    needs = (need for at, need in enumerate(action.needs) if action.friends.get(at, character.name) == character.name)
    for option in (rulings.applied(option, character) for need in needs for option in need):
        for fit in fitter.fits(option):
            if fit.bonus is not None:
                steps.append(Named(fit.field))
            if option.skill and not fit.held:
                steps.append(Named(fit.field, option.skill))
    for step in dict.fromkeys(steps):
        quoted = quote_step(character, step, rulebook)
        label = str(step) if step.skill else f"{step.field} to {character.fields[step.field].bonus + 1:+d}"
        yield Improvement(label, quoted.price, quoted.character, quoted.notes)
