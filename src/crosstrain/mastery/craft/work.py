"""What an SV makes of the work: its grade, its flaw or masterwork, its time and its worth."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Literal, NamedTuple

from msgspec import Struct

from crosstrain.core.phrases import counted, figure
from crosstrain.mastery import success
from crosstrain.mastery.craft import Article
from crosstrain.mastery.success import CF

Grade = Literal["flawed", "sound", "masterwork"]
Repair = Literal["field", "workshop"]

GRADES: tuple[Grade, ...] = ("flawed", "sound", "masterwork")
LOWEST_SOUND = success.LOWEST_BASE_VALUE
LOWEST_FIELD_REPAIR = 1
MOST_FASTER = 3
HOURS_A_DAY = 10
PLAIN_COMPLEXITY = 4  # Of the best lock that needs no masterwork.
FEET_A_STEP = 30

JUNK_DICE = {"junk 1": 6, "junk 2": 6}  # The days that a failed lock wastes.
BOW_FLAW_DICE = {"flaw": 2}
WITHOUT_MODIFIER = ("goods", "lock")


def grade_of(success_value: int) -> Grade:
    if success.diamonds(success_value):
        return "masterwork"
    return "sound" if success_value >= LOWEST_SOUND else "flawed"


class Masterwork(NamedTuple):
    quality: int
    modifier: int
    value: int  # The multiple of the usual price.


def masterwork(successes: int) -> Masterwork:
    return Masterwork(quality=(successes + 1) // 2, modifier=successes // 2, value=successes + 1)


class Effort(NamedTuple):
    """How the dice fell, and how the diamonds were split."""

    level: int
    success_value: int
    faster: int = 0  # The diamonds on speed.
    hits: int = 0  # The d10s at or under the workshop's stars.
    mishap: int = 0  # The sum of the flaw's dice.


class Piece(Struct, frozen=True):
    """What comes of the work. A repair has no `grade`, and its `quality` is the points restored."""

    grade: Grade | None
    hours: Fraction
    cost: Fraction
    successes: int = 0
    quality: int = 0
    modifier: int = 0
    value: int = 1
    sale: Fraction | None = None
    complexity: int | None = None  # Of a new lock; 0 is junk.

    @property
    def serves(self) -> bool:
        return self.quality > 0 if self.grade is None else self.grade != "flawed"

    @property
    def verdict(self) -> str:
        if self.grade is None:
            return "Repaired" if self.serves else "Not repaired"
        if self.complexity is not None:
            return self.grade.title() if self.serves else "Junk"
        return "Base article" if self.grade == "masterwork" and not self.successes else self.grade.title()


class Work(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """An article to make or mend, in a workshop of so many stars."""

    name: str
    article: Article
    workshop: int = 1
    repair: Repair | None = None
    lost: int = 1  # The points of quality that a repair is to restore.
    bought_heads: bool = False
    decorated: bool = False
    locks: tuple[Article, ...] = ()  # For a new lock, the row of each Complexity up to the one wanted.

    @property
    def title(self) -> str:
        name = f"{self.name} (a dozen)" if self.article.kind == "projectile" else self.name
        return f"{self.repair.title()} repair of {name}" if self.repair else name

    @property
    def cap(self) -> int:
        return success.MOST_DIAMONDS if self.repair else self.article.cap

    @property
    def planned_hours(self) -> Fraction:
        """The time that must be free before it is begun."""
        return self._hours(self.article)

    @property
    def fewest_hours(self) -> Fraction:
        """But for speed. A lock can take less than was planned: as a simpler one, or as junk."""
        junk = [Fraction(len(JUNK_DICE) * HOURS_A_DAY)] if self.locks else []
        return min([self.planned_hours, *map(self._hours, self.locks), *junk])

    @property
    def planned_cost(self) -> Fraction:
        return Fraction(0) if self.repair else self._cost(self.article)

    def diamonds(self, success_value: int) -> int:
        """A field repair restores its point and no more, so it has none to spend."""
        return 0 if self.repair == "field" else success.diamonds(success_value)

    def flaw_dice(self, success_value: int) -> Mapping[str, int]:
        """The sides of each die that a flaw calls for, by its role."""
        if self.repair or success_value >= LOWEST_SOUND:
            return {}
        return {"lock": JUNK_DICE, "bow": BOW_FLAW_DICE, "projectile": BOW_FLAW_DICE}.get(self.article.kind, {})

    def piece(self, effort: Effort) -> Piece:
        if self.repair:
            return self._repaired(effort)
        if self.locks:
            return self._lock(effort)
        grade, hours = grade_of(effort.success_value), self.planned_hours * _pace(effort)
        if grade == "flawed":
            loss = self._flaw(effort)
            return Piece(grade, hours, self.planned_cost, quality=-loss, modifier=-loss)
        successes = min(effort.hits, self.cap)
        quality, modifier, value = masterwork(successes)
        return Piece(grade, hours, self.planned_cost, successes, quality, modifier, value, _sale(self.article, value))

    def _repaired(self, effort: Effort) -> Piece:
        if self.repair == "field":
            restored = int(effort.success_value >= LOWEST_FIELD_REPAIR)
        else:
            restored = min(masterwork(effort.hits).quality, self.lost)
        return Piece(None, self.planned_hours * _pace(effort), self.planned_cost, effort.hits, restored)

    def _lock(self, effort: Effort) -> Piece:
        grade = grade_of(effort.success_value)
        if grade == "flawed":
            return Piece(grade, effort.mishap * HOURS_A_DAY * _pace(effort), Fraction(0), complexity=0)
        successes = min(effort.hits, self.cap)
        complexity = min(len(self.locks), PLAIN_COMPLEXITY + successes)
        made = self.locks[complexity - 1]
        hours = self._hours(made) * _pace(effort)
        return Piece(grade, hours, self._cost(made), successes, sale=_sale(made, 1), complexity=complexity)

    def _flaw(self, effort: Effort) -> int:
        """What a flawed article loses from both its quality and its modifier."""
        if self.article.kind == "weapon":
            return LOWEST_SOUND - effort.success_value
        loss = effort.mishap if self.flaw_dice(effort.success_value) else 1
        return loss * 2 if effort.success_value <= 0 else loss

    def _hours(self, row: Article) -> Fraction:
        hours = _exact(row.hours) * (2 if self.decorated else 1)
        if self.repair:
            return hours * self.lost / 10
        return hours / 2 if self.bought_heads else hours

    def _cost(self, row: Article) -> Fraction:
        return _exact(row.cost) * (2 if self.bought_heads else 1)

    # In words

    def summary(self, piece: Piece) -> str:
        """The verdict, and what the piece gains or loses by it."""
        gains = ", ".join(self._gains(piece))
        return f"{piece.verdict} · {gains}" if gains else piece.verdict

    def _gains(self, piece: Piece) -> Iterator[str]:
        if piece.complexity:
            short = piece.complexity < len(self.locks)
            yield f"Complexity {piece.complexity}" + (f", short of the {len(self.locks)} wanted" if short else "")
        elif self.repair and piece.quality:
            yield f"{piece.quality}{f' of {self.lost}' if self.lost > 1 else ''} quality restored"
        elif piece.quality:
            yield f"quality {piece.quality:+d}"
            yield from self._modifier(piece.modifier)
        if piece.value > 1:
            yield f"value ×{piece.value}"

    def _modifier(self, modifier: int) -> Iterator[str]:
        if self.article.kind == "bow":
            yield f"range {modifier * FEET_A_STEP:+d} feet"
        elif self.article.kind not in WITHOUT_MODIFIER:
            yield f"{'Armour Value' if self.article.kind == 'armour' else 'impact'} {modifier:+d}"

    def flaw_rule(self, effort: Effort) -> str:
        if self.article.kind == "weapon":
            return f"1 for each point of SV under {LOWEST_SOUND}"
        loss = f"rolled {effort.mishap} on a d2" if self.flaw_dice(effort.success_value) else "1"
        return f"{loss}, doubled at SV 0 or less" if effort.success_value <= 0 else f"{loss} at SV 1 or 2"

    def time_factors(self, effort: Effort, piece: Piece) -> Iterator[str]:
        if piece.complexity == 0:
            yield f"{counted(effort.mishap, 'day')} wasted on 2d6"
        elif piece.complexity:
            yield f"{figure(self.locks[piece.complexity - 1].hours)} as listed for Complexity {piece.complexity}"
        else:
            yield f"{figure(self.article.hours)} as listed"
        if self.decorated:
            yield "doubled by decoration"
        if self.repair:
            yield "a tenth for a repair" if self.lost == 1 else f"a tenth for each of {self.lost} points"
        if self.bought_heads:
            yield "halved by bought heads"
        if effort.level <= CF:
            yield "half as long again for the Critical Failure"
        if effort.faster:
            yield f"{effort.faster * 10}% less for {counted(effort.faster, 'diamond')}"


def _pace(effort: Effort) -> Fraction:
    """The time factors multiply: each diamond on speed cuts a tenth, and a CF adds half."""
    return Fraction(10 - effort.faster, 10) * (Fraction(3, 2) if effort.level <= CF else 1)


def _sale(row: Article, value: int) -> Fraction | None:
    return None if row.price is None else round(_exact(row.price) * value, 2)


def _exact(number: float) -> Fraction:
    """As it was written, and not as the nearest float."""
    return Fraction(str(number))
