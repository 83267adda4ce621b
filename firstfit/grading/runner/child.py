"""The process that runs one submission: it shuts itself in, then does as its parent asks.

Requests arrive as pickles, since the parent is trusted. Replies leave as lines of JSON, since this
process is not.
"""

import json
import os
import pickle
import sys
import time
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

from firstfit.grading.runner import confine
from firstfit.grading.runner.policy import DISK, MEMORY, PACKAGES, Policy
from firstfit.grading.runner.session import Session

_STARTS_A_PROCESS = {
    *("os.exec", "os.fork", "os.forkpty", "os.posix_spawn", "os.spawn", "os.startfile"),
    *("os.system", "subprocess.Popen", "_winapi.CreateProcess"),
}


def preload() -> None:
    """Import what most answers use. Once confined, a clone's packages could not be found."""
    for name in (*PACKAGES, "cloudpickle", "numpy.linalg", "numpy.ma", "numpy.random"):
        import_module(name)


def serve(requests_from: int, replies_to: int) -> None:
    requests, replies = os.fdopen(requests_from, "rb"), os.fdopen(replies_to, "wb")
    nothing = os.open(os.devnull, os.O_RDWR)
    for standard in (0, 1, 2):
        os.dup2(nothing, standard)
    session, encode, receive = Session(), json.JSONEncoder().encode, pickle.load
    while True:
        action, *arguments = receive(requests)
        reply = _enter(*arguments) if action == "enter" else getattr(session, action)(*arguments)
        replies.write(encode(reply).encode() + b"\n")
        replies.flush()


def _enter(folder: str, policy: Policy) -> dict[str, Any]:
    os.chdir(folder)
    sys.argv[:] = [""]
    sys.dont_write_bytecode = True
    os.environ.update(dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR", "MPLCONFIGDIR"], folder))
    time.sleep = lambda seconds: None  # waiting changes no result
    faults = _confine(folder, policy)
    sys.addaudithook(_refuse_processes)
    # Only now, so that nothing of the student's can be imported before the child is shut in.
    # As in Jupyter, a student's own module comes first, even if it is named like ours.
    sys.path.insert(0, folder)
    if Path("helpers.py").exists():
        sys.modules.pop("helpers", None)
    return {"pid": os.getpid(), "faults": faults}


def _confine(folder: str, policy: Policy) -> list[str]:
    """Apply as much of a policy as this system can, and say what it could not."""
    if sys.platform != "linux":
        return ["only Linux can confine it"]
    import resource

    limits = {resource.RLIMIT_AS: MEMORY, resource.RLIMIT_FSIZE: DISK, resource.RLIMIT_CORE: 0}
    for kind, most in limits.items():
        with suppress(ValueError):  # a lower limit is in force already
            resource.setrlimit(kind, (most, most))
    if policy.user is not None:
        os.chown(folder, policy.user, policy.user)
        os.setgroups([])
        os.setgid(policy.user)
        os.setuid(policy.user)
    confine.die_with_parent()
    faults = []
    steps = [
        lambda: confine.restrict_files(folder, policy.readable, policy.listable),
        confine.restrict_calls,
    ]
    for step in steps if policy.confine != "never" else ():
        try:
            step()
        except OSError as error:
            faults.append(str(error))
    return faults


def _refuse_processes(event: str, arguments: tuple[Any, ...]) -> None:
    """Stops accidents where nothing confines the code, and so gives the same marks everywhere."""
    if event in _STARTS_A_PROCESS:
        raise PermissionError("a notebook may not start a process while it is being marked")
