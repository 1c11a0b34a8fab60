"""From a table's columns to the inputs known when each row is predicted."""

from dataclasses import dataclass

import numpy as np
from numpy import ndarray

from ...messages.values import Listing, Message, listing, say
from .clock import Clock, calendar

NamedArrays = dict[str, ndarray]
"""Named columns: floats with NaN for missing, or category texts with "" for missing."""


def absent(values: ndarray) -> ndarray:
    return values == "" if values.dtype == object else np.isnan(values)


def blanks(like: ndarray, count: int) -> ndarray:
    return np.full(count, {"O": "", "M": "NaT"}.get(like.dtype.kind, np.nan), like.dtype)


@dataclass(frozen=True)
class SeriesSpec:
    """How rows relate in time. With no `time` and no `lags`, they do not."""

    time: tuple[str, ...] = ()  # the columns that make it
    day_first: bool | None = None
    clock: Clock | None = None
    cycles: tuple[str, ...] = ()
    lags: tuple[int, ...] = ()
    horizon: int = 1
    known_ahead: tuple[str, ...] = ()
    group: str | None = None  # with lags: each of its values is a series

    @property
    def reach(self) -> int:
        """How many steps back the oldest input lies."""
        return self.horizon + self.lags[-1] - 1 if self.lags else 0

    def backs(self, target: str) -> dict[str, int]:
        """Each lag's name, and how many steps it lies before the predicted time; nearest first."""
        return {f"{target}[t-{self.horizon + lag - 1}]": self.horizon + lag - 1 for lag in self.lags}

    def ticks(self, steps: ndarray) -> ndarray:
        """Each row's place on an even clock, with room before the first. A gap need be no longer than the reach."""
        return self.reach + np.concatenate([[0], np.minimum(steps, self.reach + 1).cumsum()])

    def inputs(
        self, columns: NamedArrays, target: str, y: ndarray, steps: ndarray, times: ndarray | None
    ) -> NamedArrays:
        """The lags come first. An input that falls in a gap or before the start is missing."""
        frame = dict(columns)
        if self.lags:
            ticks = self.ticks(steps)
            unbroken = ticks[-1] - ticks[0] == len(ticks) - 1

            def spread(values: ndarray) -> ndarray:
                by_tick = blanks(values, ticks[-1] + 1)
                by_tick[ticks] = values
                return by_tick

            def earlier(by_tick: ndarray, back: int) -> ndarray:
                return by_tick[self.reach - back : len(by_tick) - back] if unbroken else by_tick[ticks - back]

            past = spread(y)
            frame = {name: earlier(past, back) for name, back in self.backs(target).items()}
            for name, values in columns.items():
                frame[name] = values if name in self.known_ahead else earlier(spread(values), self.horizon)
        return frame | self.calendar(times)

    def calendar(self, times: ndarray | None) -> NamedArrays:
        return {} if times is None else {f"[{name}]": values for name, values in calendar(times, self.cycles).items()}


def lag_names(lags: tuple[int, ...], horizon: int) -> Listing | Message:
    """By their distance from the predicted time: t−24, t−25, t−26."""
    names = [f"t−{horizon + lag - 1}" for lag in lags]
    if len(lags) > 4 and lags[-1] - lags[0] + 1 == len(lags):
        return say("series.lag_range", first=names[0], last=names[-1])
    return listing(names, 24)
