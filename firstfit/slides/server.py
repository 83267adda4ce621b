"""Voilà, set up for a lecture: our page, on loopback, behind a token."""

import asyncio
import logging
import secrets
import signal
import sys
import tempfile
import threading
import webbrowser
from collections.abc import AsyncIterator, Coroutine
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import zmq
from jupyter_server.base.handlers import JupyterHandler
from nbformat import NotebookNode
from tornado import web
from tornado.httpserver import HTTPServer
from tornado.netutil import bind_sockets
from tornado.websocket import WebSocketHandler
from traitlets.config import Config
from voila.app import Voila
from voila.configuration import VoilaConfiguration
from voila.static_file_handler import AllowListFileHandler

from firstfit.kernels import OwnKernelSpecs
from firstfit.lessons import bundled_lessons
from firstfit.problem import Problem
from firstfit.slides.deck import slides_of

_PAGE = str(Path(__file__).parent / "page")
_WIDGET_EXTENSIONS = [
    "@jupyter-widgets/jupyterlab-manager",
    "@voila-dashboards/widgets-manager8",
    "anywidget",
]
# Voilà starts once the page has loaded, so on a failing network one remote picture would hang it.
_ONLY_THIS_SERVER = (
    "default-src 'self' ws://{host} data: blob: 'unsafe-inline' 'unsafe-eval'; "
    "frame-ancestors 'self'"
)


@dataclass(frozen=True)
class Addresses:
    lasting: str
    once: str  # for a browser's command line, which other users of the machine can read


def present(notebook: Path, *, browser: bool, port: int | None) -> None:
    """Serve the lecture until Ctrl+C."""

    async def lecture() -> None:
        async with serving(notebook, port) as addresses:
            print(
                f"{'If no browser opens, go' if browser else 'Go'} to this address:\n\n"
                f"    {addresses.lasting}\n\n"
                "Press ? there for the keys. To stop, press Ctrl+C here.",
                flush=True,
            )
            if browser:
                threading.Thread(target=webbrowser.open, args=[addresses.once], daemon=True).start()
            while True:  # on Windows, Ctrl+C is noticed only when the loop wakes
                await asyncio.sleep(0.5)

    with suppress(KeyboardInterrupt):
        run(lecture())


def run(work: Coroutine[Any, Any, None]) -> None:
    """Run in the kind of loop that ZeroMQ needs. Being told to end counts as Ctrl+C."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
        runner.run(work)


@asynccontextmanager
async def serving(notebook: Path, port: int | None) -> AsyncIterator[Addresses]:
    """Each visit to the page reads the notebook afresh, and runs it in a kernel of its own."""
    try:
        sockets = bind_sockets(port or 0, "127.0.0.1")
    except OSError as error:
        raise Problem(f"Port {port} cannot be used: {error.strerror}. Leave out --port.") from None
    host = f"127.0.0.1:{sockets[0].getsockname()[1]}"
    token, ticket = secrets.token_hex(24), secrets.token_hex(24)
    address = f"http://{host}/?token={token}"
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        voila = _voila(notebook, token, folder)
        settings = voila.init_settings() | {
            "allow_remote_access": False,
            "headers": {"Content-Security-Policy": _ONLY_THIS_SERVER.format(host=host)},
        }
        handlers: list[Any] = [
            (r"/lifeline/([\w-]+)", _Lifeline),
            (f"/enter/{ticket}", _Ticket, {"unused": [address]}),
            *(
                (route, _Pictures if handler is AllowListFileHandler else handler, *rest)
                for route, handler, *rest in voila.init_handlers()
            ),
        ]
        application = web.Application(handlers, **settings)
        server = HTTPServer(application)
        server.add_sockets(sockets)
        try:
            yield Addresses(address, f"http://{host}/enter/{ticket}")
        finally:
            server.stop()
            application.settings["ending"] = True
            logging.disable()  # whatever is cut short now would complain
            await voila.kernel_manager.shutdown_all(now=True)


def _voila(notebook: Path, token: str, folder: str) -> Voila:
    """Voilà without its `initialize`, which would obey any voila.json that it found."""
    config = Config()
    config.VoilaConfiguration = Config(
        kernel_spec_manager_class=OwnKernelSpecs,
        allow_template_override="NO",
        allow_theme_override="NO",
        show_tracebacks=True,
    )
    if notebook in bundled_lessons():  # other extensions, such as plotly's, take seconds to load
        config.VoilaConfiguration.extension_allowlist = _WIDGET_EXTENSIONS
    config.VoilaExecutor = Config(allow_errors=True, coalesce_streams=True, on_cell_error=_report)
    config.VoilaExporter.filters = {"slides_of": slides_of}
    config.KernelManager.autorestart = False  # a new kernel would know nothing of the demos
    config.MappingKernelManager.transport_encryption = "auto" if zmq.has("curve") else "disabled"
    config.ContentsManager.allow_hidden = True
    voila = Voila(config=config, notebook_path=str(notebook), token=token, log_level="CRITICAL")
    logging.getLogger("tornado").setLevel(logging.CRITICAL)
    voila.voila_configuration = VoilaConfiguration(parent=voila)
    voila.connection_dir = folder
    voila.setup_template_dirs()
    voila.template_paths.insert(0, _PAGE)
    voila.static_paths.insert(0, _PAGE)
    return voila


def _report(cell: NotebookNode, cell_index: int, execute_reply: dict[str, Any]) -> None:
    """A skipped cell has no slide on which to show its error."""
    error = execute_reply["content"]
    print(f"Cell {cell_index + 1} raised {error['ename']}: {error['evalue']}", file=sys.stderr)


class _Lifeline(WebSocketHandler, JupyterHandler):  # type: ignore[misc]
    """Ties a page to its kernel: the page hears if the kernel dies, and it ends with the page."""

    @web.authenticated
    def get(self, kernel: str) -> Any:  # type: ignore[override]
        return super().get(kernel)

    def open(self, *path: str, **_: str) -> None:
        self.watching = asyncio.create_task(self._watch(self.kernel_manager, *path))

    async def _watch(self, kernels: Any, kernel: str) -> None:
        while kernel in kernels and await kernels.get_kernel(kernel).is_alive():
            if self.ws_connection is None:
                await kernels.shutdown_kernel(kernel, now=True)
            await asyncio.sleep(0.5)
        self.close(reason="server" if self.settings.get("ending") else "kernel", code=1000)


class _Ticket(web.RequestHandler):
    def initialize(self, unused: list[str]) -> None:
        self.unused = unused

    def get(self) -> None:
        self.redirect(self.unused.pop() if self.unused else "/")


class _Pictures(AllowListFileHandler, JupyterHandler):
    """Voilà would serve the pictures in the notebook's folder without asking for the token."""

    @web.authenticated
    def get(self, path: str, include_body: bool = True) -> Any:
        return super().get(path, include_body)
