"""Rows with the same inputs, exactly or up to rounding. Tables gathered from papers repeat specimens both ways."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy import ndarray
lazy from scipy.spatial import KDTree

from .fingerprints import fingerprints

FEWEST_INPUTS = 3  # that vary; with fewer, rows round alike by chance
MOST_DECIMALS = 3
WIDEST_ROUNDING = 0.02  # of an input's range


class Rounding(NamedTuple):
    """The rows that have at most some number of decimals in every input, and the complete rows that have more."""

    coarse: ndarray
    fine: ndarray
    points: ndarray  # one for each row; a fine row and its rounded copy lie within 1 along every axis


def twin_numbers(columns: list[ndarray]) -> ndarray:
    """A number from 0 that identical rows share, and that a row shares with a rounded copy of itself."""
    twins = fingerprints(columns)
    for coarse, fine, points in roundings(columns):
        rows, copies = near_pairs(points, fine, coarse)
        twins[rows] = twins[copies]
    return pd.factorize(twins)[0]


def roundings(columns: list[ndarray]) -> Iterator[Rounding]:
    """For each number of decimals that sets some rows apart."""
    measured = [values for values in columns if values.dtype != object and (values != values[0]).any()]
    if len(measured) < FEWEST_INPUTS:
        return
    for decimals in range(MOST_DECIMALS + 1):
        coarse = np.arange(len(measured[0]))
        for values in measured:
            coarse = coarse[values[coarse].round(decimals) == values[coarse]]
        if len(coarse) in (0, len(measured[0])):
            continue
        x = np.column_stack(measured)
        complete = np.flatnonzero(np.isfinite(x).all(axis=1))
        # Programs round a half either way, so rounded values cannot simply be compared.
        reach = np.clip(WIDEST_ROUNDING * np.ptp(x[complete], axis=0), 1e-12, 0.5001 * 10.0**-decimals)
        categories = [2 * pd.factorize(values)[0] for values in columns if values.dtype == object]
        fine = np.setdiff1d(complete, coarse, assume_unique=True)
        yield Rounding(coarse=coarse, fine=fine, points=np.column_stack([x / reach, *categories]))


def near_pairs(points: ndarray, rows: ndarray, others: ndarray) -> tuple[ndarray, ndarray]:
    """Those of `rows` that lie within 1 of one of `others` along every axis, and the nearest of those for each."""
    others = others[np.unique(fingerprints(points[others].T), return_index=True)[1]]  # repeats would slow the tree
    distances, nearest = KDTree(points[others]).query(points[rows], p=np.inf, distance_upper_bound=1)
    found = np.isfinite(distances)
    return rows[found], others[nearest[found]]
