import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gwoboost.core.outliers import find_slips, rows_without

SEEDS = st.integers(0, 10_000)


def rows(seed, count=200):
    rng = np.random.default_rng(seed)
    x = rng.uniform(1, 10, (count, 3))
    return x, 3 * x[:, 0] + x[:, 1] * x[:, 2] / 4 + rng.normal(0, 0.5, count), rng


@given(SEEDS, st.integers(0, 3), st.sampled_from([100, -100, 1e6]), st.integers(1, 3))
def test_slips_are_found_and_nothing_else(seed, column, factor, count):
    x, y, _ = rows(seed)
    table = np.c_[x, y]
    table[:count, column] *= factor
    assert find_slips(table[:, :3], table[:, 3]).tolist() == [[row, column] for row in range(count)]


@given(SEEDS, st.sampled_from([1, 2, 8]))
def test_a_rare_category_is_no_slip_and_hides_none(seed, count):
    x, y, _ = rows(seed)
    steel = np.arange(200) < count
    x, y = np.c_[x, steel], y + 400 * steel
    assert not len(find_slips(x, y))
    y[50] *= 1000
    assert find_slips(x, y).tolist() == [[50, 4]]


@given(SEEDS, st.sampled_from([1, 8]), st.sampled_from([np.sqrt, np.square, np.log1p]))
def test_a_storm_that_the_target_follows_is_no_slip(seed, count, response):
    x, _, rng = rows(seed)
    x[:, 0] = rng.uniform(0, 0.5, 200)
    x[:count, 0] = rng.uniform(20, 60, count)
    assert not len(find_slips(x, response(x[:, 0]) + x[:, 1] + rng.normal(0, 0.1, 200)))


@given(SEEDS)
def test_peaks_at_one_hour_are_no_slips(seed):
    x, y, _ = rows(seed, 240)
    hour = np.arange(240) % 24
    assert not len(find_slips(np.c_[x, hour], y + 500 * (hour == 8)))


@pytest.mark.parametrize("draw", ["lognormal", "exponential", "normal"])
def test_a_long_tail_is_seldom_taken_for_a_slip(draw):
    found = [find_slips(rows(seed)[0], getattr(np.random.default_rng(seed), draw)(size=200)) for seed in range(100)]
    assert sum(map(len, found)) <= 3


def test_a_slip_in_a_series_spoils_the_rows_that_have_it_as_a_lag():
    series = np.sin(np.arange(100.0))
    series[40] = 90
    x, y = np.c_[series[2:-1], series[:-3]], series[3:]
    slips = find_slips(x, y, lags=2)
    assert slips.tolist() == [[37, 2]]
    assert np.setdiff1d(range(97), rows_without(slips, x, y, lags=2)).tolist() == [37, 38, 40]


@given(SEEDS)
def test_growth_that_the_inputs_explain_is_no_slip_and_a_lost_decimal_point_is(seed):
    x, y, rng = rows(seed)
    normal = rng.normal(size=(40, 2))
    assert [2] not in find_slips(normal, np.exp(normal @ [2, 1] + rng.normal(0, 0.1, 40)))[:, 1:].tolist()
    y[(row := np.flatnonzero((y > 13) & (y < 30))[0])] *= 10
    assert find_slips(x, y).tolist() == [[row, 3]]
