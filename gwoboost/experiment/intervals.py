"""Prediction intervals from cross-validation inside the training rows, which leaves the model itself as it is.

The whole method, search included, is fitted again without each fold (Vovk 2015).
"""

import math

import numpy as np
from numpy import ndarray

from ..core.splitters.base import FEWEST_FITTED, Fold, Splitter
from ..core.streams import stream
from ..data.split import Split
from ..messages.errors import UserError
from ..stored.trials import Calibration
from .methods import Bench

FOLDS = 5
ENOUGH_UNITS = 60  # rows or groups; no more folds are fitted once so many have been held out


def calibration_folds(splitter: Splitter, level: float, seed: int) -> list[Fold]:
    """As few as hold out a fifth of the rows, and enough rows or groups. In time order, the latest."""
    fewest = math.ceil(round(level / (1 - level), 9))
    units = np.arange(len(splitter)) if splitter.units is None else splitter.units
    folds, held = [], np.arange(0)
    for fold in reversed(splitter.folds(FOLDS, stream(seed, "calibration"))):
        if len(fold.fitted) >= FEWEST_FITTED:
            folds.append(fold)
            held = np.append(held, fold.held)
        if len(held) >= len(units) // FOLDS and len(np.unique(units[held])) >= max(ENOUGH_UNITS, fewest):
            break
    if len(held) < fewest:
        raise UserError("split.too_few_for_interval", level=level, fewest=fewest, rows=len(held))
    return folds


def calibrate(bench: Bench, method: str, level: float) -> tuple[float, Calibration]:
    """The half-width, and what it rests on."""
    splitter, errors = bench.split.splitter, []
    folds = calibration_folds(splitter, level, bench.seed)
    for fold in folds:
        fitted, held = fold.of(bench.split.train)
        inner = bench.on(Split(fitted, held, splitter.within(fold.fitted)))
        errors.append(inner.predict(inner.fit(method), held) - bench.samples.y[held])
    held = np.concatenate([fold.held for fold in folds])
    groups = splitter.units[held] if splitter.units is not None and splitter.kind == "random" else held
    width = half_width(np.concatenate(errors), len(np.unique(groups)), level)
    return width, Calibration(folds=len(folds), rows=len(held))


def half_width(errors: ndarray, groups: int, level: float) -> float:
    """The conformal quantile of the errors' sizes.

    Rows of one group err alike, so a few groups show less than their rows suggest. Student's t allows for that.
    """
    share = min(1, level * (len(errors) + 1) / len(errors))
    width = float(np.quantile(abs(errors), share, method="interpolated_inverted_cdf"))
    if groups == len(errors):
        return width
    from scipy.special import ndtri, stdtrit

    upper = (1 + level) / 2
    return width * float(stdtrit(max(1, groups - 1), upper) / ndtri(upper))
