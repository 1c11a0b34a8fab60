import numpy as np
import pandas as pd
import pytest
from helpers import read

from gwoboost.core.limits import Limits

STEPS = np.arange(100.0)
COUNTS = np.random.default_rng(0).poisson(1.5, 200).astype(float)


@pytest.mark.parametrize(
    ("y", "floor", "ceiling"),
    [
        (STEPS, None, None),
        (np.exp(-STEPS / 40), None, None),
        (np.repeat(STEPS[1:], 5), None, None),
        (20 + STEPS % 7, None, None),
        (STEPS.clip(10), 10, None),
        (STEPS.clip(None, 90), None, 90),
        (STEPS.clip(30, 60) - 30, 0, 30),
        (COUNTS, 0, None),
    ],
)
def test_a_limit_is_where_the_targets_pile_up_and_not_where_rounding_repeats_them(y, floor, ceiling):
    assert Limits.of(y) == Limits(floor, ceiling)


def test_a_series_that_has_passed_a_limit_is_left_alone():
    values, latest = np.array([-1.0, -1, 2, 9, 9]), np.array([3.0, -2, 0, 5, 6])
    assert Limits(0, 5).clip(values, latest).tolist() == [0, -1, 2, 5, 9]
    assert Limits(0, 5).clip(values).tolist() == [0, 0, 2, 5, 5]


def test_solar_power_is_never_negative_in_any_file(cli, run):
    hours, rng = np.arange(300), np.random.default_rng(0)
    power = np.maximum(0, np.sin(hours * np.pi / 12)) * rng.uniform(0.5, 1, 300)
    pd.DataFrame({"power": power}).to_csv("table.csv", index=False)
    run("data.lags=3", "interval=0.8", "methods=[bp, linear]")
    cli("predict", "out", "table.csv", "--steps=48")
    assert read("out/predictions.csv")[["predicted", "lower"]].min().tolist() == [0, 0]
    assert read("table_predicted.csv")[["predicted_power", "lower_power"]].min().tolist() == [0, 0]
