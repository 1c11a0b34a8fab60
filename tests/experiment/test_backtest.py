from pathlib import Path

import numpy as np
import pytest
from helpers import dataset, held_out, hourly, read
from hypothesis import given, settings
from hypothesis import strategies as st

from gwoboost.model.predict.forecast import forecast


def test_each_step_is_scored_beside_persistence_and_the_last_cycle(run):
    frame = hourly()
    frame.to_csv("table.csv", index=False)
    run("data.lags=3", "data.backtest=5", "methods=[bp]")
    scores, tested = read("out/horizons.csv").set_index(["method", "step"]).rmse, held_out(method="bp")
    assert scores["bp", 1] == pytest.approx(np.sqrt(np.mean((tested.predicted - tested.actual) ** 2)))
    rows = (tested.row - 2).to_numpy()[4:]  # those five steps after an origin
    for method, back in (("persistence", 5), ("same-time-last-cycle", 24)):
        assert scores[method, 5] == pytest.approx(np.sqrt(np.mean(frame.load.diff(back)[rows] ** 2)))


def test_the_backtest_is_what_predict_would_have_forecast(cli, run):
    frame = hourly()
    frame.to_csv("table.csv", index=False)
    run("data.lags=3", "data.backtest=4", "split.test=4", "methods=[bp]")
    frame[:-4].to_csv("history.csv", index=False)
    cli("predict", "out", "history.csv", "--steps=4", "-o", "ahead.csv")
    error = abs(read("ahead.csv").predicted_load.iloc[-1] - frame.load.iloc[-1])
    assert read("out/horizons.csv").query("method == 'bp'").rmse.iloc[-1] == pytest.approx(error)
    assert Path("ahead.png").read_bytes().startswith(b"\x89PNG")


@settings(max_examples=20)
@given(st.integers(10, 50), st.integers(1, 8), st.integers(1, 3))
def test_no_forecast_sees_past_its_origin(origin, steps, horizon):
    def ahead(frame):
        (samples,) = dataset(frame, lags=(1, 3), horizon=horizon).samples
        names = list(samples.inputs)

        def every_input_counts(inputs, rows):
            return np.mean([inputs[name][rows] for name in names], axis=0)

        return forecast(every_input_counts, samples.timeline, "load", names, np.array([origin]), steps)

    frame, changed = hourly(60), hourly(60)
    changed.loc[origin + 1 :, ["heat", "price", "load"]] += 0.5
    assert np.isfinite(ahead(frame)).all() and np.array_equal(ahead(frame), ahead(changed))


def test_with_a_long_horizon_each_step_is_as_far_ahead_as_it_says(run):
    frame = hourly(400)
    frame.to_csv("table.csv", index=False)
    run("data.lags=2", "data.horizon=6", "data.backtest=3", "methods=[linear]")
    scores = read("out/horizons.csv").set_index(["method", "step"]).rmse
    main = read("out/metrics.csv").query("part == 'test'").set_index("method").rmse
    assert scores["linear"].index.tolist() == [6, 7, 8]
    assert scores.xs(6, level="step")[main.index].tolist() == pytest.approx(main.tolist())
    rows = (held_out(method="linear").row - 2).to_numpy()[2:]
    assert scores["persistence", 8] == pytest.approx(np.sqrt(np.mean(frame.load.diff(8)[rows] ** 2)))


def test_a_long_backtest_in_shares_gives_the_same_errors(run, monkeypatch):
    hourly(150).to_csv("table.csv", index=False)
    sets = ("data.lags=2", "data.backtest=5", "methods=[bp]")
    run(*sets)
    monkeypatch.setattr("gwoboost.experiment.trial.backtest.LONG_BACKTEST", 0)
    assert "bp backtest: 4/4" in run(*sets, out="shared").err
    assert read("shared/horizons.csv").rmse.tolist() == pytest.approx(read("out/horizons.csv").rmse.tolist())
