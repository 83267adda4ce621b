import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from sklearn import datasets as oracle

from firstfit import datasets

# The shape of each set, and its columns that are not measurements.
SETS = {
    "penguins": ((342, 6), ["species", "island"]),
    "auto_mpg": ((392, 9), ["name", "cylinders", "year", "origin"]),
    "breast_cancer": ((569, 31), ["diagnosis"]),
    "wine": ((178, 14), ["cultivar"]),
    "digits": ((1797, 65), ["digit"]),
    "el_nino": ((732, 4), ["year", "month"]),
}


@pytest.mark.parametrize("name", SETS)
def test_a_set_is_complete_and_its_measurements_are_floats(name):
    table, (shape, others) = getattr(datasets, name)(), SETS[name]
    assert table.shape == shape
    assert not table.isna().any(axis=None)
    assert list(table.select_dtypes(exclude="float64")) == others


@pytest.mark.parametrize("name", SETS)
def test_every_set_and_unit_is_documented(name):
    page = (Path(__file__).parents[2] / "docs" / "data.md").read_text(encoding="utf-8")
    assert f"`{name}()`" in page
    assert all(f"`{column}`" in page for column in getattr(datasets, name)() if "(" in column)


def test_each_call_gives_a_fresh_table():
    changed = datasets.penguins()
    changed.loc[0, "body mass (g)"] = -1
    assert datasets.penguins().loc[0, "body mass (g)"] == 3750


@pytest.mark.parametrize(
    ("name", "labels"),
    [("breast_cancer", ["malignant", "benign"]), ("wine", [1, 2, 3]), ("digits", range(10))],
)
def test_values_match_their_source(name, labels):
    table, source = getattr(datasets, name)(), getattr(oracle, f"load_{name}")()
    np.testing.assert_allclose(table.iloc[:, 1:], source.data, rtol=1e-12)
    assert table.iloc[:, 0].tolist() == [labels[target] for target in source.target]


def test_penguin_species():
    counts = datasets.penguins()["species"].value_counts().to_dict()
    assert counts == {"Adelie": 151, "Gentoo": 123, "Chinstrap": 68}


def test_no_model_year_is_missing():
    counts = datasets.auto_mpg()["year"].value_counts().sort_index()
    assert counts.index.tolist() == list(range(1970, 1983))
    assert (counts[1981], counts[1982]) == (28, 30)


def test_el_nino_runs_month_by_month():
    table = datasets.el_nino()
    np.testing.assert_allclose(table["time (years)"], 1950 + np.arange(732) / 12, rtol=0, atol=1e-4)
    assert table["month"].tolist() == list(range(1, 13)) * 61
    assert table["sea temperature (°C)"][:2].tolist() == [23.11, 24.2]


def test_pandas_waits_until_a_set_is_asked_for():
    code = "import sys, firstfit.datasets; sys.exit('pandas' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
