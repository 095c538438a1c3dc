"""Planning a d20 roll: who should try it, and what purchase would help."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from msgspec.structs import replace

from crosstrain.core.answer import Answer, as_json
from crosstrain.core.errors import Ambiguous
from crosstrain.core.explanation import Explanation, Grid
from crosstrain.core.notation import Side, Test, spell_person
from crosstrain.core.request import Remedy, Request
from crosstrain.core.ruleset import Improvement
from crosstrain.core.scene import Scene
from crosstrain.core.wording import listed, percent
from crosstrain.fields.advancement import price
from crosstrain.fields.binding import Binding, prepare
from crosstrain.fields.character import Character
from crosstrain.fields.fitting import fits
from crosstrain.fields.grading import Prepared
from crosstrain.fields.growth import grown
from crosstrain.fields.naming import Named, Namer
from crosstrain.fields.rulebook import Rulebook
from crosstrain.fields.scores import find_score, which_score

COMMANDS_SHOWN = 3


class Candidate(NamedTuple):
    who: str
    side: Prepared
    success: Fraction

    @property
    def targets(self) -> list[int]:
        return [self.side.target(step) for step in self.side.steps]

    @property
    def row(self) -> tuple[str, ...]:
        fields = listed(f"{step.field} {step.field_bonus:+d}" for step in self.side.steps if step.field_bonus)
        return self.who, percent(self.success), ", ".join(map(str, self.targets)), self.side.kind, fields

    def as_json(self) -> dict[str, object]:
        """Nobody can help under these rules, so `helped` is as `alone`."""
        targets = self.targets
        alone = {"target": min(targets), "targets": targets, "success": as_json(self.success), "kind": self.side.kind}
        return {"who": self.who, "alone": alone, "helped": alone | {"proxies": {}, "assistants": []}}


def rank(test: Test, request: Request, scene: Scene, party: Sequence[Character], rulebook: Rulebook) -> Answer:
    """By chance, and then a specific success before a general one."""
    _refuse_bare_skill(test.sides[0], party, rulebook)
    candidates = []
    for character in party:
        made = test.with_side(0, test.sides[0].made_by(spell_person(character.name)))
        prepared = prepare(made, request, scene, rulebook)
        candidates.append(Candidate(character.name, prepared.sides[0], prepared.odds().success))
    candidates.sort(key=lambda candidate: (candidate.success, candidate.side.kind == "specific"), reverse=True)
    against = "".join(f" vs {opponent.roller.claimed}" for opponent in prepared.sides[1:])
    best = candidates[0]
    explanation = Explanation(
        title=f"Who should try {best.side.test}{against}?",
        headline=f"{best.who}: {percent(best.success)}, for a {best.side.kind} success",
        grid=Grid(("Character", "Chance", "Target", "Success is", "Field"), tuple(each.row for each in candidates)),
        remedies=tuple(
            Remedy(who, replace(request, text=side.test + against, who=scene.party.short_name(who)))
            for who, side, _ in candidates[:COMMANDS_SHOWN]
        ),
    )
    return Answer({"test": best.side.test + against, "candidates": [c.as_json() for c in candidates]}, explanation)


def _refuse_bare_skill(side: Side, party: Sequence[Character], rulebook: Rulebook) -> None:
    """Asked before any candidate is bound, so that the question offers no one character's roll."""
    namer = Namer(party, rulebook)
    if find_score(side.tested.name, namer) is None:
        question = which_score(side, None, namer)
        raise Ambiguous(f'{question.cause} Ask again, as in "{question.remedies[0].test}".')


def improvements(character: Character, side: Side, scene: Scene, rulebook: Rulebook) -> Iterator[Improvement]:
    """+1 to each field that fits, and each skill that is called for, under each field that could teach it."""
    steps: list[Named] = []
    for need in Binding(side, Request(""), scene, rulebook).needs():
        for option in need:
            for fit in fits(character, option, rulebook):
                if fit.bonus is not None:
                    steps.append(Named(fit.field))
                if option.skill and not fit.held:
                    steps.append(Named(fit.field, option.skill))
    for step in dict.fromkeys(steps):
        paid = price(character, step, rulebook)
        label = str(step) if step.skill else f"{step.field} to {character.fields[step.field].bonus + 1:+d}"
        yield Improvement(label, f"{paid.cost} mojo", grown(character, step, rulebook), paid.notes)
