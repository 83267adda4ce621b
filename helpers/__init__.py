"""The course's algorithms, in plain NumPy, written to be read.

A file starts with textbook steps, which read like their formulas and trust that they are given
arrays of floats. It ends with entry points, which check their input once and join up the steps.
The files are listed below in a good order for reading. In a notebook, `helpers.fit_line??` shows
a function's source.
"""

# ruff: noqa: F401, I001
# fmt: off
from helpers.scores import (
    residuals, mse, r_squared, confusion_counts, precision_and_recall, mean_squared_error, accuracy,
    precision_recall,
)
from helpers.scaling import (
    column_means, mean_and_spread, z_scores, robust_scale, original_units, standardize,
)
from helpers.least_squares import (
    predict, line_of_best_fit, with_ones, normal_equation, LinearModel, fit_line, fit_linear,
)
from helpers.descent import (
    mse_gradient, descent_step, gradient_descent, mini_batches, numerical_gradient, curvatures, Run,
    descend,
)
from helpers.logistic import (
    sigmoid, classify, log_loss, log_loss_from_scores, cross_entropy_gradient, logistic_descent,
    newton, LogisticModel, cross_entropy, cross_entropy_from_scores, fit_logistic,
)
from helpers.distances import squared_distances, summed_distances
from helpers.basis import (
    monomials, gaussian_bumps, uniform_centres, rbf_width, ridge_loss, ridge_solution, is_wide,
    row_space, ridge_path, polynomial_basis, rbf_basis, ridge_weights,
)
from helpers.gaussian import (
    gaussian_mle, gaussian_log_density, log_odds, posterior, pooled_covariance, GaussianModel,
    fit_gaussians,
)
from helpers.clustering import (
    assign, update, wcss, lloyd, fill_empty_clusters, random_start, plus_plus_start, medoid,
    medoids_start, Stage, Clustering, kmeans,
)
from helpers.silhouettes import point_silhouette, silhouette
from helpers.validation import (
    fold_indices, stratified_folds, training_rows, fold_scores, ridge_fold_errors, choose_lambda,
    ridge_leverages, leave_one_out_mse, steepest_columns, split_rows, make_folds, cross_validate,
)
