"""Prediction intervals from cross-validation inside the training rows, which leaves the model itself as it is.

The method is fitted again without each fold (Vovk 2015). We keep a search over designs, which would take five times
as long as the rest and add about a point of coverage.
"""

import numpy as np
from numpy import ndarray
lazy from scipy.special import ndtri, stdtrit

from ...data.splitting import Split, calibration_folds
from ...fit.spaces.registry import space_for
from ...stored.trials import Calibration
from .context import SplitContext


def calibrate(context: SplitContext, method: str, level: float) -> tuple[float, Calibration]:
    """The half-width, and what it rests on."""
    splitter = context.split.splitter
    config = context.experiment.config
    optimiser = config.networks[method].optimiser if method in config.networks else None
    keeps_search = optimiser is not None and not space_for(config.search.over).holds_weights
    errors = []
    folds = calibration_folds(splitter, level, context.seed)
    for fold in folds:
        fitted, held = fold.of(context.split.train)
        inner = context.on(Split(fitted, held, splitter.within(fold.fitted)), context.searches if keeps_search else {})
        errors.append(inner.predict(inner.fit(method), held) - context.samples.y[held])
    held = np.concatenate([fold.held for fold in folds])
    groups = splitter.units[held] if splitter.units is not None and splitter.kind == "random" else held
    width = half_width(np.concatenate(errors), len(np.unique(groups)), level)
    return width, Calibration(folds=len(folds), rows=len(held), kept_search=keeps_search)


def half_width(errors: ndarray, groups: int, level: float) -> float:
    """The conformal quantile of the errors' sizes.

    Rows of one group err alike, so a few groups show less than their rows suggest. Student's t allows for that.
    """
    share = min(1, level * (len(errors) + 1) / len(errors))
    width = float(np.quantile(abs(errors), share, method="interpolated_inverted_cdf"))
    if groups == len(errors):
        return width
    upper = (1 + level) / 2
    return width * float(stdtrit(max(1, groups - 1), upper) / ndtri(upper))
