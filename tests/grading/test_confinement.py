"""What students' code can and cannot do. Every target here is one that the test itself sets up."""

import os
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from firstfit.grading.notebook import Cell, Notebook
from firstfit.grading.runner import process
from firstfit.grading.runner.policy import make_policy, package_folders
from firstfit.grading.runner.process import Launcher, Starved
from firstfit.grading.runner.replay import Job, run_notebook
from firstfit.problem import Problem
from tests.grading import sample

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="only Linux confines")
NO_ARGUMENTS = b"(t."


def attempt(launcher, body, seconds=5, alone=True):
    """The outcome of a function with this body."""
    source = "import ctypes, os, socket\ndef probe():\n    " + body.replace("\n", "\n    ")
    job = Job([], {"probe": [NO_ARGUMENTS]}, [], seconds)
    run = run_notebook(launcher, job, Notebook((Cell(1, "code", source),)), {}, alone)
    return run.outcomes["probe"][0][0]


@pytest.fixture(scope="module")
def confined():
    with Launcher(make_policy("always", [])) as launcher:
        yield launcher


@pytest.fixture(scope="module")
def unconfined():
    with Launcher(make_policy("never", [])) as launcher:
        yield launcher


@linux_only
@pytest.mark.parametrize(
    "body",
    [
        "open(secret).read()",
        "os.listdir(folder)",
        "open(secret, 'a').close()",
        "open(folder + '/new', 'w').close()",
        "os.truncate(secret, 0)",
        "os.chmod(secret, 0o777)",
        "os.utime(secret)",
        "os.remove(secret)",
        "os.rename(secret, folder + '/moved')",
        "os.symlink(secret, 'link')",
        "os.listdir('..')",
        "os.listdir(above_our_package)",
        "open(f'/proc/{grader}/cmdline').read()",
        "os.kill(grader, 0)",
        "import fcntl; fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, os.getpid())",
        "import resource; resource.setrlimit(resource.RLIMIT_CORE, (0, 0))",
    ],
)
def test_what_works_unconfined_is_refused(confined, unconfined, tmp_path, body):
    secret = tmp_path / "master.ipynb"
    secret.write_text("solutions")
    names = f"secret, folder, grader = {str(secret)!r}, {str(tmp_path)!r}, {os.getpid()}\n"
    names += f"above_our_package = {str(package_folders()[0].parent)!r}\n"
    assert attempt(confined, names + body).error.startswith("PermissionError")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["solutions"]
    assert attempt(unconfined, names + body).returned


@linux_only
@pytest.mark.parametrize("kind", ["tcp", "udp", "unix", "abstract"])
def test_no_socket_reaches_a_listener(confined, unconfined, tmp_path_factory, kind):
    family, style, address = {
        "tcp": (socket.AF_INET, socket.SOCK_STREAM, ("127.0.0.1", 0)),
        "udp": (socket.AF_INET, socket.SOCK_DGRAM, ("127.0.0.1", 0)),
        "unix": (socket.AF_UNIX, socket.SOCK_STREAM, str(tmp_path_factory.mktemp("u") / "s")),
        "abstract": (socket.AF_UNIX, socket.SOCK_STREAM, ""),
    }[kind]
    with socket.socket(family, style) as listener:
        listener.bind(address)
        if style == socket.SOCK_STREAM:
            listener.listen()
        body = f"socket.socket({int(family)}, {int(style)}).connect({listener.getsockname()!r})"
        assert attempt(confined, body).error.startswith("PermissionError")
        assert attempt(unconfined, body).returned


@linux_only
def test_a_master_among_the_libraries_is_still_hidden(tmp_path, monkeypatch):
    site = tmp_path / "site-packages"
    (site / "course").mkdir(parents=True)
    (master := site / "course" / "master.ipynb").write_text("solutions")
    (site / "neighbour.py").write_text("VALUE = 3")
    monkeypatch.syspath_prepend(site)
    with Launcher(make_policy("always", [master])) as launcher:
        assert attempt(launcher, "import neighbour; return neighbour.VALUE").value == 3
        assert attempt(launcher, f"open({str(master)!r})").error.startswith("PermissionError")


@linux_only
def test_its_own_folder_and_the_course_libraries_work(confined):
    body = (
        "import tempfile, pandas, helpers\nfrom firstfit import datasets\n"
        "import matplotlib.pyplot as plt\nplt.plot([1, 2]); plt.show()\n"
        "os.mkdir('a'); open('a/b', 'w').write('x'); tempfile.mkstemp()\n"
        "return open('a/b').read(), len(datasets.wine())"
    )
    assert attempt(confined, body).value == ("x", 178)
    assert attempt(confined, "return os.listdir()").value == []


