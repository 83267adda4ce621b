"""JupyterLab, set up for a learner."""

import secrets
from pathlib import Path
from urllib.parse import quote

from jupyterlab.labapp import LabApp


def serve(folder: Path, lesson: str | None, *, browser: bool, port: int | None) -> None:
    """Serve `folder` until Ctrl+C. With no `lesson`, the learner finds what they left open."""
    page = f"/lab/tree/{quote(lesson)}" if lesson else "/lab"
    token = secrets.token_hex(24)
    # Jupyter's configuration files cannot override these, so none of them can open the server up.
    settings = {
        "ServerApp.ip": "127.0.0.1",
        "IdentityProvider.token": token,
        "ServerApp.root_dir": folder,
        "ServerApp.open_browser": browser,
        "ServerApp.allow_root": True,
        "ServerApp.answer_yes": True,
        "ServerApp.log_level": "ERROR",
        "ServerApp.kernel_spec_manager_class": "firstfit.kernels.OwnKernelSpecs",
        "LabApp.default_url": page,
        "LabApp.news_url": None,
        "LabApp.check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
    }
    if port is not None:
        settings["ServerApp.port"] = port
    server = LabApp.initialize_server([f"--{name}={value}" for name, value in settings.items()])
    print(f"{server.connection_url.rstrip('/')}{page}?token={token}", flush=True)
    server.start()
