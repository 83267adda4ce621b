"""Time lesson 8 from top to bottom on a large table, for each of its paths.

python benchmarks/own_data.py            100,000 rows of 20 columns
python benchmarks/own_data.py --large    also ten times the rows

Each run is a fresh Python process, with its imports and every picture drawn. The first row, on
the bundled cars, is what the lesson costs whatever the table. Memory is the process's peak.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import psutil

from tests.harness.own_data import LESSON, write_lesson

ROWS = 100_000
TARGETS = {"a number": "price", "two classes": "sold", "four classes": "grade", "no target": None}
RUN = """
import sys
from tests.harness.lessons import run_lesson
run = run_lesson(sys.argv[1])
for picture in [*run.demos.values(), *run.stills.values()]:
    picture._repr_mimebundle_()
"""


def make_table(rows: int) -> pd.DataFrame:
    """Fifteen measurements, one with gaps, an id, a city, and three targets."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(rows, 15)) + rng.normal(size=(3, 15))[rng.integers(3, size=rows)]
    signal = X @ rng.normal(size=15)
    table = pd.DataFrame((X * 10.0 ** (np.arange(15) % 5)).round(3)).add_prefix("x")
    table.loc[rng.random(rows) < 0.05, "x3"] = np.nan
    return table.assign(
        id=[f"S{row:07}" for row in range(rows)],
        city=rng.choice(["Zürich", "Besançon", "Málaga"], rows),
        price=(1000 * rng.normal(signal)).round(2),
        sold=np.where(rng.normal(signal, 2) > np.median(signal), "yes", "no"),
        grade=pd.qcut(rng.normal(signal, 2), 4, labels=list("ABCD")),
    )


def measure(notebook: Path) -> tuple[float, float]:
    """The seconds that the lesson takes, and its peak of memory in megabytes."""
    start, peak = time.perf_counter(), 0
    process = psutil.Popen([sys.executable, "-c", RUN, notebook], stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, process.memory_info().rss)
        time.sleep(0.01)
    if process.returncode:
        sys.exit("The lesson stopped with an error.")
    return time.perf_counter() - start, peak / 1e6


def report(rows: str, path: str, notebook: Path) -> None:
    seconds, megabytes = measure(notebook)
    print(f"{rows:>10}  {path:14}{seconds:8.1f} s{megabytes:8,.0f} MB", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--large", action="store_true", help="also ten times the rows")
    sizes = [ROWS, 10 * ROWS] if parser.parse_args().large else [ROWS]
    report("cars", "all three", LESSON)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "table.csv")
        for rows in sizes:
            make_table(rows).to_csv(file, index=False)
            for path, target in TARGETS.items():
                report(f"{rows:,}", path, write_lesson(file, target))


if __name__ == "__main__":
    main()
