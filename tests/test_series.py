from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import held_out, read, same_weights, write
from hypothesis import given
from hypothesis import strategies as st

from gwoboost import UserError, load_model
from gwoboost.core.folds import cross_folds, hold_share
from gwoboost.data.dataset import load_dataset
from gwoboost.data.spec import DataSpec, SplitSpec
from gwoboost.data.split import split_rows
from gwoboost.data.times import parse_times


def dataset(frame, **settings):
    frame.to_csv("table.csv", index=False)
    return load_dataset(DataSpec(Path("table.csv"), **settings), SplitSpec())


def hourly(rows=240):
    steps, rng = np.arange(rows), np.random.default_rng(0)
    heat, price = rng.normal(size=(2, rows)).round(3)
    load = (10 + np.sin(steps * np.pi / 12) + 0.1 * price + rng.normal(0, 0.01, rows)).round(4)
    times = pd.date_range("2024-01-01", periods=rows, freq="h")
    return pd.DataFrame({"time": times, "heat": heat, "price": price, "load": load})


def test_the_first_pair_of_one_to_twenty():
    write("table.csv", "\n".join(map(str, range(1, 21))))
    (samples,) = load_dataset(DataSpec(Path("table.csv"), lags=10, horizon=5), SplitSpec()).samples
    assert sorted(values[0] for values in samples.inputs.values()) == list(range(1, 11))
    assert samples.y.tolist() == list(range(15, 21))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2024/1/5 8:00", "2024-01-05T08:00"),
        ("2024年1月5日", "2024-01-05"),
        ("2024年1月5日 下午3:30", "2024-01-05T15:30"),
        ("2024-01-04 24:00", "2024-01-05"),
        ("25.12.2024", "2024-12-25"),
        ("12/25/2024 1:05 PM", "2024-12-25T13:05"),
        ("5-Jan-24", "2024-01-05"),
        ("2024Q3", "2024-07-01"),
        ("2024-01-05T08:00+08:00", "2024-01-05"),
    ],
)
def test_timestamps_as_people_write_them(text, expected):
    assert parse_times(np.array([text], object), None, str)[0] == np.datetime64(expected)


def test_ambiguous_and_repeated_timestamps_get_a_message():
    monthly = pd.DataFrame({"date": [f"1/{month}/2024" for month in range(1, 13)], "y": np.arange(12) ** 1.5})
    with pytest.raises(UserError, match="day_first"):
        dataset(monthly, lags=1)
    assert len(dataset(monthly, lags=1, day_first=True).samples[0]) == 11
    with pytest.raises(UserError, match="A5 and A6 repeat"):
        dataset(hourly().iloc[[0, 1, 2, 3, 3, 4, 5]], lags=1)


@pytest.mark.parametrize("frequency", ["15min", "D", "B", "W", "30D", "MS", "ME", "QS", "QE", "6MS", "YS"])
def test_regular_series_have_no_gap_and_are_sorted(frequency):
    frame = pd.DataFrame({"date": pd.date_range("1990-01-01", periods=40, freq=frequency), "y": np.arange(40) + 0.5})
    found = dataset(frame[35::-1], lags=2)
    (samples,) = found.samples
    assert samples.y.tolist() == frame.y[2:36].tolist()
    assert (found.series.clock.following(samples.times[-1], 4) == frame.date[36:]).all()


@pytest.mark.parametrize(
    ("name", "times"),
    [
        ("trade", [20240131, 20240201, 20240202, 20240203]),
        ("年份(年)", [2020, 2021, 2022, 2023]),
        ("月份", [2023.1, 2023.11, 2023.12, 2024.01]),
        ("t", ["2023年第三季度", "2023年第四季度", "2024年第一季度", "2024年第二季度"]),
    ],
)
def test_a_newest_first_series_is_turned_round(name, times):
    (samples,) = dataset(pd.DataFrame({name: times, "y": [1.5, 2.5, 3.5, 4.5]})[::-1], lags=1).samples
    assert samples.y.tolist() == [2.5, 3.5, 4.5]


def test_a_test_table_takes_its_history_from_the_training_table(run):
    frame = hourly()
    frame.to_csv("whole.csv", index=False)
    frame[:-24].to_csv("table.csv", index=False)
    frame[-24:].to_csv("test.csv", index=False)
    run("data.lags=24", "split.test=24", source="whole.csv", out="whole")
    run("data.lags=24", "split.test_path=test.csv")
    assert held_out().predicted.tolist() == held_out("whole").predicted.tolist()
    assert "starts before" in run("data.lags=24", "split.test_path=whole.csv", out="overlap", code=2).err


def test_added_steps_keep_the_utc_offset_and_hold_the_last_known_input(cli, run):
    frame = hourly()
    frame.assign(time=frame.time.dt.strftime("%Y-%m-%dT%H:%M+08:00"), heat=frame.heat[:-1]).to_csv(
        "table.csv", index=False
    )
    run("data.lags=2")
    cli("predict", "out", "table.csv", "--steps=2")
    last = read("table_predicted.csv").iloc[-1]
    assert last.time == "2024-01-11T01:00:00+08:00" and 8 < last.predicted_load < 12


@given(st.sets(st.integers(3, 50), max_size=6), st.booleans(), st.integers(1, 3))
def test_a_lag_never_spans_a_gap(lost, timed, horizon):
    frame = hourly(60).assign(load=np.arange(60) + 0.5)
    frame = (
        frame.drop(list(lost)) if timed else frame.drop(columns="time").mask(pd.Series(frame.index.isin(lost)), axis=0)
    )
    (samples,) = dataset(frame, lags=(1, 3), horizon=horizon).samples
    for back in (horizon, horizon + 2):
        assert (samples.y - samples.inputs[f"load[t-{back}]"] == back).all()


@given(st.integers(12, 80), st.integers(0, 4))
def test_every_holdout_lies_a_gap_after_its_fitted_rows(rows, gap):
    rng = np.random.default_rng(0)
    for fitted, held in [hold_share(rows, 0.15, gap, rng), *cross_folds(rows, 5, gap, rng)]:
        assert fitted.max() + gap < held.min()


def test_training_calibration_and_test_rows_follow_one_another():
    split = split_rows(dataset(hourly(), lags=2, horizon=4), 0, SplitSpec(), 0.8, 0)
    assert split.train.max() + 4 == split.calibration.min() and split.calibration.max() + 4 == split.test.min()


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
    assert "not guaranteed" in run("data.lags=3", "interval=0.8").out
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
    run("data.lags=2", "data.known_ahead=price")
    assert "future values of price" in cli("predict", "out", "table.csv", "--steps=2", code=2).err
    run("data.lags=2", out="held")
    assert "future values of heat, price" in cli("predict", "held", "table.csv", "--steps=2").err
