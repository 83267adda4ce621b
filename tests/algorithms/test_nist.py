"""NIST's certified least squares problems, whose columns are badly conditioned."""

import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import helpers

NIST = Path(__file__).parents[3] / "shared" / "reference" / "nist"
NAMES = ["norris", "pontius", "filip", "longley", *(f"wampler{i}" for i in range(1, 6))]


def test_wampler1_from_its_formula():
    B = helpers.polynomial_basis(range(21), 5)
    model = helpers.fit_linear(B[:, 1:], B.sum(axis=1))
    assert_allclose([model.b, *model.w], 1, rtol=1e-7)
    assert_allclose(helpers.ridge_weights(B, B.sum(axis=1), 0), 1, rtol=1e-7)


@pytest.mark.skipif(not NIST.is_dir(), reason="NIST's reference data sets are not here")
@pytest.mark.parametrize("name", NAMES)
def test_certified_digits(name):
    certified = json.loads((NIST / "certified.json").read_text(encoding="utf-8"))[name]
    table = np.loadtxt(NIST / f"{name}.csv", delimiter=",", skiprows=1)
    y, X = table[:, 0], table[:, 1:]
    if certified["degree"] > 1:
        X = helpers.polynomial_basis(X, certified["degree"])[:, 1:]
    model, error = helpers.fit_linear(X, y), 1e-5 if name == "wampler5" else 1e-7
    assert_allclose([model.b, *model.w], certified["coefficients"], rtol=error)
    weights = helpers.ridge_weights(helpers.with_ones(X), y, 0)
    assert_allclose(np.roll(weights, 1), certified["coefficients"], rtol=10 * error)
