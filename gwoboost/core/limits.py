"""A target that is never negative, such as rain, gets no negative prediction; nor the reverse."""

import numpy as np
from numpy import ndarray

from .metrics import rmse

TREND_SHARE = 0.5  # of the variance, that a line must explain to count as a trend


def kept_sign(y: ndarray, in_time_order: bool) -> int:
    """1 or -1 if predictions are to keep that sign, which includes zero; otherwise 0."""
    if y.min() < 0 < y.max():
        return 0
    sign = -1 if y.min() < 0 else 1
    return 0 if in_time_order and _falls_through_zero(sign * y) else sign


def with_sign(values: ndarray, sign: int, reference: ndarray | float = 0.0) -> ndarray:
    """Rows whose `reference`, such as a series' last known value, has already crossed zero are left alone."""
    return np.where((sign * values < 0) & (sign * reference >= 0), 0.0, values) if sign else values


def _falls_through_zero(y: ndarray) -> bool:
    """Whether a straight trend reaches zero within as long again. One that rests on zero or decays to it does not."""
    steps, positive = np.linspace(0, 1, len(y)), y > 0
    if (~positive).sum() > 1:
        return False
    line = np.polyfit(steps, y, 1)
    decay = np.polyfit(steps[positive], np.log(y[positive]), 1, w=y[positive])
    straight_error, decay_error = rmse(y, np.polyval(line, steps)), rmse(y, np.exp(np.polyval(decay, steps)))
    is_trend = straight_error**2 < (1 - TREND_SHARE) * y.var()
    return bool(is_trend and np.polyval(line, 2) < 0 and straight_error < 1.25 * decay_error)
