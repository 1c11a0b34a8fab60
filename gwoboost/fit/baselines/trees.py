"""Ensembles of trees. They too are standardised, since they work in float32 and take tiny differences for ties."""

from itertools import product
from typing import Any

import numpy as np
from numpy import ndarray
lazy from sklearn.ensemble import GradientBoostingRegressor, RandomForestRegressor

from .base import Baseline, Grid, Holdout

FOREST_TREES, TUNING_TREES = 100, 10
BOOSTED_TREES = 300
TUNING_RATE = 0.2
ROW_SHARE = 0.8


def _forest(x: ndarray, y: ndarray, state: int, trees: int, input_share: float, leaf: int) -> Any:
    return RandomForestRegressor(trees, max_features=input_share, min_samples_leaf=leaf, random_state=state).fit(x, y)


def _forest_errors(
    rows: Holdout, state: int, trees: list[int], input_share: list[float], leaf: list[int]
) -> list[float]:
    """A few trees show a whole forest's error, once the variance of their mean is taken off it."""
    errors = []
    for count, share, smallest in product(trees, input_share, leaf):
        few = _forest(rows.x, rows.y, state, TUNING_TREES, share, smallest).estimators_
        by_tree = np.array([tree.predict(rows.held_x) for tree in few])
        excess = by_tree.var(axis=0, ddof=1).sum() * (1 / TUNING_TREES - 1 / count)
        errors.append(rows.error(by_tree.mean(axis=0)) - excess)
    return errors


def _gradient_boosting(x: ndarray, y: ndarray, state: int, trees: int, depth: int, rate: float) -> Any:
    settings = {"n_estimators": trees, "max_depth": depth, "learning_rate": rate, "subsample": ROW_SHARE}
    return GradientBoostingRegressor(**settings, random_state=state).fit(x, y)


def _boosting_errors(rows: Holdout, state: int, trees: list[int], depth: list[int], rate: list[float]) -> list[float]:
    """Boosting depends mostly on trees × rate, so the stages of one fit at a high rate stand for every rate."""
    errors = []
    for count, each in product(trees, depth):
        stages = [round(count * own / TUNING_RATE) for own in rate]
        model = _gradient_boosting(rows.x, rows.y, state, max(stages), each, TUNING_RATE)

        by_stage = list(model.staged_predict(rows.held_x))
        errors += [rows.error(by_stage[stage - 1]) for stage in stages]
    return errors


def _xgboost(x: ndarray, y: ndarray, state: int, trees: int, depth: int, rate: float) -> Any:
    from xgboost import XGBRegressor  # an extra

    settings = {"n_estimators": trees, "max_depth": depth, "learning_rate": rate, "subsample": ROW_SHARE}
    return XGBRegressor(**settings, n_jobs=1, random_state=state).fit(x, y)


def _forest_grid(rows: int, inputs: int) -> Grid:
    return {"trees": [FOREST_TREES], "input_share": [0.33, 1.0], "leaf": [1, 5]}


def _boosting_grid(rows: int, inputs: int) -> Grid:
    return {"trees": [BOOSTED_TREES], "depth": [2, 4, 6], "rate": [0.03, 0.1]}


RANDOM_FOREST = Baseline(
    name="random-forest",
    fit_with=_forest,
    grid=_forest_grid,
    score_grid=_forest_errors,
    shortened=True,
    max_rows=200_000,
    max_cells=5_000_000,
    tuning_rows=1000,
    library="sklearn.ensemble",
)
GRADIENT_BOOSTING = Baseline(
    name="gradient-boosting",
    fit_with=_gradient_boosting,
    grid=_boosting_grid,
    score_grid=_boosting_errors,
    shortened=True,
    max_rows=200_000,
    max_cells=5_000_000,
    tuning_rows=1000,
    library="sklearn.ensemble",
)
XGBOOST = Baseline(
    name="xgboost", fit_with=_xgboost, grid=_boosting_grid, max_rows=2_000_000, library="xgboost", extra="xgboost"
)
