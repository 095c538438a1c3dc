"""JSON, read so that no input can swell."""

import json

from crosstrain.core.errors import Malformed

MOST_VALUES = 500_000


def parse(text: str) -> object:
    # An empty list takes twenty times its length in memory, so values are counted at a glance first.
    if sum(map(text.count, ",[{")) > MOST_VALUES:
        raise Malformed(f"A JSON file is limited to {MOST_VALUES:,} commas and opening brackets, and this has more.")
    try:
        return json.loads(text)
    except ValueError as error:
        raise Malformed(f"This is not valid JSON: {error}.") from None
    except RecursionError:
        raise Malformed("This JSON is nested too deeply.") from None
