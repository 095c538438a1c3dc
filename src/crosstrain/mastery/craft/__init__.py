"""The trades: the articles that can be made, and how one is found among them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import asdict, replace

from crosstrain.core import overlay
from crosstrain.core.answer import Catalogue
from crosstrain.core.errors import Faults, Malformed, Unknown
from crosstrain.core.facts import Fact, Value, read_facts, written_facts
from crosstrain.core.names import beginning, fold, identity, only, proper, same, suggestion
from crosstrain.core.notation import Rated, Side, TypedFact, bracketed, parse, plain, spell
from crosstrain.core.phrases import figure
from crosstrain.core.request import Hint
from crosstrain.core.validation import LARGEST_NUMBER, Document, validated
from crosstrain.mastery.names import standard_test
from crosstrain.mastery.rulebook import Rulebook, base_of, unusable
from crosstrain.mastery.secondary import lent_skills
from crosstrain.mastery.tasks import PACKAGE

OpenKind = Literal["weapon", "bow", "projectile", "armour", "goods"]  # Those that a new article can be of.
Kind = Literal[OpenKind, "lock"]
Pence = Annotated[float, Meta(ge=0, le=LARGEST_NUMBER)]
Hours = Annotated[float, Meta(gt=0, le=LARGEST_NUMBER)]
Cap = Annotated[int, Meta(ge=0, le=5)]

LOCK = "Lock"
COMPLEXITY = Fact("complexity", "number", lowest=1, highest=9, required=True, label="Complexity wanted")
LOCKS = tuple(f"{LOCK} [complexity {each}]" for each in range(COMPLEXITY.lowest, COMPLEXITY.highest + 1))
DECORATED = Fact("decorated", "flag", label="Decorated", help="It takes twice as long.")
DECORATING_TRADE = "Textilecraft"
TAKEN_AS_A_WEAPON = "No kind was given for it, so it is taken to be a weapon."


class Article(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """`cost` is of the materials, and `price` is what a sound one sells for."""

    test: str
    hours: Hours
    kind: Kind = "weapon"
    cost: Pence = 0
    cap: Cap = 5
    price: Pence | None = None
    aliases: tuple[str, ...] = ()
    note: str = ""
    secret: bool = False

    @property
    def trade(self) -> str:
        """The skill that is tested."""
        return base_of(_side(self.test).tested.name)

    @property
    def lent(self) -> list[str]:
        """The skills of its Secondary Modifiers, which a proxy could supply."""
        return [*map(str, lent_skills(_side(self.test)))]

    @property
    def facts(self) -> tuple[Fact, ...]:
        """What can be said of it in brackets."""
        locks = (COMPLEXITY,) if self.kind == "lock" else ()
        return (*locks, DECORATED) if self.trade == DECORATING_TRADE else locks

    def changed(self, figures: Document) -> "Article":
        changed = validated(asdict(self) | dict(figures), Article)
        _refuse_kind(changed, is_lock=self.kind == "lock")
        return changed


class Wanted(Struct, frozen=True):
    """An article as it was asked for. `name` has its facts in it."""

    name: str
    article: Article
    decorated: bool = False
    locks: tuple[Article, ...] = ()  # The row of each Complexity up to the one wanted.
    notes: tuple[str, ...] = ()


@lru_cache(maxsize=256)
def _side(test: str) -> Side:
    return parse(test).sides[0]


def _refuse_kind(article: Article, is_lock: bool) -> None:
    if (article.kind == "lock") != is_lock:
        raise Malformed(
            "A lock cannot be of another kind." if is_lock else f"Only {LOCKS[0]} to {LOCKS[-1]} are of the kind lock."
        )


class Articles:
    """The catalogue under the house rules. `rows` has a lock for each Complexity; `named` has them as one, `Lock`."""

    def __init__(self, rulebook: Rulebook) -> None:
        house = rulebook.house.get("articles", {})
        self.rows = overlay.catalogue("articles", overlay.own_data(PACKAGE, "articles"), house, Article)
        self.faulty = dict(self._check({fold(name) for name in house}, rulebook))
        self.locks = tuple(self.rows[name] for name in LOCKS)
        self.rows = {name: article for name, article in self.rows.items() if name not in self.faulty}
        self.named = {name: article for name, article in self.rows.items() if name not in LOCKS}
        if not same(LOCK, self.named):
            self.named[LOCK] = self.locks[0]
        self._aliases = [(alias, name) for name, article in self.named.items() for alias in article.aliases]

    def _check(self, changed: set[str], rulebook: Rulebook) -> Iterator[tuple[str, Faults]]:
        """Puts the house's articles in standard form, and gives each that cannot be used, with its faults."""
        names = {fold(name): name for name in self.rows}
        for name in (name for name in names.values() if fold(name) in changed):
            article, faults = self.rows[name], Faults()
            with faults.gathering(f"articles.{name}.kind"):
                _refuse_kind(article, is_lock=name in LOCKS)
            with faults.gathering(f"articles.{name}.test"):
                article = replace(article, test=standard_test(article.test, rulebook, sv=True))
            with faults.gathering(f"articles.{name}.aliases"):
                article = replace(article, aliases=tuple(_alias(each, name, names) for each in article.aliases))
            if faults:
                yield name, faults
            else:
                self.rows[name] = article

    def wanted(self, typed: str, figures: Document) -> Wanted:
        """A listed article, with any of its figures changed; or, given its test and hours, any other."""
        name, facts = self._split(proper(typed, "article"))
        if faulty := same(typed, self.faulty) or same(name, self.faulty):
            raise unusable(faulty, self.faulty[faulty])
        if same(name, [LOCK]) and facts:
            return self._lock(facts, figures)
        if "test" in figures and "hours" in figures and not self._is_listed(name):
            return _with_facts(name, validated(figures, Article), facts, "" if "kind" in figures else TAKEN_AS_A_WEAPON)
        name = self._find(name)
        if self.named[name].kind == "lock":
            return self._lock(facts, figures)
        return _with_facts(name, self.named[name].changed(figures), facts)

    def _split(self, typed: str) -> tuple[str, Sequence[TypedFact]]:
        """Its name and its facts. Brackets are part of a name that is quoted, or listed with them."""
        text = plain(typed)
        if quoted := re.fullmatch(r'"([^"]*)"\s*(\[.*)?', text):
            name, brackets = quoted[1], quoted[2]
        elif "[" not in text or identity(typed) in map(identity, self.named):
            name, brackets = typed, None
        else:
            name, brackets = text[: text.index("[")], text[text.index("[") :]
        name = proper(name, "article")
        return name, _typed_facts(name, brackets) if brackets else ()

    def _lock(self, facts: Sequence[TypedFact], figures: Document) -> Wanted:
        complexity = int(_read(facts, self.locks[0], LOCK)[COMPLEXITY.name])
        rows = tuple(row.changed(figures) for row in self.locks[:complexity])
        return replace(_with_facts(LOCK, rows[-1], facts), locks=rows)

    def _is_listed(self, typed: str) -> bool:
        name = self._whole(typed)
        return name is not None and self.named[name].kind != "lock"

    def _whole(self, typed: str) -> str | None:
        """The article that has just this name, or else just this alias."""
        if name := same(typed, self.named):
            return name
        owners = sorted({name for alias, name in self._aliases if fold(alias) == fold(typed)})
        return only(typed, owners) if owners else None

    def _find(self, typed: str) -> str:
        """A whole name or alias beats a beginning."""
        if name := self._whole(typed):
            return name
        by_alias = {name for alias, name in self._aliases if beginning(typed, [alias])}
        if fits := sorted(by_alias.union(beginning(typed, self.named))):
            return only(typed, fits)
        hint = Hint("It can be described on the spot", options={"test": "TEST", "hours": "H"})
        raise Unknown(f'There is no article "{typed}". {suggestion(typed, self.named)}', hint=hint)

    @property
    def trades(self) -> list[str]:
        return sorted({article.trade for article in self.rows.values()})

    def search(self, words: str = "", trade: str = "") -> dict[str, Article]:
        """Those of the trade that have each of the words in a name, an alias, their trade or their kind."""
        return {
            name: article
            for name, article in sorted(self.named.items())
            if fold(trade) in ("", fold(article.trade)) and all(_mentions(name, article, w) for w in words.split())
        }

    def catalogue(self) -> Catalogue:
        return Catalogue(
            ("Name", "Test", "Pence", "Hours", "Cap", "Price", "Kind", "Aliases"),
            [_row(name, article) for name, article in self.rows.items()],
            ("Pence is the cost of the materials, and Price is what a sound article sells for.",),
        )


