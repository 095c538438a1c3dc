"""A campaign as programs use it. The command line and the browser come in by this door too."""

import pathlib
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from typing import Any, Unpack

from msgspec.structs import replace as with_changes

from crosstrain import questions
from crosstrain.campaign import (
    amendments,
    backups,
    calls,
    conditions,
    history,
    moves,
    permissions,
    rolls,
    roster,
    seats,
    tracks,
    undo,
)
from crosstrain.campaign.campaign import Campaign, Seat
from crosstrain.campaign.history import Reading
from crosstrain.campaign.permissions import Forbidden, actors, known_game, permit
from crosstrain.campaign.store.database import creating
from crosstrain.campaign.visibility import Receipt, View
from crosstrain.core.answer import Answer, Catalogue
from crosstrain.core.character import Character, Party
from crosstrain.core.distribution import Watcher
from crosstrain.core.errors import Malformed
from crosstrain.core.move import Move
from crosstrain.core.names import proper
from crosstrain.core.notation import parse_amount
from crosstrain.core.request import Everyone, Request
from crosstrain.core.roll import Prepared
from crosstrain.core.scene import Condition
from crosstrain.files import toml
from crosstrain.files.loader import Loader
from crosstrain.game import DEFAULT, Game, RuleSets, find_rules, load_house
from crosstrain.library.options import (
    Faces,
    Names,
    OddsOptions,
    Path,
    TableOptions,
    checked,
    checking,
    dice_of,
    names,
    ordered,
    path_of,
    request_of,
)

Ref = int | str | None  # An entry, by its number or its id.


