"""What an action gives back."""

from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from crosstrain.campaign.entries import Entry
from crosstrain.campaign.visibility import visibility_now
from crosstrain.core.answer import Answer
from crosstrain.core.explanation import Explanation

TOLD_AS = {
    "public": "",
    "private": "Private: only the roller and the GM see it.",
    "verdict": "Players learn only the verdict.",
    "secret": "Secret: players see no trace of it.",
}


class Receipt(Struct, frozen=True):
    """It is the GM's own; what a player may learn of `entry` is for `view` to say.

    As with an error, `notes` read well anywhere, and `hints` name the commands that could come next.
    """

    entry: Entry
    data: Mapping[str, object] = {}
    notes: tuple[str, ...] = ()
    hints: tuple[str, ...] = ()

    def answer(self) -> Answer:
        entry, visibility = self.entry, visibility_now(self.entry)
        data = {"entry": entry.number, "visibility": visibility, "message": entry.summary, "reminders": self.notes}
        logged = f"Entry {entry.number}. {TOLD_AS[visibility]}".rstrip()
        explanation = self._explanation()
        notes = (*explanation.notes, *self.notes, *self.hints, logged)
        return Answer({**data, **self.data}, replace(explanation, notes=notes))

    def _explanation(self) -> Explanation:
        summary, roll = self.entry.summary, self.entry.roll
        if roll is None:
            return Explanation(headline=summary)
        graded = roll.result.explain()
        return Explanation(headline=summary, parts=(graded,)) if summary else graded
