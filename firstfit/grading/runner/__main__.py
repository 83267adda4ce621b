"""Starts children. It never sees a master or a submission, so none can be found in its memory.

Given a socket, it is a fork server. Without one it becomes a single child, for macOS and Windows,
where a fork is unsafe or missing.
"""

import os
import shutil
import signal
import socket
import sys
import threading
from contextlib import suppress
from pathlib import Path

from firstfit.grading.runner import child, confine


def fork_on_request(control: socket.socket) -> None:
    """Fork for each pair of pipes that arrives. When the grader is gone, leave nothing behind."""
    with suppress(OSError):  # each child reports this for itself
        confine.seccomp_filter()
    last = 0
    while True:
        pipes = socket.recv_fds(control, 1, 2)[1]
        if last:  # reaped only now, so that its id was never free while the grader might use it
            with suppress(ProcessLookupError):
                os.killpg(last, signal.SIGKILL)
            os.kill(last, signal.SIGKILL)
            os.waitpid(last, 0)
        if not pipes:
            return shutil.rmtree(Path.cwd(), ignore_errors=True)
        if (last := os.fork()) == 0:
            try:
                control.close()
                os.setsid()
                child.serve(*pipes)
            finally:
                os._exit(1)
        for pipe in pipes:
            os.close(pipe)


def exit_after(grader: int) -> None:
    import psutil

    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(grader)
        while process.is_running():
            threading.Event().wait(0.5)
    os._exit(1)


if __name__ == "__main__":
    role, number = sys.argv[1], int(sys.argv[2])
    child.preload()
    if role == "server":
        fork_on_request(socket.socket(fileno=number))
    else:
        threading.Thread(target=exit_after, args=[number], daemon=True).start()
        child.serve(os.dup(0), os.dup(1))
