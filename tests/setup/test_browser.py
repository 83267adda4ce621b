import sys

import pytest

from firstfit.browser import find_browser
from firstfit.problem import Problem


def test_the_setting_wins(monkeypatch):
    monkeypatch.setenv("FIRSTFIT_BROWSER", sys.executable)
    assert find_browser() == sys.executable


def test_a_wrong_setting_is_not_passed_over(monkeypatch, tmp_path):
    monkeypatch.setenv("FIRSTFIT_BROWSER", str(tmp_path / "gone"))
    with pytest.raises(Problem, match="FIRSTFIT_BROWSER"):
        find_browser()
