"""From a table's columns to the inputs known when each row is predicted."""

from dataclasses import dataclass

import numpy as np
from numpy import ndarray

from ..messages.errors import UserError
from ..messages.values import Listing, Message, listing, say
from .read.table import Column, Table
from .times import MAX_HOLIDAY, Clock, calendar

Frame = dict[str, ndarray]
"""Named columns: floats with NaN for missing, or category texts with "" for missing."""


def absent(values: ndarray) -> ndarray:
    return values == "" if values.dtype == object else np.isnan(values)


@dataclass(frozen=True)
class Series:
    """How rows relate in time. With no `time` and no `lags`, they do not."""

    time: str | None = None
    day_first: bool | None = None
    clock: Clock | None = None
    cycles: tuple[str, ...] = ()
    lags: tuple[int, ...] = ()
    horizon: int = 1
    known_ahead: tuple[str, ...] = ()

    @property
    def reach(self) -> int:
        """How many steps back the oldest input lies."""
        return self.horizon + self.lags[-1] - 1 if self.lags else 0

    def steps(self, table: Table, time: Column | None, order: ndarray, times: ndarray | None) -> ndarray:
        """Steps from each of the ordered rows to the next; more than 1 is a gap."""
        if time is None or times is None or self.clock is None:
            spacing = np.diff(table.rows[order])  # a blank or skipped row is a gap
            return spacing // max(1, np.gcd.reduce(spacing, initial=0))
        steps = self.clock.lag_steps(times)
        if not steps.all():
            i = steps.argmin()
            first, second = time.address(order[i]), time.address(order[i + 1])
            fault = say("series.repeated" if times[i] == times[i + 1] else "series.too_close")
            raise UserError(
                "series.crowded", fault=fault, first=first, second=second, time=str(times[i + 1]), name=time.name
            )
        return steps

    def inputs(self, columns: Frame, target: str, y: ndarray, steps: ndarray, times: ndarray | None) -> Frame:
        """The lags come first, nearest first. An input that falls in a gap or before the start is missing."""
        frame = dict(columns)
        if self.lags:
            ticks = self.reach + np.concatenate([[0], np.minimum(steps, self.reach + 1).cumsum()])
            unbroken = ticks[-1] - ticks[0] == len(ticks) - 1

            def spread(values: ndarray) -> ndarray:
                timeline = np.full(ticks[-1] + 1, "" if values.dtype == object else np.nan, values.dtype)
                timeline[ticks] = values
                return timeline

            def earlier(timeline: ndarray, back: int) -> ndarray:
                return timeline[self.reach - back : len(timeline) - back] if unbroken else timeline[ticks - back]

            past, backs = spread(y), [self.horizon + lag - 1 for lag in self.lags]
            frame = {f"{target}[t-{back}]": earlier(past, back) for back in backs}
            for name, values in columns.items():
                frame[name] = values if name in self.known_ahead else earlier(spread(values), self.horizon)
        return frame if times is None else frame | {f"[{k}]": v for k, v in calendar(times, self.cycles).items()}


@dataclass(frozen=True)
class Timeline:
    """A table's columns, in time order if it has one."""

    columns: Frame
    rows: ndarray  # numbered as the user sees them; 0 for a row that is only history
    steps: ndarray
    times: ndarray | None
    groups: ndarray | None = None

    def after(self, past: "Timeline", series: Series) -> "Timeline":
        """With `past` as history for the lags, where the times show how the two join."""
        if not (series.lags and series.clock) or self.times is None or past.times is None:
            return self
        times = np.concatenate([past.times, self.times])
        if (times[1:] <= times[:-1]).any():
            raise UserError("series.test_overlaps")
        columns = {name: np.concatenate([past.columns[name], values]) for name, values in self.columns.items()}
        return Timeline(columns, np.r_[0 * past.rows, self.rows], series.clock.lag_steps(times).clip(1), times)


def time_order(times: ndarray) -> ndarray:
    """The rows that have a time, earliest first."""
    known = np.flatnonzero(~np.isnan(times))
    return known[np.argsort(times[known], kind="stable")]


def gap_notes(series: Series, steps: ndarray, times: ndarray | None, rows: ndarray) -> list[Message]:
    notes = []
    if (steps > 1).any():
        notes.append(say("series.gaps", rows=listing(rows[1:][steps > 1])))
    if series.clock and times is not None:
        holidays = series.clock.steps(times) > steps
        if holidays.any():
            notes.append(say("series.holidays", most=MAX_HOLIDAY, rows=listing(rows[1:][holidays])))
    return notes


def lag_names(lags: tuple[int, ...], horizon: int) -> Listing | Message:
    """By their distance from the predicted time: t−24, t−25, t−26."""
    names = [f"t−{horizon + lag - 1}" for lag in lags]
    if len(lags) > 4 and lags[-1] - lags[0] + 1 == len(lags):
        return say("series.lag_range", first=names[0], last=names[-1])
    return listing(names, 24)
