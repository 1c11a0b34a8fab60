"""SHAP values (Lundberg & Lee 2017): how much each input moves a prediction away from the background rows' mean.

An input is a group of columns, and one that is left out of a coalition takes a background row's values.
"""

import math
from collections.abc import Callable

import numpy as np
from numpy import ndarray

Predict = Callable[[ndarray], ndarray]
BATCH_CELLS = 1_000_000


def exact_shap(predict: Predict, x: ndarray, background: ndarray, owners: ndarray) -> ndarray:
    """(rows, inputs), from every coalition. `owners` gives each column's input."""
    inputs = owners.max() + 1
    coalitions = (np.arange(2**inputs)[:, None] >> np.arange(inputs)) & 1 == 1
    sizes = coalitions.sum(axis=1, keepdims=True)
    share = np.array([1 / (inputs * math.comb(inputs - 1, size)) for size in range(inputs)] + [0])
    weights = np.where(coalitions, share[sizes - 1], -share[sizes])
    masks = np.broadcast_to(coalitions, (len(x), len(background), *coalitions.shape))
    return _mixed_predictions(predict, x, background, masks, owners).mean(axis=1) @ weights


def sampled_shap(
    predict: Predict, x: ndarray, background: ndarray, owners: ndarray, rng: np.random.Generator
) -> ndarray:
    """From one random order of the inputs and its reverse, for each pair of a row and a background row.

    Each walk ends at the prediction, so the values add up exactly. They are exact if at most pairs of inputs interact.
    """
    inputs = owners.max() + 1
    turns = rng.random((len(x), len(background), inputs)).argsort(axis=2)  # when each input joins
    total = np.zeros(turns.shape)
    for joining in (turns, inputs - 1 - turns):
        masks = joining[:, :, None] < np.arange(inputs + 1)[:, None]
        gains = np.diff(_mixed_predictions(predict, x, background, masks, owners), axis=2)
        total += np.take_along_axis(gains, joining, axis=2)
    return total.mean(axis=1) / 2


def _mixed_predictions(predict: Predict, x: ndarray, background: ndarray, masks: ndarray, owners: ndarray) -> ndarray:
    """`masks` is (rows, background rows, coalitions, inputs), and true where the row's own value is used."""
    together = max(1, BATCH_CELLS // (masks[0, ..., 0].size * len(owners)))
    found = []
    for start in range(0, len(x), together):
        rows = slice(start, start + together)
        mixed = np.where(masks[rows][..., owners], x[rows, None, None], background[:, None])
        found.append(predict(mixed.reshape(-1, len(owners))).reshape(mixed.shape[:-1]))
    return np.concatenate(found)
