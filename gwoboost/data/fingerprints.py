"""Hashes of rows, which survive reordering them or saving them in another format."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from numpy import ndarray

DROPPED_BITS = 8  # of a float64's 52, since two programs may differ in its last digit


def fingerprints(columns: Iterable[ndarray], precision: str = "float64") -> ndarray:
    total = np.uint64(0)
    with np.errstate(over="ignore"):
        for values in columns:
            total = total * np.uint64(1_000_003) + pd.util.hash_array(_rounded(values, precision))
    return np.asarray(total)


def _rounded(values: ndarray, precision: str) -> ndarray:
    if values.dtype == object:
        return values
    numbers = values.astype(precision) + 0  # which turns -0 into 0
    if precision == "float32":
        return numbers
    return (numbers.view(np.uint64) + (1 << DROPPED_BITS - 1)) >> DROPPED_BITS
