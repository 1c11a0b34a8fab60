"""Paired tests between methods."""

import math
from dataclasses import dataclass

import numpy as np
from numpy import ndarray

LEVEL = 0.05


@dataclass(frozen=True)
class Difference:
    mean: float
    low: float
    high: float
    p: float


def _student(differences: ndarray, variance: float) -> Difference:
    """A two-sided t test and 95% interval for the mean, given the variance of that mean."""
    from scipy.special import stdtr, stdtrit

    mean, freedom = float(differences.mean()), len(differences) - 1
    if freedom < 1:
        return Difference(mean, math.nan, math.nan, math.nan)
    if variance <= 0:
        return Difference(mean, mean, mean, float(mean == 0))
    margin = float(stdtrit(freedom, 1 - LEVEL / 2)) * math.sqrt(variance)
    return Difference(mean, mean - margin, mean + margin, float(2 * stdtr(freedom, -abs(mean) / math.sqrt(variance))))


def paired_t(differences: ndarray, test_to_train: float = 0.0) -> Difference:
    """With the ratio of test to training rows, Nadeau & Bengio's 2003 correction for overlapping splits."""
    count = len(differences)
    spread = float(differences.var(ddof=1)) if count > 1 else math.nan
    return _student(differences, (1 / count + test_to_train) * spread)


def diebold_mariano(differences: ndarray, horizon: int) -> Difference:
    """Diebold & Mariano 1995 with the correction of Harvey, Leybourne & Newbold 1997, for losses in time order."""
    n, centred = len(differences), differences - differences.mean()
    horizon = max(1, min(horizon, n - 1))
    covariances = [centred[lag:] @ centred[: n - lag] / n for lag in range(horizon)]
    variance = (2 * sum(covariances) - covariances[0]) / n
    if variance <= 0 and horizon > 1:
        return diebold_mariano(differences, 1)
    return _student(differences, variance * n / max(n + 1 - 2 * horizon + horizon * (horizon - 1) / n, 1e-12))


def wilcoxon_p(differences: ndarray) -> float:
    from scipy.stats import wilcoxon

    nonzero = differences[differences != 0]
    return float(wilcoxon(nonzero).pvalue) if len(nonzero) else 1.0


def holm(p: ndarray) -> ndarray:
    order, adjusted = np.argsort(p), np.empty(len(p))
    adjusted[order] = np.minimum(1, np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)))
    return adjusted
