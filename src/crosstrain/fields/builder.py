"""The builder: a character in the making, from rolled abilities to the last pick."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from crosstrain.core.dice import Dice
from crosstrain.core.errors import Ambiguous, Malformed, Refused
from crosstrain.core.names import fold, proper
from crosstrain.core.phrases import counted, listed
from crosstrain.core.validation import LARGEST_NUMBER
from crosstrain.fields.abilities import ABILITIES, ARCHETYPES, SPECIES, find_archetype, find_species, major
from crosstrain.fields.advancement import Ware, quote_step, wares
from crosstrain.fields.character import Character, Named, Native
from crosstrain.fields.creation import free_fields, ledger
from crosstrain.fields.names import (
    NATIVE_CULTURE,
    culture_of,
    etiquette_of,
    filed_field,
    filed_skill,
    find_purchase,
    near_misses,
)
from crosstrain.fields.rulebook import Culture, Rulebook

LOWEST_BEST_SCORE = 9
RESCUED_SCORE = 18
HUMAN_AGE = 15
MOST_PICKS = 100


class Draft(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """All that has been chosen so far. Whatever is blank is still to be chosen, and is never guessed.

    `scores` are the abilities as they were placed, before the species' adjustments unless they are `adjusted`. A pick
    is `War Craft: Armorer`, or `War Craft` for +1; it says `Native Culture`, so that it follows a corrected culture.
    """

    name: str = ""
    archetype: str = ""
    species: str = "Human"
    age: int | None = None
    rolled: tuple[int, ...] = ()
    scores: dict[str, int] = {}
    adjusted: bool = False
    culture: str = ""
    language: str = ""
    etiquette: str = ""
    borrowed: str = ""
    picks: tuple[str, ...] = ()
    moves_language: bool = False

    @property
    def _set(self) -> Sequence[int]:
        return self.rolled or list(self.scores.values())

    @property
    def is_poor(self) -> bool:
        """Whether none of the six is 9 or more, so that the player may roll six more, or turn the lowest into 18."""
        return len(self._set) == len(ABILITIES) and max(self._set) < LOWEST_BEST_SCORE

    @property
    def unplaced(self) -> list[int]:
        return sorted((Counter(self.rolled) - Counter(self.scores.values())).elements(), reverse=True)

    @property
    def abilities(self) -> dict[str, int]:
        """Those that are placed, with the species' adjustments, which take none below 1."""
        changes = {} if self.adjusted else SPECIES[find_species(self.species)].abilities
        return {name: max(1, self.scores[name] + changes.get(name, 0)) for name in ABILITIES if name in self.scores}

    @property
    def wanted(self) -> list[str]:
        """What must be chosen before picks can be counted."""
        given = {
            "an archetype": self.archetype,
            **{name: name in self.scores for name in ABILITIES},
            "an age": self.age is not None,
            "a culture": self.culture.strip(),
            "a language": self.language.strip(),
            "an etiquette": self.etiquette.strip(),
        }
        return [what for what, chosen in given.items() if not chosen]

    def with_rolled(self, dice: Dice) -> Self:
        return self._with_set(_six_scores(dice))

    def with_six_more(self, dice: Dice) -> Self:
        self._need_poor_set()
        return self._with_set([*self._set, *_six_scores(dice)])

    def with_eighteen(self) -> Self:
        self._need_poor_set()
        return self._with_set([RESCUED_SCORE, *self._set])

    def _with_set(self, scores: Iterable[int]) -> Self:
        """The best six, none of them placed yet."""
        return replace(self, rolled=tuple(sorted(scores, reverse=True)[: len(ABILITIES)]), scores={}, adjusted=False)

    def _need_poor_set(self) -> None:
        if not self.is_poor:
            raise Refused(f"That is only for a set of six in which no score is {LOWEST_BEST_SCORE} or more.")

    def with_placed(self, ability: str, score: int) -> Self:
        """A rolled score that is placed already changes places with the one that the ability had."""
        scores: dict[str, int | None] = {**self.scores, ability: score}
        if score not in self.unplaced and self.scores.get(ability) != score:
            holders = [name for name in ABILITIES if self.scores.get(name) == score]
            scores |= dict.fromkeys(holders[:1], self.scores.get(ability))
        placed = replace(self, scores={name: each for name, each in scores.items() if each is not None})
        check(placed)
        return placed

    def with_culture(self, name: str, culture: Culture) -> Self:
        """With its language and its etiquette too, where it has only one."""
        language, etiquette = (each[0] if len(each) == 1 else "" for each in (culture.languages, culture.etiquettes))
        return replace(self, culture=name, language=language, etiquette=etiquette)

    def with_rolled_age(self, dice: Dice) -> Self:
        if find_species(self.species) != "Human":
            raise Refused("Only a human's age is rolled. Choose one with the Guide.")
        return replace(self, age=HUMAN_AGE + dice.deal(6)[0])


