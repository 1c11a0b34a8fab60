"""BP, GWO-BP and GWO-BP-AdaBoost experiments on a table."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .messages.errors import UserError, require
from .runtime.version import __version__ as __version__

if TYPE_CHECKING:
    from .core.search.base import Optimiser
    from .estimators import BPRegressor, GWOBPAdaBoostRegressor, GWOBPRegressor
    from .model.loading import load_model
    from .workflows.compare import compare

__all__ = ["BPRegressor", "GWOBPAdaBoostRegressor", "GWOBPRegressor", "Optimiser", "UserError", "compare", "load_model"]

# Imported on first use, so that `--help` and each worker process start without pandas or scikit-learn.
_HOMES = {"Optimiser": "core.search.base", "compare": "workflows.compare", "load_model": "model.loading"}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'gwoboost' has no attribute {name!r}")
    if name not in _HOMES:
        require("sklearn", "sklearn", name)
    return getattr(import_module(f".{_HOMES.get(name, 'estimators')}", __name__), name)
