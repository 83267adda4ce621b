import json
from collections import deque, namedtuple
from decimal import Decimal
from fractions import Fraction
from itertools import count

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from firstfit.checking import close, plain
from firstfit.checking.comparison import misshapen, same
from firstfit.checking.plain import ResultTooLarge


def agreeable(base, *arguments):
    return type("Agreeable", (base,), {"__eq__": lambda *_: True, "__ne__": lambda *_: False})(
        *arguments
    )


@pytest.mark.parametrize(
    "convert",
    [
        list,
        tuple,
        deque,
        iter,
        pd.Series,
        pd.Index,
        np.float32,
        np.longdouble,
        lambda values: np.array(values, dtype=object),
        lambda values: np.array(values, dtype=complex),
        lambda values: (Fraction(value) for value in values),
        lambda values: [Decimal(value) for value in values],
        lambda values: [np.array(value) for value in values],
        lambda values: dict(enumerate(values)).values(),
        lambda values: namedtuple("Three", "a b c")(*values),
    ],
)
def test_types_do_not_matter(convert):
    values = [0.1, -2.0, 1 / 3]
    assert close(convert(values), np.array(values))
    assert not close(convert([0.1, -2.0, 0.334]), np.array(values))
    json.dumps(plain(convert(values)))


@pytest.mark.parametrize(
    ("actual", "expected"),
    [
        (pd.DataFrame([[1, 2], [3, 4]]), np.array([[1.0, 2], [3, 4]])),
        ([True, False], np.array([1, 0])),
        (np.array([2.0, 1.0]), (2.0, 1.0)),
        ([[1.0], 2], (np.array([1.0]), 2.0)),
        (np.array(3.0), np.array([[3.0]])),
        ([range(2), {2}], [np.array([0, 1]), np.array([2])]),
        (np.array(["a", "b"]), ["a", "b"]),
        ({"w": np.float32(0.1)}, {"w": 0.1}),
        ([np.inf, np.nan], [np.inf, np.nan]),
        (1e-16, 0.0),
        (0.0, 2e-16),
        ((1.0, 1e-7), (1.0, 0.0)),
    ],
)
def test_the_same(actual, expected):
    assert close(actual, expected)


@pytest.mark.parametrize(
    ("actual", "expected"),
    [
        (0.0, 1e-9),
        (2e-9, 1e-9),
        (1e-7, 0.0),
        ((0.002, 1e6), (0.001, 1e6)),
        ([1.0, np.nan], [1.0, 2.0]),
        ([np.inf, 2.0], [np.inf, 1.0]),
        (-np.inf, np.inf),
        (10**400, 1.0),
        (1.0, [1.0, 1.0]),
        ("1.0", 1.0),
        (1 + 1j, 1.0),
        (None, 0.0),
        ([], 0.0),
        ({"b": 1}, {"w": 1}),
        (agreeable(object), 1.0),
        (agreeable(float, 2.0), 1.0),
        (agreeable(int, 2), 1),
        (agreeable(str, "b"), "a"),
        (agreeable(list, [2.0]), [1.0]),
        ([agreeable(object)] * 2, ["a", "b"]),
    ],
)
def test_not_the_same(actual, expected):
    assert not close(actual, expected)


def test_small_inputs_make_small_results_count():
    assert not same(0.0, 1e-18, 1e-5, unit=1e-9)


def test_a_wrong_form_is_named_with_its_place():
    assert misshapen([[1], [2]], [1, 2]) == (
        "Your result is an array of shape (2, 1), and it should be an array of shape (2,)."
    )
    assert misshapen(([1, 2], [3, 4]), ([1, 2], 3)) == (
        "Your result[1] is an array of shape (2,), and it should be a single number."
    )
    assert "a tuple of 2 values" in misshapen(1.0, (1.0, 2.0))
    assert "a `function` object" in misshapen(plain(lambda: 1), 1.0)


def test_endless_and_huge_results_are_refused():
    loop = []
    loop.append(loop)
    for value in (count(), loop, np.broadcast_to(1.0, (10**6, 10**6)), np.empty((10**9, 0))):
        with pytest.raises(ResultTooLarge):
            plain(value)


@given(
    arrays(float, array_shapes(max_dims=3), elements=st.floats(0.01, 1) | st.floats(-1, -0.01)),
    st.integers(-9, 30),
)
def test_the_verdict_does_not_depend_on_the_units(values, exponent):
    values = values * 10.0**exponent
    assert close(values.astype(np.float32), values)
    assert not close(values * 1.001, values)


@given(
    st.recursive(
        st.none() | st.floats() | st.integers() | st.text(max_size=3),
        lambda parts: st.lists(parts, max_size=3) | st.tuples(parts, parts),
        max_leaves=8,
    )
)
def test_anything_equals_itself_after_a_trip_through_json(value):
    assert close(json.loads(json.dumps(plain(value))), value)
