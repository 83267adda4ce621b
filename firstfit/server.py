"""JupyterLab, set up for a learner."""

import secrets
import warnings
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

import zmq
from jupyterlab.labapp import LabApp

from firstfit.copies import STATE_FOLDER
from firstfit.lessons import bundled_lessons
from firstfit.saving import save_demos_as_pictures


def serve(folder: Path, *, browser: bool, port: int | None) -> None:
    """Serve `folder` until Ctrl+C."""
    # JupyterLab notes here which tabs are open. Until it has, start at the first lesson.
    workspaces = folder / STATE_FOLDER / "workspaces"
    page = "/lab"
    if not any(workspaces.glob("*")) and (lessons := bundled_lessons()):
        page += f"/tree/{quote(lessons[0].name)}"
    token = secrets.token_hex(24)
    # These outrank Jupyter's configuration files, so an old one cannot open the server up.
    settings = {
        "ServerApp.ip": "127.0.0.1",
        "IdentityProvider.token": token,
        "ServerApp.root_dir": folder,
        "ServerApp.open_browser": browser,
        "ServerApp.allow_root": True,
        "ServerApp.answer_yes": True,
        "ServerApp.kernel_spec_manager_class": "firstfit.kernels.OwnKernelSpecs",
        "MappingKernelManager.transport_encryption": "auto" if zmq.has("curve") else "disabled",
        "ServerApp.log_level": "ERROR",
        "LabApp.log_level": "ERROR",
        "LabApp.default_url": page,
        "LabApp.workspaces_dir": workspaces,
        "LabApp.extension_manager": "readonly",
    }
    if port is not None:
        settings |= {"ServerApp.port": port, "ServerApp.port_retries": 0}
    with warnings.catch_warnings(record=True):  # Jupyter's parts warn about each other
        server = LabApp.initialize_server([f"--{name}={value}" for name, value in settings.items()])
    save_demos_as_pictures(server)  # even where the extension is not enabled; twice does no harm
    server.web_app.settings["page_config_hook"] = _without_pop_ups
    print(
        f"Your lessons are in {folder}\n"
        f"{'If no browser opens, go' if browser else 'Go'} to this address:\n\n"
        f"    {server.connection_url.rstrip('/')}{page}?token={token}\n\n"
        "Leave this window open while you work. To stop, save your work and press Ctrl+C here.",
        flush=True,
    )
    with suppress(KeyboardInterrupt):
        server.start()


def _without_pop_ups(_handler: object, page_config: dict[str, Any]) -> dict[str, Any]:
    """No offer of Jupyter's news, no check for updates, no suggestion to rebuild JupyterLab."""
    announcements = "@jupyterlab/apputils-extension:announcements"
    disabled = [*page_config.get("disabledExtensions", []), announcements]
    return page_config | {"disabledExtensions": disabled, "buildCheck": False}
