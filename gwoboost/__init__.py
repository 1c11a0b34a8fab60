"""BP, GWO-BP and GWO-BP-AdaBoost experiments on a table."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .messages.errors import UserError
from .runtime.version import __version__ as __version__

if TYPE_CHECKING:
    from .core.search.base import Optimiser
    from .core.search.gwo import GreyWolf
    from .estimators import BPRegressor, GWOBPAdaBoostRegressor, GWOBPRegressor
    from .model.io import load_model
    from .workflows.compare import compare
    from .workflows.functions import functions
    from .workflows.optimise import optimise

__all__ = [
    "BPRegressor",
    "GWOBPAdaBoostRegressor",
    "GWOBPRegressor",
    "GreyWolf",
    "Optimiser",
    "UserError",
    "compare",
    "functions",
    "load_model",
    "optimise",
]

# Imported on first use, so that `--help` and each worker process start without pandas or scikit-learn.
_HOMES = {
    "GreyWolf": "core.search.gwo",
    "functions": "workflows.functions",
    "optimise": "workflows.optimise",
    "Optimiser": "core.search.base",
    "compare": "workflows.compare",
    "load_model": "model.io",
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'gwoboost' has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES.get(name, 'estimators')}", __name__), name)
