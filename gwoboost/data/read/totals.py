"""Totals and subtotals anywhere in a table, found by their arithmetic."""

import re

import numpy as np
from numpy import ndarray

from .cells import WORD, key
from .column import USUAL_TIMES
from .grid import Grid

_TOTAL = re.compile(r"合计|总计|小计|总和|求和|汇总|(grand|sub)?total")
_SUBTOTAL_WORDS = ("total", "sum", "average", "mean", "合计", "总计", "小计", "总和", "求和", "汇总", "平均", "均值")


def without_totals(grid: Grid, rows: ndarray, numeric: ndarray) -> ndarray:
    totals = _labelled_totals(grid, rows, numeric) | _running_subtotals(grid, rows, numeric)
    return rows[~totals] if totals.any() else rows


def _labelled_totals(grid: Grid, rows: ndarray, numeric: ndarray) -> ndarray:
    """Rows labelled like "s0 Total" that add up, or average, the rows around them. A lone "Total" need not."""
    candidates = _mentioning_totals(grid, rows)
    places = np.flatnonzero(candidates)
    found = np.zeros(len(rows), bool)
    if not len(places) or 2 * len(places) > len(rows):
        return found
    values = grid.numbers[np.ix_(rows, numeric)]
    samples = np.where(candidates[:, None], np.nan, values)
    sums, counts = (
        np.vstack([0 * numeric, part.cumsum(axis=0)]) for part in (np.nan_to_num(samples), ~np.isnan(samples))
    )
    before, after = np.r_[0, places[:-1] + 1], np.r_[places[1:], len(rows)]
    for start, stop in ((before, places), (places, after), (0 * places, 0 * places + len(rows))):
        total, count = sums[stop] - sums[start], counts[stop] - counts[start]
        found[places] |= _agrees(values[places], total, count) | _agrees(values[places], total / count.clip(1), count)
    if 2 * found.sum() <= len(places):  # a few agree by chance, as a sample may with its neighbour
        found[:] = False
    plain = places[labelled(grid, rows[places], _TOTAL) & ~found[places]]
    found[plain] = len(plain) < USUAL_TIMES
    return found


def _agrees(stated: ndarray, computed: ndarray, count: ndarray) -> ndarray:
    """For each row, whether most of its numbers are the computed ones, as far as rounding allows."""
    given = ~np.isnan(stated) & (count > 0)
    close = given & (abs(stated - computed) <= 2e-3 * abs(computed) + 0.0051)
    return 2 * close.sum(axis=1) > given.sum(axis=1)


def _mentioning_totals(grid: Grid, rows: ndarray) -> ndarray:
    found = np.zeros(len(rows), bool)
    for j, column in grid.objects.items():
        words = np.flatnonzero(grid.kinds[rows, j] == WORD)
        texts = column[rows[words]].tolist()
        every = "\n".join(map(str, texts)).lower().replace(" ", "").replace("\u3000", "")
        if present := [word for word in _SUBTOTAL_WORDS if word in every]:
            labels = {text for text in set(texts) if any(word in key(str(text)).replace(" ", "") for word in present)}
            found[words[[text in labels for text in texts]]] = True
    return found


def _running_subtotals(grid: Grid, rows: ndarray, numeric: ndarray) -> ndarray:
    """Whatever their labels: two or more rows, each the sum of those since the last, that reach the table's end."""
    found = np.zeros(len(rows), bool)
    start = 0
    length = len(rows)
    guide = np.nan_to_num(grid.numbers[rows, numeric[-1]])
    earlier = guide.cumsum() - guide
    while len(numeric) > 1 and start + 2 < len(rows):
        window = slice(start + 2, start + 50 * length)
        near = np.flatnonzero(
            np.isclose(guide[window], earlier[window] - earlier[start], 1e-6, 0) & (guide[window] != 0)
        )
        ends = (start + 2 + near[:20]).tolist()
        end = next((end for end in ends if _sums_rows(grid.numbers[np.ix_(rows[start : end + 1], numeric)])), None)
        if end is None:
            break
        found[end] = True
        length = end - start
        start = end + 1
    if found.sum() < 2 or start < len(rows) - 1:
        return np.zeros(len(rows), bool)
    found[start:] = np.isclose(guide[start:], guide[found].sum())  # a grand total
    return found


def _sums_rows(block: ndarray) -> bool:
    given = ~np.isnan(block[-1])
    return given.sum() > 1 and np.allclose(np.nansum(block[:-1, given], axis=0), block[-1, given], 1e-6)


def labelled(grid: Grid, rows: ndarray, pattern: re.Pattern[str]) -> ndarray:
    found = np.zeros(len(rows), bool)
    for j, column in grid.objects.items():
        words = np.flatnonzero(grid.kinds[rows, j] == WORD)
        texts = column[rows[words]].tolist()
        labels = {text for text in set(texts) if pattern.fullmatch(re.sub(r"[\s:.]", "", key(str(text))))}
        found[words[[text in labels for text in texts]]] = True
    return found
