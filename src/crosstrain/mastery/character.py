"""A d100 character, and their ratings: a Mastery Level, and the Index that is read from it."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import ClassVar, Final, Literal, Self, TypeVar, get_args

from msgspec import Struct, field
from msgspec.structs import replace

from crosstrain.core import character as core
from crosstrain.core.errors import Ambiguous, Malformed, Unknown
from crosstrain.core.names import fold, proper, same, suggestion
from crosstrain.core.phrases import listed
from crosstrain.core.validation import Number, Signed, whole_number, yes_or_no

FatigueKind = Literal["windedness", "weariness", "weakness"]

ML_PER_SCORE = 5
HIGHEST_PLAIN_SCORE = 25

ATTRIBUTE_BY_CODE = {
    "agl": "Agility",
    "aur": "Aura",
    "cml": "Comeliness",
    "cre": "Creativity",
    "dex": "Dexterity",
    "elo": "Eloquence",
    "emp": "Empathy",
    "end": "Endurance",
    "mor": "Morality",
    "pal": "Pall",
    "per": "Perception",
    "rea": "Reasoning",
    "snt": "Scent",
    "str": "Strength",
    "voi": "Voice",
    "wil": "Will",
}
ATTRIBUTES = tuple(ATTRIBUTE_BY_CODE.values())
COMPETENCE = {90: "Paragon", 80: "Expert", 70: "Professional", 60: "Aspirant", 50: "Novice", 0: "Inept"}

GENERAL_FATE = "general"
UNLIMITED: Final = "unlimited"
USUAL_MOVE = 50
FATIGUE_KINDS: tuple[FatigueKind, ...] = get_args(FatigueKind)

PARTICULARS = {fold(name): name for name in ("Fate", "Move", "NPC", "personal fatigue", "Fatigue", *FATIGUE_KINDS)}
PARTICULARS |= dict.fromkeys(["fatepoint", "fatepoints", "fatepts"], "Fate")
PARTICULARS |= {spelling: kind for kind in FATIGUE_KINDS for spelling in (f"fatigue{kind}", f"{kind}fatigue")}
TIED_FATE = re.compile(r"fate(?: points?)? ?(?::(?P<after>.+)|\((?P<within>.+)\))", re.IGNORECASE)

Points = Number | Literal["unlimited"]
T = TypeVar("T")


class Rating(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A skill or an attribute at its unmodified ML. `note` says how it was found, if not on the sheet."""

    name: str
    ml: int
    note: str = ""

    @property
    def index(self) -> int:
        return index_of(self.ml)

    @property
    def has_mastery(self) -> bool:
        return self.ml > 0

    @property
    def competence(self) -> str:
        return next(word for lowest, word in COMPETENCE.items() if self.ml >= lowest)

    def at(self, ml: int, why: str) -> "Rating":
        return Rating(self.name, ml, f"{self.note} {why}".strip())


def index_of(ml: int) -> int:
    return ml // 10


def typed_ml(name: str, number: int, unit: str) -> int:
    """A number after a skill is its ML, and after an attribute its score."""
    if name not in ATTRIBUTES and unit == "score":
        raise Malformed(f"{name} is a skill, so it has an ML and no score.")
    if name in ATTRIBUTES and not unit and number > HIGHEST_PLAIN_SCORE:
        raise Ambiguous(
            f'{name} {number} is high for a score, and may be an ML. Write "{number} ML" or "{number} score".'
        )
    return number * ML_PER_SCORE if name in ATTRIBUTES and unit != "ML" else number


class NoSuchRating(Unknown, KeyError):
    """Also a KeyError, so that ratings behave as any mapping does."""


class Ratings(Mapping[str, Rating]):
    """Name to rating, whatever the letter case or accents."""

    def __init__(self, mls: Mapping[str, int]) -> None:
        self._mls = mls

    def __getitem__(self, typed: str) -> Rating:
        if (name := same(typed, self._mls)) is None:
            raise NoSuchRating(f'The sheet has no "{typed}". {suggestion(typed, self._mls)}')
        return Rating(name, self._mls[name])

    def __iter__(self) -> Iterator[str]:
        return iter(self._mls)

    def __len__(self) -> int:
        return len(self._mls)


