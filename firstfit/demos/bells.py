"""What the demos of Gaussians share (lesson 5)."""

import numpy as np
from ipywidgets import FloatSlider
from matplotlib.axes import Axes

from firstfit.figures import style
from firstfit.problem import Problem
from helpers import GaussianModel, fit_gaussians, standardize
from helpers.inputs import Indices, Matrix, Vector

_TURN = np.linspace(0, 2 * np.pi, 60)
CIRCLE = np.column_stack([np.cos(_TURN), np.sin(_TURN)])


def fit_classes(X: Matrix, places: Indices, names: list[str]) -> GaussianModel:
    try:
        return fit_gaussians(X, places)
    except ValueError:  # The input is checked, so this is a singular covariance.
        ranks = [np.linalg.matrix_rank(standardize(X[places == c])) for c in range(len(names))]
        raise Problem(
            f"Class '{names[np.argmin(ranks)]}' has a singular covariance: its points do not "
            "spread in every direction. Choose other features, or leave out that class."
        ) from None


def stretched(points: Matrix, mean: Vector, covariance: Matrix) -> Matrix:
    """Turns circles round zero into this Gaussian's ellipses, and standard noise into its draws."""
    return mean + points @ np.linalg.cholesky(covariance).T


def draw_ellipses(ax: Axes, means: Matrix, covariances: Matrix) -> None:
    """Each class's ring at the distance D = 2."""
    for colour, mean, covariance in zip(style.COLOURS, means, covariances, strict=False):
        ax.plot(*stretched(2 * CIRCLE, mean, covariance).T, color=colour, linewidth=2)


def prior_slider(model: GaussianModel) -> FloatSlider:
    return FloatSlider(
        round(model.priors[0], 2), min=0.01, max=0.99, step=0.01, description="prior P(c₁)"
    )
