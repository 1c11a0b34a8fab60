"""The extreme learning machine (Huang, Zhu & Siew 2006): random tanh units, and a ridge regression on them."""

from itertools import product
from typing import Any

import numpy as np
from numpy import ndarray
lazy from sklearn.linear_model import Ridge
lazy from sklearn.pipeline import make_pipeline
lazy from sklearn.preprocessing import FunctionTransformer

from ...core.learner import Predict
from .base import Baseline, Holdout
from .linear import ridge_errors

GRID: Any = {"units": [30, 300], "gain": [0.2, 0.6, 1.5], "penalty": [1e-4, 0.01, 0.3, 10]}


def _hidden_layer(inputs: int, state: int, units: int, gain: float) -> Predict:
    rng = np.random.default_rng(state)
    weights = rng.normal(0, gain / inputs**0.5, (inputs, units))
    biases = rng.uniform(-1, 1, units)
    return lambda x: np.tanh(x @ weights + biases)


def _elm(x: ndarray, y: ndarray, state: int, units: int, gain: float, penalty: float) -> Any:
    return make_pipeline(FunctionTransformer(_hidden_layer(x.shape[1], state, units, gain)), Ridge(penalty)).fit(x, y)


def _errors(rows: Holdout, state: int, units: list[int], gain: list[float], penalty: list[float]) -> list[float]:
    errors = []
    for shape in product(units, gain):
        layer = _hidden_layer(rows.x.shape[1], state, *shape)
        errors += ridge_errors(rows._replace(x=layer(rows.x), held_x=layer(rows.held_x)), state, penalty)
    return errors


ELM = Baseline(name="elm", fit_with=_elm, grid=lambda *_: GRID, score_grid=_errors, max_rows=200_000)
