import numpy as np
import pandas as pd
import pytest
from helpers import held_out, problem_of, read
from sklearn.datasets import make_friedman1

from gwoboost import load_model
from gwoboost.fit.spaces.subsets import OFF, Subsets, subsets_of_any_size


@pytest.fixture
def cluttered():
    x, y = make_friedman1(200, 40, noise=1, random_state=0)
    frame = pd.DataFrame(x).add_prefix("x").assign(y=y).round(4)
    frame.to_csv("table.csv", index=False)
    return frame


def test_the_random_control_draws_every_size_alike():
    sizes = (abs(subsets_of_any_size(4000, 8, np.random.default_rng(0))[:, :-2]) > OFF).sum(axis=1)
    assert np.bincount(sizes) == pytest.approx([0, *[500] * 8], abs=70)


def test_a_category_is_one_coordinate(cluttered):
    subsets = Subsets.on(problem_of(cluttered), [slice(0, 3), *(slice(j, j + 1) for j in range(3, 40))], 0)
    assert subsets.first_pack(np.random.default_rng(0)).shape[1] == 38 + 2 and subsets.owners[:4].tolist() == [
        0,
        0,
        0,
        1,
    ]


def test_the_wolves_keep_the_true_inputs_whatever_the_test_rows_hold(run, cluttered):
    assert "data.select" in run("methods=[gwo-bp]", out="all").err
    run("data.select=true", "methods=[bp, gwo-bp]")
    model, kept = load_model("out"), read("out/selection.csv").query("kept == 1").feature.tolist()
    assert kept[:5] == ["x0", "x1", "x2", "x3", "x4"] and len(kept) <= 6 and list(model.features) == kept
    tested = held_out(method="gwo-bp")
    assert model.predict(cluttered.loc[tested.row - 2, kept]) == pytest.approx(tested.predicted.to_numpy())
    assert read("out/metrics.csv").rmse.iloc[-1] < 0.85 * read("all/metrics.csv").rmse.iloc[-1]
    cluttered.loc[tested.row - 2] *= 3
    cluttered.to_csv("table.csv", index=False)
    run("data.select=true", "methods=[bp, gwo-bp]", out="changed")
    assert read("changed/selection.csv").equals(read("out/selection.csv"))


def test_a_series_keeps_its_nearest_lag_and_forecasts_with_fewer_columns(cli, run, cluttered):
    cluttered.iloc[:, 35:].to_csv("table.csv", index=False)
    run("data.select=true", "data.lags=4", "methods=[gwo-bp]")
    assert read("out/selection.csv").iloc[0][["feature", "kept"]].tolist() == ["y[t-1]", 1]
    cli("predict", "out", "table.csv", "--steps=2")
    assert read("table_predicted.csv").predicted_y[-2:].notna().all()
