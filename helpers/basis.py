"""Basis functions and ridge regression (lesson 4)."""

import numpy as np
from numpy.typing import ArrayLike

from helpers import inputs
from helpers.distances import squared_distances
from helpers.inputs import Matrix, Vector


def monomials(x: Vector, degree: int) -> Matrix:
    """B with the columns 1, x, x², … up to the given degree."""
    return x[:, None] ** np.arange(degree + 1.0)


def gaussian_bumps(X: Matrix, centres: Matrix, sigma2: float) -> Matrix:
    """B with a column for each centre c, holding exp(−‖x − c‖² / 2σ²) for each point x."""
    return np.exp(-squared_distances(X, centres) / (2 * sigma2))


def uniform_centres(x: Vector, M: int) -> Vector:
    """M centres, evenly spaced from the least x to the greatest."""
    return np.linspace(np.min(x), np.max(x), M)


def rbf_width(centres: Matrix, scale: float) -> float:
    """σ² as `scale` times the median squared distance from a centre to its nearest other centre."""
    centres = np.reshape(centres, (len(centres), -1))  # flat centres become a column
    squared = squared_distances(centres, centres)
    squared[squared == 0] = np.inf  # a centre is not its own neighbour, and nor is a copy of it
    return float(scale * np.median(squared.min(axis=1)))


def ridge_loss(B: Matrix, y: Vector, w: Vector, lam: float) -> float:
    """‖y − Bw‖² + λ‖w‖²: a data term and a smoothness term."""
    return float(np.sum((np.ravel(y) - B @ w) ** 2) + lam * np.sum(w**2))


def ridge_solution(B: Matrix, y: Vector, lam: float | Vector) -> Vector:
    """(BᵀB + λI)⁻¹Bᵀy, found without forming BᵀB, which would lose half of the digits."""
    # The penalty is the squared error of M more rows, each of which asks for √λ wⱼ = 0.
    M = B.shape[1]
    B_tall = np.vstack([B, np.sqrt(lam) * np.eye(M)])
    y_tall = np.append(y, np.zeros(M))
    return np.linalg.lstsq(B_tall, y_tall, rcond=1e-13)[0]  # below rcond lies only rounding


def is_wide(B: Matrix) -> bool:
    """Are there so many more columns than rows that it pays to solve in the `row_space`?"""
    return B.shape[1] > len(B) + 100


def row_space(B: Matrix) -> Matrix:
    """Q, whose n columns span the rows of B. The best w is some Qv, so n unknowns are enough:
    any other part of w would change no prediction, and add to the penalty."""
    return np.linalg.qr(B.T).Q


def ridge_path(B: Matrix, y: Vector, lams: Vector) -> Matrix:
    """The ridge weights for many λ > 0 at the cost of one, a row for each. y may be a stack."""
    # With B = U diag(s) Vᵀ, its singular value decomposition, w = V diag(s / (s² + λ)) Uᵀy.
    U, s, Vt = np.linalg.svd(B, full_matrices=False)
    return ((y @ U)[..., None, :] * s / (s**2 + lams[:, None])) @ Vt


def polynomial_basis(x: ArrayLike, degree: int) -> Matrix:
    """B for a polynomial in one feature: degree + 1 columns, starting with a column of ones."""
    x = inputs.as_vector(x, "x")
    inputs.check_count(degree, "degree", least=0)
    if degree > 0 and np.abs(x).max() >= inputs.LARGEST ** (1 / max(degree, 1)):
        raise ValueError(f"x to the power {degree} is too large. Standardise x first.")
    return monomials(x, degree)


def rbf_basis(X: ArrayLike, centres: ArrayLike, sigma2: float) -> Matrix:
    """B for radial basis functions of width σ²: a row for each point, a column for each centre."""
    points = inputs.as_matrix(X)
    centres = inputs.as_new_points(centres, points.shape[1], inputs.column_names(X), "centres")
    inputs.check_positive(sigma2, "sigma2")
    return gaussian_bumps(points, centres, sigma2)


def ridge_weights(B: ArrayLike, y: ArrayLike, lam: float) -> Vector:
    """The w with the least ‖y − Bw‖² + λ‖w‖². If λ is 0 and several tie, it is the shortest."""
    B, y = inputs.as_data(B, y, "B")
    inputs.check_not_negative(lam, "lam")
    if is_wide(B):
        Q = row_space(B)
        return Q @ ridge_solution(B @ Q, y, lam)
    # Columns of one size keep x from being lost in the rounding of x⁶. Each then has its own λ.
    size = np.sqrt(np.sum(B**2, axis=0) + lam)
    if lam == 0 and (size.min() == 0 or np.linalg.matrix_rank(B / size) < len(size)):
        return ridge_solution(B, y, 0)  # scaling would change which w is the shortest
    return ridge_solution(B / size, y, lam / size**2) / size
