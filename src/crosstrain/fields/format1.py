"""A d20 roll as format 1 of the campaign file stored it."""

import msgspec

from crosstrain.core import roll as core
from crosstrain.core.validation import Document
from crosstrain.fields.contest import PreparedContest
from crosstrain.fields.grading import Prepared


def upgraded(roll: Document) -> core.Prepared:
    if roll["result"]["type"] == "fields contest":
        first, second = map(_side, roll["result"]["sides"])
        return PreparedContest((first, second))
    return _side(roll["result"])


def _side(result: Document) -> Prepared:
    """What it asked of the Guide, and what was ruled, were settled when it was rolled."""
    kept = {key: value for key, value in result["prepared"].items() if key not in ("unfitted", "rulings")}
    return msgspec.convert(kept, Prepared)
