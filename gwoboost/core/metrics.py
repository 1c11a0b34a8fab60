"""Error measures in the target's own units. One that is undefined is NaN."""

import math

import numpy as np
from numpy import ndarray

NEAR_ZERO = 1e-3  # MAPE is undefined if an actual value is under this share of the typical one


def rmse(actual: ndarray, predicted: ndarray) -> float:
    return float(np.sqrt(np.mean((predicted - actual) ** 2)))


def pearson(actual: ndarray, predicted: ndarray) -> float:
    if np.ptp(actual) == 0 or np.ptp(predicted) == 0:
        return math.nan
    return float(np.corrcoef(actual, predicted)[0, 1])


def measure(actual: ndarray, predicted: ndarray, span: float) -> dict[str, float]:
    """`span` is the training target's range, for the MSE on a target scaled to [0, 1]."""
    error, size = predicted - actual, abs(actual)
    mse = float(np.mean(error**2))
    return {
        "mse": mse,
        "rmse": math.sqrt(mse),
        "mae": float(abs(error).mean()),
        "r2": 1 - mse / float(actual.var()) if np.ptp(actual) > 0 else math.nan,
        "mape": float(100 * np.mean(abs(error) / size)) if size.min() > NEAR_ZERO * size.mean() else math.nan,
        "mbe": float(error.mean()),
        "r": pearson(actual, predicted),
        "mse_scaled": mse / span**2,
    }
