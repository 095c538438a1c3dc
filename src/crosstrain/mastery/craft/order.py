"""What a crafter decides: the order for an article, the workshop that it is made in, and the split of its diamonds."""

from collections.abc import Collection, Iterator, Sequence
from math import ceil
from typing import ClassVar

from msgspec import Struct
from msgspec.structs import replace

from crosstrain.core.answer import as_json
from crosstrain.core.errors import Malformed, Refused, Unknown
from crosstrain.core.move import Edit, Offer, Outcome, RollMove, RollSituation, SheetMove, Situation
from crosstrain.core.names import proper, same, suggestion
from crosstrain.core.notation import Side, Test
from crosstrain.core.phrases import counted, figure
from crosstrain.core.request import Request
from crosstrain.core.roll import Amount
from crosstrain.core.scene import Ruling, Scene
from crosstrain.core.validation import LARGEST_NUMBER, validated
from crosstrain.mastery.bind import bind, resolve
from crosstrain.mastery.character import Character
from crosstrain.mastery.craft import DECORATING_TRADE, Article, Articles, Cap, Hours, OpenKind, Pence, Wanted
from crosstrain.mastery.craft.roll import FASTER, Crafted, PreparedCraft, PreparedDays
from crosstrain.mastery.craft.work import HOURS_A_DAY, MOST_FASTER, Repair, Work
from crosstrain.mastery.names import Resolved, Resolver
from crosstrain.mastery.roll import Prepared
from crosstrain.mastery.rulebook import Rulebook, base_of
from crosstrain.mastery.skills import find_name
from crosstrain.mastery.success import MOST_DIAMONDS

MOST_ASSISTANTS = 2
MOST_STARS = 5
MOST_PIECES = 500
WORKSHOP = "workshop"  # The topic of a ruling, whose subject is the trade.
ANY_TRADE = ""
WORKSHOP_REPAIR = Amount("workshop repair", 2)
FIELD_REPAIR = "This is a field repair: no Secondary Modifier, proxy, workshop or diamond counts in it."


class Order(Struct, frozen=True, forbid_unknown_fields=True):
    """A request's order. If the request has a text, as after an amendment, that is the test."""

    article: str  # With any facts: `Lock [complexity 6]`.
    workshop: int | None = None
    repair: bool = False
    workshop_repair: int | None = None  # The points of quality that were lost.
    days: int | None = None
    faster: int | None = 0  # None leaves the diamonds to be split later.

    # Figures of the article that are given on the spot.
    test: str | None = None
    hours: Hours | None = None
    kind: OpenKind | None = None
    cost: Pence | None = None
    price: Pence | None = None
    cap: Cap | None = None

    def __post_init__(self) -> None:
        _refuse_faster(self.faster or 0)
        if self.workshop is not None:
            _refuse_stars(self.workshop)
        if self.workshop_repair is not None and not 1 <= self.workshop_repair <= LARGEST_NUMBER:
            raise Malformed(f"A workshop repair mends from 1 to {LARGEST_NUMBER:,} lost points of quality.")

    def wanted(self, articles: Articles) -> Wanted:
        given = {key: getattr(self, key, None) for key in Article.__struct_fields__}
        return articles.wanted(self.article, {key: value for key, value in given.items() if value is not None})

    @property
    def kind_of_repair(self) -> Repair | None:
        return "workshop" if self.workshop_repair else "field" if self.repair else None


def _refuse_faster(faster: int) -> None:
    if not 0 <= faster <= MOST_FASTER:
        raise Refused(f"From 0 to {MOST_FASTER} diamonds can go on speed, and this is {faster}.")


def _refuse_stars(stars: int) -> None:
    if not 1 <= stars <= MOST_STARS:
        raise Malformed(f"A workshop has 1 to {MOST_STARS} stars, and this is {stars}.")


def ordered(request: Request, articles: Articles) -> Request:
    if "article" not in request.order:
        raise Malformed("Only a craft has a workshop, diamonds to split, or the figures of an article.")
    return replace(request, text=request.text or validated(request.order, Order).wanted(articles).article.test)


