"""A roll as its record, and back."""

from collections.abc import Iterable, Mapping

import msgspec
from msgspec import Raw

from crosstrain.campaign.store.records import (
    Cast,
    ChangeRecord,
    EntryRecord,
    ExplanationRecord,
    RequestRecord,
    RollRecord,
    SideRecord,
    converted,
)
from crosstrain.core.answer import as_json
from crosstrain.core.request import Request, Visibility
from crosstrain.core.roll import Roll, Roller
from crosstrain.game import ruleset_type


def default_visibility(rollers: Iterable[Roller]) -> Visibility:
    """Secrecy never depends on remembering an option."""
    rollers = list(rollers)
    in_sight = [roller for roller in rollers if not roller.npc]
    only_npcs = len(in_sight) < len(rollers) and not any(roller.names for roller in in_sight)
    if only_npcs or any(roller.secret for roller in in_sight):
        return "secret"
    return "verdict" if any(roller.concealed for roller in in_sight) else "public"


def cast_of(roll: Roll, ids: Mapping[str, str]) -> Cast:
    return {name: ids[name] for roller in roll.rollers for name in (*roller.names, *roller.friends)}


def recorded(roll: Roll, rules: str, cast: Cast, spent: Iterable[ChangeRecord] = ()) -> RollRecord:
    result = roll.result
    whole, for_players = result.explain(), result.explain_to_players()
    changes = (ChangeRecord("sheet", cast[change.who], change.key, change.amount) for change in result.changes)
    return RollRecord(
        request=converted(roll.request, RequestRecord),
        sides=tuple(_side(roller, cast) for roller in roll.rollers),
        faces=roll.faces,
        prepared_as=next(name for name, kind in ruleset_type(rules).stored().items() if type(roll.prepared) is kind),
        prepared=Raw(msgspec.json.encode(roll.prepared)),
        json=Raw(msgspec.json.encode(as_json(result))),
        explanation=converted(whole, ExplanationRecord),
        verdict=converted(result.explain_verdict(), ExplanationRecord),
        for_players=None if for_players == whole else converted(for_players, ExplanationRecord),
        choices=roll.choices,
        memos=roll.memos,
        changes=(*changes, *spent),
        holds_secret=default_visibility(roll.rollers) != "public",
    )


def _side(roller: Roller, cast: Cast) -> SideRecord:
    testers, friends = (tuple(cast[name] for name in names) for names in (roller.names, roller.friends))
    return SideRecord(testers, friends, roller.skill)


def revived(entry: EntryRecord, rules: str) -> Roll:
    record = entry.roll
    assert record
    prepared = msgspec.json.decode(record.prepared, type=ruleset_type(rules).stored()[record.prepared_as])
    result = prepared.grade(lambda role, _: record.faces[role], record.choices)
    request = converted(record.request, Request)
    return Roll(request, prepared, result, record.faces, entry.dice, record.choices, record.memos)
