"""Lines and planes by least squares (lessons 0 and 1)."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from helpers import inputs
from helpers.basis import is_wide, ridge_solution, ridge_weights
from helpers.inputs import Matrix, Vector
from helpers.scaling import mean_and_spread, original_units


def predict(X: Matrix, w: Vector, b: float) -> Vector:
    """ŷ for each row of X: its features times the weights, plus the bias."""
    return X @ w + b


def line_of_best_fit(x: Vector, y: Vector) -> tuple[float, float]:
    """The slope w and the bias b with the least sum of squared residuals."""
    x_centred, y_centred = x - x.mean(), y - y.mean()
    w = np.sum(x_centred * y_centred) / np.sum(x_centred**2)
    return float(w), float(y.mean() - w * x.mean())


def with_ones(X: Matrix) -> Matrix:
    """X with a last column of ones, whose weight plays the part of the bias."""
    return np.column_stack([X, np.ones(len(X))])


def normal_equation(X: Matrix, y: Vector) -> tuple[Vector, float]:
    """The best w and b, from AᵀAθ = Aᵀy, where A is X with a column of ones and θ is (w, b)."""
    A = np.column_stack([X, np.ones(len(X))])
    theta = np.linalg.solve(A.T @ A, A.T @ y)
    return theta[:-1], theta[-1]


@dataclass(frozen=True)
class LinearModel:
    """ŷ = Xw + b."""

    w: Vector
    b: float
    columns: tuple = field(default=(), repr=False)

    def predict(self, X: ArrayLike) -> Vector:
        return predict(inputs.as_new_points(X, len(self.w), self.columns), self.w, self.b)


def fit_line(x: ArrayLike, y: ArrayLike) -> tuple[float, float]:
    """The slope and the bias, (w, b), of the least squares line."""
    x, y = inputs.as_vector(x, "x"), inputs.as_vector(y)
    inputs.check_lengths(x=x, y=y)
    if x.min() == x.max():
        raise ValueError(f"All x are equal to {x[0]:g}, so a slope needs more distinct values.")
    w, b = line_of_best_fit(x - x[0], y)  # the mean of a huge x, such as a time, is rounded
    return w, float(b - w * x[0])


def fit_linear(X: ArrayLike, y: ArrayLike, *, lam: float = 0) -> LinearModel:
    """The model with the least Σ(y − ŷ)² + λ‖w‖². The bias is not penalised.

    Where columns repeat one another many models tie, and the columns share the weight.
    """
    columns = inputs.column_names(X)
    X, y = inputs.as_data(X, y)
    inputs.check_not_negative(lam, "lam")
    # Centring takes the bias out of the problem. Scaling keeps a column in small units, or with
    # a heavy penalty, from being lost in the rounding of the others.
    mean, spread = mean_and_spread(X)
    scale = np.ones_like(spread) if is_wide(X) and lam else np.sqrt(spread**2 + lam / len(y))
    Z, y_centred = X - mean, y - y.mean()
    Z -= Z.mean(axis=0)  # what rounding left of a huge mean
    Z /= scale
    w = ridge_weights(Z, y_centred, lam) if is_wide(X) else _solve(Z, y_centred, lam / scale**2)
    w, b = original_units(w, y.mean(), mean, scale)
    return LinearModel(w, float(b), columns)


def _solve(Z: Matrix, y: Vector, penalties: Vector) -> Vector:
    """The normal equation is quickest, but loses digits where columns nearly repeat others."""
    left = Z.T @ Z + np.diag(penalties)
    eigenvalues = np.linalg.eigvalsh(left)
    if eigenvalues[0] > 1e-3 * eigenvalues[-1]:  # 3 of the 16 digits at most
        return np.linalg.solve(left, Z.T @ y)
    return ridge_solution(Z, y, penalties)
