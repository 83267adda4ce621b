"""Gradient descent (lesson 2)."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike

from helpers import inputs
from helpers.inputs import Indices, Matrix, Vector
from helpers.least_squares import predict, with_ones
from helpers.logistic import cross_entropy_gradient, log_loss_from_scores
from helpers.scores import mse

RUNAWAY = 1e12  # a run stops once its loss is this many times the loss at its start, and at zero


def mse_gradient(X: Matrix, y: Vector, w: Vector, b: float) -> tuple[Vector, float]:
    """Slope of the mean squared error along w, and along b."""
    residual = y - predict(X, w, b)
    return -2 / len(y) * (X.T @ residual), -2 / len(y) * residual.sum()


def descent_step(
    X: Matrix, y: Vector, w: Vector, b: float, learning_rate: float
) -> tuple[Vector, float]:
    """The new w and b, one step downhill on the mean squared error."""
    slope_w, slope_b = mse_gradient(X, y, w, b)
    return w - learning_rate * slope_w, b - learning_rate * slope_b


def gradient_descent(
    X: Matrix, y: Vector, learning_rate: float, steps: int
) -> tuple[Vector, float, Vector]:
    """Descend from zero. Gives w, b, and the loss at the start and after each step."""
    w: Vector = np.zeros(X.shape[1])
    b = 0.0
    losses = [mse(y, predict(X, w, b))]
    for _ in range(steps):
        w, b = descent_step(X, y, w, b, learning_rate)
        losses.append(mse(y, predict(X, w, b)))
    return w, b, np.array(losses)


def mini_batches(order: Indices, batch_size: int) -> list[Indices]:
    """The row numbers in `order`, cut into batches. The last batch may be short."""
    return [order[first : first + batch_size] for first in range(0, len(order), batch_size)]


def numerical_gradient(f: Callable[[Vector], float], point: Vector) -> Vector:
    """The slope of f along each coordinate, from its values a small step to either side."""
    h = 1e-5
    return np.array(
        [(f(point + step) - f(point - step)) / (2 * h) for step in h * np.eye(len(point))]
    )


def curvatures(X: Matrix) -> Vector:
    """The eigenvalues of the mean squared error's Hessian over (w, b), smallest first."""
    A = with_ones(X)
    return np.linalg.eigvalsh(2 / len(A) * (A.T @ A))


@dataclass(frozen=True)
class Run:
    """Where a descent ended, and how it got there."""

    w: Vector
    b: float
    status: str  # "converged", "diverged" or "out of steps"
    losses: Vector = field(repr=False)  # over all rows: at the start, then after each step
    path: Matrix = field(repr=False)  # a row (w₁, …, w_d, b) for each of the losses


# Each loss as a function of y and the scores Xw + b, and its gradient.
LOSSES: dict[str, tuple[Callable, Callable]] = {
    "mse": (mse, mse_gradient),
    "cross_entropy": (lambda y, z: log_loss_from_scores(z, y), cross_entropy_gradient),
}


def descend(
    X: ArrayLike,
    y: ArrayLike,
    *,
    loss: str = "mse",
    learning_rate: float = 0.1,
    max_steps: int = 1000,
    tol: float = 0,
    batch_size: int | None = None,
    lam: float = 0,
    start: tuple[ArrayLike, float] | None = None,
    seed: int = 0,
) -> Run:
    """Gradient descent on the mean loss plus λ‖w‖²/n, from zero or from `start=(w, b)`.

    A step is one update, from all the rows or from one batch. The run has converged when a pass
    through the rows changes the loss by less than `tol`. X is taken as given: standardise it first.
    """
    if loss not in LOSSES:
        raise ValueError(f'loss must be "mse" or "cross_entropy", not {loss!r}.')
    X, y = inputs.as_data(X, y if loss == "mse" else inputs.as_zeros_and_ones(y))
    n, d = X.shape
    batch_size = n if batch_size is None else batch_size
    inputs.check_positive(learning_rate, "learning_rate")
    inputs.check_count(max_steps, "max_steps", least=0)
    inputs.check_count(batch_size, "batch_size")
    inputs.check_not_negative(tol, "tol")
    inputs.check_not_negative(lam, "lam")
    w, b = (np.zeros(d), 0.0) if start is None else _as_start(start, d)
    mean_loss, gradient = LOSSES[loss]

    def objective(w: Vector, b: float) -> float:
        return mean_loss(y, predict(X, w, b)) + (lam / n * (w @ w) if lam else 0)

    weights, biases, losses = [w], [b], [objective(w, b)]
    usual = max(losses[0], objective(np.zeros(d), 0))
    status, one_pass = "out of steps", len(range(0, n, batch_size))
    with np.errstate(over="ignore", invalid="ignore"):  # divergence is a result, not an accident
        for X_batch, y_batch in islice(_batches(X, y, batch_size, seed), max_steps):
            slope_w, slope_b = gradient(X_batch, y_batch, w, b)
            if lam:
                slope_w = slope_w + 2 * lam / n * w
            w, b = w - learning_rate * slope_w, b - learning_rate * slope_b
            latest = objective(w, b)
            if latest < np.inf:
                weights.append(w)
                biases.append(b)
                losses.append(latest)
            if not latest / RUNAWAY <= usual:  # "not <=" is true of NaN too
                status = "diverged"
                break
            if len(losses) > one_pass and abs(latest - losses[-1 - one_pass]) < tol:
                status = "converged"
                break
    # A rate that is only just too large, or a short run, ends before the loss has run away.
    if loss == "cross_entropy":
        unstable = learning_rate * lam / n > 1  # only the penalty's slope can grow without bound
    elif batch_size >= n:
        A = with_ones(X)
        hessian = 2 / n * (A.T @ A + lam * np.diag([1] * d + [0]))
        unstable = learning_rate * float(np.linalg.eigvalsh(hessian)[-1]) > 2
    else:
        unstable = losses[-1] > 100 * usual  # batches have no exact limit
    if unstable and losses[-1] != losses[0]:
        status = "diverged"
    path = np.column_stack([weights, biases])
    return Run(path[-1, :-1].copy(), float(biases[-1]), status, np.array(losses), path)


def _batches(X: Matrix, y: Vector, batch_size: int, seed: int) -> Iterator[tuple[Matrix, Vector]]:
    """Batch after batch without end, shuffled afresh for each pass through the rows."""
    while batch_size >= len(y):
        yield X, y
    rng = np.random.default_rng(seed)
    while True:
        for rows in mini_batches(rng.permutation(len(y)), batch_size):
            yield X[rows], y[rows]


def _as_start(start: tuple[ArrayLike, float], d: int) -> tuple[Vector, float]:
    point = inputs.as_vector(np.hstack(start), "start")
    if len(point) != d + 1:
        raise ValueError(f"start must be (w, b), with {d} weight(s) in w: one for each feature.")
    return point[:-1], point[-1]
