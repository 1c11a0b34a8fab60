"""Forecasts that feed themselves back, from many origins at once."""

from collections.abc import Callable

import numpy as np
from numpy import ndarray

from ...data.time.series import NamedArrays, absent, blanks
from ...data.time.timeline import Timeline


def history_of(timeline: Timeline, origins: ndarray) -> Callable[[ndarray, ndarray | int], ndarray]:
    """A function that gives a column's values some steps after each origin; blank in a gap or past either end."""
    ticks = timeline.series.ticks(timeline.steps)
    rows = np.full(ticks[-1] + 2, -1)
    rows[ticks] = np.arange(len(ticks))

    def at(values: ndarray, ahead: ndarray | int) -> ndarray:
        found = rows[(ticks[origins] + ahead).clip(-1, len(rows) - 1)]
        return np.where(found >= 0, values[found], blanks(values, 1))

    return at


def forecast(
    predict: Callable[[NamedArrays, ndarray], ndarray],
    timeline: Timeline,
    target: str,
    needed: list[str],
    origins: ndarray,
    steps: int,
    known_for: dict[str, ndarray] | None = None,
) -> ndarray:
    """(origins, steps), with NaN where one of the `needed` inputs is missing.

    Nothing after an origin is read, except the times and the columns known ahead. Another column is held at its value
    at the origin, or at the step after the origin that `known_for` gives it.
    """
    series = timeline.series
    y = timeline.columns[target]
    at = history_of(timeline, origins)
    forecasts = np.full((len(origins), steps), np.nan)
    ones = np.ones(len(y))
    for step in range(1, steps + 1):
        frame = {
            name: forecasts[:, step - back - 1] if back < step else at(y, step - back)
            for name, back in series.backs(target).items()
        }
        for name, values in timeline.columns.items():
            held = np.minimum(step - series.horizon, (known_for or {}).get(name, 0))
            frame[name] = at(values, step if name in series.known_ahead else held)
        frame |= series.calendar(None if timeline.times is None else at(timeline.times, step))
        has_row = at(ones, step) == 1
        usable = np.flatnonzero(np.all([has_row, *(_usable(frame[name]) for name in needed)], axis=0))
        if len(usable):
            forecasts[usable, step - 1] = predict(frame, usable)
    return forecasts


def _usable(values: ndarray) -> ndarray:
    return ~absent(values) if values.dtype == object else np.isfinite(values)
