"""The manual's links lead somewhere, and its examples run."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_named_notebooks_exist(page):
    text = page.read_text("utf-8")
    links = [page.parent / link for link in re.findall(r"\]\((?!http)([^)#]+)", text)]
    named = [ROOT / name for name in re.findall(r"(?:assignments|notebooks)/\d\w+\.ipynb", text)]
    assert [path for path in links + named if not path.exists()] == []


@pytest.mark.parametrize(
    ("page", "name"),
    [
        ("names.md", "w"),
        ("writing-demos.md", "demo"),
        ("writing-exercises.md", "MEAN_SQUARED_ERROR"),
    ],
)
def test_the_first_example_runs(page, name):
    example = re.search(
        r"```python\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.DOTALL
    )
    names = {"__name__": "__main__"}
    exec(example[1], names)
    assert names[name]
