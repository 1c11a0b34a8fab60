import numpy as np
import pandas as pd
import pytest
from helpers import held_out, hourly, read, same_weights
from hypothesis import given
from hypothesis import strategies as st

from gwoboost import load_model


def test_added_steps_keep_the_utc_offset_and_hold_the_last_known_input(cli, run):
    frame = hourly()
    frame.assign(time=frame.time.dt.strftime("%Y-%m-%dT%H:%M+08:00"), heat=frame.heat[:-1]).to_csv(
        "table.csv", index=False
    )
    run("data.lags=2", "methods=[bp]")
    cli("predict", "out", "table.csv", "--steps=2")
    last = read("table_predicted.csv").iloc[-1]
    assert last.time == "2024-01-11T01:00:00+08:00" and 8 < last.predicted_load < 12


@pytest.mark.parametrize("horizon", [1, 3])
def test_nothing_after_its_origin_changes_a_forecast(run, horizon):
    frame = hourly()
    frame.to_csv("table.csv", index=False)
    sets = ("data.lags=[1, 2, 24]", f"data.horizon={horizon}", "data.known_ahead=[price]", "methods=[bp-adaboost]")
    run(*sets)
    model, tested = load_model("out"), held_out(method="bp-adaboost")
    before = model.predict(frame)
    assert before[tested.row - 2] == pytest.approx(tested.predicted.to_numpy())

    @given(st.integers(30, 239), st.floats(-1e3, 1e3), st.floats(-1e3, 1e3))
    def check(row, heat, load):
        changed = frame.copy()
        changed.loc[row - horizon + 1 :, ["heat", "load"]] = heat, load
        assert model.predict(changed)[: row + 1] == pytest.approx(before[: row + 1], rel=1e-12, nan_ok=True)

    check()
    frame.loc[tested.row.min() - 2 - horizon + 1 :, ["heat", "load"]] *= 3
    frame.to_csv("table.csv", index=False)
    run(*sets, out="changed")
    assert same_weights(model, load_model("changed"))


def test_persistence_is_always_shown_and_a_trend_does_not_flatten(run):
    trend = 2.0 * np.arange(200) + 5 * np.sin(np.arange(200))
    pd.DataFrame({"y": trend}).to_csv("table.csv", index=False)
    run("data.lags=4", "data.horizon=2")
    same, forecast = held_out(method="persistence"), held_out()
    assert same.predicted.to_numpy() == pytest.approx(trend[same.row - 4])
    assert abs(forecast.predicted - forecast.actual).max() < 1


def test_forecasts_past_the_end_feed_back_and_get_no_uncalibrated_interval(cli, run):
    frame = hourly()[["time", "load"]]
    frame[:-3].to_csv("table.csv", index=False)
    assert "not guaranteed" in run("data.lags=3", "interval=0.8", "methods=[bp]").out
    cli("predict", "out", "table.csv", "--steps=3", "-o", "steps.csv")
    ahead = read("steps.csv")[-3:]
    assert pd.to_datetime(ahead.time).tolist() == frame.time[-3:].tolist()
    assert ahead.lower_load.notna().tolist() == [True, False, False]
    fed = frame.assign(load=[*frame.load[:-3], *ahead.predicted_load])
    assert load_model("out").predict(fed)[-3:] == pytest.approx(ahead.predicted_load.to_numpy())
    frame.assign(load=frame.load[:-3]).to_csv("blank.csv", index=False)
    cli("predict", "out", "blank.csv")
    assert read("blank_predicted.csv").predicted_load.equals(read("steps.csv").predicted_load)


def test_predict_says_which_future_inputs_it_lacks(cli, run):
    hourly().to_csv("table.csv", index=False)
    run("data.lags=2", "data.known_ahead=price", "methods=[bp]")
    assert "future values of price" in cli("predict", "out", "table.csv", "--steps=2", code=2).err
    run("data.lags=2", "methods=[bp]", out="held")
    assert "future values of heat, price" in cli("predict", "held", "table.csv", "--steps=2").err
