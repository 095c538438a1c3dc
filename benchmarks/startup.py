"""A whole `roll`, beside `python -c "import dyce"`.

Method: each command runs as a process of its own, 20 times in turn with the others, and its least wall time counts.
Memory is the peak resident size of one more run.
"""

import contextlib
import os
import sys
import tempfile

from common import CROSSTRAIN, Report, best_times, ms, peak_megabytes, running

DYCE = [sys.executable, "-c", "import dyce"]
ROLLS = {
    "d100": [CROSSTRAIN, "roll", "Fletching 62 SV (Metalcraft 45, Dexterity 14 SR) -20 darkness"],
    "d20": [CROSSTRAIN, "roll", "Intelligence 12 very difficult -1 injury", "--rules", "fields"],
}


def main() -> bool:
    report = Report()
    dyce, *rolls = best_times(running(DYCE), *map(running, ROLLS.values()), repeats=20)
    for (name, command), roll in zip(ROLLS.items(), rolls, strict=True):
        report.at_most(f"{name} roll, over importing dyce", roll / dyce, 3, "times", f"{ms(roll)} against {ms(dyce)}")
        report.at_most(f"{name} roll, peak memory", peak_megabytes(command), 40, "MB")
    return report.missed


if __name__ == "__main__":
    os.environ.pop("CROSSTRAIN_CAMPAIGN", None)
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):  # Where no campaign can be found.
        sys.exit(main())
