"""The user's own scikit-learn regressors, as baselines that tune nothing."""

import sys
from collections.abc import Mapping
from functools import partial
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy import ndarray
lazy from sklearn.base import clone

from ...messages.errors import UserError
from ..settings import Method
from .base import Baseline
from .registry import BASELINES


def as_baselines(rivals: Mapping[str, Any]) -> dict[str, Baseline]:
    for name, regressor in rivals.items():
        if not (isinstance(name, str) and name.strip()) or Method.parse(name) or name in [*BASELINES, "persistence"]:
            raise UserError("fit.rival_name", name=repr(name))
        if isinstance(regressor, type) or not (hasattr(regressor, "fit") and hasattr(regressor, "predict")):
            raise UserError("fit.not_a_regressor", name=name)
    return {
        name: Baseline(
            name=name,
            fit_with=partial(_fit, name, regressor),
            grid=lambda *_: {},
            max_rows=sys.maxsize,
            standardises=False,
        )
        for name, regressor in rivals.items()
    }


def _fit(name: str, regressor: Any, x: ndarray, y: ndarray, state: int) -> Any:
    """On a copy, in the table's own units. A random_state that the user left open follows the seed."""
    model = clone(regressor, safe=False)
    settings = model.get_params() if hasattr(model, "get_params") else {}
    if unseeded := [key for key, value in settings.items() if key.endswith("random_state") and value is None]:
        model.set_params(**dict.fromkeys(unseeded, state))
    try:
        model.fit(x.copy(), y.copy())
    except Exception as error:
        raise UserError("fit.rival_failed", name=name, cause=f"{type(error).__name__}: {error}") from error

    def predict(new: ndarray) -> ndarray:
        values = np.asarray(model.predict(new), float).ravel()
        if len(values) != len(new) or not np.isfinite(values).all():
            raise UserError("fit.rival_output", name=name)
        return values

    return SimpleNamespace(predict=predict)
