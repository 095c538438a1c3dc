"""Binds one side of a d100 test to the sheets."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from crosstrain.core.errors import Ambiguous, Barred, Malformed, Refused
from crosstrain.core.notation import Quoted, Rated, Secondary, Side, Test, spell_person
from crosstrain.core.request import OVERRULE, Hint, Remedy, Request
from crosstrain.core.roll import Amount, Roller
from crosstrain.core.wording import listed
from crosstrain.mastery.character import Character
from crosstrain.mastery.contest import PreparedContest
from crosstrain.mastery.fatigue import Toil
from crosstrain.mastery.names import Resolved, Resolver, task_side
from crosstrain.mastery.rating import ATTRIBUTES, Rating, typed_ml
from crosstrain.mastery.roll import NO_SHEET, Prepared
from crosstrain.mastery.rulebook import base_of
from crosstrain.mastery.secondary import (
    Lack,
    PreparedRoll,
    Supplier,
    refuse_impossible,
    secondary_modifier,
    unnamed_proxy,
)
from crosstrain.mastery.skills import crew_rating, rating_of
from crosstrain.mastery.success import assistance

MOST_OFFERS = 3


class Binding:
    """`prepared` counts what is lacking as ML 0, so it may be rolled only if `lacks` is empty or overruled."""

    def __init__(
        self,
        resolver: Resolver,
        resolved: Resolved,
        request: Request,
        seat: int = 1,
        helpers: Sequence[str] = (),
    ) -> None:
        self.resolved = resolved
        self.lacks: list[Lack] = []
        self._resolver = resolver
        self._rulebook = resolver.rulebook
        self._request = request
        self._seat = seat
        self._side = resolved.expanded(self._rulebook)
        self._task = self._rulebook.tasks[resolved.task] if resolved.task else None
        self._testers = resolver.crew(self._side.tested.by)
        self._helpers = resolver.crew(helpers)
        self._concealed = any(helper.npc for helper in self._helpers)
        self._notes = [f"{resolved.task} is {self._task.test}. {self._task.note}".strip()] if self._task else []
        refuse_impossible(self._side)
        self._refuse_workers()
        self.prepared = self._prepare()

    @property
    def missing(self) -> list[str]:
        return list(dict.fromkeys(skill for lack in self.lacks for skill in lack.skills))

    def _prepare(self) -> Prepared:
        side = self._side
        tested = self._rating(side.tested, self._testers)
        self._note(tested.note)
        if not tested.has_mastery:
            self.lacks.append(Lack((side.tested.name,), _named(self._testers), tested=True))
        fatigue = sum(tester.total_fatigue for tester in self._testers)
        modifiers = (
            *(self._lent(secondary) for secondary in side.secondaries if not secondary.roll),
            *self._assistance(tested),
            *(Amount(str(m.reason or "modifier"), m.amount) for m in side.modifiers if m.unit != "SV"),
            *self._conditions(tested),
            *self._shared(Amount("fatigue", -fatigue)),
        )
        rolls = tuple(roll for secondary in side.secondaries if secondary.roll for roll in self._roll(secondary))
        self._note_swallowed_words()
        if self.lacks and self._request.overrule:
            missing = ", ".join(self.missing)
            self._note(f"The GM overrules the lack of {missing}, which counts as ML 0: {self._request.overrule}")
        return Prepared(
            test=str(self.resolved.side.unclaimed()),
            roller=self._roller(tested),
            seat=self._seat,
            rating=tested,
            modifiers=modifiers,
            fatigue=fatigue,
            rolls=rolls,
            sv=side.sv,
            sv_bonuses=tuple(Amount(str(m.reason or "bonus"), m.amount) for m in side.modifiers if m.unit == "SV"),
            basic=self._request.basic,
            task=self._task,
            toil=self._toil(),
            notes=tuple(self._notes),
        )

    def _note(self, note: str) -> None:
        if note and note not in self._notes:
            self._notes.append(note)

    def _note_swallowed_words(self) -> None:
        """A reason runs to the next sign, so an `SV` or a `by` that is typed after it is part of it."""
        for modifier in self._side.modifiers:
            if isinstance(modifier.reason, Quoted):
                continue
            words = modifier.reason.lower().split()
            lost_sv = words[-1:] == ["sv"] and not self._side.sv
            lost_tester = words[-2:-1] == ["by"] and self._resolver.scene.party.is_called(words[-1])
            if lost_sv or lost_tester:
                self._note(f'"{modifier.reason}" is read as a reason. "SV" and "by" go before the modifiers.')

    def _refuse_workers(self) -> None:
        if both := {t.name for t in self._testers} & {helper.name for helper in self._helpers}:
            raise Refused(f"{min(both)} is making the test, and so cannot also assist.")
        workers = max(1, len(self._testers)) + len(self._helpers)
        if self._task and self._task.workers and workers > self._task.workers:
            raise Refused(f"{self.resolved.task} has room for {self._task.workers} at most, and this is {workers}.")

    def _rating(self, rated: Rated, sheets: Sequence[Character]) -> Rating:
        name = str(rated.name)
        number = rated.number if rated.number is not None else unnamed_proxy(rated.by)
        if number is None:
            if not sheets:
                raise self._resolver.scene.nobody_to_test(name, 12 if name in ATTRIBUTES else 50)
            return crew_rating(sheets, name, self._rulebook)
        ml = typed_ml(name, number, rated.unit)
        if sheets and (stored := crew_rating(sheets, name, self._rulebook).ml) != ml:
            return Rating(name, ml, f"{name} is taken at ML {ml} as typed, in place of the sheet's {stored}.")
        return Rating(name, ml)

    def _sheets(self, option: Rated) -> list[Character]:
        if unnamed_proxy(option.by) is not None:
            return []
        return self._resolver.crew(option.by) or self._testers

    def _better(self, secondary: Secondary) -> tuple[Rated, Rating]:
        # With no sheet to look them up on, alternatives that were given no number drop out.
        options = [option for option in secondary.options if self._testers or option != Rated(option.name)]
        rated = [(option, self._rating(option, self._sheets(option))) for option in options or secondary.options]
        option, rating = max(rated, key=lambda pair: pair[1].ml)
        if len(rated) > 1 and rating.has_mastery:
            choices = " and ".join(f"{rating.name} {rating.ml}" for _, rating in rated)
            self._note(f"Ruling: {rating.name} counts, as the better of {choices}.")
        self._note(rating.note)
        self._concealed |= any(sheet.npc for option in secondary.options for sheet in self._sheets(option))
        return option, rating

    def _lent(self, secondary: Secondary) -> Amount:
        option, rating = self._better(secondary)
        if not rating.has_mastery:
            self.lacks.append(Lack(tuple(str(o.name) for o in secondary.options), _named(self._sheets(option))))
        proxy = f", from {_named(self._sheets(option)) or 'a proxy'}" if option.by else ""
        return Amount(rating.name, secondary_modifier(rating), f"{proxy} (ML {rating.ml}, Index {rating.index})")

    def _roll(self, secondary: Secondary) -> Iterator[PreparedRoll]:
        name = str(secondary.options[0].name)
        if self._request.untrained and not self._testers and all(o.number is None for o in secondary.options):
            rating = Rating(name, 0)
        else:
            rating = self._better(secondary)[1]
        if not rating.has_mastery:
            self._ask_for_attribute(secondary)
            if (self._request.untrained or self._rulebook.untrained) == "waive":
                self._note(f"Ruling: with no mastery of {name}, its SR is waived.")
                return
            self._note(f"Ruling: with no mastery of {name}, its SR fails. The GM may waive it instead.")
        own = task_side(self.resolved.task, self._rulebook).secondaries if self.resolved.task else ()
        spares = any(each.roll and each.options[0].name == name for each in own)  # Only the task's own SR does.
        yield PreparedRoll(f"{self._seat} SR {name}", rating, secondary.reward, spares)

    def _ask_for_attribute(self, secondary: Secondary) -> None:
        """An attribute that a sheet leaves out is more often not copied than not there."""
        for option in secondary.options:
            absent = option.number is None and not any(option.name in tester.scores for tester in self._testers)
            if option.name in ATTRIBUTES and absent and self._request.untrained is None:
                raise AttributeWanted(_named(self._testers), option.name)

    def _assistance(self, tested: Rating) -> list[Amount]:
        ratings = {h.name: rating_of(h, self._side.tested.name, self._rulebook) for h in self._helpers}
        amounts, notes = assistance(ratings, tested)
        self._notes.extend(notes)
        return amounts

    def _conditions(self, tested: Rating) -> Iterator[Amount]:
        names = (tested.name, base_of(tested.name), self._side.tested.name, self.resolved.side.tested.name)
        scene = self._resolver.scene
        testers: list[str | None] = [tester.name for tester in self._testers]
        for condition in dict.fromkeys(
            c for who in testers or [None] for c in scene.conditions_on(who, names, self._request.without)
        ):
            self._concealed |= condition.secret
            amount = Amount.of_condition(condition)
            yield from self._shared(amount) if condition.who else [amount]

    def _shared(self, amount: Amount) -> Iterator[Amount]:
        """A crew is tested at its mean, so it takes the mean of what bears on its members."""
        if amount.amount and len(self._testers) > 1:
            share = int(amount.amount / len(self._testers))
            yield Amount(amount.source, share, f"{amount.detail}: {amount.amount:+d} shared among the crew")
        elif amount.amount:
            yield amount

    def _toil(self) -> Toil | None:
        if self._task is None or self._task.fatigue is None:
            return None
        workers = self._testers or [Character(name=NO_SHEET)]
        return Toil(self._task.fatigue, {worker.name: worker.personal_fatigue for worker in workers})

    def _roller(self, tested: Rating) -> Roller:
        return Roller(
            names=tuple(tester.name for tester in self._testers),
            subject=str(self.resolved.side.tested.name),
            claimed=str(self.resolved.side),
            npc=any(tester.npc for tester in self._testers),
            concealed=self._concealed,
            skill=tested.name,
        )


class AttributeWanted(Ambiguous):
    """A Secondary Roll of an attribute that is not on the sheet."""

    def __init__(self, who: str, attribute: str) -> None:
        super().__init__(
            f'{who}\'s sheet has no {attribute}. Give the score, as in "{attribute} 12 SR".',
            hint=Hint("If there truly is none, say what becomes of the SR", options={"untrained": "fail|waive"}),
        )
        self.who = who
        self.attribute = str(attribute)


def _named(crew: Sequence[Character]) -> str:
    return " & ".join(member.name for member in crew)


def prepare(test: Test, request: Request, resolver: Resolver) -> Prepared | PreparedContest:
    bindings = bind(resolve(test, request, resolver), request, resolver)
    return joined([binding.prepared for binding in bindings], request)


def resolve(test: Test, request: Request, resolver: Resolver) -> list[Resolved]:
    sides = [resolver.resolve(side, resolver.crew(side.tested.by)) for side in test.sides]
    return resolver.with_proxies(sides, request)


def bind(sides: Sequence[Resolved], request: Request, resolver: Resolver) -> list[Binding]:
    """Binds each side, or raises the bar. Assistants help the side of `request.who`, or else the first."""
    who = resolver.crew([request.who] if request.who else [])
    helped = next((at for at, side in enumerate(sides) if who and resolver.crew(side.side.tested.by) == who), 0)
    bindings = [
        Binding(resolver, side, request, at + 1, request.assistants if at == helped else ())
        for at, side in enumerate(sides)
    ]
    if not request.overrule and any(binding.lacks for binding in bindings):
        raise barred(bindings, request, resolver)
    return bindings


def joined(sides: Sequence[Prepared], request: Request) -> Prepared | PreparedContest:
    if request.basic and any(side.sv for side in sides):
        raise Malformed("A basic test reports only success or failure, so it has no SV.")
    if len(sides) == 1:
        return sides[0]
    first, second = (replace(side, opposed=True) for side in sides)
    if first.sv != second.sv:
        raise Malformed("In a contest both sides make an SV test, or neither does.")
    return PreparedContest((first, second), request.tiebreak)


def barred(bindings: Sequence[Binding], request: Request, resolver: Resolver) -> Barred:
    """The refusal, with the best proxies for each lack."""
    party = resolver.scene.party.playing(Character)
    suppliers: dict[Lack, list[Supplier]] = {}
    for binding in bindings:
        opponents = {name for other in bindings if other is not binding for name in other.prepared.roller.names}
        allies = [who for who in party if who.name not in opponents]
        suppliers |= {lack: lack.suppliers(allies, resolver.rulebook) for lack in binding.lacks}
    return Barred(
        "\n".join(lack.bar(found, bool(party)) for lack, found in suppliers.items()),
        list(dict.fromkeys(skill for binding in bindings for skill in binding.missing)),
        hint=OVERRULE,
        remedies=list({each.label: each for each in _remedies(bindings, request, suppliers, resolver)}.values()),
    )


def _remedies(
    bindings: Sequence[Binding],
    request: Request,
    suppliers: dict[Lack, list[Supplier]],
    resolver: Resolver,
) -> Iterator[Remedy]:
    """The test with the best proxies in it, then with the next best."""
    if any(lack.tested or not found for lack, found in suppliers.items()):
        return
    for rank in range(MOST_OFFERS):
        sides: list[Side] = []
        proxies = []
        for binding in bindings:
            resolved = binding.resolved
            for lack in binding.lacks:
                who, skill, _ = suppliers[lack][min(rank, len(suppliers[lack]) - 1)]
                proxy = resolver.scene.party.short_name(who)
                resolved = resolved.with_proxy(skill, (spell_person(proxy),))
                proxies.append((skill, proxy))
            sides.append(resolver.with_best_specialities(resolved).side)
        test, tester = Test(tuple(sides)), None
        if len(sides) == len(sides[0].tested.by) == 1:
            test, tester = Test((sides[0].unclaimed(),)), str(sides[0].tested.by[0])
        label = f"With {listed(f'{skill} by {proxy}' for skill, proxy in proxies)}"
        yield Remedy(
            label,
            replace(request, proxies=request.proxies | dict(proxies))
            if request.order or request.track
            else replace(request, text=str(test), who=tester, proxies={}),
        )
