"""A d20 roll as format 1 of the campaign file stored it."""

import msgspec

from crosstrain.core import roll as core
from crosstrain.core.validation import Document
from crosstrain.fields.contest import PreparedContest
from crosstrain.fields.success import Prepared

EXPERIENCE_A_MOJO = 25  # No house rule could change it.


def upgraded(roll: Document) -> core.Prepared:
    if roll["result"]["type"] == "fields contest":
        first, second = map(_side, roll["result"]["sides"])
        return PreparedContest((first, second))
    return _side(roll["result"])


def _side(result: Document) -> Prepared:
    """What it asked of the Guide, and what was ruled, were settled when it was rolled."""
    old = result["prepared"]
    shared = {"who": result["who"], "score": old["score"], "modifiers": old["modifiers"]}
    steps = [
        {"skills": step["skills"], "efforts": [shared | {key: step[key] for key in step if key != "skills"}]}
        for step in old["steps"]
    ]
    kept = {key: old[key] for key in ("test", "roller", "seat", "notes") if key in old}
    return msgspec.convert(kept | {"steps": steps, "experience_a_mojo": EXPERIENCE_A_MOJO}, Prepared)