class Character(core.Character, frozen=True, kw_only=True):
    rules: ClassVar[str] = "mastery"

    beast: bool = False
    move: Number = USUAL_MOVE
    personal_fatigue: Number = 5
    flagged: frozenset[str] = frozenset()
    fate: dict[str, Points] = {}
    fatigue: dict[FatigueKind, Number] = {}
    scores: dict[str, Number] = field(default={}, name="attributes")
    mls: dict[str, Number] = field(default={}, name="skills")
    aptitudes: dict[str, Signed] = {}  # On the EML of a skill, or of a group, as in "craft group".
    boons: dict[str, Signed] = {}  # On one skill's ML.
    spells: dict[str, Number] = {}  # The level of each, which is 0 for one that takes no penalty.
    built_on: dict[str, tuple[str, ...]] = {}  # The attributes of each Skill Base that is not the catalogue's.
    follows: dict[str, str] = {}  # Each spell or speciality that has another skill's ML, and that skill.

    @property
    def attributes(self) -> Ratings:
        return Ratings({name: score * ML_PER_SCORE for name, score in self.scores.items()})

    @property
    def skills(self) -> Ratings:
        """As they are tested, boons included."""
        return Ratings({name: self.with_boon(Rating(name, ml)).ml for name, ml in self.mls.items()})

    @property
    def total_fatigue(self) -> int:
        return sum(self.fatigue.values())

    @property
    def move_now(self) -> int:
        """Feet in a round, less fatigue."""
        return max(0, self.move - self.total_fatigue)

    @property
    def fate_points(self) -> int:
        """Of all sources that can run out."""
        return sum(points for points in self.fate.values() if isinstance(points, int))

    def lineage(self, skill: str) -> tuple[str, ...]:
        """A skill, and any whose ML it has. What bears on that one bears on both."""
        return (skill, self.follows[skill]) if skill in self.follows else (skill,)

    def with_boon(self, rating: Rating) -> Rating:
        """A boon is on the ML, so the Index follows. It gives no mastery where there is none."""
        boon = sum(self.boons.get(skill, 0) for skill in self.lineage(rating.name))
        if not boon or not rating.has_mastery:
            return rating
        ml = max(0, rating.ml + boon)
        return rating.at(ml, f"A boon of {boon:+d} takes {self.name}'s {rating.name} from ML {rating.ml} to {ml}.")

    def with_ml(self, skill: str, ml: int) -> Self:
        """The sheet with a skill at this ML, and with it all that follows that skill."""
        followers = [name for name, leader in self.follows.items() if leader == skill]
        return replace(self, mls=self.mls | dict.fromkeys([skill, *followers], ml))

    def without(self, skill: str) -> Self:
        """The sheet with a skill taken off, and all that was on it. What followed it keeps the ML that it has."""

        def less(table: dict[str, T]) -> dict[str, T]:
            return {name: value for name, value in table.items() if name != skill}

        return replace(
            self,
            mls=less(self.mls),
            aptitudes=less(self.aptitudes),
            boons=less(self.boons),
            spells=less(self.spells),
            built_on=less(self.built_on),
            flagged=self.flagged - {skill},
            follows={name: leader for name, leader in self.follows.items() if skill not in (name, leader)},
        )

    def with_fate_points(self, source: str, points: Points) -> Self:
        return replace(self, fate={name: left for name, left in (self.fate | {source: points}).items() if left})

    def with_fatigue(self, kind: FatigueKind, amount: int) -> Self:
        return replace(self, fatigue={each: left for each, left in (self.fatigue | {kind: amount}).items() if left})


class Particular(Struct, frozen=True):
    """What stands among the ratings on a paper sheet or in a spreadsheet, and is no rating: `Move`, `Fate`, `NPC`."""

    name: str
    source: str = GENERAL_FATE  # Of Fate, which may be tied to a skill.

    def __str__(self) -> str:
        return self.name if self.source == GENERAL_FATE else f"{self.name} ({self.source})"

    def read(self, text: str) -> Points:
        """`NPC` takes a yes or a no, and gives 1 or 0."""
        if self.name == "NPC":
            return int(yes_or_no(text, "NPC"))
        return UNLIMITED if self.name == "Fate" and fold(text) == UNLIMITED else whole_number(text)

    def of(self, character: Character) -> Points:
        if self.name == "Fate":
            return character.fate.get(self.source, 0)
        if self.name in FATIGUE_KINDS:
            return character.fatigue.get(self.name, 0)
        if self.name == "NPC":
            return int(character.npc)
        return character.move if self.name == "Move" else character.personal_fatigue

    def written(self, character: Character, value: Points) -> Character:
        if self.name == "Fate" or isinstance(value, str):
            return character.with_fate_points(self.source, value)
        if self.name in FATIGUE_KINDS:
            return character.with_fatigue(self.name, value)
        if self.name == "NPC":
            return replace(character, npc=bool(value))
        return replace(character, move=value) if self.name == "Move" else replace(character, personal_fatigue=value)


def is_particular(name: str) -> bool:
    return fold(name) in PARTICULARS or bool(TIED_FATE.fullmatch(name))


def particular(name: str, find_skill: Callable[[str], str]) -> Particular | None:
    if tied := TIED_FATE.fullmatch(name):
        source = (tied["after"] or tied["within"]).strip()
        return Particular("Fate", GENERAL_FATE if fold(source) == GENERAL_FATE else find_skill(proper(source)))
    if fold(name) == "fatigue":
        raise Ambiguous(f'"Fatigue" could be {listed(FATIGUE_KINDS, "or")}. Say which.')
    return Particular(PARTICULARS[fold(name)]) if fold(name) in PARTICULARS else None
