"""The baselines, by name."""

from typing import Any

from .base import Baseline


def _linear(state: int) -> Any:
    from sklearn.linear_model import LinearRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    return make_pipeline(StandardScaler(), LinearRegression())


def _svr(state: int) -> Any:
    from sklearn.compose import TransformedTargetRegressor
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler
    from sklearn.svm import SVR

    return TransformedTargetRegressor(make_pipeline(StandardScaler(), SVR()), transformer=StandardScaler())


def _forest(state: int) -> Any:
    from sklearn.ensemble import RandomForestRegressor

    return RandomForestRegressor(random_state=state)


def _gradient_boosting(state: int) -> Any:
    from sklearn.ensemble import GradientBoostingRegressor

    return GradientBoostingRegressor(random_state=state)


BASELINES = {
    baseline.name: baseline
    for baseline in (
        Baseline("linear", _linear, learns_change=False),
        Baseline("svr", _svr, max_rows=50_000),
        Baseline("random-forest", _forest),
        Baseline("gradient-boosting", _gradient_boosting),
    )
}