def prepare(test: Test, request: Request, resolver: Resolver, articles: Articles) -> PreparedCraft | PreparedDays:
    order = validated(request.order, Order)
    wanted, repair = order.wanted(articles), order.kind_of_repair
    if request.text == wanted.article.test:  # So that a remedy is the order alone, as a player may give it.
        request = replace(request, text="")
    resolved = _resolved(test, request, resolver)
    side = _side(resolved, resolver.rulebook, repair)
    tested = _bound(side, request, resolver, wanted.article, repair)
    trade, crafters = base_of(tested.roller.skill), tested.roller.names
    if wanted.decorated and trade != DECORATING_TRADE:
        raise Malformed(f"Only work in {DECORATING_TRADE} can be decorated, and this tests {trade}.")
    stars, whence = _stars(order, resolver.scene, crafters, trade)
    work = Work(
        name=wanted.name,
        article=wanted.article,
        workshop=stars,
        repair=repair,
        lost=order.workshop_repair or 1,
        bought_heads=wanted.article.kind == "projectile" and not repair and _has_metalcraft_proxy(side),
        decorated=wanted.decorated,
        locks=() if repair else wanted.locks,
    )
    workshops = tuple(Ruling(WORKSHOP, trade, stars, who) for who in crafters if order.workshop)
    borrowed = [f"Only the test of {resolved.task} counts here, and none of its effects."] if resolved.task else []
    notes = (FIELD_REPAIR if repair == "field" else whence, *wanted.notes, *borrowed)
    craft = PreparedCraft(tested, work, order.faster, workshops, notes)
    if order.days is None:
        return craft
    _refuse_days(work, order.days)
    later = _bound(side, request, _after_one_test(resolver), work.article, repair) if tested.roller.spends else None
    return PreparedDays(craft, order.days, later)


def _resolved(test: Test, request: Request, resolver: Resolver) -> Resolved:
    if len(test.sides) > 1 or request.basic or request.tiebreak or request.ties:
        raise Malformed("A craft is one SV test: it cannot be opposed, or basic, and has no ties to break.")
    if (helpers := len(resolver.crew(request.assistants))) > MOST_ASSISTANTS:
        raise Refused(f"A craft takes {MOST_ASSISTANTS} assistants at most, and this has {helpers}.")
    return resolve(test, request, resolver)[0]


def _side(resolved: Resolved, rulebook: Rulebook, repair: Repair | None) -> Side:
    side = replace(resolved.expanded(rulebook), sv=True)
    if repair == "field":
        return replace(side, secondaries=tuple(secondary for secondary in side.secondaries if secondary.roll))
    return side


def _bound(side: Side, request: Request, resolver: Resolver, article: Article, repair: Repair | None) -> Prepared:
    (binding,) = bind([Resolved(side)], request, resolver)
    prepared = binding.prepared
    bonuses = (WORKSHOP_REPAIR, *prepared.sv_bonuses) if repair == "workshop" else prepared.sv_bonuses
    return replace(prepared, roller=replace(prepared.roller, secret=article.secret), sv_bonuses=bonuses)


def _after_one_test(resolver: Resolver) -> Resolver:
    lasting = tuple(condition for condition in resolver.scene.conditions if not condition.once)
    return Resolver(replace(resolver.scene, conditions=lasting), resolver.rulebook)


def _has_metalcraft_proxy(side: Side) -> bool:
    options = (option for secondary in side.secondaries for option in secondary.options)
    return any(option.name == "Metalcraft" and option.by not in ((), side.tested.by) for option in options)


