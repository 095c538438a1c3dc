"""Planning a d20 roll: who should try it, and what purchase would help."""

from collections.abc import Iterator, Sequence

from crosstrain.core.answer import Answer, as_json
from crosstrain.core.explanation import Explanation, Grid, Remedy
from crosstrain.core.improvement import Improvement
from crosstrain.core.notation import Side, Test, spell_person
from crosstrain.core.scene import Request, Scene
from crosstrain.core.wording import listed, percent
from crosstrain.fields.advancement import price
from crosstrain.fields.binding import Binding, prepare
from crosstrain.fields.character import Character
from crosstrain.fields.fitting import fits
from crosstrain.fields.growth import grown
from crosstrain.fields.naming import Named
from crosstrain.fields.rulebook import Rulebook

COMMANDS_SHOWN = 3


def rank(test: Test, request: Request, scene: Scene, party: Sequence[Character], rulebook: Rulebook) -> Answer:
    """By chance, and then a specific success before a general one. Nobody can help under these rules."""
    attempts = []
    for character in party:
        made = test.with_side(0, test.sides[0].made_by(spell_person(character.name)))
        prepared = prepare(made, request, scene, rulebook)
        attempts.append((character.name, prepared.sides[0], prepared.odds().success, prepared.test))
    attempts.sort(key=lambda attempt: (attempt[2], attempt[1].kind == "specific"), reverse=True)
    candidates, rows = [], []
    for name, side, success, _ in attempts:
        targets = [side.target(step) for step in side.steps]
        alone = {"target": min(targets), "targets": targets, "success": as_json(success), "kind": side.kind}
        candidates.append({"who": name, "alone": alone, "helped": alone | {"proxies": {}, "assistants": []}})
        fields = listed(f"{step.field} {step.field_bonus:+d}" for step in side.steps if step.field_bonus)
        rows.append((name, percent(success), ", ".join(map(str, targets)), side.kind, fields))
    best, side, success, _ = attempts[0]
    explanation = Explanation(
        title=f"Who should try {side.test}?",
        headline=f"{best}: {percent(success)}, for a {side.kind} success",
        grid=Grid(("Character", "Chance", "Target", "Success is", "Field"), tuple(rows)),
        remedies=tuple(
            Remedy(name, text, scene.party.short_name(name)) for name, _, _, text in attempts[:COMMANDS_SHOWN]
        ),
    )
    return Answer({"test": side.test, "candidates": candidates}, explanation)


def improvements(character: Character, side: Side, scene: Scene, rulebook: Rulebook) -> Iterator[Improvement]:
    """+1 to each field that fits, and each skill that is called for, under each field that could teach it."""
    steps: list[Named] = []
    for need in Binding(side, Request(""), scene, rulebook).needs():
        for option in need:
            for fit in fits(character, option, rulebook):
                steps += [Named(fit.field)] * (fit.bonus is not None)
                steps += [Named(fit.field, option.skill)] * bool(option.skill and not fit.held)
    for step in dict.fromkeys(steps):
        paid = price(character, step, rulebook)
        label = str(step) if step.skill else f"{step.field} to {character.fields[step.field].bonus + 1:+d}"
        yield Improvement(label, f"{paid.cost} mojo", grown(character, step, rulebook), paid.notes)
