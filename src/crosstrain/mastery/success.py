"""The Success Test: a d100 against the EML."""

CF, MF, MS, CS = LEVELS = (-1, 0, 1, 2)
OUTCOMES = {CF: "CF", MF: "MF", MS: "MS", CS: "CS"}
SPELT_OUT = {
    "CF": "Critical Failure",
    "MF": "Marginal Failure",
    "MS": "Marginal Success",
    "CS": "Critical Success",
}


def success_level(roll: int, eml: int) -> int:
    critical = roll % 5 == 0
    if roll <= eml:
        return CS if critical else MS
    return CF if critical else MF


def faces_by_level(eml: int) -> tuple[int, int, int, int]:
    """How many of the hundred faces give CF, MF, MS and CS."""
    critical = eml // 5
    return 20 - critical, 80 - eml + critical, eml - critical, critical


def basic_level(level: int) -> int:
    """A basic test knows only success and failure."""
    return MS if level >= MS else MF


def unopposed_stars(level: int) -> int:
    """MS earns one Victory Star and CS two."""
    return max(0, level - MF)


def outcome(level: int) -> str:
    """A shifted level keeps counting: 3 is CS+1."""
    nearest = max(CF, min(CS, level))
    return OUTCOMES[nearest] + (f"{level - nearest:+d}" if level != nearest else "")


def spelt_out(outcome: str) -> str:
    return f"{SPELT_OUT[outcome[:2]]} {outcome[2:]}".strip() if outcome[:2] in SPELT_OUT else outcome.title()
