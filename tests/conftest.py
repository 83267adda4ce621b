import os

import pytest
from hypothesis import HealthCheck, settings

from firstfit.browser import HOW_TO_GET_ONE, find_browser
from tests.harness.browser import chromium

# Notebooks under tests/ are data for tests. Only the lessons are for nbval.
collect_ignore_glob = ["*.ipynb"]

# The same examples on every run, and no verdict that depends on how busy the machine is.
settings.register_profile(
    "repeatable",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("repeatable")


# Not for the whole session: while Playwright is open it holds this thread's event loop, and a
# later module could not start its own.
@pytest.fixture(scope="module")
def browser():
    """A Playwright `Browser`."""
    if find_browser() is None:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up(f"No browser was found. {HOW_TO_GET_ONE}")
    with chromium() as launched:
        yield launched
