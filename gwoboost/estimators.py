"""scikit-learn estimators over the same `fit` as the command line."""

from typing import Any, ClassVar, Self

import numpy as np
from numpy import ndarray
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted, check_random_state, validate_data

from .config.resolving import settings_of
from .config.schema import Config, UserSettings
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

    Parameters
    ----------
    recipe : str
        The set of defaults, as in the config. Any parameter that is None takes its value from it.
    hidden : int or tuple of int, optional
        The units of each hidden layer.
    activation, trainer : str, optional
        As `bp.activation` and `bp.trainer`.
    epochs : int, optional
        The most to train for.
    settings : dict, optional
        Any other key of `bp`, `search` or `boost`, such as ``{"bp.decay": 1e-4}``.
    random_state : int, RandomState or None
        The seed.

    Attributes
    ----------
    ensemble_ : Ensemble
        The networks, as `members`, with their `votes`.
    limits_ : Limits
        Any floor or ceiling on which the training targets pile up, and to which predictions keep.
    n_features_in_, feature_names_in_
        As in scikit-learn.

    Examples
    --------
    >>> X = np.linspace(-1, 1, 50)[:, None]
    >>> BPRegressor().fit(X, X[:, 0] ** 2).predict([[0.5]]).round(2)
    array([0.25])
    """

    _method: ClassVar[Method] = Method()

    def __init__(
        self,
        *,
        recipe: str = Config.recipe,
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
        """Train on `X`, of shape (rows, inputs), and `y`, of shape (rows,): numbers, with none missing."""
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
        """One value for each row of `X`, which has the training columns in their order."""
        check_is_fitted(self)
        return self.limits_.clip(self.ensemble_.predict(validate_data(self, X, dtype=np.float64, reset=False)))


class GWOBPRegressor(BPRegressor):
    """A BP network found by the grey wolf optimiser.

    Parameters
    ----------
    population, iterations : int, optional
        The wolves, and how often they move.
    n_jobs : int, optional
        Processes that share the search; -1 is every core. It changes no result.
    recipe, hidden, activation, trainer, epochs, settings, random_state
        As for `BPRegressor`, whose attributes it has too. A setting that is given is not searched.

    Examples
    --------
    >>> X = np.linspace(-1, 1, 50)[:, None]
    >>> GWOBPRegressor(population=6, iterations=2).fit(X, X[:, 0] ** 2).predict([[0.5]]).round(2)
    array([0.25])
    """

    _method = Method(optimiser="gwo")

    def __init__(
        self,
        *,
        recipe: str = Config.recipe,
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
    """AdaBoost over BP networks found by the grey wolf optimiser.

    Parameters
    ----------
    learners : int or "auto", optional
        How many networks.
    recipe, hidden, activation, trainer, epochs, population, iterations, settings, n_jobs, random_state
        As for `GWOBPRegressor`, whose attributes it has too.

    Examples
    --------
    >>> X = np.linspace(-1, 1, 50)[:, None]
    >>> len(GWOBPAdaBoostRegressor(learners=4).fit(X, X[:, 0] ** 2).ensemble_.members)
    4
    """

    _method = Method(optimiser="gwo", ensemble="adaboost")

    def __init__(
        self,
        *,
        recipe: str = Config.recipe,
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
