"""Logistic regression and cross-entropy (lesson 3). In the steps, y holds 0 and 1."""

import warnings
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from helpers import inputs
from helpers.basis import is_wide, row_space
from helpers.inputs import Indices, Labels, Matrix, Vector
from helpers.least_squares import predict, with_ones
from helpers.scaling import ROUNDING


def sigmoid(z: ArrayLike) -> Vector:
    """1 / (1 + e⁻ᶻ), written as eᶻ / (1 + eᶻ) for negative z so that nothing overflows."""
    z = np.asarray(z, dtype=float)
    return np.exp(np.minimum(z, 0)) / (1 + np.exp(-np.abs(z)))


def classify(p: Vector, threshold: float) -> Indices:
    """1 where the probability reaches the threshold, and 0 elsewhere."""
    return np.where(p >= threshold, 1, 0)


def log_loss(p: Vector, y: Vector) -> float:
    """Cross-entropy: the mean of −log(the probability that was given to the true class)."""
    return float(np.mean(-np.log(np.where(y == 1, p, 1 - p))))


def log_loss_from_scores(z: Vector, y: Vector) -> float:
    """Cross-entropy from the scores: log(1 + e⁻ᶻ) where y is 1, and log(1 + eᶻ) where y is 0."""
    return float(np.mean(np.logaddexp(0, np.where(y == 1, -z, z))))


def cross_entropy_gradient(X: Matrix, y: Vector, w: Vector, b: float) -> tuple[Vector, float]:
    """Slope of the mean cross-entropy along w, and along b."""
    residual = y - sigmoid(predict(X, w, b))
    return -(X.T @ residual) / len(y), -residual.sum() / len(y)


def logistic_descent(
    X: Matrix, y: Vector, learning_rate: float, steps: int, lam: float
) -> tuple[Vector, float, Vector]:
    """Descend from zero. Gives w, b, and the penalised loss at the start and after each step."""
    n, d = X.shape
    w, b = np.zeros(d), 0.0
    losses = [log_loss_from_scores(predict(X, w, b), y)]
    for _ in range(steps):
        slope_w, slope_b = cross_entropy_gradient(X, y, w, b)
        w = w - learning_rate * (slope_w + 2 * lam * w / n)
        b = b - learning_rate * slope_b
        losses.append(log_loss_from_scores(predict(X, w, b), y) + lam * (w @ w) / n)
    return w, b, np.array(losses)


def newton(A: Matrix, y: Vector, lam: Vector) -> tuple[Vector, bool]:
    """The θ with the least summed cross-entropy of Aθ plus Σλⱼθⱼ², and whether one exists.

    Newton's method is descent with the curvature in place of a learning rate: each step goes to
    the bottom of the bowl that matches the loss's slope and curvature where it stands.
    """

    def objective(theta: Vector) -> float:
        return len(y) * log_loss_from_scores(A @ theta, y) + float(lam @ theta**2)

    theta, side = np.zeros(A.shape[1]), 2 * y - 1
    loss, endless = objective(theta), False
    for _ in range(200):
        z = A @ theta
        if not lam.any() and np.all(side * z > 0):
            return theta, False  # every point is on its own side, so 2θ would be better still
        p = sigmoid(z)
        gradient = A.T @ (p - y) + 2 * lam * theta
        hessian = (A.T * (p * (1 - p))) @ A + 2 * np.diag(lam)
        # Solve hessian @ step = −gradient, in units that give every column the same curvature.
        unit = np.sqrt(np.where(hessian.diagonal() > 0, hessian.diagonal(), 1))
        step = -np.linalg.lstsq(hessian / unit / unit[:, None], gradient / unit, 1e-14)[0] / unit
        left_to_gain = -(gradient @ step) / loss
        if left_to_gain > 1e-8 or lam.any():
            endless = False
        else:  # a late step that is still long, and harms no point, could be repeated for ever
            gain = side * (A @ step)
            endless |= bool(np.any(gain[abs(z) < 100] > 0.1) and gain.min() > -1e-4 * gain.max())
        if left_to_gain < 1e-12:
            break
        while (lower := objective(theta + step)) > loss:  # far from the bottom, it can overshoot
            step = step / 2
        theta, loss = theta + step, lower
    return theta + step, not endless


@dataclass(frozen=True)
class LogisticModel:
    """P(classes[1] | x) = sigmoid(w·x + b)."""

    w: Vector
    b: float
    classes: Labels
    columns: tuple = field(default=(), repr=False)

    def predict_proba(self, X: ArrayLike) -> Matrix:
        """A row for each point, and a column for each of `classes`."""
        z = predict(inputs.as_new_points(X, len(self.w), self.columns), self.w, self.b)
        return np.column_stack([sigmoid(-z), sigmoid(z)])

    def predict(self, X: ArrayLike, *, threshold: float = 0.5) -> Labels:
        """The second class where its probability reaches the threshold, otherwise the first."""
        if not 0 <= threshold <= 1:
            raise ValueError(f"threshold must be between 0 and 1, not {threshold!r}.")
        return self.classes[classify(self.predict_proba(X)[:, 1], threshold)]


def cross_entropy(p: ArrayLike, y: ArrayLike) -> float:
    """The mean cross-entropy of the probabilities p. It is infinite if one is sure and wrong."""
    p, y = inputs.as_vector(p, "p"), inputs.as_zeros_and_ones(y)
    inputs.check_lengths(p=p, y=y)
    if p.min() < 0 or p.max() > 1:
        raise ValueError("p must lie between 0 and 1. For scores, use cross_entropy_from_scores.")
    with np.errstate(divide="ignore"):
        return log_loss(p, y)


def cross_entropy_from_scores(z: ArrayLike, y: ArrayLike) -> float:
    """The mean cross-entropy of sigmoid(z), exact however large the scores z are."""
    z, y = inputs.as_vector(z, "z"), inputs.as_zeros_and_ones(y)
    inputs.check_lengths(z=z, y=y)
    return log_loss_from_scores(z, y)


def fit_logistic(X: ArrayLike, y: ArrayLike, *, lam: float = 0) -> LogisticModel:
    """The model with the least summed cross-entropy plus λ‖w‖². The bias is not penalised.

    If λ is 0 and the classes are separable, it warns and gives one model that separates them.
    """
    columns = inputs.column_names(X)
    classes, places = inputs.as_classes(y)
    if len(classes) > 2:
        raise ValueError(f"y has {len(classes)} classes, not two. fit_gaussians takes any number.")
    X, y = inputs.as_data(X, places)
    inputs.check_not_negative(lam, "lam")
    # Centre on a middle value, which no outlier can drag away from the other points.
    middle = np.partition(X, len(X) // 2, axis=0)[len(X) // 2]
    centred = X - middle
    centred[np.abs(centred) <= ROUNDING * np.abs(middle)] = 0  # 0.1 + 0.2 is no different from 0.3
    Q = row_space(centred) if is_wide(X) else np.eye(X.shape[1])
    A = np.asfortranarray(with_ones(centred @ Q))  # stored by columns, which is quicker here
    theta, has_optimum = newton(A, y, np.append(np.full(Q.shape[1], lam), 0))
    if not has_optimum:
        warnings.warn(
            "The classes are separable, so no finite optimum exists: larger weights always lower "
            "the loss. Set lam above 0 to get one.",
            stacklevel=2,
        )
    w, b = Q @ theta[:-1], theta[-1]
    return LogisticModel(w, float(b - middle @ w), classes, columns)
