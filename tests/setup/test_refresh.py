import os

import nbformat
import pytest

from firstfit.problem import Problem
from firstfit.refreshing import refresh_notebook
from tests.harness.lab import write_notebook


def test_outputs_are_tidy_and_the_same_twice(tmp_path, firstfit, demo_source, stray_kernel):
    (tmp_path / "beside.txt").write_text("1")
    slow = "import time\nprint(open('beside.txt').read(), flush=True)\ntime.sleep(0.3)\nprint('λ')"
    path = write_notebook(tmp_path / "leçon 1.ipynb", [slow, demo_source])
    before = nbformat.read(path, 4)
    before.metadata.update(kernelspec={"name": "gone", "display_name": "Mine"}, widgets={})
    before.cells[0].metadata = {"execution": {}, "slideshow": {"slide_type": "slide"}}
    nbformat.write(before, path)

    code, said = firstfit("refresh", path, path, env=os.environ | stray_kernel)
    assert (code, said.splitlines()) == (0, [f"{path.name}: updated", f"{path.name}: no change"])
    after = nbformat.read(path, 4)
    nbformat.validate(after)
    assert [cell.id for cell in after.cells] == [cell.id for cell in before.cells]
    assert set(after.metadata) == {"kernelspec", "language_info"}
    assert after.metadata.kernelspec.name == "python3"
    assert after.cells[0].metadata == {"slideshow": {"slide_type": "slide"}}
    assert [output.text for output in after.cells[0].outputs] == ["1\nλ\n"]
    (demo,) = after.cells[1].outputs
    assert set(demo.data) == {"image/png", "text/plain"}
    assert demo.metadata["image/png"]["alt"].startswith('A "rising" line')


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("1 / 0", "raised ZeroDivisionError"),
        ("import warnings; warnings.warn('take care')", "wrote to stderr"),
        ("object()", "differs on every run"),
        ("import os; os._exit(1)", "killed the kernel"),
    ],
)
def test_a_faulty_cell_is_named_and_the_file_left_alone(tmp_path, source, cause):
    path = write_notebook(tmp_path / "lesson.ipynb", ["print(1)", source])
    before = path.read_bytes()
    with pytest.raises(Problem, match=f"Cell 2 .*{cause}"):
        refresh_notebook(path)
    assert path.read_bytes() == before


def test_an_edit_made_during_the_run_is_kept(tmp_path):
    path = write_notebook(tmp_path / "lesson.ipynb", ["open('lesson.ipynb', 'w').write('edit')"])
    with pytest.raises(Problem, match="edited while it ran"):
        refresh_notebook(path)
    assert path.read_text() == "edit"


def test_every_unreadable_file_is_named(tmp_path, firstfit):
    for name in ("one.ipynb", "two.csv"):
        (tmp_path / name).write_text("a,b")
    code, said = firstfit("refresh", "one.ipynb", "two.csv", cwd=tmp_path)
    assert code == 1
    assert "one.ipynb is damaged" in said and "two.csv is damaged" in said
