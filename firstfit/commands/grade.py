"""firstfit grade: mark a class from the course site's zip."""

import signal
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from firstfit.problem import Problem


def grade(
    master: Annotated[Path, Argument(help="The assignment's master notebook.")],
    submissions: Annotated[Path, Argument(help="A zip from Canvas or Moodle, or a folder.")],
    out: Annotated[Path, Option(help="The folder for the marks. Use the same one on every run.")],
    gradebook: Annotated[Path | None, Option(help="The site's CSV export, to fill in.")] = None,
    column: Annotated[str | None, Option(help="Which assignment, if it has several.")] = None,
    unconfined: Annotated[
        bool, Option("--unconfined", help="Let students' code reach your files and the network.")
    ] = False,
) -> None:
    """Mark a class, and write its marks, feedback and report."""
    from firstfit.grading import grade as grading

    for name in ("SIGTERM", "SIGHUP", "SIGBREAK"):  # each tidies up as Ctrl+C does
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) != signal.SIG_IGN:
            signal.signal(getattr(signal, name), signal.default_int_handler)
    try:
        graded = grading.grade(
            master,
            submissions,
            out,
            gradebook=gradebook,
            column=column,
            confined=not unconfined,
            progress=_progress,
        )
    except KeyboardInterrupt:
        print("Stopped. Run the same command again to finish.", file=sys.stderr)
        raise
    statuses = Counter(record.status for record in graded.records)
    lines = [f"{graded.master.title}: " + ", ".join(f"{n} {s}" for s, n in statuses.most_common())]
    if flagged := sum(bool(record.notes) for record in graded.records):
        lines.append(f"{flagged} flagged for you to look at.")
    lines += [*graded.news, f"Start with {out / 'report.html'}"]
    if statuses["awaiting written mark"]:
        lines.append(f"Then mark written.html in {out / 'marks.csv'}, and run this again.")
    encoding = sys.stdout.encoding  # on Windows, a log file may not take every letter
    print("\n".join(lines).encode(encoding, errors="replace").decode(encoding))
    if graded.obstacle:
        raise Problem(f"The gradebook was not filled in. {graded.obstacle}")


@contextmanager
def _progress(total: int) -> Iterator[Callable[[], object]]:
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    columns = "Marking", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    with Progress(*columns, console=Console(stderr=True), refresh_per_second=4) as bar:
        task = bar.add_task("", total=total)
        yield lambda: bar.advance(task)
