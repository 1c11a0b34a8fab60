"""Ensembles of trees. They too are standardised, since they work in float32 and take tiny differences for ties."""

from numpy import ndarray

from .base import Baseline, Grid, Predict, standardised

FOREST_TREES = 100
BOOSTED_TREES = 300
ROW_SHARE = 0.8


def _forest(x: ndarray, y: ndarray, state: int, trees: int, input_share: float, leaf: int) -> Predict:
    from sklearn.ensemble import RandomForestRegressor

    model = RandomForestRegressor(trees, max_features=input_share, min_samples_leaf=leaf, random_state=state)
    return standardised(model, x, y)


def _gradient_boosting(x: ndarray, y: ndarray, state: int, trees: int, depth: int, rate: float) -> Predict:
    from sklearn.ensemble import GradientBoostingRegressor

    settings = {"n_estimators": trees, "max_depth": depth, "learning_rate": rate, "subsample": ROW_SHARE}
    return standardised(GradientBoostingRegressor(**settings, random_state=state), x, y)


def _xgboost(x: ndarray, y: ndarray, state: int, trees: int, depth: int, rate: float) -> Predict:
    from xgboost import XGBRegressor

    model = XGBRegressor(
        n_estimators=trees, max_depth=depth, learning_rate=rate, subsample=ROW_SHARE, n_jobs=1, random_state=state
    )
    return standardised(model, x, y)


def _forest_grid(rows: int, inputs: int) -> Grid:
    return {"trees": [FOREST_TREES], "input_share": [0.33, 1.0], "leaf": [1, 5]}


def _boosting_grid(rows: int, inputs: int) -> Grid:
    return {"trees": [BOOSTED_TREES], "depth": [2, 4, 6], "rate": [0.03, 0.1]}


RANDOM_FOREST = Baseline(
    name="random-forest", fit_with=_forest, grid=_forest_grid, max_rows=200_000, max_cells=5_000_000, tuning_rows=1000
)
GRADIENT_BOOSTING = Baseline(
    name="gradient-boosting",
    fit_with=_gradient_boosting,
    grid=_boosting_grid,
    max_rows=200_000,
    max_cells=5_000_000,
    tuning_rows=1000,
)
XGBOOST = Baseline("xgboost", _xgboost, _boosting_grid, 2_000_000, extra="xgboost")
