import json
import re
from pathlib import Path

import nbformat
import pytest
from nbformat import v4

from firstfit.grading.release import release
from firstfit.problem import Problem
from tests.grading import sample


def changed(old, new):
    master = sample.master()
    assert any(old in cell.source for cell in master.cells)
    for cell in master.cells:
        cell.source = cell.source.replace(old, new)
    return master


def test_nothing_private_is_left_anywhere(tmp_path):
    master = sample.master()
    master.metadata.widgets = {"state": "kept_in_metadata"}
    for cell in master.cells:
        cell.metadata.note = "kept_in_metadata"
        if cell.cell_type == "code":
            cell.outputs = [v4.new_output("stream", text="kept_in_output")]
    master.cells[-2].attachments = {"model.png": {"image/png": "kept_in_attachment"}}
    path = release(sample.save(master, tmp_path / "m.ipynb"), tmp_path / "out")[1]
    text = path.read_text("utf-8")
    private = ["kept_in", "centred_secretly", "SOLUTION", "4417", "73.25", "ddof", "You divide"]
    for words in [*private, "as_near", sample.MODEL_ANSWER, "Names the square"]:
        assert words not in text
    nbformat.validate(notebook := nbformat.reads(text, as_version=4))
    for words in ["To open", "To check", "To hand it in", "scikit-learn or SciPy", "10 points"]:
        assert words in notebook.cells[0].source


def checks(notebook):
    """Run a notebook's cells, and give the result of each check."""
    names, results = {"__name__": "__main__"}, []
    for cell in notebook.cells:
        if cell.cell_type == "code":
            exec(cell.source.replace("\ncheck_examples(", "\nresult = check_examples("), names)
            results += [names.pop("result")] if "result" in names else []
    return results


def test_students_can_check_themselves(sample_handout):
    untouched = checks(nbformat.reads(sample_handout.decode(), as_version=4))
    assert [result.status for result in untouched] == ["not attempted"] * 4
    assert all(checks(sample.student(sample_handout)))
    wrong = sample.student(
        sample_handout,
        spread="return np.var(x, ddof=1)",
        slope="from sklearn.linear_model import LinearRegression\nreturn 2",
    )
    spread, slope, *rest = checks(wrong)
    assert "For x = [1, 3] it should be 1. Yours is 2." in spread.message
    assert "uses scikit-learn" in slope.message
    assert [spread.status, slope.status, *map(bool, rest)] == ["failed", "failed", True, True]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("return (x @ y) / (x @ x)", "return x[5]", "solution of slope fails on case 1"),
        ("return (x @ y) / (x @ x)", "return (x @ y) / (y @ y)", "no case tells the mistake"),
        ("return (x @ y) / (x @ x)", "return len(list(pairs.__name__)) * x @ y", "without the"),
        ("[backwards])", "[backwards], alternative=np.dot)", "alternative disagree"),
        ("best = min(", "import scipy\n    best = min(", "uses SciPy"),
        ("    return (x @ y) / (x @ x)\n    ### END SOLUTION", "", "must lie between"),
        ("### END SOLUTION", "### END SOLUTION here", "SOLUTION"),
        ('origin."""', 'origin."""\n    return x @ y / (x @ x)', "slope earns points"),
        ("return (w - 1) ** 2", "return (w - 1) ** 2\nm = Mistake(1, 2)", "Tag it `grading`"),
        ("np.abs(w - target)", "spread(np.array([w, target]))", "would hand the solution"),
        ("rng.uniform", "np.random.default_rng().uniform", "cases of slope vary"),
        ("format=1", "format=2", "format 1, not 2"),
        ("Assignment(format=1, seconds=0.5)", "", "must declare `Assignment"),
        ('"outliers"', '"total"', "the name total is taken"),
        ("yield bowl,", "yield (lambda w: w),", "An example cannot hold a function"),
        ("def bowl(w):", "def bowl(w:", "cell 2 has a SyntaxError"),
    ],
)
def test_a_faulty_master_is_refused(tmp_path, old, new, cause):
    with pytest.raises(Problem, match=re.escape(cause)):
        release(sample.save(changed(old, new), tmp_path / "m.ipynb"), tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_master_is_never_overwritten(tmp_path):
    path = sample.save(sample.master(), tmp_path / "m.ipynb")
    before = path.read_bytes()
    target = release(path, tmp_path)[1]
    assert (target.name, path.read_bytes()) == ("m_assignment.ipynb", before)
    target.write_bytes(before)
    with pytest.raises(Problem, match="would be overwritten"):
        release(path, tmp_path)
    assert target.read_bytes() == before


def test_the_handout_is_no_master(sample_handout, tmp_path):
    (tmp_path / "m.ipynb").write_bytes(sample_handout)
    with pytest.raises(Problem, match="the students' notebook"):
        release(tmp_path / "m.ipynb", tmp_path / "out")


def test_a_master_may_allow_a_library(tmp_path):
    master = changed("seconds=0.5", "allow=['scipy']")
    path = sample.save(master, tmp_path / "m.ipynb")
    handout = release(path, tmp_path / "out")[1].read_bytes()
    assert "uses scikit-learn earns" in json.loads(handout)["cells"][0]["source"][4]
    student = sample.student(handout, spread="import scipy\nreturn np.var(x)")
    rows = sample.grade(path, sample.save(student, tmp_path / "a.ipynb"), tmp_path / "marks")[1]
    assert rows["a"]["auto_points"] == "8"


def test_the_manual_s_master_is_sound(tmp_path):
    page = (Path(__file__).parents[2] / "docs" / "writing-assignments.md").read_text("utf-8")
    cells = [
        v4.new_markdown_cell(source)
        if kind == "markdown"
        else sample.code(source, *["grading"] * ("Written" in source))
        for kind, source in re.findall(r"```(\w+)\n(.*?)\n```", page, re.DOTALL)
    ]
    path = sample.save(v4.new_notebook(cells=cells), tmp_path / "m.ipynb")
    assert release(path, tmp_path / "out")[0].points == {"spread": 3, "outlier": 2}


def test_examples_are_short_enough_to_read_and_exact_enough_to_pass(tmp_path):
    master = changed("np.array([2.0, 2.0, 5.0])", "np.r_[np.arange(40.0) ** 2, 1e-17]")
    handout = release(sample.save(master, tmp_path / "m.ipynb"), tmp_path / "out")[1].read_bytes()
    notebook = sample.student(handout)
    check = next(cell.source for cell in notebook.cells if "gives=" in cell.source)
    assert max(map(len, check.splitlines())) <= 88
    assert not re.search(r"[\d.]{9}|e-17", check)
    assert all(checks(notebook))
