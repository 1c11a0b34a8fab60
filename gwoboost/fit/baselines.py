"""Models from scikit-learn, at its default settings, for the other rows of a paper's table."""

from collections.abc import Callable

from numpy import ndarray

from ..core.folds import stream

LEARNED = ("linear", "svr", "random-forest", "gradient-boosting")
BASELINES = (*LEARNED, "persistence")
MAX_SVR_ROWS = 50_000  # its time grows with the square of the rows


def fit_baseline(name: str, x: ndarray, y: ndarray, seed: int) -> Callable[[ndarray], ndarray]:
    from sklearn.compose import TransformedTargetRegressor
    from sklearn.ensemble import GradientBoostingRegressor, RandomForestRegressor
    from sklearn.linear_model import LinearRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler
    from sklearn.svm import SVR

    state = int(stream(seed, name).integers(2**31))
    model = {
        "linear": make_pipeline(StandardScaler(), LinearRegression()),
        "svr": TransformedTargetRegressor(make_pipeline(StandardScaler(), SVR()), transformer=StandardScaler()),
        "random-forest": RandomForestRegressor(random_state=state),
        "gradient-boosting": GradientBoostingRegressor(random_state=state),
    }[name]
    return model.fit(x, y).predict
