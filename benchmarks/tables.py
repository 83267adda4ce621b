"""Time `read_table` beside pandas, which is told the format.

python benchmarks/tables.py            100,000 rows of 20 columns, in several forms
python benchmarks/tables.py --large    also ten times the rows, with the peak of memory
"""

import argparse
import csv
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.turns import best_times
from firstfit import read_table

ROWS, TARGET = 100_000, 3.0
FORMS: dict[str, dict[str, Any]] = {
    "commas": {},
    "text in quotes": {"quoting": csv.QUOTE_NONNUMERIC},
    "semicolons, decimal commas, cp1252": {"sep": ";", "decimal": ",", "encoding": "cp1252"},
    "tabs, UTF-16": {"sep": "\t", "encoding": "utf-16"},
    "thousands separators": {"thousands": ","},
}


def make_table(rows: int) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    columns: dict[str, Any] = {
        f"x{i}": rng.normal(0, 10 ** (i % 5), rows).round(3) for i in range(14)
    }
    columns |= {f"count {i}": rng.integers(0, 10 ** (i + 2), rows) for i in range(3)}
    columns["x3"][rng.random(rows) < 0.05] = np.nan
    columns["id"] = [f"S{i:07}" for i in range(rows)]
    columns["city"] = rng.choice(["Zürich", "Besançon", "Málaga"], rows)
    columns["date"] = np.datetime64("2020-01-01") + rng.integers(0, 1000, rows)
    return pd.DataFrame(columns).astype({"date": str})


def save(table: pd.DataFrame, path: Path, form: dict[str, Any]) -> dict[str, Any]:
    """Write the table, and return what pandas must be told to read it."""
    if "thousands" in form:
        table.to_csv(path, index=False, float_format="{:,.3f}".format)
    else:
        table.to_csv(path, index=False, **form)
    return {option: value for option, value in form.items() if option != "quoting"}


def wall_seconds(read: Callable[[], object]) -> float:
    start = time.perf_counter()
    read()
    return time.perf_counter() - start


def peak_megabytes(read: Callable[[], object]) -> float:
    """The peak of what Python and NumPy hold, which leaves out the buffers of pandas' parser."""
    tracemalloc.start()
    read()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description="Time read_table beside pandas.")
    parser.add_argument("--large", action="store_true", help="also time ten times the rows")
    cases = [(ROWS, name) for name in FORMS] + [(10 * ROWS, "commas")] * parser.parse_args().large
    print("| Rows | Form | read_table (s) | pandas (s) | Ratio | Peak (MB) |")
    print("|---|---|---|---|---|---|")
    worst = 0.0
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for rows, name in cases:
            told = save(make_table(rows), path, FORMS[name])
            ours, theirs = partial(read_table, path), partial(pd.read_csv, path, **told)
            pd.testing.assert_frame_equal(ours(), theirs())
            our_time, their_time = best_times([ours, theirs], wall_seconds, rounds=5)
            worst = max(worst, our_time / their_time)
            print(
                f"| {rows:,} | {name} | {our_time:.2f} | {their_time:.2f} "
                f"| {our_time / their_time:.1f} | {peak_megabytes(ours):.0f} |"
            )
    if worst > TARGET:
        sys.exit(f"The target is a ratio of at most {TARGET}.")


if __name__ == "__main__":
    main()
