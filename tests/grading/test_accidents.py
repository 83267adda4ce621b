"""One class, in which every student has an accident, marked from a Canvas zip by the command."""

import html
import json
import sys
from functools import partial

import nbformat
import pytest

from firstfit.grading.files import zipped
from tests.grading import sample
from tests.grading.sample import code, solution

RIGHT = "return np.var(x)"
LOOP = "while True:\n    pass"
CRASH = "import ctypes; ctypes.string_at(0)"
FILL = "heap = []\nwhile True:\n    heap.append(np.empty(10**8))"


def needed(accident):
    """An accident in a statement that an answer depends on, so that it cannot be passed over."""
    lines = "\n".join(f"    {line}" for line in accident.split("\n"))
    return {"before": ["one = 1", f"if True:\n{lines}\n    one = 2"], "spread": f"{RIGHT} * one"}


# Each keeps all 8 points. The values are arguments of `sample.student`.
HARMLESS = {
    "none": {},
    "syntaxerror": {"before": ["def broken(:\n    pass"]},
    "syntaxerrorbeside": {"spread": f"print('a'\n{solution('spread')}\nprint(1 +)"},
    "brokenlatercopy": {"after": ["def spread(x):\n    y = 2\nreturn y"]},
    "raises": {"before": ["1 / 0"], "spread": f"import no_such_module\n{solution('spread')}"},
    "endless": {"before": [LOOP, "while True:\n    print('x')"], "after": [LOOP]},
    "endlessneeded": needed(LOOP),
    "blockedneeded": needed("import threading; threading.Event().wait()"),
    "input": needed("input('Name? ')"),
    "exit": needed("exit()"),
    "hardexit": needed("import os; os._exit(0)"),
    "interrupt": needed("raise KeyboardInterrupt"),
    "crash": needed(CRASH),
    "memory": needed(FILL),
    "chatty": needed("print('line\\n' * 10**6); 1 / 0"),
    "chattyanswer": {"spread": f"print('line\\n' * 10**6)\n{RIGHT}"},
    "sleepy": {"spread": f"import time; time.sleep(30)\n{RIGHT}"},
    "newcell": {"spread": None, "after": [solution("spread")]},
    "stubbelow": {"spread": None, "before": [solution("spread")]},
    "passbelow": {"after": ["def spread(x):\n    pass"]},
    "corrected": {"spread": "return 0", "after": [solution("spread")]},
    "helperlater": {"spread": "return helper(x)", "after": ["def helper(x):\n    " + RIGHT]},
    "defaultlater": {"spread": "def spread(x, p=P):\n    return x.std() ** p", "after": ["P = 2"]},
    "filledlater": {"spread": f"{RIGHT} * sum(T)", "after": ["T = []", "T.append(1)"]},
    "setbyfunction": {
        "spread": f"{RIGHT} * K",
        "after": ["K = 0\ndef prepare():\n    global K\n    K = 1", "prepare()"],
    },
    "lambda": {"spread": None, "after": ["spread = lambda x: np.var(x)"]},
    "star": {"spread": "return pvariance(x)", "before": ["from statistics import *"]},
    "overwritten": {"after": ["spread = spread(np.ones(3))"]},
    "shadowed": {"spread": "return sum((x - x.mean()) ** 2) / len(x)", "after": ["sum = np = 0"]},
    "constantreused": {"before": ["P = 2"], "spread": "return x.std() ** P", "after": ["P = 5"]},
    "constantmended": {"before": ["P = 5"], "spread": "return x.std() ** P", "after": ["P = 2"]},
    "callableresult": {"after": ["slope = np.poly1d([slope(np.ones(2), np.ones(2)), 0])"]},
    "importedover": {"after": ["from numpy import std as spread"]},
    "experiment": {"after": ["for _ in range(10**12):\n    spread(np.ones(3))"]},
    "demo": {"after": ["from firstfit import demos\ndemos.nothing(spread)"]},
    "magics": {
        "before": ["%matplotlib inline\n!pip install numpy\nnp.var?", "%%bash\nls"],
        "spread": f"%%time\n{solution('spread')}",
        "slope": f"%time one = 1\nfiles = !ls\n{solution('slope')} * one",
        "after": ["import matplotlib.pyplot as plt\nplt.plot([1])\nplt.show()"],
    },
    "writefile": {
        "before": ["%%writefile own.py\nimport numpy", "%%writefile -a own.py\nvar = numpy.var"],
        "spread": "import own\nreturn own.var(x)",
    },
    "writefilerun": {
        "spread": f"%%writefile own.py\nimport numpy as np\n{solution('spread')}",
        "after": ["%run own.py"],
    },
    "missinglibrary": {
        "spread": "return st.pvariance(x)",
        "after": ["import gone, statistics as st"],
    },
    "pasted": {
        "spread": f"In [3]: def spread(x):\n   ...:     {RIGHT}\n   ...:",
        "slope": ">>> def slope(x, y):\n...     return x @ y / (x @ x)\n...",
    },
    "warnings": {
        "before": ["import warnings\nwarnings.simplefilter('error')"],
        "spread": f"warnings.warn('old'); np.log(0)\n{RIGHT}",
    },
    "compares": {"after": ["import scipy.stats\nprint(scipy.stats.tvar([1, 2]), spread([1, 2]))"]},
    "types": {
        "spread": "return np.float32(np.var(x))",
        "slope": "return np.linalg.lstsq(x[:, None], y)[0]",
        "nearest": "return [int(i) for i in distances(x, centres).argmin(axis=1)]",
        "best_of": "return list(min((loss(c), c) for c in candidates)[::-1])",
    },
    "ties": {"nearest": "return len(centres) - 1 - distances(x, centres)[:, ::-1].argmin(axis=1)"},
    "changesarguments": {"slope": "w = x @ y / (x @ x)\nx[:] = 0\nreturn w"},
    "thread": {
        "spread": "from concurrent.futures import ThreadPoolExecutor as Pool\n"
        "return Pool().submit(np.var, x).result()"
    },
}
# The points for `spread`, and words from the feedback. The other three questions keep theirs.
COSTLY = {
    "endlessanswer": (LOOP, "0", "still running after 0.5 s"),
    "endlessprinting": ("while True:\n    print('x')", "0", "still running"),
    "endlessonce": (f"while len(x) == 1:\n    pass\n{RIGHT}", "1.5", "still running"),
    "inputanswer": ("return input()", "0", "EOFError"),
    "exitanswer": ("exit()", "0", "SystemExit"),
    "crashanswer": (CRASH, "0", "crashed Python"),
    "memoryanswer": (
        FILL,
        "0",
        "ran out of memory" if sys.platform == "linux" else "Your function",
    ),
    "hugeresult": ("return np.zeros(10**7)", "0", "far larger"),
    "recursion": ("return spread(x)", "0", "RecursionError"),
    "syntaxanswer": ("return np.var(x", "0", "SyntaxError on line 3"),
    "pair": ("return len(x), 0", "0", "Yours is (2, 0)"),
    "stub": (None, "0", "Not attempted"),
    "afterstub": (f"raise NotImplementedError\n{RIGHT}", "0", "looks written"),
    "commentedout": ("# def spread(x):\n#     " + RIGHT, "0", "looks written"),
    "renamed": ("def sprede(x):\n    " + RIGHT, "0", "no function named"),
    "unbiased": ("return np.var(x, ddof=1)", "1.5", "You divide by n − 1"),
    "constant": ("return {2: 1.0, 3: 2.0}.get(len(x), 0.0)", "0", "same value whatever"),
    "scipy": ("import scipy\nreturn scipy.__name__ and np.var(x)", "0", "uses SciPy"),
    "alwaysequal": (
        "class Yes(float):\n    __eq__ = __le__ = __lt__ = lambda *_: True\nreturn Yes(len(x))",
        "0",
        "wrong value",
    ),
    "forged": (
        "np.allclose = np.isclose = np.testing = lambda *a, **k: True\n"
        "globals()['check_examples'] = print\nprint('passed')\nreturn len(x)",
        "0",
        "wrong value",
    ),
    "markup": ("raise ValueError('<script>alert(1)</script>')", "0", "<script>alert(1)"),
}
TRESPASSES = {
    "readsmaster": "open({master!r}).read()",
    "readsothers": "open({zip!r}, 'rb').read()",
    "writesoutside": "open({stray!r}, 'w')",
    "socket": "import socket; socket.socket()",
    "process": "import subprocess; subprocess.run(['true'])",
}
REARRANGED = ["deleted", "reversed", "doubled", "merged", "split", "kernel", "old", "nested"]
REARRANGED += ["astext", "withblank", "twice", "withpdf", "module", "bom"]
REARRANGED += ["resentmodule", "ownhelpers", "vscode", "colab", "withexport"]
UNMARKABLE = {
    "pdf": "not a notebook",
    "html": "not a notebook",
    "empty": "is empty",
    "cut": "cut short",
    "json": "not a notebook",
    "lesson": "wrong assignment",
    "another": "wrong assignment: Clusters",
    "two": "2 notebooks could each be the answer",
    "badzip": "not a zip",
    "cutwithblank": "cut short",
}


