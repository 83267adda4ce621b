"""Agreement with scikit-learn and SciPy on the bundled data."""

import warnings

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pytest import approx
from scipy.optimize import linprog
from scipy.stats import multivariate_normal
from sklearn import metrics, preprocessing
from sklearn.cluster import KMeans
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression, Ridge, RidgeCV
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score

import helpers
from firstfit import datasets

CARS, CANCER, PENGUINS = datasets.auto_mpg(), datasets.breast_cancer(), datasets.penguins()
ENGINES, MPG = CARS.loc[:, "cylinders":"year"], CARS["mpg"]
BIRDS, SPECIES = PENGUINS.iloc[:, 2:].to_numpy(), PENGUINS["species"]
WINE, DIGITS = datasets.wine(), datasets.digits()
SEA = datasets.el_nino()["sea temperature (°C)"].to_numpy()[-60:]
BUMPS = helpers.rbf_basis(np.linspace(0, 1, 60), np.linspace(0, 1, 40), 0.001)


@pytest.mark.parametrize("lam", [0, 1, 1e5])
def test_linear(lam):
    ours, theirs = helpers.fit_linear(ENGINES, MPG, lam=lam), Ridge(lam).fit(ENGINES, MPG)
    assert_allclose([*ours.w, ours.b], [*theirs.coef_, theirs.intercept_], rtol=1e-8)
    predicted = ours.predict(ENGINES)
    assert helpers.r_squared(MPG, predicted) == approx(metrics.r2_score(MPG, predicted))


@pytest.mark.parametrize("lam", [1e-8, 0.01, 100])
def test_ridge_on_radial_basis_functions(lam):
    theirs = Ridge(lam, fit_intercept=False, solver="svd").fit(BUMPS, SEA)
    assert_allclose(helpers.ridge_weights(BUMPS, SEA, lam), theirs.coef_, rtol=1e-6)


def test_radial_basis_functions():
    theirs = metrics.pairwise.rbf_kernel(BIRDS, BIRDS[:9], gamma=1 / 2e5)
    assert_allclose(helpers.rbf_basis(BIRDS, BIRDS[:9], 1e5), theirs)


@pytest.mark.parametrize(("columns", "lam"), [(2, 0), (10, 0), (30, 0.5), (30, 1e-4), (30, 1e4)])
def test_logistic(columns, lam):
    X, y = CANCER.iloc[:, 1 : 1 + columns], CANCER["diagnosis"]
    # The name of their penalty depends on the version, so we weight the rows instead.
    weights = np.full(len(y), 1 / (2 * lam) if lam else 1e30)
    ours = helpers.fit_logistic(X, y, lam=lam)
    theirs = LogisticRegression(solver="newton-cholesky", tol=1e-12).fit(X, y, weights)
    assert_allclose([*ours.w, ours.b], [*theirs.coef_[0], *theirs.intercept_], rtol=1e-5)
    p, predicted = ours.predict_proba(X)[:, 1], ours.predict(X)
    assert_array_equal(predicted, theirs.predict(X))
    assert helpers.cross_entropy(p, y) == approx(metrics.log_loss(y, p))
    expected = metrics.precision_recall_fscore_support(
        y, predicted, labels=["malignant"], average=None
    )
    assert helpers.precision_recall(y, predicted) == approx(np.ravel(expected[:2]))


def test_all_30_columns_separate_the_tumours():
    X, y = CANCER.iloc[:, 1:], CANCER["diagnosis"]
    with pytest.warns(UserWarning, match="no finite optimum"):
        assert helpers.accuracy(y, helpers.fit_logistic(X, y).predict(X)) == 1


def test_the_warning_comes_exactly_when_a_linear_programme_can_separate():
    rng, verdicts = np.random.default_rng(0), []
    for _ in range(300):
        X = rng.integers(-2, 3, size=(20, 3))  # on a grid, many points lie on the boundary itself
        y = X @ [1, 2, -1] + rng.normal(size=20) > 0
        margins = helpers.with_ones(X) * np.where(y, 1, -1)[:, None]
        best = linprog(-margins.sum(axis=0), A_ub=-margins, b_ub=np.zeros(20), bounds=(-1, 1))
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            helpers.fit_logistic(X, y)
        verdicts.append((bool(caught), bool(-best.fun > 1e-7)))
    assert set(verdicts) == {(True, True), (False, False)}


