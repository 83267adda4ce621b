import warnings

import pytest


@pytest.fixture(autouse=True)
def numerical_warnings_fail():
    """An overflow or a 0 / 0 would show under a learner's cell, even if the answer were right."""
    with warnings.catch_warnings():
        warnings.simplefilter("error", RuntimeWarning)
        warnings.filterwarnings("error", "The classes are separable")
        yield
