"""What the notation can say and the d100 rules cannot mean."""

from crosstrain.core.errors import Malformed, Refused
from crosstrain.core.names import fold
from crosstrain.core.notation import Side

MOST_REWARD = 100  # Keeps the number of possible SVs, and so the time that odds take, small.


def no_proxy_for_a_roll(skill: str) -> Refused:
    return Refused(f"A Secondary Roll takes no proxy: the tester makes the {skill} SR.")


def refuse_impossible(side: Side) -> None:
    if not side.sv and (any(m.unit == "SV" for m in side.modifiers) or any(s.reward for s in side.secondaries)):
        raise Malformed(f'Only a Success Value test has an SV to add to: write "{side.tested.name} SV" first.')
    if sum(abs(secondary.reward) for secondary in side.secondaries) > MOST_REWARD:
        raise Malformed(f"What a test's Secondary Rolls can win is limited to {MOST_REWARD} SV in all.")
    called = [(fold(option.name), secondary.roll) for secondary in side.secondaries for option in secondary.options]
    for secondary in side.secondaries:
        for option in secondary.options:
            if secondary.roll and option.by:
                raise no_proxy_for_a_roll(option.name)
            if called.count((fold(option.name), secondary.roll)) > 1:
                raise Malformed(f"{option.name} is called for twice in the parentheses.")