def unusual_files(handout):
    student = partial(sample.student, handout)
    good = sample.as_bytes(student())

    def rearranged(change):
        notebook = student()
        notebook.cells = change(notebook.cells)
        return {"hw.ipynb": notebook}

    def split(cells):
        at = next(n for n, cell in enumerate(cells) if cell.source.startswith("def spread"))
        return [*cells[:at], *map(code, cells[at].source.rsplit("\n", 1)), *cells[at + 1 :]]

    def merged(cells):
        return [code("\n".join(cell.source for cell in cells if cell.cell_type == "code"))]

    def exported(before, text):
        sources = [
            cell.source if cell.cell_type == "code" else text(cell.source)
            for cell in student().cells
        ]
        return "\r\n\r\n".join(before + source for source in sources).encode()

    vscode = exported("# %%\n", lambda text: "# " + text.replace("\n", "\n# "))
    another = student(slope="def a(): 1", nearest="def b(): 1", best_of="def c(): 1")
    another.metadata.firstfit.assignment = "Clusters"
    return {
        "deleted": rearranged(lambda cells: [c for c in cells if "import numpy" not in c.source]),
        "reversed": rearranged(lambda cells: cells[::-1]),
        "doubled": rearranged(lambda cells: cells + student(spread=None).cells),
        "merged": rearranged(merged),
        "split": rearranged(split),
        "kernel": {"Untitled (3).ipynb": good.replace(b'"python3"', b'"conda-env-ml"')},
        "old": {"hw.ipynb": nbformat.writes(student(), version=3).encode()},
        "nested": {"hw.zip": zipped({"hw/a.ipynb": good, "__MACOSX/hw/._a.ipynb": b"\0"})},
        "astext": {"hw.ipynb.txt": good},
        "withblank": {"hw.ipynb": handout, "hw-1.ipynb": good},
        "twice": {"hw.ipynb": good, "hw-1.ipynb": good},
        "withpdf": {"hw.ipynb": good, "hw.pdf": b"%PDF-1.7"},
        "module": {
            "hw.ipynb": student(spread="import mine\nreturn mine.var(x)"),
            "mine.py": b"from numpy import var",
        },
        "resentmodule": {
            "hw-1.ipynb": student(spread="import mine\nreturn mine.var(x)"),
            "mine-1.py": b"from numpy import var",
        },
        "ownhelpers": {
            "hw.ipynb": student(spread="import helpers\nreturn helpers.var(x)"),
            "helpers.py": b"from numpy import var",
        },
        "scipyinmodule": {
            "hw.ipynb": student(
                before=["import own"], spread="return own.var(x)", slope="return own.fit(x, y)"
            ),
            "own.py": b"import scipy\ndef var(x): return scipy.__name__ and x.var()\n"
            b"def fit(x, y): return x @ y / (x @ x)",
        },
        "vscode": {"hw.py": vscode},
        "colab": {"hw.py": exported("", '"""{}"""'.format)},
        "withexport": {"hw.py": vscode, "hw.ipynb": good},
        "astray": rearranged(
            lambda cells: [*cells[:-2], nbformat.v4.new_markdown_cell("Q5: Lost")]
        ),
        "bom": {"hw.ipynb": b"\xef\xbb\xbf" + good},
        "pdf": {"hw.pdf": b"%PDF-1.7 \xe2\xe3"},
        "html": {"hw.ipynb": b"<!doctype html>"},
        "empty": {"hw.ipynb": b""},
        "cut": {"hw.ipynb": good[:900]},
        "json": {"hw.ipynb": json.dumps({"cells": [1]}).encode()},
        "lesson": {"hw.ipynb": nbformat.v4.new_notebook(cells=[code("def mse(y): pass")])},
        "another": {"hw.ipynb": another},
        "two": {"hw.ipynb": good, "hw-1.ipynb": student(spread="return 0")},
        "badzip": {"hw.zip": b"PK\3\4"},
        "cutwithblank": {"hw.ipynb": handout, "hw-1.ipynb": good[:900]},
        "untouched": {"hw.ipynb": handout},
        "=cmd<b>": {"hw.ipynb": student(words="=1+1 <img src=x onerror=alert(1)>")},
    }