@linux_only
def test_nothing_of_the_grader_or_of_the_last_student_is_inherited(monkeypatch):
    monkeypatch.setenv("COURSE_SECRET", "1")
    with Launcher(make_policy("always", [])) as launcher:
        attempt(launcher, "socket.left_behind = 1")
        body = "return 'COURSE_SECRET' in os.environ, hasattr(socket, 'left_behind')"
        assert attempt(launcher, body).value == (False, False)


@linux_only
def test_no_process_is_started_or_outlives_its_submission(confined, unconfined):
    for launcher in (confined, unconfined):
        assert attempt(launcher, "os.system('true')").error.startswith("PermissionError")
    body = "libc = ctypes.CDLL(None)\nif (pid := libc.fork()) == 0:\n    libc.sleep(60)\nreturn pid"
    assert attempt(confined, body).value == -1
    orphan = attempt(unconfined, body).value
    assert wait_until(lambda: not alive(orphan))


@linux_only
def test_filling_the_disk_is_stopped(confined):
    body = "for n in range(10**9):\n    open(str(n), 'w').close()"
    assert "wrote more than 256 MB" in attempt(confined, body, seconds=30).stopped


def test_chance_is_the_same_on_every_run(unconfined):
    body = "import numpy, random\n"
    body += "return numpy.random.default_rng().random(), random.random(), hash('a')"
    with Launcher(make_policy("never", [])) as other:
        first = attempt(other, body)
    assert first.returned
    assert first.value == attempt(unconfined, body).value


@linux_only
def test_time_without_a_core_is_not_counted(confined, unconfined, monkeypatch):
    """A stopped process stands for one that a loaded machine never gets round to."""
    monkeypatch.setattr(process, "WALL_FACTOR", 0)
    monkeypatch.setattr(process, "WALL_SECONDS", 1.5)
    body = f"os.kill(os.getpid(), {int(signal.SIGSTOP)})"
    with pytest.raises(Starved):  # and not Ended after 0.1 s, which would cost the case
        attempt(unconfined, body, seconds=0.1, alone=False)


def test_without_a_fork_server_the_limits_hold(monkeypatch):
    monkeypatch.setattr(process, "FORKS", False)
    with Launcher(make_policy("never", [])) as launcher:
        assert attempt(launcher, "print('{}'); os.write(1, b'{}\\n'); return 3").value == 3
        assert "still running" in attempt(launcher, "while True: pass", seconds=0.2).stopped


def test_where_it_cannot_confine_it_refuses(tmp_path, monkeypatch):
    site = tmp_path / "site-packages"
    site.mkdir()
    # To every new Python, this machine now looks like one without libseccomp.
    (site / "sitecustomize.py").write_text(
        "import ctypes\nreal = ctypes.CDLL\n"
        "ctypes.CDLL = lambda name, **k: real(name and name.replace('seccomp', 'absent'), **k)"
    )
    monkeypatch.syspath_prepend(site)
    refusal = pytest.raises(Problem, match=r"cannot be confined here: \w.*--unconfined")
    with Launcher(make_policy("always", [])) as launcher, refusal:
        attempt(launcher, "return 1")


@linux_only
@pytest.mark.parametrize("how", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_stopped_halfway_it_leaves_nothing(sample_handout, tmp_path, how):
    master = sample.master()
    master.cells[4].source = master.cells[4].source.replace("seconds=0.5", "seconds=600")
    sample.save(master, tmp_path / "master.ipynb")
    body = "open('started', 'w').close()\nwhile True:\n    pass"
    sample.save(sample.student(sample_handout, spread=body), tmp_path / "a.ipynb")
    (scratch := tmp_path / "scratch").mkdir()
    command = [sys.executable, "-m", "firstfit", "grade", "master.ipynb", "a.ipynb", "--out", "out"]
    grader = subprocess.Popen(
        command,
        cwd=tmp_path,
        env=os.environ | {"TMPDIR": str(scratch)},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    try:
        assert wait_until(lambda: any("started" in files for _, _, files in os.walk(scratch)))
        family = [one.pid for one in psutil.Process(grader.pid).children(recursive=True)]
    finally:
        grader.send_signal(getattr(signal, how))
    assert grader.wait(60) != 0
    assert len(family) == 2
    assert wait_until(lambda: not any(map(alive, family)) and not any(scratch.iterdir()))
    assert not Path(tmp_path, "out").exists()
    sample.save(sample.student(sample_handout), tmp_path / "a.ipynb")
    rows = sample.grade(tmp_path / "master.ipynb", tmp_path / "a.ipynb", tmp_path / "out")[1]
    assert rows["a"]["auto_points"] == "8"


def alive(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()
