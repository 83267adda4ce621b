"""The parent's hold on a child: it starts one, puts requests to it, times it and ends it."""

import json
import os
import pickle
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, Any

import psutil

from firstfit.grading.runner.policy import DISK, MEMORY, Policy, environment
from firstfit.problem import Problem

FORKS = sys.platform == "linux"
LONGEST_REPLY = 8 * 2**20
TICK = 0.05
WALL_FACTOR, WALL_SECONDS = 30, 60
OUT_OF_MEMORY = f"ran out of memory (the limit is {MEMORY // 2**30} GB)"


class Ended(Exception):
    """The child is dead. The message completes a sentence about the code that it was running."""


class Starved(Ended):
    """The wall clock ran out first, which may be the fault of a busy machine."""


class Child:
    def __init__(
        self, requests: IO[bytes], replies: IO[bytes], folder: Path, stopping: threading.Event
    ) -> None:
        self.requests, self.replies = requests, replies
        self.folder, self.stopping = folder, stopping
        self.process: psutil.Process | None = None
        self.spent = 0.0  # CPU seconds, when the last request was answered
        self.request: tuple[float, float] | None = None  # its limit, and when it was put
        self.asleep = self.took = 0.0  # seconds of that request: blocked, and used
        self.verdict: Ended | None = None
        self.lock, self.finished = threading.Lock(), threading.Event()

    def ask(self, seconds: float, *request: Any) -> dict[str, Any]:
        """Put a request that may take so many seconds of CPU time, or raise Ended."""
        with self.lock:
            self.request, self.asleep = (seconds, time.monotonic()), 0.0
        reply = None
        with suppress(OSError, ValueError, RecursionError):
            self.requests.write(pickle.dumps(request))
            self.requests.flush()
            reply = json.loads(self.replies.readline(LONGEST_REPLY))
        with self.lock:
            self.request, before = None, self.spent
            self.spent = self._cpu()
            self.took = max(self.spent - before, self.asleep)
        if self.stopping.is_set():
            raise CancelledError
        if self.verdict:
            raise self.verdict
        if self.spent - before > seconds:  # whether the watcher saw it in time must not matter
            raise _too_slow(seconds)
        if not isinstance(reply, dict):
            raise Ended("crashed Python, or made it quit")
        if "MemoryError" in str(reply.get("error")).partition(":")[0]:
            raise Ended(OUT_OF_MEMORY)  # what it took may still be held
        return reply

    def watch(self) -> None:
        last = -1.0
        while not self.finished.wait(TICK):
            with self.lock, suppress(psutil.Error):
                if not (self.process and self.request):
                    continue
                (seconds, began), cpu = self.request, self._cpu()
                # Code that is blocked need not be waited for as long as code that lacks a core.
                if cpu == last and self.process.status() == psutil.STATUS_SLEEPING:
                    self.asleep += TICK
                last = cpu
                late = time.monotonic() - began > WALL_FACTOR * seconds + WALL_SECONDS
                if cpu - self.spent > seconds or self.stopping.is_set():
                    self.verdict = _too_slow(seconds)
                elif self.process.memory_info().rss > MEMORY:
                    self.verdict = Ended(OUT_OF_MEMORY)
                elif _overfull(self.folder):
                    self.verdict = Ended(f"wrote more than {DISK // 2**20} MB of files")
                elif late or self.asleep > seconds:
                    self.verdict = Starved(str(_too_slow(seconds)))
                if self.verdict:
                    return self.kill()

    def kill(self) -> None:
        if self.process:
            with suppress(OSError, psutil.Error):
                if sys.platform != "win32" and self.process.is_running():
                    os.killpg(self.process.pid, signal.SIGKILL)
                self.process.kill()

    def _cpu(self) -> float:
        with suppress(psutil.Error):
            if self.process:
                return float(sum(self.process.cpu_times()[:2]))
        return self.spent


class Launcher:
    """Starts one child at a time, each in a new folder. Use it in a `with` statement."""

    def __init__(self, policy: Policy, stopping: threading.Event | None = None) -> None:
        self.policy, self.stopping = policy, stopping or threading.Event()

    def __enter__(self) -> "Launcher":
        with ExitStack() as stack:
            self.home = Path(tempfile.mkdtemp(prefix="firstfit-"))
            stack.callback(_remove, self.home)
            if self.policy.user is not None:
                self.home.chmod(0o711)
            if FORKS:
                self.control, theirs = socket.socketpair()
                with theirs:
                    number = theirs.fileno()
                    server = self._python("server", number, subprocess.DEVNULL, pass_fds=[number])
                stack.callback(server.wait)
                stack.enter_context(self.control)
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *raised: object) -> None:
        self._stack.close()

    @contextmanager
    def child(self, files: Mapping[str, bytes]) -> Iterator[Child]:
        """A child that has shut itself in, with these files in its folder."""
        with ExitStack() as stack:
            folder = Path(tempfile.mkdtemp(dir=self.home))
            stack.callback(_remove, folder)
            for name, content in files.items():
                with suppress(OSError):  # such as con.py on Windows
                    (folder / name).write_bytes(content)
            child = Child(*self._pipes(stack), folder, self.stopping)
            try:
                entered = child.ask(float("inf"), "enter", str(folder), self.policy)
            except Ended:
                raise Problem("Python could not be started to run the notebooks.") from None
            child.process = psutil.Process(entered["pid"])
            stack.callback(child.kill)
            if entered["faults"] and self.policy.confine == "always":
                raise Problem(
                    f"Students' code cannot be confined here: {'; '.join(entered['faults'])}. "
                    "It could read and change your files, and use the network. Mark on a Linux "
                    "machine that can, or accept that risk with --unconfined."
                )
            watcher = threading.Thread(target=child.watch, daemon=True)
            watcher.start()
            stack.callback(watcher.join)
            stack.callback(child.finished.set)
            yield child

    def _pipes(self, stack: ExitStack) -> tuple[IO[bytes], IO[bytes]]:
        if FORKS:
            (their_in, our_out), (our_in, their_out) = os.pipe(), os.pipe()
            with suppress(OSError):  # a dead server shows as a child that never answers
                socket.send_fds(self.control, [b"."], [their_in, their_out])
            os.close(their_in)
            os.close(their_out)
            pipes: Any = os.fdopen(our_out, "wb"), os.fdopen(our_in, "rb")
        else:
            started = self._python("child", os.getpid(), subprocess.PIPE)
            stack.callback(started.wait)
            pipes = started.stdin, started.stdout
        for pipe in pipes:
            stack.callback(_close, pipe)
        return pipes

    def _python(self, role: str, number: int, pipe: int, **options: Any) -> subprocess.Popen[bytes]:
        # In a group of its own, Ctrl+C does not reach it, and cannot pass for a student's crash.
        return subprocess.Popen(
            [sys.executable, "-P", "-m", __package__, role, str(number)],
            stdin=pipe,
            stdout=pipe,
            cwd=self.home,
            env=environment(),
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            **options,
        )


def _too_slow(seconds: float) -> Ended:
    return Ended(f"was still running after {seconds:g} s")


def _overfull(folder: Path) -> bool:
    size = 0
    with suppress(OSError, RecursionError):
        for path in folder.rglob("*"):
            if (size := size + max(path.lstat().st_size, 2**16)) >= DISK:
                return True
    return False


def _close(pipe: IO[bytes]) -> None:
    with suppress(OSError):
        pipe.close()


def _remove(folder: Path) -> None:
    with suppress(RecursionError):
        shutil.rmtree(folder, ignore_errors=True)
