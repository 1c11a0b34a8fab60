from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import dataset, held_out, hourly, read, write
from hypothesis import given
from hypothesis import strategies as st

from gwoboost import UserError
from gwoboost.core.splitters.ordered import Ordered
from gwoboost.data.loading import load_dataset
from gwoboost.data.read.dates import looks_like_date, parse_times
from gwoboost.data.spec import DataSpec, SplitSpec
from gwoboost.data.splitting import calibration_folds, split_rows, splitter_for


@pytest.mark.parametrize(
    ("moments", "each", "blocks"),
    [(801, 1, [(601, 801)]), (81, 1, [(61, 81), (41, 61)]), (81, 10, [(610, 810), (410, 610)])],
)
def test_intervals_are_calibrated_on_the_last_quarter_and_on_the_one_before_if_moments_are_few(moments, each, blocks):
    folds = calibration_folds(Ordered.by(np.repeat(np.arange(moments), each)), 0.9, seed=0)
    assert [(fold.fitted.tolist(), fold.held.tolist()) for fold in folds] == [
        (list(range(start)), list(range(start, stop))) for start, stop in blocks
    ]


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
        ("Q1 2010", "2010-01-01"),
        ("12/2022", "2022-12-01"),
        ("Jan-24", "2024-01-01"),
        ("March 5, 2024", "2024-03-05"),
        ("2023-03-01 星期三", "2023-03-01"),
        ("2024.1.5 8时30分", "2024-01-05T08:30"),
        ("2024/1/5 8:00:00.25", "2024-01-05T08:00:00.250"),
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


@given(st.sets(st.integers(3, 50), max_size=6), st.booleans(), st.integers(1, 3))
def test_a_lag_never_spans_a_gap(lost, timed, horizon):
    frame = hourly(60).assign(load=np.arange(60) + 0.5)
    frame = (
        frame.drop(list(lost)) if timed else frame.drop(columns="time").mask(pd.Series(frame.index.isin(lost)), axis=0)
    )
    (samples,) = dataset(frame, lags=(1, 3), horizon=horizon).samples
    for back in (horizon, horizon + 2):
        assert (samples.y - samples.inputs[f"load[t-{back}]"] == back).all()


def test_training_and_test_rows_follow_one_another():
    found = dataset(hourly(), lags=2, horizon=4)
    (split,) = split_rows(found, 0, splitter_for(found, found.samples[0], SplitSpec()), SplitSpec(), 0)
    assert split.train.max() + 4 == split.test.min()


@pytest.mark.parametrize("text", ["may", "1-2", "10 m", "S1", "1/2", "3.4.1", "Marble 12", "10-20-300", "Decade 20"])
def test_other_text_is_no_date(text):
    assert not looks_like_date(text)


HOURS = pd.date_range("2023-12-30", periods=120, freq="h")
DAYS = pd.date_range("2022-12-10", periods=60)
MONTHS = pd.date_range("2019-01-01", periods=30, freq="MS")
TIME_LAYOUTS = {
    "date and hour": (HOURS, {"date": HOURS.date, "hour": HOURS.hour}),
    "date and clock": (HOURS, {"日期": HOURS.strftime("%Y/%m/%d"), "时间": HOURS.strftime("%H:%M")}),
    "date and seconds": (HOURS, {"Date": HOURS.date, "Time": HOURS.strftime("%H:%M:%S")}),
    "four columns": (HOURS, {"年": HOURS.year, "月": HOURS.month, "日": HOURS.day, "时": HOURS.hour}),
    "year and month name": (MONTHS, {"Year": MONTHS.year, "Month": MONTHS.strftime("%b")}),
    "unix": (DAYS, {"logged": (DAYS - pd.Timestamp(0)).total_seconds()}),
    "start and end": (DAYS, {"start": DAYS, "end": DAYS + pd.Timedelta(days=6)}),
    "unpadded months": (MONTHS, {"观测时间": [f"{month.year}.{month.month}" for month in MONTHS]}),
    "no year": (DAYS - pd.DateOffset(years=21), {"日期": [f"{day.month}月{day.day}日" for day in DAYS]}),
    "ten hertz": (tenths := pd.date_range("2024-01-01", periods=40, freq="100ms"), {"time": tenths}),
}


