"""Keeps what a function of some rows has returned, since every design in a search asks about the same folds."""

from collections.abc import Callable
from functools import wraps
from hashlib import sha256

from numpy import ndarray

MOST_RESULTS = 64


def memoised(function: Callable[[ndarray, ndarray], ndarray]) -> Callable[[ndarray, ndarray], ndarray]:
    """By the arrays' contents, and by their layout too, which changes the rounding."""
    results: dict[tuple, ndarray] = {}

    @wraps(function)
    def recall(x: ndarray, y: ndarray) -> ndarray:
        key = tuple((each.dtype, each.shape, each.strides, sha256(each.tobytes()).digest()) for each in (x, y))
        if len(results) > MOST_RESULTS:
            results.clear()
        result = results.get(key)
        if result is None:
            result = results[key] = function(x, y)
        return result.copy()

    return recall
