import subprocess
import sys

import numpy as np
import pytest
from helpers import held_out, made_up
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from gwoboost import BPRegressor, GWOBPAdaBoostRegressor, GWOBPRegressor, UserError

SMALL = {"hidden": 3, "epochs": 8, "population": 3, "iterations": 1, "settings": {"search.epochs": 2}}


@parametrize_with_checks([BPRegressor(), GWOBPRegressor(**SMALL), GWOBPAdaBoostRegressor(**SMALL, learners=2)])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_an_estimator_gives_the_command_lines_predictions(run, table):
    run("seed=3")
    rows = held_out().row - 2
    train, test = table.drop(rows), table.loc[rows]
    model = GWOBPAdaBoostRegressor(population=4, iterations=1, learners=3, epochs=30, settings={"search.epochs": 4})
    model.set_params(random_state=np.int64(3)).fit(train[["a", "b", "c"]], train.y)
    assert model.predict(test[["a", "b", "c"]]) == pytest.approx(held_out().predicted.to_numpy())


def test_a_grid_search_over_a_pipeline_finds_the_network_that_can_fit():
    frame, grid = made_up(150), {"bpregressor__hidden": np.array([1, 8])}
    search = GridSearchCV(make_pipeline(StandardScaler(), BPRegressor()), grid, cv=3).fit(
        frame[["a", "b", "c"]], frame.y
    )
    assert search.best_params_ == {"bpregressor__hidden": 8} and search.best_score_ > 0.95


def test_tuned_is_within_five_per_cent_of_a_line_on_a_linear_target():
    rng = np.random.default_rng(0)
    x = np.c_[rng.normal(size=(1200, 4)), np.ones(1200)]
    y = x @ [1, -2, 0.5, 3, 1] + rng.normal(0, 0.3, 1200)
    model = GWOBPAdaBoostRegressor(recipe="tuned", iterations=0, learners=6).fit(x[:200], y[:200])
    line = x[200:] @ np.linalg.lstsq(x[:200], y[:200])[0]
    assert np.linalg.norm(model.predict(x[200:]) - y[200:]) < 1.05 * np.linalg.norm(line - y[200:])


def test_a_bad_parameter_is_named():
    with pytest.raises(UserError, match=r"bp\.trainer"):
        BPRegressor(trainer="newton").fit(np.eye(5), np.arange(5))


def test_a_model_loads_without_scikit_learn(run, table):
    run()
    code = "import sys; sys.modules['sklearn'] = None; import gwoboost as g; print(g.load_model('out').method)"
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b"gwo-bp-adaboost"
