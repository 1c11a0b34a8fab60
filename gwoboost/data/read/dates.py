"""Timestamps as people write them."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray

from ...messages.errors import UserError
from .cells import key

DAY = 86_400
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
    either = [(row, p) for row, p in zip(rest, parts, strict=True) if p and "either" in p]
    if day_first is None and either:
        day_first = any(int(p["day"]) > 12 for _, p in either)
        if day_first == any(int(p["month"]) > 12 for _, p in either):
            row = next((row for row, p in either if p["day"] != p["month"]), either[0][0])
            raise UserError("series.day_first", text=texts[row], cell=address(row))
    times[rest] = from_iso([_iso(p, bool(day_first)) if p else "" for p in parts])
    unread = rest[np.isnat(times[rest])]
    if len(unread):
        row = unread[0]
        raise UserError("series.not_a_date", cell=address(row), text=texts[row])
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
