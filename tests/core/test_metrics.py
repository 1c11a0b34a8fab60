import numpy as np
import pytest
from scipy import stats
from sklearn import metrics

from gwoboost.core.metrics import measure


def test_metrics_match_scikit_learn_and_scipy():
    actual, predicted = np.random.default_rng(0).uniform(1, 5, (2, 30))
    assert measure(actual, predicted, 4) == pytest.approx(
        {
            "mse": metrics.mean_squared_error(actual, predicted),
            "rmse": metrics.root_mean_squared_error(actual, predicted),
            "mae": metrics.mean_absolute_error(actual, predicted),
            "r2": metrics.r2_score(actual, predicted),
            "mape": 100 * metrics.mean_absolute_percentage_error(actual, predicted),
            "mbe": predicted.mean() - actual.mean(),
            "r": stats.pearsonr(actual, predicted).statistic,
            "rpd": actual.std(ddof=1) / metrics.root_mean_squared_error(actual, predicted),
            "mse_scaled": metrics.mean_squared_error(actual / 4, predicted / 4),
        }
    )


def test_undefined_metrics_are_blank_and_never_huge():
    assert np.isnan(measure(np.array([0.0, 1]), np.array([0.1, 1]), 1)["mape"])
    assert np.isnan(measure(np.array([2.0, 2]), np.array([1.0, 3]), 1)["r2"])


def test_an_interval_covers_its_own_ends():
    actual = np.array([1.0, 2, 3, 4])
    found = measure(actual, actual, 3, lower=np.array([1.0, 0, 3.5, 0]), upper=np.array([2.0, 2, 4, 3]))
    assert (found["coverage"], found["width"]) == (0.5, 1.625)
