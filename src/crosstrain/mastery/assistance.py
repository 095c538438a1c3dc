"""Assistance: helpers in the tested skill itself."""

from collections.abc import Mapping

from crosstrain.core.roll import Amount
from crosstrain.mastery.rating import Rating

MOST_ASSISTANCE = 10


def qualifies(helper: Rating, tested: Rating) -> bool:
    return helper.has_mastery and helper.ml * 2 >= tested.ml


def assistance(helpers: Mapping[str, Rating], tested: Rating) -> tuple[list[Amount], list[str]]:
    """What each helper adds, and why any adds nothing."""
    amounts, notes = [], []
    left = MOST_ASSISTANCE
    for name, rating in helpers.items():
        if not qualifies(rating, tested):
            needed = max(1, (tested.ml + 1) // 2)
            notes.append(f"{name} adds nothing: a helper needs {tested.name} {needed}, and has {rating.ml}.")
            continue
        worth = min(rating.index, left)
        left -= worth
        limit = f"; +{MOST_ASSISTANCE} at most in all" if worth < rating.index else ""
        amounts.append(Amount(name, worth, f" assists (ML {rating.ml}, Index {rating.index}{limit})"))
        notes.extend(filter(None, [rating.note]))
    return amounts, notes
