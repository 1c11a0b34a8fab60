"""Rows of totals, means and other statistics, which are not samples."""

import re
from functools import partial
from typing import Any

import numpy as np
from numpy import ndarray

from .cells import NUMBER, WORD, key
from .grid import Grid

MAX_SUMMARY_ROWS = 8
_TOTAL = re.compile(r"合计|总计|小计|总和|求和|(grand|sub)?total")
_SUMMARY = re.compile(
    r"(平均|均值|标准差|标准偏差|方差|极差|最大|最小|中位数)[值数]?"
    r"|mean|average|avg|sum|std|stdev|sd|standarddeviation|variance|max(imum)?|min(imum)?|median"
)
SEARCHED_ROWS = 10_000  # a longer table is searched for totals only if one closes it


def without_summaries(grid: Grid, rows: ndarray, numeric: ndarray) -> ndarray:
    """Totals may be anywhere. Other statistics close the table, and whatever follows one is taken for another."""
    kept = rows
    if len(rows) <= SEARCHED_ROWS or _labelled(grid, rows[-MAX_SUMMARY_ROWS:], _TOTAL).any():
        totals = _labelled(grid, rows, _TOTAL)
        kept = rows[~totals] if 3 * totals.sum() <= len(rows) else rows
    labelled = _labelled(grid, kept[-MAX_SUMMARY_ROWS:], _SUMMARY)
    for count in range(min(MAX_SUMMARY_ROWS, len(kept) - 3), 0, -1):
        body, last = kept[:-count], kept[-count:]
        if labelled[-count] and not _labelled(grid, body[-SEARCHED_ROWS:], _SUMMARY).any():
            if labelled[-count:].all() or _is_statistic(grid, last[0], body, numeric, labelled=True):
                return body  # and not a category: poor, average, good
        elif all(_is_statistic(grid, row, body, numeric, labelled=False) for row in last):
            return body
    return kept


def _labelled(grid: Grid, rows: ndarray, pattern: re.Pattern[str]) -> ndarray:
    found = np.zeros(len(rows), bool)
    for j, column in grid.objects.items():
        words = np.flatnonzero(grid.kinds[rows, j] == WORD)
        texts = column[rows[words]].tolist()
        labels = {text for text in set(texts) if pattern.fullmatch(re.sub(r"[\s:.]", "", key(str(text))))}
        found[words[[text in labels for text in texts]]] = True
    return found


def _is_statistic(grid: Grid, row: int, body: ndarray, numeric: ndarray, labelled: bool) -> bool:
    """Whether a row is one statistic of every column. A sample can hold every extreme, so those need more evidence."""
    apart = not grid.kinds[body[-1] : row].any(axis=1).all()
    fitting: list[Any] = [np.mean, np.sum, partial(np.std, ddof=1), *[np.max, np.min] * (labelled or apart)]
    checked = 0
    for j in numeric[grid.kinds[row, numeric] == NUMBER]:
        values = grid.numbers[body, j]
        values = values[~np.isnan(values)]
        if len(values) >= 3 and (sd := values.std(ddof=1)):
            tolerance = (0.1 if labelled else 0.004) * sd
            fitting = [statistic for statistic in fitting if abs(statistic(values) - grid.numbers[row, j]) <= tolerance]
            checked += 1
        if not fitting:
            return False
    return checked > 1
