"""Every name that a campaign file holds is written down, so that none can change unnoticed."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from msgspec import inspect

from crosstrain.campaign.store import records
from crosstrain.game import GAMES, ruleset_type
from crosstrain.mastery.tasks.formulas import FORMULAS
from tests.campaign.playing import FILE, failure, play

NAMES = Path(__file__).parent / "format2" / "names.txt"


def spelt(kind, seen):
    """A type as its JSON has it. Each struct is spelt out once, and then goes by the place where it first stood."""
    match kind:
        case inspect.StructType() | inspect.NamedTupleType():
            return seen.setdefault(kind.cls, (len(seen), kind))[0]
        case inspect.Metadata():
            return spelt(kind.type, seen)
        case inspect.LiteralType():
            return "|".join(map(repr, kind.values))
        case inspect.UnionType():
            return "|".join(sorted(str(spelt(each, seen)) for each in kind.types))
        case inspect.DictType():
            return f"{{{spelt(kind.key_type, seen)}: {spelt(kind.value_type, seen)}}}"
        case inspect.CollectionType():
            return f"[{spelt(kind.item_type, seen)}]"
        case inspect.TupleType():
            return f"[{', '.join(str(spelt(each, seen)) for each in kind.item_types)}]"
    return type(kind).__name__.removesuffix("Type").lower()


def stored_names():
    roots = {kind.__name__: kind for kind in records.Record.__subclasses__()}
    for rules in GAMES:
        kinds = {"sheet": ruleset_type(rules).kind, **ruleset_type(rules).stored()}
        roots |= {f"{rules} {name}": kind for name, kind in kinds.items()}
        yield f"{rules} moves: {' '.join(sorted(move.kind for move in ruleset_type(rules).moves()))}"
    yield f"mastery formulas: {' '.join(sorted(FORMULAS))}"
    seen = {}
    for name, kind in roots.items():
        yield f"{name} is {spelt(inspect.type_info(kind), seen)}"
    done = 0
    while done < len(seen):
        number, struct = list(seen.values())[done]
        tag = [f"tag {struct.tag}"] if getattr(struct, "tag", None) else []
        # A default is part of the format too, since it is what a key that is left out means.
        fields = (
            f"{each.encode_name} {spelt(each.type, seen)}" + (f" = {each.default!r}" if plain(each.default) else "")
            for each in struct.fields
        )
        yield f"{number}: {'; '.join([*tag, *fields])}"
        done += 1
    with closing(sqlite3.connect(FILE)) as db:
        for (table,) in db.execute("SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY name").fetchall():
            yield f"table {table}: {' '.join(row[1] for row in db.execute(f'PRAGMA table_info({table})'))}"


def plain(default):
    return isinstance(default, str | int | float)


def test_no_stored_name_has_changed(d100):
    """If this fails, files that people have would no longer open. docs/contributing.md says what to do."""
    assert list(stored_names()) == NAMES.read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize(
    ("path", "command"),
    [("$.mood", "log"), ("$.roll.request.mood", "log"), ("$.roll.prepared.mood", "amend --dice 12")],
)
def test_a_name_that_the_format_does_not_have_is_refused(d100, path, command):
    play("roll Stealth --as Mara")
    with closing(sqlite3.connect(FILE)) as db, db:
        db.execute("UPDATE entries SET body = json_set(body, ?, 1) WHERE number = 2", [path])
    assert "damaged" in failure(command, "malformed")
