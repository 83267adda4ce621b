"""The six data sets that the lessons use. Sources and licences are in docs/data.md."""

from __future__ import annotations

from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pandas import DataFrame


def penguins() -> DataFrame:
    """342 Palmer penguins: species, island, and four measurements of each bird."""
    return _read("penguins", species=str, island=str)


def auto_mpg() -> DataFrame:
    """392 cars from 1970 to 1982: miles per US gallon, engine, weight and origin."""
    return _read("auto_mpg", name=str, cylinders="int64", year="int64", origin=str)


def breast_cancer() -> DataFrame:
    """569 breast masses: the diagnosis, and 30 measurements of their cells' nuclei."""
    return _read("breast_cancer", diagnosis=str)


def wine() -> DataFrame:
    """178 Italian wines: the cultivar (1, 2 or 3), and 13 chemical measurements."""
    return _read("wine", cultivar="int64")


def digits() -> DataFrame:
    """1,797 handwritten digits: the digit, and its 8 × 8 pixels row by row, from 0 to 16."""
    return _read("digits", digit="int64")


def el_nino() -> DataFrame:
    """The Pacific's surface temperature off Peru, one row a month from 1950 to 2010."""
    return _read("el_nino", year="int64", month="int64")


def _read(stem: str, /, **other_types: type | str) -> DataFrame:
    """Columns are floats unless named: `cross_validate` takes whole numbers for classes."""
    import pandas as pd

    types = defaultdict(lambda: "float64", other_types)
    return pd.read_csv(Path(__file__).with_name(f"{stem}.csv"), dtype=types, encoding="utf-8")
