import warnings
from itertools import product

import numpy as np
import pytest
from helpers import made_up, page, problem_of
from scipy.optimize import approx_fprime
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import DotProduct, Matern, WhiteKernel
from sklearn.linear_model import LinearRegression

from gwoboost.core.splitters.base import Fold
from gwoboost.fit.baselines.base import Holdout, Scale
from gwoboost.fit.baselines.kernels import _cost
from gwoboost.fit.baselines.registry import BASELINES


@pytest.mark.parametrize("name", BASELINES)
def test_each_baseline_learns_in_any_units_from_a_point_of_its_grid(name):
    units = [1e-9, 1e3, 1, 1e-11]
    train, test = made_up(100) * units, made_up(200, seed=1) * units
    predict, tuned = BASELINES[name].fit(problem_of(train))
    error = np.sqrt(np.mean((predict(test.to_numpy()[:, :-1]) - test.y) ** 2)) / test.y.std()
    assert error < (0.55 if name in ("linear", "ridge", "pls") else 0.4)
    assert all(value in tuned.grid[key] for key, value in tuned.chosen.items())


def test_linear_is_least_squares():
    frame = made_up()
    x = frame.to_numpy()[:, :-1]
    expected = LinearRegression().fit(x, frame.y).predict(x)
    assert BASELINES["linear"].fit(problem_of(frame))[0](x) == pytest.approx(expected)


def test_the_report_lists_what_each_chose(run, table):
    run("methods=[pls, svr]")
    assert "Components" in page() and "Kernel width" in page()


def test_a_table_past_a_baselines_limit_is_refused_before_training(run):
    made_up(30_000).to_csv("table.csv", index=False)
    assert "gaussian-process" in run("methods=[bp, gaussian-process]", code=2).err


@pytest.mark.parametrize("name", ["ridge", "elm", "svr"])
def test_a_grid_that_shares_its_work_scores_as_separate_fits_do(name):
    baseline = BASELINES[name]
    rows = Holdout.of(problem_of(made_up(90)), Fold(np.arange(60), np.arange(60, 90)))
    grid = baseline.grid(60, 3) | ({"cost": [1, 10]} if name == "svr" else {})
    points = (dict(zip(grid, values)) for values in product(*grid.values()))
    expected = [rows.error(baseline.fit_with(rows.x, rows.y, 0, **point).predict(rows.held_x)) for point in points]
    assert baseline.score_grid(rows, 0, **grid) == pytest.approx(expected, rel=0.1 if name == "svr" else 1e-6)


@pytest.mark.filterwarnings("ignore:Solver terminated early")
@pytest.mark.parametrize("seed", range(3))
def test_svr_scores_a_large_cost_as_well_as_its_final_fit_does(seed):
    """On a steep, noiseless target the largest cost is the best, and the slowest to converge."""
    x = np.random.default_rng(seed).uniform(-1.7, 1.7, (240, 3))
    y = np.exp(2 * x[:, 0]) * (1 + 0.1 * x[:, 1])
    y = Scale.of(y)(y)
    rows = Holdout(x[:160], y[:160], x[160:], y[160:])
    svr = BASELINES["svr"]
    final = svr.fit_with(rows.x, rows.y, 0, cost=1000, gamma=0.1, epsilon=0.01)
    scored = svr.score_grid(rows, 0, cost=[1000], gamma=[0.1], epsilon=[0.01])
    assert scored == pytest.approx([rows.error(final.predict(rows.held_x))], rel=0.25)


def test_a_few_trees_estimate_a_whole_forests_error_without_bias():
    forest = BASELINES["random-forest"]
    rows = Holdout.of(problem_of(made_up(300, noise=0.3)), Fold(np.arange(100), np.arange(100, 300)))
    whole = rows.error(forest.fit_with(rows.x, rows.y, 0, trees=200, input_share=0.33, leaf=1).predict(rows.held_x))
    few = [forest.score_grid(rows, state, trees=[200], input_share=[0.33], leaf=[1]) for state in range(12)]
    assert np.mean(few) == pytest.approx(whole, rel=0.05)


def test_the_process_finds_the_kernel_that_scikit_learn_would():
    values = made_up(60).to_numpy()
    x, y = Scale.of(values[:, :-1])(values[:, :-1]), Scale.of(values[:, -1])(values[:, -1])
    kernel = 1.0 * Matern(np.ones(3), nu=2.5) + 0.03 * DotProduct(0, "fixed") + WhiteKernel(0.1)
    with warnings.catch_warnings(action="ignore"):
        expected = GaussianProcessRegressor(kernel).fit(x[:40], y[:40]).predict(x[40:])
    found = BASELINES["gaussian-process"].fit_with(x[:40], y[:40], 0, scales=3).predict(x[40:])
    assert found == pytest.approx(expected, abs=0.01)


def test_the_process_keeps_to_a_noise_floor_as_scikit_learn_would():
    x = np.random.default_rng(0).uniform(-1.7, 1.7, (160, 2))
    y = np.sin(2 * x[:, 0]) + x[:, 1]
    y = Scale.of(y)(y)
    kernel = 1.0 * Matern(nu=2.5) + 0.05 * DotProduct(0, "fixed") + WhiteKernel(0.1, (1e-7, 10))
    with warnings.catch_warnings(action="ignore"):
        expected = GaussianProcessRegressor(kernel).fit(x, y).kernel_
    found = BASELINES["gaussian-process"].fit_with(x, y, 0, scales=1)
    assert expected.k2.noise_level == pytest.approx(1e-7)
    assert found.kernel_.k1.length_scale == pytest.approx(expected.k1.k1.k2.length_scale, rel=0.05)
    assert found.alpha == pytest.approx(1e-7 / expected.k1.k1.k1.constant_value, rel=0.2)


@pytest.mark.parametrize("floor", [1e-7, 1.0], ids=["above the floor", "on the floor"])
def test_the_likelihoods_gradient_matches_finite_differences(monkeypatch, floor):
    monkeypatch.setattr("gwoboost.fit.baselines.kernels.NOISE_FLOOR", floor)
    values = made_up(30).to_numpy()
    values = Scale.of(values)(values)
    x, y = values[:, :-1], values[:, -1]
    logs = np.log([0.5, 0.3, 0.2, 0.01, 0.1])
    expected = approx_fprime(logs, lambda logs: _cost(logs, x, y, x @ x.T)[0], 1e-6)
    assert _cost(logs, x, y, x @ x.T)[1] == pytest.approx(expected, rel=1e-3, abs=1e-4)


def test_the_process_survives_a_noiseless_line_on_many_rows():
    frame = made_up(1500).assign(y=lambda rows: 3 * rows.a - rows.b)
    predict, _ = BASELINES["gaussian-process"].fit(problem_of(frame))
    assert predict(np.eye(3)) == pytest.approx([3, -1, 0], abs=1e-3)