class Table(Campaign):
    """An open campaign, from one seat. What changes it gives a `Receipt`, and is on disk when it returns."""

    # Rolls

    def roll(
        self, test: str | Request = "", *, dice: Faces = (), seed: int | None = None, **options: Unpack[TableOptions]
    ) -> Receipt:
        return rolls.roll(self, request_of(test, options), dice_of(dice, seed))

    def craft(self, article: str, *, dice: Faces = (), seed: int | None = None, **options: Any) -> Receipt:
        """Takes the options of `roll`, and those of the order: `workshop`, `days`, `faster`, `hours` and so on."""
        return rolls.roll(self, ordered(article, options), dice_of(dice, seed))

    def craft_odds(self, article: str, **options: Any) -> Any:
        return self.odds(ordered(article, options))

    def amend(
        self,
        entry: Ref = None,
        test: str | Request = "",
        *,
        drop: Names = (),
        round: bool = False,
        dice: Faces = (),
        seed: int | None = None,
        **options: Unpack[TableOptions],
    ) -> Receipt:
        """Options are added to the roll's own, and `drop` takes parts away. `who` only picks the roll.

        With `round`, every roll that was made together with it is amended too.
        """
        who = options.pop("who", None)
        added, cup = request_of(test, options), dice_of(dice, seed)
        return amendments.amend(self, added, cup, entry=entry, who=who, drop=names("drop", drop), round=round)

    latest_undo = undo.latest_undo
    redo = undo.redo
    undo = undo.undo

    # Questions

    @property
    def game(self) -> Game:
        """As this seat may know it."""
        return known_game(self)

    @property
    def party(self) -> Party[Character]:
        """Every character, for the GM. A player has only their own."""
        return self.game.party if self.seat.is_gm else Party.of([self.character()])

    def character(self, who: str | None = None) -> Character:
        (name,) = actors(self, who)
        return self.game.party[name]

    def prepare(self, test: str | Request = "", **options: Unpack[TableOptions]) -> Prepared:
        """Every number of a test, with nothing rolled."""
        return rolls.prepare(self, request_of(test, options))

    def odds(self, test: str | Request = "", **options: Unpack[OddsOptions]) -> Any:
        """As `crosstrain.odds` gives them, or those of a round, or those of finishing a `track` from where it is."""
        return self.odds_question(test, **options)()

    def odds_question(self, test: str | Request = "", **options: Unpack[OddsOptions]) -> Callable[[], Any]:
        """Calling this gives what `odds` would. It can be pickled, for another process to do the long work."""
        times, reach = (checked(key, options.get(key), int | None) for key in ("times", "reach"))
        request = request_of(test, {k: v for k, v in options.items() if k not in ("times", "reach", "progress")})
        if request.track is None:
            return partial(
                questions.odds, rolls.prepare_any(self, request), times, reach, options.get("progress", iter)
            )
        if reach is not None:
            raise Malformed("A track has a goal of its own, so its odds take no other total to reach.")
        return rolls.track_question(self, request, times)

    def next_test_question(self, request: Request) -> Callable[[], Any]:
        """As `odds_question`, but of just one test or round, even on a track."""
        return partial(questions.odds, rolls.prepare_any(self, request), None, None)

    def who(self, test: str | Request, *, npcs: bool = False, **options: Unpack[TableOptions]) -> Answer:
        return self.who_question(request_of(test, options), npcs=npcs)()

    def who_question(self, request: Request, *, npcs: bool = False) -> Callable[[], Answer]:
        """As `odds_question` is to `odds`."""
        permit(self, ["gm"])
        return partial(questions.who_should_try, self.game, request, npcs)

    def improve(self, test: str | Request, **options: Unpack[TableOptions]) -> Answer:
        request = permissions.allowed(self, request_of(test, options))
        self.prepare(request)
        return questions.what_to_improve(self.game, request)

    def sheet(self, who: str | None = None) -> Answer:
        return questions.sheet(self.game, self.character(who))

    def check(self, who: str | None = None) -> Answer:
        return self.game.ruleset().check(self.character(who))

    def cost(self, purchase: str = "", *, who: str | None = None, pick: bool = False) -> Answer:
        """The price of a d20 purchase, or the whole menu."""
        return self.game.ruleset().cost(self.character(who), checked("purchase", purchase, str), pick)

    def list(self, what: str, containing: str = "", who: str | None = None) -> Answer:
        permit(self, ["gm", "player"])
        if what == "tracks":
            return tracks.list_tracks(self, containing.split())
        return self._catalogue(what, who).answer(what, containing.split())

    def _catalogue(self, what: str, who: str | None) -> Catalogue:
        match what:
            case "rulings":
                return Catalogue(("Ruling",), [(each,) for each in self.rulings()])
            case "evenings":
                rows = [(each.number, str(each.day or ""), each.ended) for each in self.evenings()]
                return Catalogue(("Evening", "Day", "Ended"), rows)
            case "backups":
                permit(self, ["gm"])
                return Catalogue(("File",), [(str(each),) for each in backups.backups_of(self.database.path)])
        return questions.catalogue(self.game, what, self.character(who) if who else None)

    # Moves

    @checking
    def play(
        self,
        move: Move,
        who: Names | None = None,
        *,
        everyone: Everyone | None = None,
        entry: Ref = None,
        dice: Faces = (),
        seed: int | None = None,
    ) -> Receipt:
        whom = who if isinstance(who, str | None) else names("who", who)
        return moves.play(self, move, whom, everyone=everyone, entry=entry, dice=dice_of(dice, seed))

    move = moves.move_named

    def _play(self, kind: str, options: Mapping[str, Any], **given: object) -> Receipt:
        """Plays a move whose own options are mixed with those that say who plays it, on what, and with which dice."""
        how = {key: value for key, value in options.items() if key in ("who", "everyone", "entry", "dice", "seed")}
        own = {key: value for key, value in options.items() if key not in how}
        return self.play(self.move(kind, **own, **given), **how)

    def fate(self, entry: Ref = None, **options: Any) -> Receipt:
        return self._play("fate", options | {"entry": entry})

    def weakness(self, entry: Ref = None, **options: Any) -> Receipt:
        return self._play("weakness", options | {"entry": entry})

    def split(self, faster: int, entry: Ref = None, **options: Any) -> Receipt:
        return self._play("split", options | {"entry": entry}, faster=faster)

    def bid(self, mojo: int, entry: Ref = None, **options: Any) -> Receipt:
        return self._play("bid", options | {"entry": entry}, mojo=mojo)

    def rest(self, length: str, **options: Any) -> Receipt:
        return self._play("rest", options, length=length)

    def award(self, **options: Any) -> Receipt:
        return self._play("award", options)

    def flag(self, skills: Names, **options: Any) -> Receipt:
        return self._play("flag", options, skills=names("skills", skills))

    def develop(self, **options: Any) -> Receipt:
        return self._play("develop", options)

    def buy(self, purchase: str, **options: Any) -> Receipt:
        return self._play("buy", options, purchase=purchase)

    def move_language(self, **options: Any) -> Receipt:
        return self._play("move", options)

    def workshop(self, stars: int, **options: Any) -> Receipt:
        return self._play("workshop", options, stars=stars)

    def set(self, text: str, **options: Any) -> Receipt:
        return self._play("set", options, text=text)

    offers = moves.offers
    due = rolls.due

    # Characters

    def import_(self, *paths: Path, npc: bool = False, replace: bool = False, overwrite: bool = False) -> Receipt:
        permit(self, ["gm"])
        loader = Loader(self.game.rulesets)
        for path in paths:
            loader.add(path_of(path), self.rules)
        return self.import_found(loader, npc=npc, replace=replace, overwrite=overwrite)

    @checking
    def import_found(
        self, loader: Loader, *, npc: bool = False, replace: bool = False, overwrite: bool = False
    ) -> Receipt:
        if replace and overwrite:
            raise Malformed("A sheet is either brought up to date or overwritten. Choose one.")
        namesakes: roster.Namesakes = "overwrite" if overwrite else "replace" if replace else "refuse"
        return roster.import_(self, loader, npc=npc, namesakes=namesakes)

    def export(
        self, folder: Path, who: str | None = None, *, replace: bool = False
    ) -> tuple[Sequence[pathlib.Path], Sequence[str]]:
        """The files that were written, and the names of any characters whose sheets are damaged."""
        sheets, lost = backups.readable_sheets(self, who)
        return toml.save(sheets, pathlib.Path(path_of(folder)), replace=replace), lost

    add = checking(roster.add)
    admit = roster.admit
    rename = checking(roster.rename)
    remove = checking(roster.remove)
    set_npc = checking(roster.set_npc)

    # Conditions, rulings and house rules

    @checking
    def add_condition(
        self,
        name: str | Condition,
        amount: int | str = 0,
        *,
        who: Names = (),
        on: Names = (),
        players: bool = False,
        once: bool = False,
        wound: bool = False,
        secret: bool = False,
    ) -> Receipt:
        """Also takes a whole condition, such as one that a result has earned."""
        if isinstance(name, Condition):
            return conditions.add_condition(self, name, names("who", who))
        change = parse_amount(str(amount))
        condition = Condition(name, change.amount, None, names("on", on), secret, change.unit, players, once, wound)
        return conditions.add_condition(self, condition, names("who", who))

    def remove_condition(self, name: str, *, who: Names = (), players: bool = False) -> Receipt:
        return conditions.remove_condition(self, name, names("who", who), players=players)

    def house(self, rules: Path | RuleSets) -> Receipt:
        return conditions.set_house(self, rules if isinstance(rules, RuleSets) else load_house(path_of(rules)))

    rulings = conditions.rulings
    clear_ruling = checking(conditions.clear_ruling)

    # Tracks

    start_track = checking(tracks.start_track)
    end_track = checking(tracks.end_track)
    track_history = tracks.history
    tracks = tracks.open_tracks

    # The story

    @checking
    def log(
        self, who: str | None = None, *, kinds: Names = (), last: int | None = None, evening: int | None = None
    ) -> Sequence[View]:
        """Oldest first. `read` gives the same one at a time."""
        return [*self.read(Reading(who, names("kinds", kinds), evening, last))]

    def end_evening(self) -> Receipt:
        """Also keeps a backup."""
        made = history.end_evening(self)
        return with_changes(made, notes=(backups.keep_backup_or_say_why(self),))

    entry = history.view_of
    read = history.read
    story = history.story
    recap = history.recap
    spreadsheet = history.spreadsheet
    latest_rolls = history.latest_rolls
    still_due = history.still_due
    as_it_is = history.as_it_is
    round_of = history.round_of
    practice = history.practice
    evenings = history.evenings
    note = checking(history.note)
    ledger = history.ledger

    # Calls, links and saved tests

    call = calls.call
    open_calls = calls.open_calls
    close_call = calls.close_call
    allow = calls.allow
    asked = calls.asked
    answer_call = calls.answer_call
    pass_call = calls.pass_call
    suggest = calls.suggest

    link = seats.link
    own_seat = seats.own_seat
    revoke = seats.revoke
    saved_tests = seats.saved_tests
    save_test = seats.save_test
    forget_test = seats.forget_test
    apply = seats.apply
    applicants = seats.applicants
    applied_with = seats.applied_with
    accept = seats.accept
    decline = seats.decline

    # The file

    def backup(self, path: Path) -> pathlib.Path:
        return backups.backup(self, pathlib.Path(path_of(path)))

    retitle = checking(history.retitle)
    keep_backup = backups.keep_backup


