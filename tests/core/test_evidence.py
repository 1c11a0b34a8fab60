import numpy as np
import pytest
from helpers import finite_differences
from sklearn.datasets import make_friedman1
from sklearn.gaussian_process.kernels import Matern

from gwoboost.core.evidence import cost, matern, relevances


def test_the_kernel_is_scikit_learns():
    x = np.random.default_rng(0).normal(size=(9, 3))
    assert matern(x) == pytest.approx(Matern(nu=2.5)(x), abs=1e-6)


def test_the_gradient_matches_finite_differences():
    rng = np.random.default_rng(0)
    x, y, logs = rng.normal(size=(15, 3)), rng.normal(size=15), rng.normal(size=4)
    assert cost(logs, x, y)[1] == pytest.approx(finite_differences(lambda at: cost(at, x, y)[0], logs), rel=1e-4)


def test_the_true_inputs_are_the_most_relevant():
    x, y = make_friedman1(200, 20, noise=1, random_state=0)
    found = relevances((x - x.mean(axis=0)) / x.std(axis=0), y)
    assert found[:5].min() > 2 * found[5:].max()
