"""A lecture as a PDF, printed by an installed browser through its DevTools protocol."""

import asyncio
import base64
import json
import os
import subprocess
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any

from tornado.websocket import WebSocketClientConnection, websocket_connect

from firstfit.browser import HOW_TO_GET_ONE, find_browser
from firstfit.notebook_files import replace_file
from firstfit.problem import Problem
from firstfit.slides.server import run, serving

_PATIENCE = 600  # seconds
_FLAGS = [
    "--headless",
    "--remote-debugging-port=0",
    "--window-size=1280,720",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-sync",
    "--no-first-run",
    "--no-proxy-server",
    "--use-mock-keychain",
]


def write_handout(notebook: Path, pdf: Path) -> None:
    if (browser := find_browser()) is None:
        raise Problem(f"A handout is printed by a browser, and none was found. {HOW_TO_GET_ONE}")
    if pdf.suffix.lower() != ".pdf" or pdf.is_dir():
        raise Problem(f"Name the handout's file with .pdf at its end, unlike {pdf}.")
    if not pdf.absolute().parent.is_dir():
        raise Problem(f"There is no folder {pdf.absolute().parent} for the handout.")

    async def handout() -> None:
        async with serving(notebook, None) as addresses, _tab(browser) as tab:
            content = await asyncio.wait_for(_print(tab, addresses.lasting), _PATIENCE)
        try:
            replace_file(pdf, content)
        except OSError as error:
            raise Problem(f"{pdf} cannot be written: {error.strerror}.") from None

    try:
        run(handout())
    except TimeoutError:
        raise Problem(f"The slides were not ready after {_PATIENCE // 60} minutes.") from None


class _Tab:
    def __init__(self, socket: WebSocketClientConnection) -> None:
        self.socket = socket
        self.session: dict[str, str] = {}

    async def call(self, method: str, **params: Any) -> dict[str, Any]:
        request = {"id": 1, "method": method, "params": params} | self.session
        await self.socket.write_message(json.dumps(request))
        while message := await self.socket.read_message():
            reply = json.loads(message)
            if "error" in reply:
                raise Problem(f"The browser could not print: {reply['error']['message']}.")
            if "id" in reply:  # the rest are events
                return reply["result"]
        raise Problem("The browser stopped before it had printed the handout.")

    async def evaluate(self, expression: str) -> Any:
        reply = await self.call("Runtime.evaluate", expression=expression, awaitPromise=True)
        if "exceptionDetails" in reply:
            raise Problem(f"The slides could not be laid out: {reply['result'].get('description')}")
        return reply["result"].get("value")


async def _print(tab: _Tab, address: str) -> bytes:
    await tab.call("Page.navigate", url=address)
    while (state := await tab.evaluate("document.body?.dataset.state")) != "ready":
        if state == "stopped":
            raise Problem("The kernel stopped while it ran the notebook, so there is no handout.")
        await asyncio.sleep(0.1)
    await tab.evaluate("deck.layOutHandout()")
    printed = await tab.call(
        "Page.printToPDF", preferCSSPageSize=True, printBackground=True, generateTaggedPDF=True
    )
    return base64.b64decode(printed["data"])


@asynccontextmanager
async def _tab(browser: str) -> AsyncIterator[_Tab]:
    # Ubuntu's Chromium is a snap, which has its own /tmp and sees no hidden folder.
    parent = Path.home() if Path("/snap/bin/chromium").exists() else None
    with tempfile.TemporaryDirectory(dir=parent, ignore_cleanup_errors=True) as profile:
        as_root = hasattr(os, "geteuid") and os.geteuid() == 0  # where the sandbox will not start
        process = subprocess.Popen(
            [browser, *_FLAGS, f"--user-data-dir={profile}", *["--no-sandbox"] * as_root],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        try:
            address = await _devtools_address(process, Path(profile, "DevToolsActivePort"))
            tab = _Tab(await websocket_connect(address, max_message_size=2**30))
            target = await tab.call("Target.createTarget", url="about:blank")
            tab.session = await tab.call("Target.attachToTarget", flatten=True, **target)
            yield tab
            tab.session = {}
            with suppress(Problem, subprocess.TimeoutExpired):  # it may close before it replies
                await tab.call("Browser.close")
                process.wait(5)
        finally:
            process.terminate()
            process.wait()


async def _devtools_address(process: subprocess.Popen[bytes], file: Path) -> str:
    for _ in range(1200):
        with suppress(OSError, ValueError):  # not written yet
            port, path = file.read_text("ascii").split()
            return f"ws://127.0.0.1:{port}{path}"
        if process.poll() is not None:
            break
        await asyncio.sleep(0.05)
    raise Problem(f"The browser would not start. {HOW_TO_GET_ONE}")
