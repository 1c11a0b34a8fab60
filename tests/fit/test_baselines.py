import numpy as np
import pytest
from helpers import made_up, page, problem_of
from sklearn.linear_model import LinearRegression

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
