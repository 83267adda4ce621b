"""What students' code may do: its limits, and the parts of the disk that it may read."""

import os
import sys
import sysconfig
from collections.abc import Iterable
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

MEMORY = 2 * 2**30
DISK = 256 * 2**20
PACKAGES = ("firstfit", "helpers")
_SYSTEM = "/lib /lib64 /usr/lib /usr/lib64 /usr/share/zoneinfo /etc/ld.so.cache /dev/urandom"


@dataclass(frozen=True)
class Policy:
    confine: Literal["always", "if possible", "never"]
    readable: tuple[str, ...] = ()
    listable: tuple[str, ...] = ()  # folders whose names may be seen, but not their files
    user: int | None = None  # whom to become, when started as root


def make_policy(
    confine: Literal["always", "if possible", "never"],
    secrets: Iterable[Path],
    user: int | None = None,
) -> Policy:
    """Allow Python and its libraries to be read, less any secret that lies among them."""
    hidden = {path.resolve() for path in secrets}
    waiting = [
        *map(Path, _SYSTEM.split()),
        *(Path(path) for path in os.environ.get("LD_LIBRARY_PATH", "").split(":") if path[1:]),
        Path(sys.base_prefix, "lib"),
        Path(sysconfig.get_path("stdlib")),
        *_site_folders(),
        *package_folders(),
    ]
    readable, listable = set(), set()
    while waiting:
        path = waiting.pop().resolve()
        if path in hidden or not path.exists():
            continue
        if any(path in secret.parents for secret in hidden):
            # Landlock cannot make an exception, so name everything around the secret instead.
            listable.add(str(path))
            waiting += [child for child in path.iterdir() if not child.is_symlink()]
        else:
            readable.add(str(path))
    return Policy(confine, tuple(sorted(readable)), tuple(sorted(listable)), user)


def package_folders() -> list[Path]:
    """Our own packages. In a clone, the folder above them also holds the masters."""
    specs = filter(None, map(find_spec, PACKAGES))
    return [Path(spec.origin).parent for spec in specs if spec.origin]


def environment() -> dict[str, str]:
    """The whole environment of a process that runs students' code."""
    inherited = ["LD_LIBRARY_PATH", "SYSTEMROOT"] + ["PATH"] * (sys.platform == "win32")
    folders = [*_site_folders(), package_folders()[0].parent]
    return {
        **{name: os.environ[name] for name in inherited if name in os.environ},
        **{f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")},
        "VECLIB_MAXIMUM_THREADS": "1",
        "MPLBACKEND": "agg",
        "PYTHONBREAKPOINT": "0",
        "PYTHONHASHSEED": "0",
        "PYTHONPATH": os.pathsep.join(map(str, folders)),
        "PYTHONUTF8": "1",
    }


def _site_folders() -> list[Path]:
    return [Path(path) for path in sys.path if path.endswith(("site-packages", "dist-packages"))]
