"""Success Value: what sustained work comes to."""

from crosstrain.mastery.success import MS

HIGHEST_BASE_VALUE = 4
MOST_DIAMONDS = 5


def success_value(index: int, level: int, bonus: int) -> int:
    return index + level - MS + bonus


def diamonds(value: int) -> int:
    return max(0, min(MOST_DIAMONDS, value - HIGHEST_BASE_VALUE))


def described(value: int) -> str:
    if value > HIGHEST_BASE_VALUE:
        return f"SV {value}, Bonus Value {'◆' * diamonds(value)}"
    return f"SV {value}, {'Base' if value >= 3 else 'Little' if value >= 1 else 'No'} Value"