@pytest.mark.parametrize("layout", TIME_LAYOUTS)
@pytest.mark.parametrize("lags", [0, 2])
def test_time_is_found_in_each_layout_and_orders_the_rows(layout, lags):
    times, columns = TIME_LAYOUTS[layout]
    noise = np.random.default_rng(0).normal(size=(2, len(times))).round(3)
    frame = pd.DataFrame(columns).assign(x=noise[0], y=noise[1])
    found = dataset(frame[::-1], lags=lags)
    assert found.features == ["x"] and (found.samples[0].times == times[lags:]).all()
    assert found.samples[0].y.tolist() == frame.y[lags:].tolist()


def test_a_doubt_about_the_order_is_a_question():
    frame = hourly(40).drop(columns="time")
    with pytest.raises(UserError, match=r"data\.time: countdown"):
        dataset(frame.assign(countdown=range(80, 40, -1))[["countdown", "load"]], lags=2)
    with pytest.raises(UserError, match=r"data\.time"):
        dataset(frame.assign(born=np.random.default_rng(0).permutation(DAYS[:40]), seen=DAYS[:40]))


def test_a_mostly_blank_date_costs_no_row():
    found = dataset(hourly(40).assign(time=lambda frame: frame.time.where(frame.index % 5 == 0)))
    assert (found.own_rows, found.series.time) == ([40], ())


def stations():
    frames = [
        hourly(60).assign(station=name, load=lambda f, level=level: f.load + level)
        for name, level in (("East", 0), ("West", 100))
    ]
    return pd.concat(frames)[["station", "time", "load"]].sort_values("time", kind="stable").reset_index(drop=True)


def test_lags_stay_within_a_station_and_each_station_is_forecast(cli, run):
    with pytest.raises(UserError, match=r"data\.group: station"):
        dataset(stations(), lags=3)
    (samples,) = dataset(stations(), lags=3, group="station").samples
    assert len(samples) == 114 and abs(samples.y - samples.inputs["load[t-3]"]).max() < 2
    run("data.lags=3", "data.group=station", "methods=[bp]")
    assert held_out(method="bp").row.tolist() == list(range(98, 122))
    cli("predict", "out", "table.csv", "--steps=2")
    ahead = read("table_predicted.csv")[120:]
    assert ahead.station.tolist() == ["East", "East", "West", "West"] and ahead.time.nunique() == 2
    assert ahead.predicted_load.to_numpy() == pytest.approx([10, 10, 110, 110], abs=1)


def test_a_day_in_each_row_unrolls_to_the_long_table(cli, run):
    long = hourly()[["time", "load"]]
    wide = pd.DataFrame(long.load.to_numpy().reshape(-1, 24), columns=[f"{hour}点" for hour in range(24)])
    wide.insert(0, "日期", long.time[::24].dt.date.tolist())
    with pytest.raises(UserError, match=r"data\.unroll"):
        dataset(wide, lags=3)
    (samples,) = dataset(wide.assign(合计=wide.iloc[:, 1:].sum(axis=1)), lags=3, unroll=True, target=("load",)).samples
    assert samples.y.tolist() == long.load[3:].tolist() and (samples.times == long.time[3:]).all()
    run("data.lags=3", "data.unroll=true", "methods=[bp]")
    cli("predict", "out", "table.csv", "--steps=1")
    assert read("table_predicted.csv").日期.iloc[-1] == "2024-01-11 00:00:00"


def test_added_steps_fill_each_part_of_the_time(cli, run):
    hourly(48).assign(date=lambda f: f.time.dt.date, hour=lambda f: f.time.dt.hour)[["date", "hour", "load"]].to_csv(
        "table.csv", index=False
    )
    run("data.lags=2", "methods=[bp]")
    cli("predict", "out", "table.csv", "--steps=2")
    assert read("table_predicted.csv").iloc[-1, :2].tolist() == ["2024-01-03", 1]