def _six_scores(dice: Dice) -> list[int]:
    """Each is 4d6 without the lowest die."""
    return [sum(sorted(dice.deal(6)[0] for _ in range(4))[1:]) for _ in ABILITIES]


class PicksLeft(Ambiguous):
    """A character is about to be finished with picks unspent, and the player has not said that this is meant."""


class Builder:
    """A draft with nothing `wanted`, and what follows from it.

    A change of species or culture can leave a pick needless or with no field. It drops out of `draft`, with a note.
    """

    def __init__(self, draft: Draft, rulebook: Rulebook) -> None:
        self._rulebook = rulebook
        self._unmoved, kept, needless = _origin(draft, rulebook), [], Counter[Named]()
        for pick in sorted(map(self._read, draft.picks), key=lambda pick: not pick.skill):
            if grown := self._unmoved.grown(pick):
                self._unmoved = grown
                kept.append(self._written(pick))
            else:
                needless[pick] += 1
        self.notes = [_given_back(pick, count) for pick, count in needless.items()]
        self.can_move_language = self._unmoved.can_move_language
        self.draft = replace(draft, picks=tuple(kept), moves_language=draft.moves_language and self.can_move_language)
        self.character = self._unmoved.with_language_moved() if self.draft.moves_language else self._unmoved
        self.ledger = ledger(self.character, rulebook)

    def _read(self, written: str) -> Named:
        pick = Named.of_purchase(written)
        field = self._culture if pick.field == NATIVE_CULTURE else filed_field(pick.field, self._rulebook)
        return Named(field, pick.skill and filed_skill(pick.skill, self._rulebook))

    def _written(self, pick: Named) -> str:
        return str(replace(pick, field=NATIVE_CULTURE) if pick.field == self._culture else pick)

    @property
    def _culture(self) -> str:
        assert self._unmoved.native
        return self._unmoved.native.culture

    def is_picked(self, field: str, skill: str = "") -> bool:
        """Whether a skill, or with none a +1, took a pick and so can be given back."""
        return self._written(Named(field, skill)) in self.draft.picks

    def picked(self, typed: str) -> "Builder":
        """A skill that is picked a second time is picked once."""
        step = find_purchase(typed, self._unmoved, self._rulebook)
        if step.skill and self.is_picked(step.field, step.skill):
            return self
        quoted = quote_step(self.character, step, self._rulebook, pick=True)
        if not quoted.affordable:
            raise Refused(f"{step} costs {quoted.price}, with {counted(quoted.held, 'pick')} left. Give one up first.")
        after = Builder(replace(self.draft, picks=(*self.draft.picks, self._written(step))), self._rulebook)
        after.notes += near_misses([step.skill] if step.skill else [], self._rulebook)
        return after

    def unpicked(self, written: str) -> "Builder":
        """A field's bonuses go with its last skill."""
        picks = list(self.draft.picks)
        if (pick := self._written(self._read(written))) in picks:
            picks.remove(pick)
        return Builder(replace(self.draft, picks=tuple(picks)), self._rulebook)

    def wares(self) -> Iterator[Ware]:
        return wares(self._unmoved, self._rulebook, pick=True)

    def borrowable(self) -> list[str]:
        unborrowed = replace(self.character, borrowed_field="")
        return [name for name in self._rulebook.fields if not self._rulebook.affinity(unborrowed, name).cheap]

    @property
    def question(self) -> str:
        """What to ask before finishing with picks left."""
        left, them = counted(self.ledger.left, "pick"), "them" if self.ledger.left > 1 else "it"
        return f"{self.character.name} has {left} unspent. Keep {them} for later?"

    def finished(self, keep_picks: bool = False) -> Character:
        """Raises `PicksLeft` unless every pick is spent or the player means to keep some for later."""
        if not self.draft.name.strip():
            raise Ambiguous("The character still needs a name.")
        if self.ledger.faults:
            raise Refused(" ".join(self.ledger.faults))
        if self.ledger.left and not keep_picks:
            raise PicksLeft(self.question)
        return self.character