def _refuse_days(work: Work, days: int) -> None:
    hours, planned = days * HOURS_A_DAY, work.planned_hours
    if days < 1 or hours > max(work.fewest_hours * MOST_PIECES, planned):
        most = int(max(work.fewest_hours * MOST_PIECES, planned) // HOURS_A_DAY)
        raise Malformed(f"The days must be 1 or more, and for this article are limited to {most:,}.")
    if planned > hours:
        raise Refused(
            f"{work.title} takes {figure(planned)} hours, and {counted(days, 'day')} of work is {hours}."
            f" Allow {counted(ceil(planned / HOURS_A_DAY), 'day')}."
        )


def _stars(order: Order, scene: Scene, crafters: Sequence[str], trade: str) -> tuple[int, str]:
    """The stars that count, and where they come from. A crew works in the best of its members' workshops."""
    if order.workshop:
        return order.workshop, f"The workshop has {counted(order.workshop, 'star')}, as given for this work."
    owners: list[str | None] = [*crafters]
    shops = filter(None, (workshop_of(who, trade, scene) for who in owners or [None]))
    if best := max(shops, key=lambda ruling: int(ruling.value), default=None):
        return int(best.value), f"{in_words(best)}."
    return 1, f"No workshop has been set for {trade}, so it counts as 1 star."


def workshop_of(who: str | None, trade: str, scene: Scene) -> Ruling | None:
    """The crafter's own comes before everyone's, and one for the trade before one for any."""
    rulings = (scene.ruling(WORKSHOP, subject, whose) for whose in (who, None) for subject in (trade, ANY_TRADE))
    return next(filter(None, rulings), None)


def in_words(workshop: Ruling) -> str:
    return f"{workshop.who or 'Everyone'} has a {_described(workshop)}"


def _described(workshop: Ruling) -> str:
    return f"workshop of {counted(int(workshop.value), 'star')} for {workshop.subject or 'any trade'}"


class Workshop(SheetMove, frozen=True):
    """Gives the crafters a workshop, for one trade or for any. If none is named, it is there for everyone."""

    rules: ClassVar = "mastery"
    kind: ClassVar = "workshop"
    what: ClassVar = "Setting a workshop"

    stars: int
    trade: str | None = None

    def play(self, at: Situation[Character, Rulebook]) -> Outcome:
        _refuse_stars(self.stars)
        common = Ruling(WORKSHOP, self._trade(at), self.stars)
        rulings = [replace(common, who=each.name) for each in at.characters] if at.named else [common]
        narrower = [old for old in at.scene.rulings if _comes_first(old, common, {each.who for each in rulings})]
        return Outcome(
            edits=[Edit(each, each.name, each.name) for each in at.characters],
            rulings=rulings,
            heading=f"A {_described(common)} is set for{'' if at.named else ' everyone:'}",
            data={"workshop": self.stars, "trade": common.subject or None},
            notes=[f"{in_words(ruling)}, which still comes first." for ruling in narrower],
        )

    def _trade(self, at: Situation[Character, Rulebook]) -> str:
        if self.trade is None:
            return ANY_TRADE
        held = {name for each in at.characters for name in each.mls}
        name = str(find_name(proper(self.trade, "trade"), held, at.rulebook))
        known = [*at.rulebook.names.values(), *map(base_of, held)]
        if trade := same(base_of(name), known):
            return trade
        raise Unknown(f'There is no skill "{self.trade}" to have a workshop for. {suggestion(name, known)}')


def _comes_first(old: Ruling, new: Ruling, owners: Collection[str | None]) -> bool:
    """Whether an older workshop will be used where the new one, given to `owners`, might be expected."""
    if old.topic != WORKSHOP or (old.subject and new.subject and old.subject != new.subject):
        return False
    if old.who in owners:
        return bool(old.subject) and not new.subject
    return None in owners


class Split(RollMove, frozen=True):
    """Settles a waiting craft: `faster` diamonds go on speed, and the rest are rolled in the workshop."""

    rules: ClassVar = "mastery"
    kind: ClassVar = "split"
    what: ClassVar = "Crafting"
    dice: ClassVar = (10,) * MOST_DIAMONDS
    final: ClassVar = False

    faster: int

    @property
    def settles(self) -> bool:
        return True

    def play(self, at: RollSituation[Character, Rulebook]) -> Outcome:
        """Whoever cannot see how many diamonds there are puts up to that many on speed."""
        _refuse_faster(self.faster)
        result = at.roll.result
        if not isinstance(result, Crafted) or not result.pending:
            raise Refused("No craft is waiting for its diamonds to be split.")
        if at.in_sight and self.faster > result.most_faster:
            most = counted(result.most_faster, "diamond")
            raise Refused(f"That craft has {most} to put on speed, not {self.faster}.")
        roll = at.roll.after({FASTER: self.faster}, at.dice)
        words = f"{at.name} puts {counted(min(self.faster, result.most_faster), 'diamond')} on speed"
        edit = Edit(at.character, words, f"{at.name} splits the diamonds between speed and quality")
        return Outcome([edit], roll, data=as_json(roll.result) if at.in_sight else {})


def offers(at: RollSituation[Character, Rulebook]) -> Iterator[Offer]:
    """To a player who sees only the verdict, they are the same however many diamonds there are."""
    if isinstance(result := at.roll.result, Crafted) and result.pending:
        up_to, most = ("", result.most_faster) if at.in_sight else ("up to ", MOST_FASTER)
        yield Offer("None on speed", Split(0), "All on quality")
        for faster in range(1, most + 1):
            label, detail = f"{up_to}{faster} on speed", f"{up_to}{faster * 10}% less time"
            yield Offer(label.capitalize(), Split(faster), detail.capitalize())
