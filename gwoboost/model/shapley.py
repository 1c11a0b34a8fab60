"""SHAP values (Lundberg & Lee 2017): how much each input moves a prediction away from the background rows' mean.

An input is a group of columns, and one that is left out of a coalition takes a background row's values.
"""

import math

import numpy as np
from numpy import ndarray

from .mixing import Mixer


def exact_shap(mixer: Mixer, x: ndarray, background: ndarray) -> ndarray:
    """(rows, inputs), from every coalition."""
    inputs = mixer.inputs
    coalitions = (np.arange(2**inputs)[:, None] >> np.arange(inputs)) & 1 == 1
    sizes = coalitions.sum(axis=1, keepdims=True)
    share = np.array([1 / (inputs * math.comb(inputs - 1, size)) for size in range(inputs)] + [0])
    weights = np.where(coalitions, share[sizes - 1], -share[sizes])
    return mixer(x, background, coalitions).mean(axis=1) @ weights


def sampled_shap(mixer: Mixer, x: ndarray, background: ndarray, rng: np.random.Generator) -> ndarray:
    """From one random order of the inputs and its reverse, for each pair of a row and a background row.

    Each walk ends at the prediction, so the values add up exactly. They are exact if at most pairs of inputs interact.
    """
    inputs = mixer.inputs
    turns = rng.random((len(x), len(background), inputs)).argsort(axis=2)  # when each input joins
    total = np.zeros(turns.shape)
    for joining in (turns, inputs - 1 - turns):
        gains = np.diff(mixer.walks(x, background, joining), axis=2)
        total += np.take_along_axis(gains, joining, axis=2)
    return total.mean(axis=1) / 2
