"""What the benchmarks share: timing, the report, and the data that they make for themselves."""

import gc
import random
import sqlite3
import subprocess
import sys
import sysconfig
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path

from crosstrain import mastery
from crosstrain.campaign import rolling, roster
from crosstrain.campaign.campaign import Campaign
from crosstrain.core.dice import Dice
from crosstrain.core.request import Request
from crosstrain.game import RuleSets
from crosstrain.mastery.rating import ATTRIBUTES

CROSSTRAIN = str(Path(sysconfig.get_path("scripts"), "crosstrain"))
TEST = "Fletching SV (Metalcraft, Dexterity SR) -20 darkness"

# A child starts with its parent's peak, so the command is started from a process that has nothing in it.
PEAK = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024))"""


def best_times(*works: Callable[[], object], repeats: int) -> list[float]:
    """Each work's least seconds. They take turns, so that a busy spell falls on all alike."""
    best = [float("inf")] * len(works)
    for _ in range(repeats):
        for at, work in enumerate(works):
            gc.collect()
            start = time.perf_counter()
            work()
            best[at] = min(best[at], time.perf_counter() - start)
    return best


def running(command: Sequence[str | Path]) -> Callable[[], object]:
    """A whole process, as a work to be timed."""
    return lambda: subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def peak_megabytes(command: Sequence[str | Path]) -> float:
    """The most memory that a process holds at once. Needs Linux or macOS."""
    return int(subprocess.check_output([sys.executable, "-S", "-c", PEAK, *command])) / 1e6


class Report:
    """Prints each figure beside its target."""

    def __init__(self) -> None:
        self.missed = False

    def at_most(self, what: str, figure: float, target: float, unit: str, detail: str = "") -> None:
        self._line(what, f"{figure:.3g} {unit}", f"at most {target:g}", figure <= target, detail)

    def at_least(self, what: str, figure: float, target: float, unit: str, detail: str = "") -> None:
        self._line(what, f"{figure:.3g} {unit}", f"at least {target:g}", figure >= target, detail)

    def _line(self, what: str, figure: str, target: str, met: bool, detail: str) -> None:
        self.missed |= not met
        print(f"{what:<40}{figure:>12}  {target:<13}{'met' if met else 'MISSED':<8}{detail}".rstrip(), flush=True)


def ms(seconds: float) -> str:
    return f"{seconds * 1000:,.{0 if seconds >= 0.1 else 2}f} ms"


def characters(count: int) -> list[mastery.Character]:
    """`Hand 1`, `Hand 2` and so on, the same in every run. Each has every attribute, and 30 skills or so."""
    chance = random.Random(1)
    skills = list(RuleSets()["mastery"].rulebook.skills)
    return [
        mastery.Character(
            name=f"Hand {number}",
            scores={name: chance.randint(6, 18) for name in ATTRIBUTES},
            mls={name: chance.randint(20, 95) for name in ["Fletching", "Metalcraft", *chance.sample(skills, 28)]},
        )
        for number in range(1, count + 1)
    ]


def large_campaign(path: Path, entries: int = 100_000, size: int = 700) -> None:
    """A d100 campaign of `size` of the `characters`, whose log is mostly their rolls of `TEST`.

    Each character rolls once through the product. Copies of those rows, under new ids, make up the rest.
    """
    party = characters(size)
    roster.start(path, "mastery")
    with Campaign.open(path) as campaign, campaign.writing():
        roster.admit(campaign, party)
        for seed, character in enumerate(party):
            rolling.roll(campaign, Request(TEST, character.name), Dice((), seed))
    with closing(sqlite3.connect(path)) as db, db:
        first, last = db.execute("SELECT min(number), max(number) FROM entries WHERE kind = 'roll'").fetchone()
        for ahead in range(size, entries - first + 1, size):
            span = {"ahead": ahead, "first": first, "last": min(last, entries - ahead)}
            db.execute(
                """INSERT INTO entries
                   SELECT number + :ahead, printf('%016x', number + :ahead), kind, visibility, NULL, NULL,
                          json_set(body, '$.id', printf('%016x', number + :ahead))
                   FROM entries WHERE number BETWEEN :first AND :last""",
                span,
            )
        db.execute(
            """INSERT INTO involved
               SELECT owner, number FROM involved JOIN (SELECT number FROM entries WHERE number > :last)
               ON entry = :first + (number - :first) % :size""",
            {"first": first, "last": last, "size": size},
        )
