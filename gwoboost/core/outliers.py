"""Keeping one wild cell from steering a whole model."""

import numpy as np
from numpy import ndarray

FENCE = 4  # times the span of a column's middle 90%, beyond its ends
NEAR, FAR = 0.5, 5  # training ranges


def tamed(values: ndarray) -> ndarray:
    """Each column's wild values, pulled in to its last ordinary one. The same array if there are none."""
    sample = np.sort(values[:: len(values) // 50_000 + 1], axis=0)
    outer = min(max(1, len(sample) // 20), (len(sample) - 1) // 2)
    low, high = sample[outer], sample[-1 - outer]
    margin = FENCE * np.where(high > low, high - low, np.inf)  # a column that is nearly all one value is a flag
    if ((values.min(axis=0) >= low - margin) & (values.max(axis=0) <= high + margin)).all():
        return values
    ordinary = (low - margin <= values) & (values <= high + margin)
    return values.clip(
        values.min(axis=0, where=ordinary, initial=np.inf), values.max(axis=0, where=ordinary, initial=-np.inf)
    )


def bypass_reach(x: ndarray, y: ndarray, log: bool) -> ndarray:
    """How far a linear bypass may follow each input: far along one that the target follows, and otherwise not.

    Under a logarithm its errors grow exponentially, so only a nearly exact line is followed.
    """
    step = len(y) // 50_000 + 1
    centred, target = x[::step] - x[::step].mean(axis=0), y[::step] - y[::step].mean()
    explained = (target @ centred) ** 2 / np.maximum((centred**2).sum(axis=0) * (target @ target), 1e-300)
    low, high = x.min(axis=0), x.max(axis=0)
    beyond = (FAR * explained**16 if log else NEAR + FAR * explained) * (high - low)
    return np.array([low - beyond, high + beyond])
