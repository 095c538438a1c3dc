"""Success Value: what sustained work comes to."""

from crosstrain.mastery.success import MS

LOWEST_BASE_VALUE = 3
HIGHEST_BASE_VALUE = 4
MOST_DIAMONDS = 5


def success_value(index: int, level: int, bonus: int) -> int:
    return index + level - MS + bonus


def toward_total(value: int) -> int:
    """A bad test adds nothing to a long task, and takes nothing from it."""
    return max(0, value)


def diamonds(value: int) -> int:
    return max(0, min(MOST_DIAMONDS, value - HIGHEST_BASE_VALUE))


def described(value: int) -> str:
    if value > HIGHEST_BASE_VALUE:
        return f"SV {value}, Bonus Value {'◆' * diamonds(value)}"
    if value >= LOWEST_BASE_VALUE:
        return f"SV {value}, Base Value"
    return f"SV {value}, Little Value" if value > 0 else f"SV {value}, No Value"
