"""The extreme learning machine (Huang, Zhu & Siew 2006): random tanh units, and a ridge regression on them."""

import numpy as np
from numpy import ndarray

from .base import Baseline, Predict, standardised


def _elm(x: ndarray, y: ndarray, state: int, units: int, gain: float, penalty: float) -> Predict:
    from sklearn.linear_model import Ridge
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import FunctionTransformer

    rng = np.random.default_rng(state)
    weights = rng.normal(0, gain / x.shape[1] ** 0.5, (x.shape[1], units))
    biases = rng.uniform(-1, 1, units)
    return standardised(
        make_pipeline(FunctionTransformer(lambda z: np.tanh(z @ weights + biases)), Ridge(penalty)), x, y
    )


ELM = Baseline(
    "elm", _elm, lambda *_: {"units": [30, 300], "gain": [0.2, 0.6, 1.5], "penalty": [1e-4, 0.01, 0.3, 10]}, 200_000
)
