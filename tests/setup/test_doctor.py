import json
import os
import sys

import pytest

from firstfit import diagnosis
from tests.harness.lab import running_lab


@pytest.fixture(autouse=True)
def private_jupyter(tmp_path, monkeypatch):
    for name in ("CONFIG", "DATA", "RUNTIME"):
        monkeypatch.setenv(f"JUPYTER_{name}_DIR", str(tmp_path / name))
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))


def test_a_learners_own_helpers_is_named(tmp_path, firstfit):
    (tmp_path / "firstfit-lessons").mkdir()
    (tmp_path / "firstfit-lessons/helpers.py").write_text("raise SystemExit('must not be run')")
    code, said = firstfit("doctor")
    assert code == 1 and said.count("FAULT") == 1
    assert "helpers.py hides the `helpers`" in said and "my_helpers.py" in said


def test_only_what_python_would_import_hides_a_package(tmp_path):
    (tmp_path / "helpers").mkdir()
    assert list(diagnosis.hiding_faults(tmp_path)) == []
    (tmp_path / "helpers/__init__.py").touch()
    (tmp_path / "numpy.py").touch()
    helpers, numpy = diagnosis.hiding_faults(tmp_path)
    assert "my_helpers and" in helpers and "my_numpy.py" in numpy


def test_helpers_on_the_python_path_is_named(tmp_path, firstfit):
    (tmp_path / "helpers.py").touch()
    code, said = firstfit("doctor", env=os.environ | {"PYTHONPATH": str(tmp_path)}, cwd=sys.prefix)
    assert code == 1 and "take its folder off PYTHONPATH" in said


def test_an_old_package_is_named(tmp_path, monkeypatch):
    (tmp_path / "ipywidgets-7.6.dist-info").mkdir()
    (tmp_path / "ipywidgets-7.6.dist-info/METADATA").write_text("Name: ipywidgets\nVersion: 7.6")
    monkeypatch.syspath_prepend(tmp_path)
    (fault,) = diagnosis.package_faults()
    assert "ipywidgets 7.6 is too old" in fault


def test_a_disabled_extension_is_named(tmp_path):
    settings = tmp_path / "CONFIG/labconfig/page_config.json"
    settings.parent.mkdir(parents=True)
    settings.write_text(json.dumps({"disabledExtensions": {"anywidget": True}}))
    (fault,) = diagnosis.extension_faults()
    assert "jupyter labextension enable anywidget" in fault


def test_a_kernel_from_another_environment_is_named(stray_kernel, monkeypatch):
    monkeypatch.setenv("JUPYTER_PATH", stray_kernel["JUPYTER_PATH"])
    (fault,) = diagnosis.kernel_faults()
    assert "different environment" in fault and "other, but" in fault and "firstfit lab" in fault


def test_a_running_server_without_widgets_or_our_kernel(tmp_path, stray_kernel, monkeypatch):
    plain = (sys.executable, "-m", "jupyterlab")
    with running_lab(tmp_path, {"LabApp.labextensions_path": []}, stray_kernel, plain) as lab:
        monkeypatch.setenv("JUPYTER_RUNTIME_DIR", str(lab.log.parent / "runtime"))
        manager, anywidget, kernel = diagnosis.server_faults()
    assert lab.url in manager and "install jupyterlab_widgets" in manager
    assert "install anywidget in the server's environment" in anywidget
    assert "different environment" in kernel
