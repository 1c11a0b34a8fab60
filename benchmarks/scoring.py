"""Fits methods on the same rows and gives each one's test RMSE."""

from numpy import ndarray

from gwoboost.config.resolving import settings_of
from gwoboost.core.metrics import rmse
from gwoboost.fit.baselines import fit_baseline
from gwoboost.fit.fitter import Fitter
from gwoboost.fit.settings import Method
from gwoboost.runtime.pools import one_thread

TREES = ["catboost", "xgboost", "random-forest"]


def errors(methods: list[str], train: ndarray, test: ndarray, seed: int) -> dict[str, float]:
    """The target is the last column. Networks use `recipe: tuned`; the others, their library's defaults."""
    x, y = train[:, :-1], train[:, -1]
    fitter, found = Fitter(x, y, settings_of({"recipe": "tuned"}), seed), {}
    with one_thread():
        for name in methods:
            if method := Method.parse(name):
                predict = fitter.fit(method).ensemble.predict
            elif name == "catboost":
                from catboost import CatBoostRegressor

                predict = CatBoostRegressor(verbose=0, thread_count=1, allow_writing_files=False).fit(x, y).predict
            elif name == "xgboost":
                from xgboost import XGBRegressor

                predict = XGBRegressor(n_jobs=1).fit(x, y).predict
            else:
                predict = fit_baseline(name, x, y, seed)
            found[name] = rmse(test[:, -1], predict(test[:, :-1]))
    return found
