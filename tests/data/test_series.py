from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import held_out, hourly, write
from hypothesis import given
from hypothesis import strategies as st

from gwoboost import UserError
from gwoboost.data.dataset import load_dataset
from gwoboost.data.grouping import splitter_for
from gwoboost.data.read.dates import parse_times
from gwoboost.data.spec import DataSpec, SplitSpec
from gwoboost.data.split import split_rows


def dataset(frame, **settings):
    frame.to_csv("table.csv", index=False)
    return load_dataset(DataSpec(Path("table.csv"), **settings), SplitSpec())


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


@given(st.sets(st.integers(3, 50), max_size=6), st.booleans(), st.integers(1, 3))
def test_a_lag_never_spans_a_gap(lost, timed, horizon):
    frame = hourly(60).assign(load=np.arange(60) + 0.5)
    frame = (
        frame.drop(list(lost)) if timed else frame.drop(columns="time").mask(pd.Series(frame.index.isin(lost)), axis=0)
    )
    (samples,) = dataset(frame, lags=(1, 3), horizon=horizon).samples
    for back in (horizon, horizon + 2):
        assert (samples.y - samples.inputs[f"load[t-{back}]"] == back).all()


def test_training_calibration_and_test_rows_follow_one_another():
    found = dataset(hourly(), lags=2, horizon=4)
    split = split_rows(found, 0, splitter_for(found, found.samples[0], SplitSpec()), SplitSpec(), 0.8, 0)
    assert split.train.max() + 4 == split.calibration.min() and split.calibration.max() + 4 == split.test.min()
