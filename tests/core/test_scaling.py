import numpy as np
import pytest
from helpers import fit
from sklearn.linear_model import Ridge

from gwoboost.core.learner import Learner
from gwoboost.core.train.spec import BPSpec


def test_scaling_maps_training_rows_to_the_unit_box_and_drops_constants():
    x, y = np.array([[1.0, 7, 10], [2, 7, 30], [5, 7, 20]]), np.array([3.0, 4, 7])
    rows = Learner.of(BPSpec(), x, y).rows
    assert rows.x.tolist() == [[-1, -1, 1], [-0.5, 1, 1], [1, 0, 1]]
    assert rows.y.tolist() == [-1, -0.5, 1]


def test_a_large_offset_costs_no_precision():
    x = np.linspace(-1, 1, 50)[:, None]
    plain, shifted = fit(x, x[:, 0] ** 2), fit(x + 1e8, x[:, 0] ** 2 + 1e8)
    assert shifted.predict(x + 1e8) - 1e8 == pytest.approx(plain.predict(x), abs=0.01)


def test_the_bypass_is_a_ridge_regression():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(40, 3)) * [1, 10, 100]
    y = x @ [1, 0.1, 0.02] + rng.normal(0, 0.01, 40)
    assert Learner.of(BPSpec(bypass=True), x, y).target.bypass == pytest.approx(Ridge(1e-6).fit(x, y).coef_, rel=1e-3)
