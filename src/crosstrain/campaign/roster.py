"""The characters who come, go, and change their names."""

import secrets
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal

import msgspec
from msgspec.structs import replace

from crosstrain.campaign.campaign import Campaign
from crosstrain.campaign.moves import MOST_NAMED, sheets_entry
from crosstrain.campaign.permissions import actors, gm_only
from crosstrain.campaign.store.state import Place, Writes, condition_place
from crosstrain.campaign.visibility import Receipt, receipt
from crosstrain.core.answer import as_json
from crosstrain.core.character import Character, playing, refuse_crowd
from crosstrain.core.errors import Ambiguous, Malformed, Refused, located
from crosstrain.core.move import Edit
from crosstrain.core.names import identity, proper
from crosstrain.core.phrases import counted, listed
from crosstrain.core.request import Everyone, Hint
from crosstrain.core.validation import Document, validated
from crosstrain.files.loader import Loader, Skipped

# What becomes of a character who is there already.
Namesakes = Literal["refuse", "replace", "overwrite"]

MOST_REASONS = 20


@gm_only
def import_(campaign: Campaign, loader: Loader, *, npc: bool = False, namesakes: Namesakes = "refuse") -> Receipt:
    """All that `loader` found of this campaign's rules, or nothing."""
    characters, skipped = _sorted_out(loader, campaign.rules)
    reasons = [f"Skipped {each.file}: {each.reason}" for each in skipped]
    if not characters:
        none = f"There is no character of the {campaign.rules} rules to import."
        raise Malformed("\n".join([none, *reasons[:MOST_REASONS]]))
    made = admit(campaign, characters, npc=npc, namesakes=namesakes, from_files=True)
    data = {**made.data, "imported": [character.name for character in characters], "skipped": as_json(skipped)}
    notes = (f"{counted(len(characters), 'character')} imported.", *made.notes, *reasons, *loader.remarks_on())
    return replace(made, data=data, notes=notes)


def _sorted_out(loader: Loader, rules: str) -> tuple[list[Character], list[Skipped]]:
    characters, skipped = [], list(loader.skipped)
    for namesakes in loader.namesakes():
        ours = [found for found in namesakes if found.character.rules == rules]
        if len(ours) > 1:
            files = listed(found.file for found in ours)
            raise Ambiguous(f"{files} each hold a different {ours[0].character.name}. Rename one, or leave it out.")
        characters += [found.character for found in ours]
        skipped += [
            Skipped(found.file, f"{found.character.name} is made for the {found.character.rules} rules.")
            for found in namesakes
            if found.character.rules != rules
        ]
    return characters, skipped


@gm_only
def admit(
    campaign: Campaign,
    characters: Sequence[Character],
    *,
    npc: bool = False,
    namesakes: Namesakes = "refuse",
    from_files: bool = False,
) -> Receipt:
    """Brings them in as one entry. A file also updates a character who once had its name."""
    with campaign.writing():
        now = campaign.now
        known = (campaign.state.former_names() if from_files else {}) | now.ids
        present = {identity(name): id for name, id in known.items() if id in now.names}
        _refuse_namesakes(characters, present, now.names, namesakes)
        refuse_crowd(len(now.names) + sum(identity(each.name) not in present for each in characters))
        writes: Writes = {}
        edits, cast = [], {}
        differences: list[str] = []
        for given in characters:
            playing(now.game.ruleset().kind, given)
            id = present.get(identity(given.name)) or secrets.token_hex(6)
            former = now.character(id) if id in now.names else None
            character = _updated(campaign, id, former, given) if former and namesakes == "replace" else given
            # A fresh copy of a hidden character's file must not bring it into the open.
            character = replace(character, npc=npc or character.npc or bool(former and former.npc))
            writes |= campaign.edits(id, character) | {_last_file(id): given}
            edits.append(_arrival(character, former))
            cast[character.name] = id
            if former:
                differences += _report(former, given, character, namesakes)
        record = replace(sheets_entry(campaign, "import", edits, _arrivals), cast=cast)
        return receipt(campaign, campaign.record(record, writes), {"differences": differences}, differences)


def _refuse_namesakes(
    characters: Sequence[Character], present: Mapping[str, str], names: Mapping[str, str], namesakes: Namesakes
) -> None:
    taken = Counter(names[id] for each in characters if (id := present.get(identity(each.name))))
    if taken and namesakes == "refuse":
        hint = Hint("To take what has changed", options={"replace": True})
        raise Refused(f"The campaign has {listed(taken, most=5)} already.", hint=hint)
    if twice := [name for name, times in taken.items() if times > 1]:
        raise Ambiguous(f"Two of these are {twice[0]}, under an old name and a new one. Leave one out.")


def _last_file(id: str) -> Place:
    return Place("file", id, "sheet")