def _typed_facts(name: str, brackets: str) -> Sequence[TypedFact]:
    side, *others = parse(f"{spell(name)} {brackets}").sides
    if others or side != Side(side.tested, facts=side.facts) or side.tested != Rated(side.tested.name):
        raise Malformed(f"Nothing can follow the brackets of {name}.")
    return side.facts


def _read(typed: Sequence[TypedFact], article: Article, name: str) -> dict[str, Value]:
    """Decoration is read on any article, since it is the skill that is tested in the end that allows it."""
    decorated = DECORATED not in article.facts and any(same(each.words, [DECORATED.name]) for each in typed)
    return read_facts(typed, (*article.facts, DECORATED) if decorated else article.facts, name)


def _with_facts(name: str, article: Article, typed: Sequence[TypedFact], note: str = "") -> Wanted:
    values = _read(typed, article, name)
    name = f"{name} {bracketed(written_facts(values, (COMPLEXITY, DECORATED)))}".rstrip()
    return Wanted(name, article, DECORATED.name in values, notes=tuple(filter(None, (article.note, note))))


def _alias(typed: str, owner: str, names: Mapping[str, str]) -> str:
    alias = proper(typed, "alias")
    if names.get(fold(alias), owner) != owner:
        raise Malformed(f'"{alias}" is the name of another article.')
    return alias


def _mentions(name: str, article: Article, word: str) -> bool:
    return any(fold(word) in fold(text) for text in (name, *article.aliases, article.trade, article.kind))


def _row(name: str, article: Article) -> tuple[object, ...]:
    price = "" if article.price is None else figure(article.price)
    figures = figure(article.cost), figure(article.hours), article.cap, price
    return name, article.test, *figures, article.kind, "; ".join(article.aliases)
