"""What a real kernel sends to the page."""

import subprocess
import sys

import nbformat
from nbclient import NotebookClient

CELLS = [
    """
import helpers
from firstfit import check, exercises, hint, show_solution
from firstfit.checking import Exercise

def faulty(y, p):
    return y

only = Exercise("error", helpers.mse, lambda rng: [(1, 2)], hints=["Look."], starter=faulty)
exercises.all_exercises = lambda: [only]
%precision 3
def error(y, p):
    return y  # untouched
""",
    "check(error)",
    "check(error)\nhint(error)\nshow_solution(error)",
    "result = check(3)",
    "result",
]


def test_each_reply_shows_once_wherever_it_stands_in_a_cell():
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in CELLS])
    NotebookClient(notebook, kernel_name="python3").execute()
    shown = [[output.data for output in cell.outputs] for cell in notebook.cells[1:]]
    assert [len(outputs) for outputs in shown] == [1, 3, 1, 1]
    result, hints, solution = shown[1]
    assert result["text/plain"].startswith("Not attempted. `error` is still the faulty code.")
    assert "<code>error</code>" in result["text/html"]
    assert "Look." in hints["text/html"]
    assert "def error(y, y_predicted):" in solution["text/markdown"]


def test_importing_check_loads_no_lesson_and_nothing_heavy():
    code = "import sys; from firstfit import check; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    heavy = ("firstfit.exercises.", "helpers", "pandas", "matplotlib", "IPython")
    assert [name for name in loaded if name.startswith(heavy)] == []
