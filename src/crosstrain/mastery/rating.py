"""Ratings: a Mastery Level, and the Index that is read from it."""

from msgspec import Struct

from crosstrain.core.errors import Ambiguous, Malformed

ML_PER_SCORE = 5
HIGHEST_PLAIN_SCORE = 25
LOWEST_EML = 5
HIGHEST_EML = 95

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


def held(eml: int) -> int:
    """An EML is held within its bounds only after every modifier is in."""
    return max(LOWEST_EML, min(HIGHEST_EML, eml))


def typed_ml(name: str, number: int, unit: str) -> int:
    """A number after a skill is its ML, and after an attribute its score."""
    if name not in ATTRIBUTES and unit == "score":
        raise Malformed(f"{name} is a skill, so it has an ML and no score.")
    if name in ATTRIBUTES and not unit and number > HIGHEST_PLAIN_SCORE:
        raise Ambiguous(
            f'{name} {number} is high for a score, and may be an ML. Write "{number} ML" or "{number} score".'
        )
    return number * ML_PER_SCORE if name in ATTRIBUTES and unit != "ML" else number
