"""Classifying with a Gaussian for each class (lesson 5)."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from helpers import inputs
from helpers.inputs import Labels, Matrix, Vector
from helpers.scaling import ROUNDING


def gaussian_mle(X: Matrix) -> tuple[Vector, Matrix]:
    """The mean and the covariance under which the rows of X are most likely."""
    mean = X.mean(axis=0)
    centred = X - mean
    return mean, centred.T @ centred / len(X)


def gaussian_log_density(X: Matrix, mean: Vector, covariance: Matrix) -> Vector:
    """log p(x) = −½ [(x − μ)ᵀΣ⁻¹(x − μ) + log det Σ + d log 2π], for each row x."""
    centred = X - mean
    squared_distance = np.sum(centred.T * np.linalg.solve(covariance, centred.T), axis=0)
    _, log_determinant = np.linalg.slogdet(covariance)
    return -(squared_distance + log_determinant + len(mean) * np.log(2 * np.pi)) / 2


def log_odds(X: Matrix, means: Matrix, covariances: Matrix, priors: Vector) -> Vector:
    """a(x) = log [p(x|c₁)P(c₁) / p(x|c₂)P(c₂)]: positive where the first class is likelier."""
    first = gaussian_log_density(X, means[0], covariances[0]) + np.log(priors[0])
    second = gaussian_log_density(X, means[1], covariances[1]) + np.log(priors[1])
    return first - second


def posterior(log_densities: Matrix, priors: Vector) -> Matrix:
    """Bayes' rule: P(c|x) from log p(x|c), with a row a point and a column a class."""
    log_joint = log_densities + np.log(priors)
    # Taking away each row's largest changes no ratio, and keeps exp from giving 0 / 0.
    joint = np.exp(log_joint - log_joint.max(axis=-1, keepdims=True))
    return joint / joint.sum(axis=-1, keepdims=True)


def pooled_covariance(covariances: Matrix, counts: ArrayLike) -> Matrix:
    """One covariance for all classes: the mean of theirs, weighted by their numbers of points."""
    return np.average(covariances, axis=0, weights=np.asarray(counts))


@dataclass(frozen=True)
class GaussianModel:
    """A mean, a d × d covariance and a prior for each of `classes`, in that order."""

    classes: Labels
    means: Matrix
    covariances: Matrix
    priors: Vector
    columns: tuple = field(default=(), repr=False)

    def predict_proba(self, X: ArrayLike) -> Matrix:
        """A row for each point, and a column for each of `classes`."""
        X = inputs.as_new_points(X, self.means.shape[1], self.columns)
        gaussians = zip(self.means, self.covariances, strict=True)
        log_densities = np.array([gaussian_log_density(X, *gaussian) for gaussian in gaussians])
        return posterior(log_densities.T, self.priors)

    def predict(self, X: ArrayLike) -> Labels:
        """The most probable class of each point."""
        return self.classes[self.predict_proba(X).argmax(axis=1)]


def fit_gaussians(
    X: ArrayLike, y: ArrayLike, *, shared: bool = False, priors: Any = None
) -> GaussianModel:
    """A Gaussian for each class, with its own covariance (QDA) or a `shared` one (LDA).

    `priors` is a dict by class, or a list in sorted order. By default they come from the counts.
    """
    columns = inputs.column_names(X)
    X, (classes, places) = inputs.as_matrix(X), inputs.as_classes(y)
    inputs.check_lengths(X=X, y=places)
    counts, d = np.bincount(places), X.shape[1]
    priors = counts / len(X) if priors is None else _as_priors(priors, classes)
    means, covariances = np.empty((len(classes), d)), np.empty((len(classes), d, d))
    for c, label in enumerate(classes):
        points = X[places == c]
        # Measured from one of the points, a constant feature has a variance of exactly 0.
        mean, covariances[c] = gaussian_mle(points - points[0])
        means[c] = points[0] + mean
        if not shared and _is_singular(covariances[c], means[c]):
            raise ValueError(
                f"Class '{label}' has a singular covariance: its {counts[c]} point(s) do not "
                f"spread in all {d} direction(s). Use shared=True, add points, or drop a feature "
                "that is constant or follows from the others."
            )
    if shared:
        covariances[:] = pooled_covariance(covariances, counts)
        if _is_singular(covariances[0], np.abs(means).max(axis=0)):
            raise ValueError(
                "The shared covariance is singular. Add points, or drop a feature that is "
                "constant within every class or follows from the others."
            )
    return GaussianModel(classes, means, covariances, priors, columns)


def _is_singular(covariance: Matrix, mean: Vector) -> bool:
    """Is there a direction with no spread beyond rounding? Correlations make units irrelevant."""
    spread = np.sqrt(np.diag(covariance))
    if spread.min() == 0:
        return True
    least = np.linalg.eigvalsh(covariance / np.outer(spread, spread))[0]
    return bool(least < 1e-13 + np.sum((ROUNDING * mean / spread) ** 2))


def _as_priors(priors: Any, classes: Labels) -> Vector:
    if hasattr(priors, "keys"):
        priors = [priors.get(label, 0) for label in classes.tolist()]
    priors = inputs.as_vector(priors, "priors")
    if len(priors) != len(classes) or priors.min() <= 0 or abs(priors.sum() - 1) > 1e-6:
        raise ValueError(
            f"priors must sum to 1, with one positive number for each of {classes.tolist()}."
        )
    return priors
