"""Timestamps as people write them, the step between them, and the calendar inputs that they give."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray

from ..messages.errors import UserError
from .read.cells import key

DAY = 86_400
MAX_HOLIDAY = 4  # missing weekdays in a row that a business-day series may skip without a gap
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_CLOCK = r"(?:[\st,]*(?P<clock>\D{0,2}\s?\d{1,2}[:时点].*))?"
_MONTH = rf"(?P<month>\d{{1,2}}|(?:{'|'.join(_MONTHS)})[a-z]*)"
_FORMS = [
    re.compile(rf"(?P<year>[12]\d{{3}}){form}{_CLOCK}")
    for form in (
        r"[-/.年]\s?(?P<month>\d{1,2})(?:[-/.月]\s?(?:(?P<day>\d{1,2})[日号]?)?)?",
        "年",
        r"[-年 ]?[q第](?P<quarter>[1-4])(?:季度)?",
    )
] + [
    re.compile(rf"{form}(?P<year>\d{{4}}|\d\d){_CLOCK}")
    for form in (rf"(?P<day>\d{{1,2}})[-/. ]{_MONTH}[-/. ]", r"(?P<month>[a-z]{3,9})\.?[- ](?:(?P<day>\d{1,2}),? )?")
]


def _parts(text: str) -> dict[str, str] | None:
    text = key(text).translate(str.maketrans("一二三四", "1234"))
    for number, form in enumerate(_FORMS):
        if match := form.fullmatch(text):
            parts = {name: part for name, part in match.groupdict().items() if part}
            month = parts.get("month", "1")
            if month.isdigit():
                return parts | ({"either": "day or month"} if number >= 3 else {})
            return parts | {"month": str(_MONTHS.index(month[:3]) + 1)} if month[:3] in _MONTHS else None
    return None


def looks_like_date(text: str) -> bool:
    return _parts(text) is not None


def _iso(parts: dict[str, str], day_first: bool) -> str:
    month, day = parts.get("month") or str(3 * int(parts.get("quarter", 1)) - 2), parts.get("day", "1")
    if "either" in parts and not day_first:
        month, day = day, month
    year = int(parts["year"])
    year += 0 if year > 99 else 2000 if year < 69 else 1900
    clock = parts.get("clock", "")
    zone = re.search(r"(?<=\d)[-+]\d\d:?\d\d$", clock)
    hour, minute, second = [*map(int, re.findall(r"\d+", clock[: zone.start() if zone else None])), 0, 0, 0][:3]
    if re.search("am|pm|上午|下午", clock):
        hour = hour % 12 + 12 * bool(re.search("pm|下午", clock))
    try:  # adding the time lets a day end at 24:00, as meters write it
        stamp = pd.Timestamp(year, int(month), int(day)) + pd.Timedelta(hours=hour, minutes=minute, seconds=second)
    except (ValueError, OverflowError):
        return ""
    return stamp.isoformat() + (zone[0] if zone else "") if hour <= 24 and minute < 60 else ""


def parse_times(texts: ndarray, day_first: bool | None, address: Callable[[Any], str]) -> ndarray:
    """Timestamps to the second, NaT for an empty cell. Times with a UTC offset are converted to UTC."""

    def from_iso(values: ndarray | list[str]) -> ndarray:
        stamps = pd.to_datetime(pd.Series(values, dtype=object), format="ISO8601", errors="coerce", utc=True)
        return stamps.dt.tz_localize(None).dt.round("s").to_numpy("datetime64[s]", copy=True)

    times = from_iso(texts)
    rest = np.flatnonzero(np.isnat(times) & (texts != ""))
    if not len(rest):
        return times
    parts = [_parts(text) for text in texts[rest]]
    either = [(row, p) for row, p in zip(rest, parts) if p and "either" in p]
    if day_first is None and either:
        day_first = any(int(p["day"]) > 12 for _, p in either)
        if day_first == any(int(p["month"]) > 12 for _, p in either):
            row = next((row for row, p in either if p["day"] != p["month"]), either[0][0])
            raise UserError(
                f"the date {texts[row]!r} in {address(row)} could have its day or its month first. "
                "Set data.day_first: true or false."
            )
    times[rest] = from_iso([_iso(p, bool(day_first)) if p else "" for p in parts])
    for row in rest[np.isnat(times[rest])][:1]:
        raise UserError(
            f"cell {address(row)} holds {texts[row]!r}, which is not a date. Write it like 2024-01-05 08:00."
        )
    return times


def numbers_as_times(numbers: ndarray) -> ndarray:
    """2024.01, 202401, 20240105 and 2024010508 are dates; years and counters stay numbers."""
    known = numbers[~np.isnan(numbers)]
    if (known < 2200).all() and (known % 1).all() and np.allclose(known * 100, (known * 100).round(), 0, 1e-6):
        months = numbers_as_times((numbers * 100).round()) if len(known) and known.min() > 1800 else numbers
        return months if months.dtype.kind == "M" else numbers
    for form, digits in (("%Y%m", 6), ("%Y%m%d", 8), ("%Y%m%d%H", 10), ("%Y%m%d%H%M", 12)):
        if len(known) and 1.8 <= known.min() / 10 ** (digits - 1) <= known.max() / 10 ** (digits - 1) < 2.2:
            times = pd.to_datetime([f"{n:.0f}" for n in numbers], format=form, errors="coerce")
            if times.notna().sum() == len(known) and not (known % 1).any():
                return times.to_numpy("datetime64[s]")
    return numbers


@dataclass(frozen=True)
class Clock:
    """The regular step of a series."""

    unit: str  # number, second, month or weekday
    step: float

    @classmethod
    def of(cls, times: ndarray) -> "Clock":
        """From distinct times in order."""
        unit = "number"
        if times.dtype.kind == "M":
            shortest = np.diff(times).astype(float).min(initial=np.inf)
            days = times.astype("datetime64[D]")
            monthly = shortest >= 28 * DAY and (np.diff(times).astype(float) % shortest).any()  # months are unequal
            working = shortest >= DAY and len(times) > 7 and np.is_busday(days).all()
            daily = np.median(np.diff(days).astype(float)) == 1
            unit = "month" if monthly else "weekday" if working and daily else "second"
        steps = np.diff(cls(unit, 1).counts(times))
        return cls(unit, float(np.quantile(steps, 0.5, method="lower")) if len(steps) else 1.0)

    def counts(self, times: ndarray) -> ndarray:
        if self.unit == "weekday":
            return np.busday_count("1970-01-01", times.astype("datetime64[D]")).astype(float)
        return times.astype("datetime64[M]" if self.unit == "month" else times.dtype).astype(float)

    def steps(self, times: ndarray) -> ndarray:
        """Whole steps from each time to the next: 1 where nothing is missing."""
        return np.rint(np.diff(self.counts(times)) / self.step).clip(0, 10**9).astype(np.int64)

    def lag_steps(self, times: ndarray) -> ndarray:
        """As lags count them: a holiday in a business-day series is no gap."""
        steps = self.steps(times)
        return np.where(steps <= MAX_HOLIDAY + 1, steps.clip(max=1), steps) if self.unit == "weekday" else steps

    def following(self, last: Any, count: int) -> ndarray:
        ahead = np.arange(1, count + 1) * self.step
        if self.unit == "number":
            return last + ahead
        start = pd.Timestamp(last)
        month = pd.offsets.MonthEnd if start.is_month_end else lambda n: pd.DateOffset(months=n)
        offset = {"month": month, "weekday": pd.offsets.BDay, "second": pd.offsets.Second}[self.unit]
        return np.array([start + offset(int(n)) for n in ahead], "datetime64[s]")


def meaningful_cycles(times: ndarray) -> tuple[str, ...]:
    """The cycles that the sampling resolves and that the series goes through at least twice."""
    seconds = np.unique(times).astype(float)
    if times.dtype.kind != "M" or len(seconds) < 2:
        return ()
    step, span = np.median(np.diff(seconds)), np.ptp(seconds)
    periods = {"hour": DAY, "weekday": 7 * DAY, "season": 365 * DAY}
    return tuple(name for name, period in periods.items() if 2 * step <= period * 1.01 and 2 * period <= span)


def calendar(times: ndarray, cycles: tuple[str, ...]) -> dict[str, ndarray]:
    """Each cycle as a point on a circle, so that its end lies next to its start."""
    inputs = {}
    for cycle in cycles:
        days = times.astype("datetime64[D]").astype(np.int64)
        if cycle == "hour":
            turn = times.astype(np.int64) % DAY / DAY
        elif cycle == "weekday":
            turn = (days + 3) % 7 / 7
            inputs["weekend"] = (turn > 4.5 / 7).astype(float)
        else:
            turn = days / 365.2425 % 1
        inputs |= {f"sin({cycle})": np.sin(2 * np.pi * turn), f"cos({cycle})": np.cos(2 * np.pi * turn)}
    return inputs
