"""`firstfit lab`, on a machine whose Jupyter set-up would get in its way."""

import json
import os
import signal
import sys
from urllib.error import HTTPError
from urllib.request import urlopen

import nbformat
import psutil
import pytest
from playwright.sync_api import expect

from firstfit.lessons import bundled_lessons
from tests.harness.lab import PATIENCE, open_notebook, run_all, running_lab, save, write_notebook

OLD_SETTINGS = {
    "ServerApp.ip": "127.0.0.2",
    "ServerApp.token": "",
    "NotebookApp.token": "",
    "IdentityProvider.token": "",
    "ServerApp.jpserver_extensions": {"firstfit.saving": False},
}


@pytest.fixture(scope="module")
def lab(tmp_path_factory, stray_kernel):
    folder = tmp_path_factory.mktemp("lab") / "mes leçons"
    with running_lab(folder, OLD_SETTINGS, stray_kernel) as running:
        yield running


@pytest.fixture
def page(browser):
    with browser.new_page() as opened:
        opened.set_default_timeout(PATIENCE * 1000)
        yield opened


def printed_address(lab):
    return next(word for word in lab.log.read_text("utf-8", "replace").split() if "token=" in word)


def test_it_listens_on_loopback_behind_a_token(lab):
    sockets = psutil.Process(lab.pid).net_connections()
    assert {s.laddr.ip for s in sockets if s.status == psutil.CONN_LISTEN} == {"127.0.0.1"}
    with pytest.raises(HTTPError, match="403"):
        urlopen(f"{lab.url}api/contents")
    with urlopen(f"{lab.url}api/contents?token={lab.token}") as response:
        listed = {entry["name"] for entry in json.load(response)["content"]}
    assert {lesson.name for lesson in bundled_lessons()} <= listed


def test_the_printed_address_opens_the_first_lesson_and_calls_nobody(lab, page):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(printed_address(lab))
    first = bundled_lessons()[0].name
    page.wait_for_function(
        "n => window.jupyterapp?.shell.currentWidget?.context?.path === n", arg=first
    )
    assert page.evaluate(
        "jupyterapp.shell.currentWidget.context.ready.then(() => "
        "[...jupyterapp.shell.currentWidget.model.cells].every(c => c.type != 'code' || c.trusted))"
    )
    assert not page.evaluate("jupyterapp.hasPlugin('@jupyterlab/apputils-extension:announcements')")
    assert all(url.startswith((lab.url, "data:", "blob:")) for url in requests)


def test_a_saved_demo_is_a_picture_with_alt_text_the_next_day(lab, page, demo_source, tmp_path):
    path = write_notebook(lab.folder / "mine.ipynb", ["import sys; print(sys.prefix)", demo_source])
    open_notebook(page, lab, path.name)
    run_all(page)
    page.wait_for_selector(".firstfit-picture[data-state=ready]")
    save(page)
    assert page.locator(".firstfit-demo").count() == 1
    assert nbformat.read(path, 4).cells[0].outputs[0].text.strip() == sys.prefix

    # Another server, which does not trust the notebook and never met its kernel.
    (tmp_path / path.name).write_bytes(path.read_bytes())
    with running_lab(tmp_path) as tomorrow:
        open_notebook(page, tomorrow, path.name)
        picture = page.get_by_alt_text('A "rising" line, <b> & all')
        expect(picture).to_be_visible(timeout=PATIENCE * 1000)
        assert picture.evaluate("image => image.naturalWidth") > 0
        expect(page.get_by_text("model not found")).to_have_count(0)
        expect(page.get_by_text("official Jupyter news")).to_have_count(0)


def test_a_port_in_use_is_named(lab, tmp_path, firstfit):
    home = dict.fromkeys(["HOME", "USERPROFILE", "JUPYTER_DATA_DIR"], str(tmp_path))
    code, said = firstfit(
        "--no-browser", "--port", lab.port, env=os.environ | home, timeout=PATIENCE
    )
    assert code == 1 and f"port {lab.port} is not available" in said
    assert (tmp_path / "firstfit-lessons").is_dir()


def test_doctor_asks_the_running_server(lab, firstfit, tmp_path):
    runtime = {"JUPYTER_RUNTIME_DIR": str(lab.log.parent / "runtime")}
    code, said = firstfit("doctor", tmp_path, env=os.environ | runtime)
    assert (code, "FAULT" in said) == (0, False)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows sends Ctrl+C to a whole console")
def test_ctrl_c_stops_it_cleanly_and_it_resumes_the_next_time(tmp_path):
    (tmp_path / ".firstfit/workspaces").mkdir(parents=True)
    (tmp_path / ".firstfit/workspaces/default.jupyterlab-workspace").write_text("{}")
    with running_lab(tmp_path) as lab:
        urlopen(f"{lab.url}api/kernels?token={lab.token}", data=b"{}").close()
        assert "/lab?token=" in printed_address(lab)
        server = psutil.Process(lab.pid)
        family = [server, *server.children(recursive=True)]
        server.send_signal(signal.SIGINT)
        _, alive = psutil.wait_procs(family, timeout=PATIENCE)
        assert len(family) > 1 and alive == []
        assert "Traceback" not in lab.log.read_text("utf-8")
