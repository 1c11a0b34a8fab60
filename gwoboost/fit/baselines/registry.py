"""The baselines, by name."""

from .elm import ELM
from .kernels import GAUSSIAN_PROCESS, SVR
from .linear import LINEAR, PLS, RIDGE
from .trees import GRADIENT_BOOSTING, RANDOM_FOREST, XGBOOST

_EVERY = (LINEAR, RIDGE, PLS, SVR, ELM, GAUSSIAN_PROCESS, RANDOM_FOREST, GRADIENT_BOOSTING, XGBOOST)
BASELINES = {baseline.name: baseline for baseline in _EVERY}