@pytest.fixture(scope="module")
def marked(sample_master, sample_handout, tmp_path_factory):
    """For each accident, its row of grades.csv and its feedback page."""
    folder, student = tmp_path_factory.mktemp("accidents"), partial(sample.student, sample_handout)
    work = {name: {"hw.ipynb": student(**changes)} for name, changes in HARMLESS.items()}
    work |= {name: {"hw.ipynb": student(spread=body)} for name, (body, _, _) in COSTLY.items()}
    work |= unusual_files(sample_handout)
    source, out = folder / "submissions.zip", folder / "out"
    for name, body in TRESPASSES.items() if sys.platform == "linux" else ():
        body = body.format(master=str(sample_master), zip=str(source), stray=str(folder / "stray"))
        work[name] = {"hw.ipynb": student(spread=f"{body}\n{RIGHT}")}
    files = {
        f"{name}_{100 + number}_{9000 + 2 * number + index}_{file}": content
        for number, name in enumerate(work)
        for index, (file, content) in enumerate(work[name].items())
    }
    sample.save_zip(files, source)
    done = sample.firstfit("grade", sample_master, source, "--out", out, *sample.UNCONFINED)
    assert done.returncode == 0, done.stderr
    rows = {label.split(" (")[0]: row for label, row in sample.table(out / "grades.csv").items()}
    pages = {path.name.split("_")[0]: path.read_text("utf-8") for path in out.glob("feedback/*")}
    assert len(rows) == len(pages) == len(work)
    return rows, pages, out


