"""Numbers and lists as they read in a sentence."""

from collections.abc import Iterable
from fractions import Fraction


def listed(items: Iterable[object], joiner: str = "and", most: int = 12) -> str:
    """`a, b and c`, cut short after `most`."""
    words = [str(item) for item in items]
    if len(words) > most:
        words[most:] = [f"{len(words) - most} more"]
    return f"{', '.join(words[:-1])} {joiner} {words[-1]}" if len(words) > 1 else "".join(words)


def counted(number: float, noun: str, plural: str = "") -> str:
    return f"{figure(number)} {noun if abs(number) == 1 else plural or noun + 's'}"


def figure(number: float | Fraction) -> str:
    """At most two decimals, and none that is idle."""
    return f"{float(number):,.2f}".rstrip("0").removesuffix(".")


def percent(chance: Fraction) -> str:
    """One decimal at most. Only the impossible is 0%, and only the certain 100%."""
    tenths = round(chance * 1000)
    if tenths == 0 and chance:
        return "<0.1%"
    if tenths == 1000 and chance < 1:
        return ">99.9%"
    return f"{tenths / 10:g}%"


def a_chance(chance: Fraction) -> str:
    share = percent(chance)
    return f"{'an' if share.startswith(('8', '11', '18')) else 'a'} {share} chance"


def amount(number: int, unit: str) -> str:
    """`unit` is a plural, such as feet, or a word that has none, such as SV."""
    one = {"feet": "foot", "successes": "success"}.get(unit, unit.removesuffix("s") if unit[-2:] != "ss" else unit)
    return f"{number:,} {one if number == 1 else unit}"
