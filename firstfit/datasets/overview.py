"""Tells the learner what was read from their table, and what was left out and why."""

from html import escape

import numpy as np
import pandas as pd

from firstfit.datasets.columns import as_ranges, line_numbers

Facts = list[tuple[str, str]]  # A heading, and plain text.

_SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
_MOST_RANGES, _MOST_NAMES = 12, 40


def facts_of(
    table: pd.DataFrame,
    X: pd.DataFrame,
    y: pd.Series | None,
    task: str,
    unused: dict[str, str],
    reasons: pd.Series,
) -> Facts:
    """`unused` has a reason for each column left out, and `reasons` one or None for every row."""
    units, numeric = table.attrs.get("units", {}), list(X.select_dtypes("number"))
    numbers = [f"{name} (in {units[name]})" if name in units else str(name) for name in numeric]
    text = [f"{name} ({X[name].nunique()} levels)" for name in X.columns.drop(numeric)]
    target = [] if y is None else [y.name]
    others = table.columns.drop([*X, *unused, *target])
    facts = [
        *_reading(table),
        ("Task", task),
        ("Target", "none" if y is None else _target(y)),
        ("Numeric features", _listed(numbers)),
        ("Text features", _listed(text)),
        ("Columns not asked for", _listed(list(map(str, others)))),
        *(("Column left out", f"{name}: {reason}") for name, reason in unused.items()),
        *_rows_left_out(table, reasons),
        ("Rows used", f"{len(X):,} of {len(table):,}"),
    ]
    return [(heading, words) for heading, words in facts if words]


def as_text(facts: Facts) -> str:
    return "\n".join(f"{heading}: {words}" for heading, words in facts)


def as_html(facts: Facts) -> str:
    cell = 'style="text-align: left; vertical-align: top"'
    rows = "".join(
        f"<tr><th {cell}>{heading}</th><td {cell}>{escape(words)}</td></tr>"
        for heading, words in facts
    )
    # These classes stop MathJax from reading what lies between two dollar signs as a formula.
    return f'<table class="tex2jax_ignore mathjax_ignore">{rows}</table>'


def _reading(table: pd.DataFrame) -> Facts:
    read = table.attrs
    if "file" not in read:
        return []
    form = [
        read["sheet"] and f"sheet {read['sheet']}",
        read["separator"] and f"separated by {_SEPARATORS.get(read['separator'], 'a mark')}",
        read["decimal"] == "," and "decimal commas",
        read["header_line"] and f"names on line {read['header_line']}",
    ]
    return [
        ("File", ", ".join([read["file"], *filter(None, form)])),
        *(
            ("Lines not read", f"{part['count']:,}: {part['reason']} ({_lines(part['lines'])})")
            for part in read["left_out"]
        ),
        ("Rows that end early", read["short_lines"] and _lines(read["short_lines"])),
    ]


def _target(y: pd.Series) -> str:
    if y.dtype.kind != "f":
        counts = y.value_counts().sort_index()
        return f"{y.name}: " + ", ".join(f"{name} ({n:,} rows)" for name, n in counts.items())
    words = f"{y.name}: numbers from {y.min():,.7g} to {y.max():,.7g}"
    if y.nunique() <= min(10, len(y) / 5) and not (y % 1).any():
        words += f". It has only {y.nunique()} values: if they name classes, list it in codes."
    return words


def _rows_left_out(table: pd.DataFrame, reasons: pd.Series) -> Facts:
    lines, facts = line_numbers(table), []
    for reason in reasons.dropna().unique():
        gone = (reasons == reason).to_numpy()
        where = "" if lines is None else f" ({_lines(as_ranges(np.sort(lines[gone])))})"
        facts.append(("Rows left out", f"{gone.sum():,}: {reason}{where}"))
    return facts


def _lines(ranges: str) -> str:
    parts = ranges.split(", ", _MOST_RANGES)
    shown = ", ".join(parts[:_MOST_RANGES]) + ", …" * (len(parts) > _MOST_RANGES)
    return f"line {shown}" if shown.isdigit() else f"lines {shown}"


def _listed(names: list[str]) -> str:
    more = len(names) - _MOST_NAMES
    return ", ".join(names[:_MOST_NAMES]) + f" and {more:,} more" * (more > 0)
