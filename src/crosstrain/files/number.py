"""A rating as other programs write it."""

import re

from crosstrain.core.errors import Malformed
from crosstrain.core.names import tidy
from crosstrain.core.validation import LARGEST_NUMBER

# Three zeros after the mark could be thousands, so `1,000` is refused and not guessed at.
WHOLE_NUMBER = re.compile(r"\+?(\d{1,9})(?:[.,]0{1,2})?")


def whole_number(text: str) -> int:
    """`62`, `062`, `+62`, `62.0` and `62,00` are all 62."""
    match = WHOLE_NUMBER.fullmatch(text)
    if match is None or (number := int(match[1])) > LARGEST_NUMBER:
        raise Malformed(f'"{tidy(text[:40])}" is not a whole number from 0 to {LARGEST_NUMBER:,}.')
    return number
