"""Which field's bonus applies to a roll, how an action splits into one roll a field, and why."""

from collections.abc import Collection, Iterator, Sequence
from functools import cache

from msgspec import Struct

from crosstrain.core.facts import Fact
from crosstrain.core.names import same
from crosstrain.core.phrases import listed
from crosstrain.core.scene import Ruling, Scene
from crosstrain.fields.character import Character, Named
from crosstrain.fields.names import Namer, as_rolled_by
from crosstrain.fields.rulebook import CULTURE, Rulebook, kind_of

MOST_SKILLS = 12
FIT = "fit"
NO_FIT = "none of them"

Need = tuple[Named, ...]  # What one item in the parentheses calls for: any one of these.


class Fit(Struct, frozen=True):
    """A field that fits, with the character's bonus in it, or None if it is not on the sheet."""

    field: str
    bonus: int | None
    held: bool


class Bundle(Struct, frozen=True):
    """The needs that make one roll, by their places in the action, and the one field whose bonus it may take."""

    needs: dict[int, Need] = {}
    field: str | None = None
    bonus: int = 0
    held: bool = False  # Whether any of the skills is held in this field.

    @property
    def options(self) -> list[Named]:
        return [option for need in self.needs.values() for option in need]

    @property
    def skills(self) -> str:
        return ", ".join(" or ".join(each.skill or each.field for each in need) for need in self.needs.values())


class Fitter:
    """Fits one character's fields to what a roll calls for. With no character, no field fits."""

    def __init__(self, character: Character | None, save: bool, rulebook: Rulebook) -> None:
        self._character, self._save, self._rulebook = character, save, rulebook
        self._fields = character.fields if character else {}

    def _holding(self, option: Named) -> list[str]:
        return self._character.holding(option.skill) if self._character and option.skill else []

    def fits(self, option: Named) -> list[Fit]:
        """A skill that is held is rolled in a field that holds it. Else a named field fits, or one that lists it."""
        if holding := self._holding(option):
            return [Fit(name, self._fields[name].bonus, held=True) for name in holding]
        names = [option.field] if option.field else self._rulebook.teaching(option.skill)
        return [Fit(name, self._fields[name].bonus if name in self._fields else None, held=False) for name in names]

    def _candidates(self, need: Need) -> dict[str, Fit]:
        """The fields that a need could be rolled in: those that give a bonus, else the sheet's, else any that fit."""
        found = sorted((fit for option in need for fit in self.fits(option)), key=lambda fit: fit.held)
        on_sheet = [fit for fit in found if fit.bonus is not None]
        giving = [fit for fit in on_sheet if fit.held or not self._save]
        return {fit.field: fit for fit in giving or on_sheet or found}

    def split(self, needs: dict[int, Need]) -> list[Bundle]:
        """The fewest rolls that cover every need, in the order written; of those, the ones with the best bonuses."""
        candidates = {at: self._candidates(need) for at, need in needs.items()}

        def bundles_from(first: int, left: frozenset[int]) -> Iterator[Bundle]:
            if not candidates[first]:
                yield Bundle({first: needs[first]})
            for field, fit in sorted(candidates[first].items()):
                covered = {at: needs[at] for at in sorted(left) if field in candidates[at]}
                held = any(candidates[at][field].held for at in covered)
                bonus = fit.bonus if fit.bonus is not None and (held or not self._save) else 0
                yield Bundle(covered, None if fit.bonus is None else field, bonus, held)

        @cache
        def best(left: frozenset[int]) -> tuple[Bundle, ...]:
            if not left:
                return ()
            plans = [(bundle, *best(left.difference(bundle.needs))) for bundle in bundles_from(min(left), left)]
            return min(plans, key=lambda plan: (len(plan), -sum(b.bonus for b in plan), -sum(b.held for b in plan)))

        return list(best(frozenset(needs))) or [Bundle()]

    def is_specific(self, bundle: Bundle) -> bool:
        return bool(bundle.needs) and all(any(map(self._holding, need)) for need in bundle.needs.values())

    def is_archetypal(self, bundle: Bundle) -> bool:
        """Whether any skill that it calls for is held in an archetypal field, even if another gave the bonus."""
        who, fields = self._character, (field for option in bundle.options for field in self._holding(option))
        return who is not None and any(self._rulebook.affinity(who, field).archetypal for field in fields)

    def why(self, bundle: Bundle) -> str:
        if bundle.field is None:
            lack = "no field on the sheet fits" if self._character else "no sheet, so no field"
            return bundle.skills and f"{bundle.skills}: {lack}"
        field = self._fields[bundle.field]
        called = [[option.skill for option in need if option.skill] for need in bundle.needs.values()]
        held = listed(skill for need in called for skill in need if field.holds(skill))
        lacking = listed((skill for need in called if not any(map(field.holds, need)) for skill in need), "or")
        if held:
            return f"{bundle.field}, which holds {held}" + (f" but not {lacking}" if lacking else "")
        by_list = any(bundle.field in self._rulebook.teaching(option.skill) for option in bundle.options)
        how = "fits" if by_list else "is named for this roll"
        no_bonus = ", so a saving roll gets no bonus" if self._save else ""
        return f"{bundle.field}, which {how} but does not hold {lacking or 'the skill'}{no_bonus}"

    def passed_over(self, bundles: Sequence[Bundle]) -> Iterator[str]:
        """Why each field that might seem to help is in none of the character's steps."""
        used = {bundle.field for bundle in bundles}
        for bundle in bundles if self._character else ():
            for option in bundle.options:
                yield from self._rivals(option, bundle, used)
                if bundle.field is None:
                    yield self._unfitted(option)

    def _rivals(self, option: Named, bundle: Bundle, used: Collection[str | None]) -> Iterator[str]:
        rivals = {option.field, *self._holding(option), *self._rulebook.teaching(option.skill)}
        for name in sorted(rivals.intersection(self._fields).difference(used)):
            field, reason = self._fields[name], "only one field bonus applies to a roll"
            if (bundle.held or self._save) and not field.holds(option.skill):
                reason = f"it does not hold {option.skill or 'the skill'}"
            yield f"{name} {field.bonus:+d} is not added: {reason}."

    def _unfitted(self, option: Named) -> str:
        assert self._character
        if found := self.fits(option):
            return f"{self._character.name} does not have {listed((fit.field for fit in found), 'or')}."
        example = min(self._fields, key=lambda name: (kind_of(name) == CULTURE, name), default="Survival Craft")
        return f'No listed field fits {option.skill}. The Guide can name one, as in "{example}: {option.skill}".'


