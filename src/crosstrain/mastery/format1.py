"""A d100 roll as format 1 of the campaign file stored it."""

import msgspec
from msgspec.structs import replace

from crosstrain.core import roll as core
from crosstrain.core.validation import Document
from crosstrain.mastery.contest import PreparedContest
from crosstrain.mastery.craft.roll import PreparedCraft, PreparedDays
from crosstrain.mastery.craft.work import Work
from crosstrain.mastery.roll import Prepared
from crosstrain.mastery.tasks.effects import PreparedTask, sentence_table


def upgraded(roll: Document) -> tuple[core.Prepared, Document, Document]:
    """Its prepared test, its memos, and its request's order."""
    memos = {f"{seat} fate": test for seat, test in roll.get("fate_tests", {}).items()}
    return _prepared(roll["result"]), memos, _order(roll["order"]) if "order" in roll else {}


def _prepared(result: Document) -> core.Prepared:
    match result["type"]:
        case "mastery contest":
            first, second = map(_side, result["sides"])
            return PreparedContest((first, second), result["tiebreak"])
        case "craft":
            return _craft(result)
        case "days":
            return PreparedDays(_craft(result["pieces"][0]), result["allowed_days"])
    return _side(result)


def _side(result: Document) -> Prepared:
    old = result["prepared"]
    side = {key: value for key, value in old.items() if key != "task"}
    prepared = msgspec.convert(side | {"roller": {**old["roller"], "skill": old["rating"]["name"]}}, Prepared)
    prepared = replace(prepared, secret_value=prepared.roller.npc)
    if task := old.get("task"):
        effects = sentence_table(task.get("table", {}), task.get("below", ""))
        return replace(prepared, task=PreparedTask(prepared.roller.subject, effects=effects))
    return prepared


def _craft(result: Document) -> PreparedCraft:
    """Its diamonds for speed are among the roll's choices."""
    work = {**result["work"], "repair": "field" if result["work"]["repair"] else None}
    return PreparedCraft(_side(result["tested"]), msgspec.convert(work, Work), faster=None)


def _order(old: Document) -> Document:
    kept = {key: old[key] for key in ("workshop", "repair", "days")}
    name = f'"{old["name"]}"' if "[" in old["name"] else old["name"]  # Brackets held no facts then.
    return {"article": name, **old["article"], "faster": None, **kept}
