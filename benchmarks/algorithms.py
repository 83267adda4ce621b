"""Time `helpers` beside scikit-learn, in one run, and print the ratios as Markdown.

    python benchmarks/algorithms.py

Each case lists scikit-learn's ways to do the job. Those that reach our answer are timed, and the
quickest is the one compared. A time is the least CPU time of several calls, on one thread.
"""

import os
import platform
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import sklearn
from sklearn.cluster import KMeans
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.metrics import silhouette_samples, silhouette_score
from sklearn.model_selection import cross_val_score, validation_curve
from threadpoolctl import threadpool_limits

import helpers
from benchmarks.turns import best_times
from firstfit import datasets
from helpers.inputs import Indices, Matrix, Vector

Job = Callable[[], Any]
SECONDS_A_JOB = 0.6
SHORTEST_TIMING = 0.01  # quicker calls are timed in a batch, since a CPU clock can be coarse
MSE = "neg_mean_squared_error"


@dataclass(frozen=True)
class Case:
    ours: Job
    theirs: dict[str, Job]
    tolerance: float = 1e-6


def regression_data(n: int, d: int) -> tuple[Matrix, Vector]:
    """Correlated features with different means, and a noisy linear target."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n, d)) + 0.5 * rng.normal(size=(n, 1))
    return X + np.arange(d), X @ rng.normal(size=d) + rng.normal(size=n)


def blobs(n: int, d: int, k: int) -> tuple[Matrix, Indices]:
    """k round clusters that touch."""
    rng = np.random.default_rng(0)
    labels = rng.integers(k, size=n)
    return rng.uniform(-8, 8, size=(k, d))[labels] * np.sqrt(2 / d) + rng.normal(
        size=(n, d)
    ), labels


def our_weights(fit: Callable, X: Matrix, y: Any, lam: float) -> Vector:
    model = fit(X, y, lam=lam)
    return np.append(model.w, model.b)


def their_weights(model: Any, X: Matrix, y: Any) -> Vector:
    model.fit(X, y)
    return np.append(model.coef_, model.intercept_)


def splits(folds: list[Indices], n: int) -> list[tuple[Indices, Indices]]:
    return [(helpers.training_rows(n, test), test) for test in folds]


def linear(n: int, d: int, lam: float = 0) -> Case:
    X, y = regression_data(n, d)
    models = {name: Ridge(lam, solver=name) for name in ("cholesky", "svd", "lsqr", "sparse_cg")}
    if lam == 0:
        models["LinearRegression"] = LinearRegression()
    theirs: dict[str, Job] = {name: partial(their_weights, m, X, y) for name, m in models.items()}
    return Case(partial(our_weights, helpers.fit_linear, X, y, lam), theirs)


def ridge(n: int, d: int) -> Case:
    return linear(n, d, lam=1)


def logistic(n: int, d: int) -> Case:
    X, y = regression_data(n, d)
    theirs: dict[str, Job] = {
        f"{solver}, tol {tol:g}": partial(
            their_weights, LogisticRegression(solver=solver, tol=tol, max_iter=1000), X, y > 0
        )
        for solver in ("lbfgs", "newton-cholesky", "newton-cg")
        for tol in (1e-4, 1e-6)
    }
    return Case(partial(our_weights, helpers.fit_logistic, X, y > 0, 0.5), theirs, 1e-3)


def gaussians(n: int, d: int, shared: bool = False) -> Case:
    """Fit, then give the probabilities of every row."""
    X, y = blobs(n, d, 3)
    models = {"QDA": QuadraticDiscriminantAnalysis()}
    if shared:
        models = {
            f"LDA {s}": LinearDiscriminantAnalysis(solver=s) for s in ("svd", "lsqr", "eigen")
        }
    theirs: dict[str, Job] = {
        name: partial(lambda m: m.fit(X, y).predict_proba(X), m) for name, m in models.items()
    }
    return Case(lambda: helpers.fit_gaussians(X, y, shared=shared).predict_proba(X), theirs, 1e-2)


def shared_gaussians(n: int, d: int) -> Case:
    return gaussians(n, d, shared=True)


def k_means(n: int, d: int) -> Case:
    X, _ = blobs(n, d, 5)
    theirs: dict[str, Job] = {
        way: partial(
            lambda m: m.fit(X).inertia_, KMeans(5, n_init=10, random_state=0, algorithm=way)
        )
        for way in ("lloyd", "elkan")
    }
    return Case(lambda: helpers.kmeans(X, 5).wcss, theirs, 1e-3)


def silhouette(n: int, d: int) -> Case:
    X, labels = blobs(n, d, 5)
    theirs: dict[str, Job] = {"silhouette_samples": partial(silhouette_samples, X, labels)}
    return Case(partial(helpers.silhouette, X, labels), theirs)


def cross_validation(n: int, d: int) -> Case:
    X, y = regression_data(n, d)
    fit, cv = partial(helpers.fit_linear, lam=1), splits(helpers.make_folds(y), n)
    return Case(
        partial(helpers.cross_validate, fit, X, y, helpers.mean_squared_error),
        {"cross_val_score": lambda: -cross_val_score(Ridge(1), X, y, cv=cv, scoring=MSE)},
    )


def lambda_sweep() -> Case:
    """Five folds for each of 25 values, on 60 months of El Niño with 40 radial basis functions."""
    y = datasets.el_nino()["sea temperature (°C)"].to_numpy()[-60:]
    x, y, lams = np.linspace(0, 1, 60), y - y.mean(), np.logspace(-6, 2, 25)
    B, folds = helpers.rbf_basis(x, helpers.uniform_centres(x, 40), 0.001), helpers.make_folds(y)
    curve = partial(validation_curve, param_name="alpha", param_range=lams, scoring=MSE)
    return Case(
        lambda: [helpers.ridge_fold_errors(B, y, lam, folds) for lam in lams],
        {
            "validation_curve": lambda: (
                -curve(Ridge(fit_intercept=False), B, y, cv=splits(folds, 60))[1]
            )
        },
    )


def k_sweep() -> Case:
    """WCSS and mean silhouette for k from 2 to 8, on the penguins' bills."""
    X = helpers.standardize(datasets.penguins()[["bill length (mm)", "bill depth (mm)"]])

    def ours() -> list:
        runs = [helpers.kmeans(X, k) for k in range(2, 9)]
        return [(np.log(run.wcss), helpers.silhouette(X, run.labels).mean()) for run in runs]

    def theirs() -> list:
        runs = [KMeans(k, n_init=10, random_state=0).fit(X) for k in range(2, 9)]
        return [(np.log(run.inertia_), silhouette_score(X, run.labels_)) for run in runs]

    # With many clusters each finds its own local minimum, so the answers are close, not equal.
    return Case(ours, {"KMeans, silhouette_score": theirs}, 1e-2)


