"""Random streams, and the ways to hold rows out.

`gap` is None for rows in no order. For rows in time order it is how many rows to leave unused
between the fitted rows and the later, held ones.
"""

import zlib

import numpy as np
from numpy import ndarray

Fold = tuple[ndarray, ndarray]  # fitted rows, held rows


def stream(seed: int, *purpose: str | int) -> np.random.Generator:
    """A stream depends on what it is for, never on what ran before it."""
    return np.random.default_rng([seed, *(zlib.crc32(str(part).encode()) for part in purpose)])


def hold_out(rows: int, held: int, gap: int | None, rng: np.random.Generator) -> Fold:
    if gap is not None:
        return np.arange(rows - held - (gap if held else 0)), np.arange(rows - held, rows)
    order = rng.permutation(rows)
    return np.sort(order[held:]), np.sort(order[:held])


def hold_share(rows: int, share: float, gap: int | None, rng: np.random.Generator) -> Fold:
    """Hold out about `share`: at least one row if any is asked for, and none if too few would remain."""
    held = max(1, round(share * rows)) if share else 0
    return hold_out(rows, max(0, min(held, rows - 2 - (gap or 0))), gap, rng)


def cross_folds(rows: int, count: int, gap: int | None, rng: np.random.Generator) -> list[Fold]:
    """K folds; in time order, K consecutive blocks of the later half, each fitted on its past."""
    if gap is None:
        parts = np.array_split(rng.permutation(rows), min(count, rows))
        return [(np.setdiff1d(np.arange(rows), part), np.sort(part)) for part in parts]
    later = np.arange(min(rows - 1, (rows + gap) // 2 + 1), rows)
    return [(np.arange(max(1, part[0] - gap)), part) for part in np.array_split(later, min(count, len(later)))]
