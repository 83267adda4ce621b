import json
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

from firstfit.checking import Outcome, plain
from firstfit.grading import batch
from firstfit.grading.marking import score
from firstfit.grading.master import load_master
from firstfit.grading.needs import needed
from firstfit.grading.statements import read_statements
from tests.grading import sample

loaded = cache(load_master)
single = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3)
anything = st.recursive(single, lambda x: st.lists(x) | st.dictionaries(st.text(max_size=1), x))


@given(value=anything)
def test_no_reply_trips_the_marking(sample_master, value):
    for question in loaded(sample_master).questions:
        outcomes = [Outcome(one) for one in question.key.expected]
        outcomes[-1] = Outcome(plain(json.loads(json.dumps(value))))
        assert 0 < score(question, outcomes).points <= question.points


def test_hidden_cases_share_the_points(sample_master):
    spread = loaded(sample_master).questions[0]  # two examples, four hidden cases, 2 points

    def points(*wrong):
        results = enumerate(spread.key.expected)
        return score(spread, [Outcome(value + (n in wrong)) for n, value in results]).points

    assert [points(), points(2), points(2, 3, 4, 5), points(0)] == [2, 1.5, 0, 1.6]


@pytest.mark.parametrize(
    ("lines", "kept"),
    [
        (["import a, b", "import c", "def f(x): return a.g(x)", "x = 1", "f(x)"], [0, 2]),
        (["K = 2", "def f(): return K", "print(f(), K)"], [0, 1]),
        (["T = []", "def f(): return T", "def fill(): T.append(1)", "fill()", "g()"], [0, 1, 2, 3]),
        (["T = {}", "def f(): return T", "alias = T", "alias[1] = 2"], [0, 1, 2, 3]),
        (["T = []", "def f(): return T", "alias = T", "alias.append(2)"], [0, 1, 2, 3]),
        (["def f(): return f.k", "f.k = 1", "k = 2", "other.k = 3"], [0, 1, 2]),
        (["def f(): return K", "exec('K = 1')", "from m import *"], [0, 1, 2]),
    ],
)
def test_all_that_an_answer_may_need_is_run(lines, kept):
    statements = read_statements(enumerate(lines))[0]
    assert [one.cell for one in needed(statements, ["f"])] == kept


def test_one_core_and_many_give_the_same_files(
    sample_master, sample_handout, tmp_path, monkeypatch
):
    bodies = ["return np.random.default_rng().random()", "return hash('a') + len(x)", None]
    bodies += ["return np.var(x, ddof=np.random.randint(2))", "return np.var(x)", "return x.y"]
    files = {f"{n}.ipynb": sample.student(sample_handout, spread=b) for n, b in enumerate(bodies)}
    source, runs = sample.save_zip(files, tmp_path / "class.zip"), []
    for cores in (1, 3):
        monkeypatch.setattr(batch, "_cores", lambda cores=cores: cores)
        sample.grade(sample_master, source, out := tmp_path / str(cores))
        runs.append({path.name: path.read_bytes() for path in out.rglob("*.*")})
    assert runs[0] == runs[1]
    assert len(runs[0]) > len(bodies)