METHODS: dict[str, Callable[[int, int], Case]] = {
    "Linear": linear,
    "Ridge": ridge,
    "Logistic": logistic,
    "Gaussians": gaussians,
    "Gaussians, shared": shared_gaussians,
    "k-means": k_means,
    "Silhouette": silhouette,
    "Cross-validation": cross_validation,
}


def seconds(job: Job) -> float:
    start, calls = time.process_time(), 0
    while (spent := time.process_time() - start) < SHORTEST_TIMING:
        job()
        calls += 1
    return spent / calls


cpu_times = partial(best_times, timer=seconds, rounds=3, cpu_seconds_each=SECONDS_A_JOB)


def compare(name: str, size: str, case: Case, target: float) -> None:
    """Print one row of the table."""
    answer = case.ours()
    slack = case.tolerance * np.abs(answer).max()
    rivals = {
        way: job
        for way, job in case.theirs.items()
        if np.abs(np.subtract(answer, job())).max() <= slack
    }
    if not rivals:
        raise SystemExit(f"{name} at {size}: no solver of scikit-learn's reached the same answer.")
    ours, *others = cpu_times([case.ours, *rivals.values()])
    theirs, way = min(zip(others, rivals, strict=True))
    verdict = "met" if theirs / ours >= target else "missed"
    print(
        f"| {name} | {size} | {ours * 1e3:,.2f} | {theirs * 1e3:,.2f} | {way} "
        f"| {theirs / ours:.2f} | {target:g}, {verdict} |",
        flush=True,
    )


def main() -> None:
    print(
        f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}, "
        f"NumPy {np.__version__}, scikit-learn {sklearn.__version__}\n"
    )
    print("| Job | Size | helpers (ms) | scikit-learn (ms) | Its solver | Speed ratio | Target |")
    print("|---|---|---:|---:|---|---:|---|")
    for n, d, target in ((300, 2, 2), (20_000, 10, 0.5)):
        for name, case in METHODS.items():
            compare(name, f"{n:,} × {d}", case(n, d), target)
    compare("Sweep over λ", "60 × 40", lambda_sweep(), 2)
    compare("Sweep over k", "342 × 2", k_sweep(), 2)
    print(
        "\nTime at ten times the rows. The silhouette needs every pair, so it may grow 100-fold.\n"
    )
    print("| Job | 300 to 3,000 × 2 | 2,000 to 20,000 × 10 |\n|---|---:|---:|")
    for name, case in METHODS.items():
        sizes = (300, 2), (3_000, 2), (2_000, 10), (20_000, 10)
        times = cpu_times(case(n, d).ours for n, d in sizes)
        print(f"| {name} | {times[1] / times[0]:.1f} | {times[3] / times[2]:.1f} |", flush=True)


if __name__ == "__main__":
    warnings.simplefilter("ignore")  # a solver that stops short is left out by its answer
    with threadpool_limits(1):
        main()
