"""What an action gives back."""

from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from crosstrain.campaign.entries import Entry
from crosstrain.core.answer import Answer
from crosstrain.core.explanation import Explanation

TOLD_AS = {
    "public": "",
    "private": "Private: only the roller and the GM see it.",
    "verdict": "Players learn only the verdict.",
    "secret": "Secret: players see no trace of it.",
}


class Receipt(Struct, frozen=True):
    """It is the GM's own; what a player may learn of `entry` is for `view` to say."""

    entry: Entry
    data: Mapping[str, object] = {}
    notes: tuple[str, ...] = ()

    def answer(self) -> Answer:
        entry = self.entry
        logged = f"Entry {entry.number}. {TOLD_AS[entry.visibility]}".rstrip()
        explanation = Explanation(headline=entry.summary)
        if entry.roll:
            graded = entry.roll.result.explain()
            explanation = replace(explanation, parts=(graded,)) if entry.summary else graded
        own = {"entry": entry.number, "visibility": entry.visibility, "message": entry.summary, "reminders": self.notes}
        return Answer(own | dict(self.data), replace(explanation, notes=(*explanation.notes, *self.notes, logged)))