class InvalidLink(Forbidden):
    pass


def open_campaign(
    path: Path,
    seat: str | None = None,
    *,
    link: tuple[str, str] | None = None,
    progress: Watcher = iter,
    salvage: bool = False,
) -> Table:
    """As the GM, as the player of the character `seat`, or as whoever holds a `link`: its id and its token.

    `progress` follows the migration of an older file. With `salvage`, a damaged file is opened to be read.
    """
    with ExitStack() as unless_it_opens:
        database = backups.open_database(pathlib.Path(path_of(path)), progress, salvage=salvage)
        unless_it_opens.callback(database.close)
        table = Table(database)
        if link is not None:
            if (held := seats.holding(table, *link)) is None:
                raise InvalidLink("This link is not valid, or no longer is. Ask the GM for yours.")
            table.seat = held
        elif seat is not None:
            table.seat = Seat("player", table.now.ids[table.game.party.players().full_name(checked("seat", seat, str))])
        unless_it_opens.pop_all()
    return table


def create_campaign(path: Path, rules: str = DEFAULT, *, name: str | None = None, demo: bool = False) -> Table:
    """Makes the file, whole or not at all, and opens it as the GM. With `demo` it holds the sample party."""
    place, rules = pathlib.Path(path_of(path)), find_rules(checked("rules", rules, str))
    with creating(place, proper(name or place.stem), rules) as database:
        if demo:
            table = Table(database)
            loader = Loader(table.game.rulesets)
            loader.add_demo(rules)
            table.import_found(loader)
    return open_campaign(place)


def restore_campaign(path: Path, backup: Path, *, progress: Watcher = iter) -> pathlib.Path | None:
    """Puts a backup in the campaign's place, and gives the copy that is kept of what was there."""
    return backups.restore(pathlib.Path(path_of(path)), pathlib.Path(path_of(backup)), progress)