def _arrival(character: Character, former: Character | None) -> Edit:
    marks = [mark for mark, holds in (("NPC", character.npc), ("a new sheet", former)) if holds]
    words = f"{character.name} ({', '.join(marks)})" if marks else character.name
    return Edit(character, words, words)


def _arrivals(names: Sequence[str]) -> str:
    return f"{listed(names, most=MOST_NAMED)} {'joins' if len(names) == 1 else 'join'}"


# Importing again


def _updated(campaign: Campaign, id: str, former: Character, given: Character) -> Character:
    """What the file has changed since it was last imported, laid over what was changed in the campaign."""
    with campaign.database.explained():
        last = msgspec.convert(campaign.state.get(_last_file(id)), type(given))
    with located(given.name):
        return validated(_merged(*map(_document, (last, former, given))), type(given))


def _document(character: Character) -> Document:
    """With every key, even one that is at its default."""
    keys = zip(character.__struct_encode_fields__, msgspec.structs.astuple(character), strict=True)
    document: Document = msgspec.json.decode(msgspec.json.encode(dict(keys), order="deterministic"))
    return document


def _merged(last: Any, ours: Any, theirs: Any) -> Any:
    """Where both have changed the same thing, the file wins."""
    if theirs == last or ours == last:
        return ours if theirs == last else theirs
    if isinstance(ours, dict) and isinstance(theirs, dict):
        last = last or {}
        merged = {key: _merged(last.get(key), ours.get(key), theirs.get(key)) for key in theirs | ours}
        return {key: value for key, value in merged.items() if value is not None}
    if isinstance(ours, list) and isinstance(theirs, list):
        before, now, filed = Counter(last or ()), Counter(ours), Counter(theirs)
        return list(((now - (before - filed)) | (filed - (before - now))).elements())
    return theirs


def _report(former: Character, given: Character, after: Character, namesakes: Namesakes) -> Iterator[str]:
    old, filed, new = (dict(_leaves(_document(each))) for each in (former, given, after))
    changed = [f"{path} was {old.get(path, 'none')}, now {new.get(path, 'none')}" for path in _differing(old, new)]
    kept = [f"{path} {new.get(path, 'none')}" for path in _differing(filed, new)]
    heading = "is changed by the file" if namesakes == "replace" else "is overwritten, and loses what differs"
    yield f"{after.name} {heading}: {'; '.join(changed)}." if changed else f"{after.name} is unchanged."
    if kept:
        yield f"{after.name} keeps from play: {'; '.join(kept)}."


def _differing(first: Mapping[str, str], second: Mapping[str, str]) -> list[str]:
    return [path for path in {**first, **second} if first.get(path) != second.get(path)]


def _leaves(document: Document, above: str = "") -> Iterator[tuple[str, str]]:
    for key, value in document.items():
        path = f"{above}, {key}" if above else key.replace("_", " ").capitalize()
        if isinstance(value, dict):
            yield from _leaves(value, path)
        elif value or (type(value) is int):
            yield path, listed(value) if isinstance(value, list) else "yes" if value is True else str(value)


# Changes that are the same in both games


@gm_only
def rename(campaign: Campaign, who: str, new: str) -> Receipt:
    """The old name stays as an alias."""
    with campaign.writing():
        old = campaign.now.game.party[who]
        if (name := proper(new)) == old.name:
            raise Refused(f"{name} is called that already.")
        renamed = replace(old, name=name, aliases=(old.name, *old.aliases)).with_proper_names()
        return _change(campaign, "rename", old, renamed, f"{old.name} is now called {name}")


@gm_only
def set_npc(
    campaign: Campaign, who: str | Sequence[str], npc: bool = True, everyone: Everyone | None = None
) -> Receipt:
    with campaign.writing():
        now, edits = campaign.now, []
        writes: Writes = {}
        for name in actors(campaign, who, everyone):
            words = f"{name} is now a {'non-player' if npc else 'player'} character"
            edits.append(Edit(replace(now.game.party[name], npc=npc), words, words))
            writes |= campaign.edits(now.ids[name], edits[-1].character)
        return receipt(campaign, campaign.record(sheets_entry(campaign, "set", edits), writes))


@gm_only
def remove(campaign: Campaign, who: str) -> Receipt:
    """The character's own conditions go with it."""
    with campaign.writing():
        old = campaign.now.game.party[who]
        own = [each for each in campaign.now.conditions if each.who == campaign.now.ids[old.name]]
        conditions: Writes = {condition_place(each.name, each.who): None for each in own}
        return _change(campaign, "remove", old, None, f"{old.name} leaves", conditions)


def _change(
    campaign: Campaign, kind: str, old: Character, new: Character | None, words: str, more: Writes | None = None
) -> Receipt:
    id = campaign.now.ids[old.name]
    record = replace(sheets_entry(campaign, kind, [Edit(new or old, words, words)]), cast={(new or old).name: id})
    return receipt(campaign, campaign.record(record, campaign.edits(id, new) | (more or {})))