def _given_back(pick: Named, count: int) -> str:
    why = f"{pick} comes free" if pick.skill else f"{pick.field} is no longer open"
    return f"{counted(count, 'pick')} given back, since {why}."


def _origin(draft: Draft, rulebook: Rulebook) -> Character:
    """The character before any pick."""
    check(draft)
    if draft.wanted:
        raise Ambiguous(f"The character still needs {listed(draft.wanted)}.")
    archetype, abilities, start = find_archetype(draft.archetype), draft.abilities, rulebook.start
    own_ability = abilities[ARCHETYPES[archetype].ability]
    culture = filed_field(culture_of(draft.culture), rulebook)
    character = Character(
        name=proper(draft.name.strip() or "The new character"),
        archetype=archetype,
        species=find_species(draft.species),
        age=draft.age or 0,
        borrowed_field=draft.borrowed and filed_field(draft.borrowed, rulebook),
        mojo=0 if start.mojo is None else max(0, start.mojo + major(own_ability)),
        experience=start.experience if own_ability >= start.experience_from else 0,
        abilities=abilities,
        native=Native(culture, filed_skill(draft.language, rulebook), etiquette_of(draft.etiquette)),
    )
    return replace(character, fields=free_fields(character, rulebook))


def check(draft: Draft) -> None:
    """Raises what is wrong with the part that is filled in."""
    for name, score in draft.scores.items():
        if name not in ABILITIES:
            raise Malformed(f"The abilities are {listed(ABILITIES)}.")
        if not 1 <= score < LARGEST_NUMBER - 1:
            raise Malformed(f"{name} must be from 1 to {LARGEST_NUMBER - 2:,}.")
    if draft.rolled and Counter(draft.scores.values()) - Counter(draft.rolled):
        raise Malformed(f"The rolled scores are {listed(draft.rolled)}. Place each of them once.")
    if not 0 <= (draft.age or 0) <= LARGEST_NUMBER:
        raise Malformed(f"An age is from 0 to {LARGEST_NUMBER:,} years.")
    if len(draft.picks) > MOST_PICKS:
        raise Malformed(f"A new character is limited to {MOST_PICKS} picks.")


def cultures(rulebook: Rulebook, party: Iterable[Character]) -> dict[str, Culture]:
    """What the builder offers: the cultures of the house rules, and those that the players' characters come from."""
    found = dict(rulebook.cultures)
    for native in (each.native for each in party if each.native and not each.npc):
        known = found.get(native.culture, Culture())
        languages, etiquettes = (*known.languages, native.language), (*known.etiquettes, etiquette_of(native.etiquette))
        found[native.culture] = Culture(tuple(dict.fromkeys(languages)), tuple(dict.fromkeys(etiquettes)))
    return dict(sorted(found.items(), key=lambda item: fold(item[0])))