def test_descent_reaches_the_same_optimum():
    X, y = helpers.standardize(BIRDS[:, :2]), SPECIES == "Chinstrap"
    for loss, fit in (("mse", helpers.fit_linear), ("cross_entropy", helpers.fit_logistic)):
        run = helpers.descend(X, y, loss=loss, lam=5, learning_rate=0.6, tol=1e-15, max_steps=5000)
        model = fit(X, y, lam=5)
        assert run.status == "converged"
        assert_allclose(run.path[-1], [*model.w, model.b], rtol=1e-5)


@pytest.mark.parametrize(
    ("X", "y"), [(BIRDS, SPECIES), (WINE.iloc[:, 1:].to_numpy(), WINE["cultivar"])]
)
def test_gaussians(X, y):
    shared = helpers.fit_gaussians(X, y, shared=True)
    theirs = LinearDiscriminantAnalysis(solver="lsqr").fit(X, y)
    assert_allclose(shared.predict_proba(X), theirs.predict_proba(X), atol=1e-8)
    ours = helpers.fit_gaussians(X, y)
    # Some releases divide the covariances by n − 1, so only the classes can be compared.
    assert_array_equal(ours.predict(X), QuadraticDiscriminantAnalysis().fit(X, y).predict(X))
    assert_allclose(ours.covariances[0], np.cov(X[y == ours.classes[0]].T, bias=True))
    gaussian = ours.means[0], ours.covariances[0]
    expected = multivariate_normal(*gaussian).logpdf(X)
    assert_allclose(helpers.gaussian_log_density(X, *gaussian), expected)


def test_nearly_collinear_measurements_are_not_singular():
    X, y = CANCER.iloc[:, 1:], CANCER["diagnosis"]
    assert helpers.accuracy(y, helpers.fit_gaussians(X, y).predict(X)) > 0.97


def test_scaling():
    pixels = DIGITS.iloc[:, 1:].to_numpy()  # three are constant
    assert_allclose(helpers.standardize(pixels), preprocessing.scale(pixels), atol=1e-10)
    assert_allclose(helpers.robust_scale(pixels), preprocessing.robust_scale(pixels))


def test_k_means_from_the_same_start():
    X = helpers.standardize(BIRDS)
    ours, theirs = helpers.kmeans(X, 4, init=X[:4]), KMeans(4, init=X[:4], tol=0).fit(X)
    assert ours.wcss == approx(theirs.inertia_)
    for centroids, labels in ((ours.centroids, ours.labels), helpers.lloyd(X, X[:4])):
        assert_allclose(centroids, theirs.cluster_centers_)
        assert_array_equal(labels, theirs.labels_)


@pytest.mark.parametrize("init", ["k-means++", "random", "medoids"])
def test_k_means_finds_the_cultivars(init):
    X = helpers.standardize(WINE.iloc[:, 1:])
    ours = helpers.kmeans(X, 3, init=init)
    assert ours.wcss == approx(KMeans(3, n_init=10, random_state=0).fit(X).inertia_, rel=1e-3)
    assert metrics.adjusted_rand_score(WINE["cultivar"], ours.labels) > 0.89


def test_silhouette():
    X, y = DIGITS.iloc[:, 1:], DIGITS["digit"]
    assert_allclose(helpers.silhouette(X, y), metrics.silhouette_samples(X, y), atol=1e-10)


def test_cross_validation():
    folds = (test for _, test in KFold(5).split(ENGINES))
    ours = helpers.cross_validate(Ridge().fit, ENGINES, MPG, helpers.r_squared, folds=folds)
    assert_allclose(ours, cross_val_score(Ridge(), ENGINES, MPG, cv=KFold(5)))


def test_choosing_lambda():
    y, lams, folds = SEA - SEA.mean(), np.logspace(-8, 2, 6), helpers.make_folds(SEA)
    cv = [(helpers.training_rows(60, test), test) for test in folds]
    search = GridSearchCV(
        Ridge(fit_intercept=False), {"alpha": lams}, cv=cv, scoring="neg_mean_squared_error"
    )
    assert (
        helpers.choose_lambda(BUMPS, y, lams, folds) == search.fit(BUMPS, y).best_params_["alpha"]
    )
    shortcut = RidgeCV([0.01], fit_intercept=False).fit(BUMPS, y)
    assert helpers.leave_one_out_mse(BUMPS, y, 0.01) == approx(-shortcut.best_score_)
