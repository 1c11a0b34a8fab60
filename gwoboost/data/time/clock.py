"""The step between timestamps, and the calendar inputs that they give."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy import ndarray
lazy import pandas as pd

lazy from ..read.dates import DAY, STAMP

MAX_HOLIDAY = 4  # missing weekdays in a row that a business-day series may skip without a gap


def seconds(times: ndarray) -> ndarray:
    return times.astype(STAMP).astype(np.int64) / 1000


@dataclass(frozen=True)
class Clock:
    """The regular step of a series."""

    unit: str  # number, second, month or weekday
    step: float

    @classmethod
    def of(cls, times: ndarray) -> Clock:
        """From distinct times in order."""
        unit = "number"
        if times.dtype.kind == "M":
            shortest = np.diff(seconds(times)).min(initial=np.inf)
            days = times.astype("datetime64[D]")
            monthly = shortest >= 28 * DAY and (np.diff(seconds(times)) % shortest).any()  # months are unequal
            working = shortest >= DAY and len(times) > 7 and np.is_busday(days).all()
            daily = np.median(np.diff(days).astype(float)) == 1
            unit = "month" if monthly else "weekday" if working and daily else "second"
        steps = np.diff(cls(unit, 1).counts(times))
        step = float(np.quantile(steps, 0.5, method="lower")) if len(steps) else 1.0
        return cls(unit, round(step, 3) if unit == "second" else step)

    @property
    def cycle(self) -> int | None:
        """How many steps make a day or, for longer steps, a week or a year."""
        periods = {"second": (DAY, 7 * DAY, 364 * DAY), "weekday": (5,), "month": (12,), "number": ()}[self.unit]
        return next((round(period / self.step) for period in periods if period >= 2 * self.step), None)

    def counts(self, times: ndarray) -> ndarray:
        if self.unit == "weekday":
            return np.busday_count("1970-01-01", times.astype("datetime64[D]")).astype(float)
        if self.unit == "month":
            return times.astype("datetime64[M]").astype(float)
        return seconds(times) if self.unit == "second" else times

    def steps(self, times: ndarray) -> ndarray:
        """Whole steps from each time to the next: 1 where nothing is missing."""
        return np.rint(np.diff(self.counts(times)) / self.step).clip(0, 10**8).astype(np.int64)

    def lag_steps(self, times: ndarray) -> ndarray:
        """As lags count them: a holiday in a business-day series is no gap."""
        steps = self.steps(times)
        return np.where(steps <= MAX_HOLIDAY + 1, steps.clip(max=1), steps) if self.unit == "weekday" else steps

    def following(self, last: Any, count: int) -> ndarray:
        ahead = np.arange(1, count + 1) * self.step
        if self.unit == "number":
            return last + ahead
        if self.unit == "second":
            return last + (1000 * ahead).round().astype("timedelta64[ms]")
        start = pd.Timestamp(last)
        month = pd.offsets.MonthEnd if start.is_month_end else lambda n: pd.DateOffset(months=n)
        offset = month if self.unit == "month" else pd.offsets.BDay
        return np.array([start + offset(int(n)) for n in ahead], STAMP)


def meaningful_cycles(times: ndarray) -> tuple[str, ...]:
    """The cycles that distinct, ordered times resolve and go through at least twice."""
    if times.dtype.kind != "M":
        return ()
    step = np.median(np.diff(seconds(times)))
    span = np.ptp(seconds(times))
    periods = {"hour": DAY, "weekday": 7 * DAY, "season": 365 * DAY}
    return tuple(name for name, period in periods.items() if 2 * step <= period * 1.01 and 2 * period <= span)


def calendar(times: ndarray, cycles: tuple[str, ...]) -> dict[str, ndarray]:
    """Each cycle as a point on a circle, so that its end lies next to its start."""
    inputs = {}
    for cycle in cycles:
        days = times.astype("datetime64[D]").astype(np.int64)
        if cycle == "hour":
            turn = seconds(times) % DAY / DAY
        elif cycle == "weekday":
            turn = (days + 3) % 7 / 7
            inputs["weekend"] = (turn > 4.5 / 7).astype(float)
        else:
            turn = days / 365.2425 % 1
        inputs |= {f"sin({cycle})": np.sin(2 * np.pi * turn), f"cos({cycle})": np.cos(2 * np.pi * turn)}
    return inputs
