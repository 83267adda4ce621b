"""From a table to a learning problem: which columns and rows to use, and why not the others."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from firstfit.datasets import overview
from firstfit.datasets.columns import column_kind, numeric_column
from firstfit.problem import Problem

MOST_LEVELS = 20
MOST_MISSING = 0.3  # The share of rows that a column may cost, unless it was asked for by name.
FEWEST_ROWS, FEWEST_OF_A_CLASS = 10, 5  # Enough for a test set and five folds.
MOST_COLUMNS, MOST_CELLS = 1_000, 100_000_000  # Of X, with its indicator columns.
MISSING = "(missing)"

_ID_NAME = re.compile(r"(?i:(^|[\W_])id$|^id[\W_])|[a-z]I[dD]$")


@dataclass(frozen=True, repr=False)
class Prepared:
    """The usable part of a table. Shown in a notebook, it says what was left out and why."""

    X: pd.DataFrame  # Floats and text, with nothing missing. It keeps the table's index.
    y: pd.Series | None  # Floats for regression, and text for classification.
    task: str  # "regression", "classification" or "clustering"
    left_out: pd.Series  # The reason for each of the table's rows that is not in X.
    facts: overview.Facts = field(compare=False)

    @property
    def numeric(self) -> list[str]:
        """The features that are numbers."""
        return list(self.X.select_dtypes("number"))

    def __repr__(self) -> str:
        return overview.as_text(self.facts)

    def _repr_html_(self) -> str:
        return overview.as_html(self.facts)


def prepare(
    table: pd.DataFrame,
    target: str | None = None,
    features: Iterable[str] | None = None,
    codes: Iterable[str] = (),
) -> Prepared:
    """Choose the columns and rows that a model can use. The table itself is not changed.

    target: the column to predict, or None to look for clusters.
    features: the columns to learn from, or None for all that are suitable.
    codes: columns whose numbers are only names, such as 1, 2 and 3 for three regions.
    """
    named, codes = None if features is None else _names(features), _names(codes)
    for name in codes:
        column_kind(table, name)  # A misspelt name gets its message here.
    if named is not None and target in named:
        raise Problem(f"{target!r} is the target, so it cannot be a feature too. Take it out.")
    y = None if target is None else _target(table, target, target in codes)

    columns, unused = {}, {}
    for name in [name for name in table if name != target] if named is None else named:
        try:
            column = _values(table, name, name in codes)
        except Problem as problem:
            if named is not None:
                raise
            unused[name] = str(problem)
            continue
        if reason := _objection(column, asked_for=named is not None, clustering=y is None):
            unused[name] = reason
        else:
            columns[name] = column if _is_numeric(column) else column.fillna(MISSING)
    X = pd.DataFrame(columns, index=table.index)
    X.attrs = {}

    reasons = _reasons_to_leave_out(X, y)
    kept = reasons.isna().to_numpy()
    _require_rows(reasons)
    X, y = X[kept], None if y is None else y[kept]
    if y is not None and y.nunique() < 2:
        raise Problem(
            f"In the usable rows the target {target!r} is always {y.tolist()[0]!r}, so there is "
            f"nothing to predict. A class needs {FEWEST_OF_A_CLASS} complete rows or more."
        )
    constant = [name for name in X if (X[name] == X[name].iloc[0]).all()]
    unused |= dict.fromkeys(constant, "the same in every usable row")
    X = X.drop(columns=constant)
    _require_columns(X, unused)

    task = "clustering" if y is None else "regression" if _is_numeric(y) else "classification"
    left_out = reasons[~kept].rename("reason")
    return Prepared(X, y, task, left_out, overview.facts_of(table, X, y, task, unused, reasons))


def indicators(X: pd.DataFrame, *, like: pd.DataFrame) -> pd.DataFrame:
    """X as numbers: first its numeric columns, then a column of 0 and 1 for each level of its text.

    The levels are those of the training rows `like`, less the commonest. A level that they do not
    have gets all zeros, as the commonest does.
    """
    numeric = list(like.select_dtypes("number"))
    columns = [numeric_column(X, name) for name in numeric]
    for name in like.columns.drop(numeric):
        values, counts = _values(X, name, is_code=True).fillna(MISSING), like[name].value_counts()
        levels = counts.sort_index()
        for level in levels.index.drop(levels.idxmax()):
            columns.append((values == level).astype(float).rename(f"{name} = {level}"))
    return pd.concat(columns, axis=1)


def strongest(X: pd.DataFrame, y: pd.Series, count: int) -> pd.DataFrame:
    """The columns to draw: those most closely tied to y, but any with few values last."""

    def merit(name: str) -> tuple[bool, float]:
        x = X[name]
        if (values := x.nunique()) == 1:
            return False, -1.0
        tie = x.corr(y) ** 2 if _is_numeric(y) else x.groupby(y).transform("mean").var() / x.var()
        return values > min(10, len(x) / 4), tie

    return X[sorted(X, key=merit, reverse=True)[:count]]


def _names(given: Iterable[str]) -> list[str]:
    return [given] if isinstance(given, str) else list(dict.fromkeys(given))


def _is_numeric(column: pd.Series) -> bool:
    return column.dtype.kind == "f"


def _values(table: pd.DataFrame, name: str, is_code: bool) -> pd.Series:
    """A column as floats or as text, with NaN where a value is missing."""
    if column_kind(table, name) == "text" or is_code:
        column = table[name]
        return column.map({value: _as_level(value) for value in column.dropna().unique()})
    try:
        return numeric_column(table, name)
    except Problem as problem:
        raise Problem(f"{problem} If its values are only names, list it in codes.") from None


def _as_level(value: Any) -> str:
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def _target(table: pd.DataFrame, name: str, is_code: bool) -> pd.Series:
    y = _values(table, name, is_code)
    if _is_numeric(y) and y.nunique() == 2:
        y = _values(table, name, is_code=True)
    if not _is_numeric(y) and y.nunique() > MOST_LEVELS:
        raise Problem(
            f"The target {name!r} has {y.nunique():,} different values, such as "
            f"{y.dropna().iloc[0]!r}, and the most classes is {MOST_LEVELS}. Merge some, or "
            "choose another target. If they are meant as numbers, take any words out of them."
        )
    return y


def _objection(column: pd.Series, *, asked_for: bool, clustering: bool) -> str | None:
    """Why a column cannot be a feature, if it cannot."""
    present, different = column.count(), column.nunique()
    if different == 0:
        return "empty"
    if different == 1 and present == len(column):
        return "the same in every row"
    if not _is_numeric(column):
        if different > MOST_LEVELS:
            return f"text with {different:,} different values, and the most is {MOST_LEVELS}"
        if different == len(column):
            return "text that differs in every row, like an id"
        return "text, and k-means needs numbers" if clustering else None
    if asked_for:
        return None
    overrule = "Name it in features to use it."
    if present < (1 - MOST_MISSING) * len(column):
        return f"missing in {len(column) - present:,} rows, which would all be lost. {overrule}"
    if different == present and not (column.dropna() % 1).any():
        counts_rows = column.min() in (0, 1) and column.max() - column.min() < len(column)
        if counts_rows or _ID_NAME.search(str(column.name)):
            return f"looks like an id or a row number. {overrule}"
    return None


def _reasons_to_leave_out(X: pd.DataFrame, y: pd.Series | None) -> pd.Series:
    """For each row the first reason against it, or None."""
    reasons, usable = np.full(len(X), None), np.ones(len(X), bool)
    for column in [*([] if y is None else [y]), *(X[name] for name in X)]:
        gone = usable & column.isna().to_numpy()
        reasons[gone], usable = f"no value for {column.name}", usable & ~gone
    if y is not None and not _is_numeric(y):
        counts = y[usable].value_counts()
        for name in counts.index[counts < FEWEST_OF_A_CLASS]:
            reasons[usable & (y == name).to_numpy()] = (
                f"the class {name} has fewer than {FEWEST_OF_A_CLASS} rows"
            )
    return pd.Series(reasons, index=X.index, dtype=object)


def _require_rows(reasons: pd.Series) -> None:
    if (usable := reasons.isna().sum()) < FEWEST_ROWS:
        losses = "; ".join(f"{why} ({n:,})" for why, n in reasons.value_counts().head().items())
        raise Problem(
            f"Only {usable} of the {len(reasons):,} rows can be used, and it takes {FEWEST_ROWS} "
            "to fill a test set and five folds." + f" Left out: {losses}." * bool(losses)
        )


def _require_columns(X: pd.DataFrame, unused: dict[str, str]) -> None:
    if X.columns.empty:
        why = "".join(f"\n{name}: {reason}" for name, reason in list(unused.items())[:20])
        raise Problem(f"No column is left to learn from.{why}")
    width = sum(1 if _is_numeric(X[name]) else X[name].nunique() - 1 for name in X)
    if width > MOST_COLUMNS or width * len(X) > MOST_CELLS:
        raise Problem(
            f"With its indicator columns, X would have {len(X):,} rows and {width:,} columns. The "
            f"most is {MOST_COLUMNS:,} columns and {MOST_CELLS:,} cells. Name fewer in features."
        )