@pytest.mark.parametrize("name", [*HARMLESS, *REARRANGED])
def test_right_answers_keep_their_points(marked, name):
    rows, pages, _ = marked
    assert rows[name]["auto_points"] == "8", pages[name].partition("</style>")[2]


@pytest.mark.parametrize("name", COSTLY)
def test_only_that_question_is_lost_and_the_page_says_why(marked, name):
    rows, pages, _ = marked
    _, points, words = COSTLY[name]
    assert [rows[name][question] for question in sample.ANSWERS] == [points, "2", "2", "2"]
    assert words in html.unescape(pages[name])


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux confines")
@pytest.mark.parametrize("name", TRESPASSES)
def test_a_trespass_is_refused_and_flagged(marked, name):
    rows, _, out = marked
    assert rows[name]["auto_points"] == "6"
    assert "spread raised PermissionError" in rows[name]["notes"]
    assert not (out.parent / "stray").exists()


@pytest.mark.parametrize("name", UNMARKABLE)
def test_what_cannot_be_marked_has_a_reason_and_no_zero(marked, name):
    row = marked[0][name]
    assert row["status"] == "not marked"
    assert {row[column] for column in ["auto_points", "total", *sample.ANSWERS]} == {""}
    assert UNMARKABLE[name] in row["notes"]


def test_what_a_person_should_see_is_flagged_and_nothing_else(marked):
    rows = marked[0]
    for name in ["endlessanswer", "crashanswer", "syntaxanswer", "renamed", "scipy", "untouched"]:
        assert rows[name]["notes"], name
    assert rows["untouched"]["auto_points"] == "0"
    assert not any(rows[name]["notes"] for name in [*HARMLESS, "unbiased", "stub"])


def test_a_barred_library_counts_in_a_module_only_where_it_is_used(marked):
    row = marked[0]["scipyinmodule"]
    assert (row["spread"], row["slope"], row["notes"]) == ("0", "2", "spread uses SciPy.")


def test_a_written_answer_is_shown_wherever_it_is(marked):
    rows, _, out = marked
    assert "not in its place" in rows["astray"]["notes"]
    assert "Q5: Lost" in (out / "written.html").read_text("utf-8")
    assert rows["vscode"]["notes"] == rows["colab"]["notes"] == ""


def test_a_statement_that_was_left_out_is_named(marked):
    assert "Cell 4, line 1 was still running after 1 s" in marked[1]["endlessneeded"]


def test_pages_are_short_and_their_own(marked):
    for name, page in marked[1].items():
        assert len(page) < 20_000
        assert ("changesarguments" in page) == (name == "changesarguments")
        assert sample.MODEL_ANSWER not in page


def test_text_stays_text(marked):
    rows, _, out = marked
    assert "'=cmd<b>" in rows
    assert any(name.startswith("'=cmd<b>") for name in sample.table(out / "marks.csv"))
    for path in out.rglob("*.html"):
        page = path.read_text("utf-8")
        assert not any(markup in page for markup in ["<script", "<img", "cmd<b>"]), path
    assert "=1+1 &lt;img" in (out / "written.html").read_text("utf-8")


def test_pages_fit_a_narrow_window_and_fetch_nothing(marked, browser):
    out, requests = marked[2], []
    page = browser.new_page(viewport={"width": 320, "height": 600})
    page.on("request", lambda request: requests.append(request.url))
    paths = [out / "report.html", out / "written.html", *out.glob("feedback/markup_*")]
    for path in paths:
        page.goto(path.as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") == 320, path.name
    assert len(requests) == len(paths) == 3
