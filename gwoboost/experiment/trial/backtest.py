"""data.backtest: the error of forecasts from the horizon on, made when each test row would have been forecast."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy import ndarray

from ...core.metrics import NEAR_ZERO
from ...data.schema import needed_inputs
from ...data.time.series import SeriesSpec
from ...messages.values import say
from ...model.predict.forecast import forecast, history_of
from ...stored.trials import Horizons
from .context import FittedMethod, SplitContext

LONG_BACKTEST, SHARES = 200_000, 4  # forecasts in all
SEASONAL = "same-time-last-cycle"


def backtest(context: SplitContext, methods: dict[str, FittedMethod]) -> dict[str, Any]:
    """Fields of the trial. Every method is scored on the same pairs of an origin and a test row."""
    dataset = context.experiment.dataset
    count = context.experiment.config.data.backtest
    target = context.samples.target
    if not count:
        return {}
    timeline = context.samples.timeline
    tested = context.samples.places[context.split.test]
    y = timeline.columns[target]
    horizon = dataset.series.horizon
    # Nearer steps are left out: a model would forecast them without the newest values, which persistence repeats.
    ahead = range(horizon, horizon + count)
    origins = history_of(timeline, tested)(np.arange(len(y), dtype=float), -horizon)
    origins = origins[~np.isnan(origins)].astype(int)
    at = history_of(timeline, origins)
    test_y = np.full(len(y), np.nan)
    test_y[tested] = y[tested]
    actual = np.column_stack([at(test_y, step) for step in ahead])
    forecasts = {}
    for name, method in methods.items():
        if method.predictor:
            needed = needed_inputs(method.predictor.schema.names, dataset.features, dataset.impute)
            from_origins = partial(forecast, method.predictor, timeline, target, needed, steps=ahead[-1])
            is_long = method.fitted is not None and len(origins) * ahead[-1] > LONG_BACKTEST
            every = _in_shares(context, name, from_origins, origins) if is_long else from_origins(origins)
            forecasts[name] = every[:, horizon - 1 :]
        else:
            forecasts[name] = np.tile(y[origins, None], count)
    if cycle := cycle_of(dataset.series):
        earlier = np.column_stack([at(y, step - cycle * -(-step // cycle)) for step in ahead])
        forecasts[SEASONAL] = np.where(np.isnan(earlier), y[origins, None], earlier)
    scored = ~np.isnan(np.stack([actual, *forecasts.values()])).any(axis=0)
    horizons = {name: _sums(actual, values, scored) for name, values in forecasts.items()}
    return {"horizons": horizons, "first_step": horizon, "cycle": cycle}


def _in_shares(context: SplitContext, name: str, from_origins: Callable, origins: ndarray) -> ndarray:
    """Among the workers, in parts that do not depend on how many those are."""
    report = partial(context.progress, say("progress.backtest", method=name))
    forecasts = context.pool.map(from_origins, [origins[start::SHARES] for start in range(SHARES)], report)
    order = np.argsort(np.arange(len(origins)) % SHARES, kind="stable")
    return np.concatenate(forecasts)[np.argsort(order)]


def cycle_of(series: SeriesSpec) -> int | None:
    """In steps: the shortest cycle of the calendar that the sampling resolves, or else the longest lag."""
    if series.clock and (cycle := series.clock.cycle):
        return cycle
    return series.reach if series.reach > 1 else None


def _sums(actual: ndarray, predicted: ndarray, scored: ndarray) -> Horizons:
    errors = np.where(scored, abs(predicted - actual), 0)
    sizes = np.where(scored, abs(actual), np.inf)
    sizes[sizes <= NEAR_ZERO * abs(actual[scored]).sum() / max(1, scored.sum())] = np.nan
    return Horizons(
        counts=scored.sum(axis=0),
        squares=(errors**2).sum(axis=0),
        absolutes=errors.sum(axis=0),
        shares=(errors / sizes).sum(axis=0),
    )