class Rulings:
    """The fields for skills that no field lists: those named now or before, and those still to be asked for."""

    def __init__(self, answers: dict[str, str], scene: Scene, rulebook: Rulebook) -> None:
        self._answers, self._scene, self._rulebook = answers, scene, rulebook
        self.made: list[Ruling] = []
        self.notes: list[str] = []
        self._unasked: dict[str, list[Character]] = {}

    def applied(self, option: Named, character: Character) -> Named:
        """An option as it is for one character."""
        option = as_rolled_by(option, character)
        skill = str(option.skill)
        if not skill or character.holding(skill) or self._rulebook.lists(skill):
            return option
        field = option.field or self._answer(skill, character)
        if field is not None:
            self.made.append(Ruling(FIT, skill, str(field), None if field else character.name))
        elif earlier := self._scene.ruling(FIT, skill):
            field = str(earlier.value)
            self.notes.append(f"The Guide ruled earlier that {field} fits {skill}.")
        elif character.fields and not self._scene.ruling(FIT, skill, character.name):
            self._unasked.setdefault(skill, []).append(character)
        return Named(field or "", skill)

    def _answer(self, skill: str, character: Character) -> str | None:
        if (asked := same(skill, self._answers)) is None:
            return None
        answer = self._answers[asked]
        return "" if answer in ("", NO_FIT) else Namer([character], self._rulebook).field(answer)

    def questions(self) -> Iterator[Fact]:
        for skill, characters in self._unasked.items():
            fields = sorted({field for character in characters for field in character.fields})
            whose = f"of {characters[0].name}'s " if len(characters) == 1 else ""
            yield Fact(skill, "choice", (NO_FIT, *fields), label=f"No field lists {skill}. Which {whose}fits, Guide?")
