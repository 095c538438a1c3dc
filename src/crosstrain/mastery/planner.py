"""Who should try: the party ranked for a test, each alone and with the best help."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from heapq import nlargest

from msgspec import Struct
from msgspec.structs import replace

from crosstrain.core.answer import Answer, as_json
from crosstrain.core.explanation import Explanation, Grid, Remedy
from crosstrain.core.notation import Test, spell, spell_person
from crosstrain.core.scene import Request
from crosstrain.core.wording import figure, listed, percent
from crosstrain.mastery import preparing
from crosstrain.mastery.assistance import MOST_ASSISTANCE, qualifies
from crosstrain.mastery.binding import Binding
from crosstrain.mastery.character import Character
from crosstrain.mastery.odds import values
from crosstrain.mastery.rating import ATTRIBUTES, Rating, held
from crosstrain.mastery.resolving import Resolved, Resolver
from crosstrain.mastery.secondary import secondary_modifier
from crosstrain.mastery.skills import rating_of

COMMANDS_SHOWN = 3


class Attempt(Struct, frozen=True):
    """One way for one character to make the test. `merit` is the mean SV, or else the chance."""

    binding: Binding
    success: Fraction
    merit: Fraction
    proxies: dict[str, str] = {}
    assistants: tuple[str, ...] = ()

    @property
    def rank(self) -> tuple[bool, Fraction]:
        return (False, Fraction(0)) if self.binding.lacks else (True, self.merit)

    def as_json(self) -> dict[str, object]:
        if self.binding.lacks:
            return {"barred": self.binding.missing}
        mean = {"mean_sv": as_json(self.merit)} if self.binding.prepared.sv else {}
        return {"eml": self.binding.prepared.eml, "success": as_json(self.success), **mean}

    def __str__(self) -> str:
        if self.binding.lacks:
            return f"no {listed(self.binding.missing)}"
        return percent(self.success) + (f", SV {figure(self.merit)}" if self.binding.prepared.sv else "")


class Planner:
    """Help is looked for once for the whole party, so ranking it takes one sort."""

    def __init__(self, test: Test, request: Request, resolver: Resolver, party: Sequence[Character]) -> None:
        self._resolver, self._rulebook, self._party = resolver, resolver.rulebook, party
        # One half-copied sheet should not stop the whole ranking with its question.
        self._request = replace(request, untrained=request.untrained or resolver.rulebook.untrained)
        sides = [
            resolver.resolve(test.sides[0], party),
            *(resolver.resolve(s, resolver.crew(s.tested.by)) for s in test.sides[1:]),
        ]
        self._resolved, *opponents = resolver.with_proxies(sides, request)
        self._opponents = [replace(b.prepared, seat=2) for b in preparing.bind(opponents, request, resolver)]
        self._side = self._resolved.expanded(self._rulebook)
        self._lent = [secondary for secondary in self._side.secondaries if not secondary.roll]
        self._helpers = self._best(self._side.tested.name, MOST_ASSISTANCE + 1)
        self._suppliers = {
            option.name: self._best(option.name, 1)[0]
            for secondary in self._lent
            for option in secondary.options
            if option.name not in ATTRIBUTES and option.number is None and not option.by
        }

    def ranked(self) -> Answer:
        pairs = [(who, *self._attempts(who)) for who in self._party]
        pairs.sort(key=lambda pair: (pair[2].rank, pair[1].rank), reverse=True)
        candidates = [
            {
                "who": who.name,
                "alone": alone.as_json(),
                "helped": helped.as_json() | {"proxies": helped.proxies, "assistants": list(helped.assistants)},
            }
            for who, alone, helped in pairs
        ]
        rows = tuple((who.name, str(alone), str(helped), self._help(helped)) for who, alone, helped in pairs)
        able = [(who, helped) for who, _, helped in pairs if not helped.binding.lacks]
        explanation = Explanation(
            title=f"Who should try {self._written(self._resolved)}?",
            headline=f"{able[0][0].name}: {able[0][1]}" if able else "Nobody can, even with help",
            grid=Grid(("Character", "Alone", "With help", "From"), rows),
            remedies=tuple(self._remedy(who, helped) for who, helped in able[:COMMANDS_SHOWN]),
        )
        return Answer({"test": self._written(self._resolved), "candidates": candidates}, explanation)

    def _best(self, name: str, most: int) -> list[tuple[Character, Rating]]:
        rated = ((who, rating_of(who, name, self._rulebook)) for who in self._party)
        return nlargest(most, rated, key=lambda pair: pair[1].ml)

    def _attempts(self, who: Character) -> tuple[Attempt, Attempt]:
        alone = self._attempt(who, {}, ())
        tested, prepared = alone.binding.prepared.rating, alone.binding.prepared
        if not tested.has_mastery:
            return alone, alone
        lacking = {skill for lack in alone.binding.lacks for skill in lack.skills}
        proxies = dict(self._proxy_gains(alone.binding))
        helpers = dict(self._helper_gains(who, tested))

        def eml() -> int:
            return held(prepared.unheld_eml + sum(proxies.values()) + min(MOST_ASSISTANCE, sum(helpers.values())))

        best = eml()
        for help_, needed in ((helpers, set()), (proxies, lacking)):
            for name in sorted(help_.keys() - needed, key=lambda name: (help_[name], name)):
                gain = help_.pop(name)
                if eml() < best:
                    help_[name] = gain
        if not proxies and not helpers:
            return alone, alone
        lenders = {str(skill): self._suppliers[skill][0].name for skill in self._suppliers if skill in proxies}
        return alone, self._attempt(who, lenders, tuple(sorted(helpers, key=lambda name: (-helpers[name], name))))

    def _proxy_gains(self, alone: Binding) -> Iterator[tuple[str, int]]:
        """For each Secondary Modifier that somebody else lends better: the skill, and by how much."""
        lacking = {lack.skills for lack in alone.lacks if not lack.tested}
        for secondary, own in zip(self._lent, alone.prepared.modifiers, strict=False):
            names = tuple(option.name for option in secondary.options)
            offers = [(self._suppliers[name][1], name) for name in names if name in self._suppliers]
            if offers:
                rating, name = max(offers, key=lambda offer: offer[0].ml)
                gain = secondary_modifier(rating) - own.amount
                if rating.has_mastery and (gain > 0 or names in lacking):
                    yield name, gain

    def _helper_gains(self, who: Character, tested: Rating) -> list[tuple[str, int]]:
        task = self._rulebook.tasks[self._resolved.task] if self._resolved.task else None
        able = [(h.name, rating.index) for h, rating in self._helpers if h is not who and qualifies(rating, tested)]
        return able[: task.workers - 1 if task and task.workers else None]

    def _attempt(self, who: Character, proxies: dict[str, str], assistants: tuple[str, ...]) -> Attempt:
        resolved = replace(self._resolved, side=self._resolved.side.made_by(spell_person(who.name)))
        for skill, proxy in proxies.items():
            resolved = resolved.with_proxy(skill, (self._short(proxy),), self._rulebook)
        binding = Binding(self._resolver, resolved, self._request, helpers=assistants)
        prepared = binding.prepared
        success = Fraction(prepared.eml, 100)
        if self._opponents:
            success = preparing.joined([prepared, *self._opponents], self._request).odds().success
        return Attempt(binding, success, values(prepared).mean if prepared.sv else success, proxies, assistants)

    def _short(self, name: str) -> str:
        return spell_person(self._resolver.scene.party.short_name(name))

    def _help(self, attempt: Attempt) -> str:
        lent = (f"{skill} by {self._short(who)}" for skill, who in attempt.proxies.items())
        return ", ".join((*lent, *(f"{self._short(who)} assists" for who in attempt.assistants)))

    def _written(self, resolved: Resolved) -> str:
        return " vs ".join([str(resolved.side.made_by()), *(side.roller.claimed for side in self._opponents)])

    def _remedy(self, who: Character, attempt: Attempt) -> Remedy:
        resolved, tested = attempt.binding.resolved, attempt.binding.prepared.rating.name
        if tested.startswith(f"{resolved.side.tested.name}:"):
            resolved = Resolved(replace(resolved.side, tested=replace(resolved.side.tested, name=spell(tested))))
        short = self._resolver.scene.party.short_name
        return Remedy(who.name, self._written(resolved), short(who.name), tuple(map(short, attempt.assistants)))
