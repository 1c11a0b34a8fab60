import numpy as np
import pandas as pd
import pytest
from helpers import read

from gwoboost.core.signs import kept_sign, with_sign

STEPS = np.arange(100.0)


@pytest.mark.parametrize(
    ("y", "in_time_order", "sign"),
    [
        (STEPS, False, 1),
        (-STEPS, False, -1),
        (STEPS - 1, False, 0),
        (120 - STEPS, False, 1),
        (120 - STEPS, True, 0),
        (STEPS - 120, True, 0),
        (1000 - STEPS, True, 1),
        (np.exp(-STEPS / 40), True, 1),
        (np.maximum(0, 80 - STEPS), True, 1),
    ],
)
def test_a_sign_is_kept_unless_a_straight_trend_leads_across_zero(y, in_time_order, sign):
    assert kept_sign(y, in_time_order) == sign


def test_a_series_that_has_crossed_zero_is_left_alone():
    assert with_sign(np.array([-1.0, -1.0, 2.0]), 1, np.array([3.0, -2.0, 0.0])).tolist() == [0, -1, 2]


def test_solar_power_is_never_negative_in_any_file(cli, run):
    hours, rng = np.arange(300), np.random.default_rng(0)
    power = np.maximum(0, np.sin(hours * np.pi / 12)) * rng.uniform(0.5, 1, 300)
    pd.DataFrame({"power": power}).to_csv("table.csv", index=False)
    run("data.lags=3", "interval=0.8", "methods=[bp, linear]")
    cli("predict", "out", "table.csv", "--steps=48")
    assert read("out/predictions.csv")[["predicted", "lower"]].min().tolist() == [0, 0]
    assert read("table_predicted.csv")[["predicted_power", "lower_power"]].min().tolist() == [0, 0]
