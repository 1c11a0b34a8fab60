"""scikit-learn estimators over the same `fit` as the command line."""

from typing import Any, ClassVar, Self

import numpy as np
from numpy import ndarray
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted, check_random_state, validate_data

from .config.resolving import settings_of
from .config.schema import UserSettings
from .config.values import checked
from .core.limits import Limits
from .core.outliers import find_slips, rows_without
from .data.splitting import replicates, unordered_splitter
from .fit.fitter import Fitter
from .fit.problem import Problem
from .fit.settings import Method, Settings
from .messages.errors import UserError
from .runtime.pools import local_pool, one_thread

_KEYS = {
    "recipe": "recipe",
    "population": "search.population",
    "iterations": "search.iterations",
    "learners": "boost.learners",
}
_KEYS |= {name: f"bp.{name}" for name in ("hidden", "activation", "trainer", "epochs")}


def problem_of(x: ndarray, y: ndarray, settings: Settings, seed: int) -> Problem:
    """The rows as a run would give them to its networks."""
    problem = Problem(x, y, unordered_splitter(replicates(list(x.T))), seed)
    return problem.within(rows_without(find_slips(x, y), x, y)) if settings.bp.tame else problem


class BPRegressor(RegressorMixin, BaseEstimator):
    """A back-propagation network.

    Parameters are named as in the config, and None takes the recipe's default. `settings` holds any other
    key of `bp`, `search` or `boost`, such as {"bp.decay": 1e-4}. After `fit`, `ensemble_` holds the networks.
    """

    _method: ClassVar[Method] = Method()

    def __init__(
        self,
        *,
        recipe: str = "robust",
        hidden: int | tuple[int, ...] | None = None,
        activation: str | None = None,
        trainer: str | None = None,
        epochs: int | None = None,
        settings: dict[str, Any] | None = None,
        random_state: Any = 0,
    ) -> None:
        self._keep(locals())

    def _keep(self, arguments: dict[str, Any]) -> None:
        for name in self._get_param_names():
            setattr(self, name, arguments[name])

    def fit(self, X: Any, y: Any) -> Self:
        X, y = validate_data(self, X, y, dtype=np.float64, y_numeric=True, ensure_min_samples=2)
        given = self.get_params()
        values = {key: given[name] for name, key in _KEYS.items() if given.get(name) is not None}
        if twice := values.keys() & (given["settings"] or {}).keys():
            raise UserError("config.parameter_twice", key=min(twice))
        chosen: UserSettings = {}
        for key, value in (values | (given["settings"] or {})).items():
            plain = value.tolist() if isinstance(value, np.generic | ndarray) else value
            chosen |= checked(key, plain, type(self).__name__)
        seed = given["random_state"]
        seed = int(seed) if isinstance(seed, int | np.integer) else check_random_state(seed).randint(2**31 - 1)
        jobs = given.get("n_jobs") or 1
        with local_pool(max(jobs, -1)) as pool, one_thread():
            settings = settings_of(chosen)
            problem = problem_of(X, y.astype(float), settings, seed)
            self.ensemble_ = Fitter(problem, settings, pool).fit(self._method).ensemble
        self.limits_ = Limits.of(y)
        return self

    def predict(self, X: Any) -> ndarray:
        check_is_fitted(self)
        return self.limits_.clip(self.ensemble_.predict(validate_data(self, X, dtype=np.float64, reset=False)))


class GWOBPRegressor(BPRegressor):
    """A BP network found by the grey wolf optimiser. `n_jobs` processes share the search; -1 is every core."""

    _method = Method("gwo")

    def __init__(
        self,
        *,
        recipe: str = "robust",
        hidden: int | tuple[int, ...] | None = None,
        activation: str | None = None,
        trainer: str | None = None,
        epochs: int | None = None,
        population: int | None = None,
        iterations: int | None = None,
        settings: dict[str, Any] | None = None,
        n_jobs: int | None = None,
        random_state: Any = 0,
    ) -> None:
        self._keep(locals())


class GWOBPAdaBoostRegressor(BPRegressor):
    """AdaBoost over `learners` BP networks found by the grey wolf optimiser."""

    _method = Method("gwo", "adaboost")

    def __init__(
        self,
        *,
        recipe: str = "robust",
        hidden: int | tuple[int, ...] | None = None,
        activation: str | None = None,
        trainer: str | None = None,
        epochs: int | None = None,
        population: int | None = None,
        iterations: int | None = None,
        learners: int | str | None = None,
        settings: dict[str, Any] | None = None,
        n_jobs: int | None = None,
        random_state: Any = 0,
    ) -> None:
        self._keep(locals())
