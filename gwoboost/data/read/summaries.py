"""Rows of totals, means and other statistics, which are not samples."""

import re
from functools import partial
from typing import Any

import numpy as np
from numpy import ndarray

from .cells import NUMBER
from .grid import Grid
from .totals import labelled, without_totals

MAX_SUMMARY_ROWS = 8
_SUMMARY = re.compile(
    r"(平均|均值|标准差|标准偏差|方差|极差|最大|最小|中位数)[值数]?"
    r"|mean|average|avg|sum|std|stdev|sd|standarddeviation|variance|max(imum)?|min(imum)?|median"
)
SEARCHED_ROWS = 10_000  # for a closing row's label, which is a category if the rows above have it too


def without_summaries(grid: Grid, rows: ndarray, numeric: ndarray) -> ndarray:
    """Totals may be anywhere. Other statistics close the table, and whatever follows one is taken for another."""
    return without_totals(grid, _without_closing(grid, rows, numeric), numeric)


def _without_closing(grid: Grid, kept: ndarray, numeric: ndarray) -> ndarray:
    named = labelled(grid, kept[-MAX_SUMMARY_ROWS:], _SUMMARY)
    for count in range(min(MAX_SUMMARY_ROWS, len(kept) - 3), 0, -1):
        body, last = kept[:-count], kept[-count:]
        if named[-count] and not labelled(grid, body[-SEARCHED_ROWS:], _SUMMARY).any():
            if named[-count:].all() or _is_statistic(grid, last[0], body, numeric, is_named=True):
                return body  # and not a category: poor, average, good
        elif all(_is_statistic(grid, row, body, numeric, is_named=False) for row in last):
            return body
    return kept


def _is_statistic(grid: Grid, row: int, body: ndarray, numeric: ndarray, is_named: bool) -> bool:
    """Whether a row is one statistic of every column. A sample can hold every extreme, so those need more evidence."""
    apart = not grid.kinds[body[-1] : row].any(axis=1).all()
    fitting: list[Any] = [np.mean, np.sum, partial(np.std, ddof=1)]
    if is_named or apart:
        fitting += [np.max, np.min]
    checked = 0
    for j in numeric[grid.kinds[row, numeric] == NUMBER]:
        values = grid.numbers[body, j]
        values = values[~np.isnan(values)]
        if len(values) >= 3 and (sd := values.std(ddof=1)):
            tolerance = (0.1 if is_named else 0.004) * sd
            fitting = [statistic for statistic in fitting if abs(statistic(values) - grid.numbers[row, j]) <= tolerance]
            checked += 1
        if not fitting:
            return False
    return checked > 1
