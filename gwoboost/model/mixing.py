"""Predicts rows that take some inputs from one row and the rest from a background row, as every explanation does."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import numpy as np
from numpy import ndarray

from ..runtime.pools import Pool

Predict = Callable[[ndarray], ndarray]
BATCH_CELLS = 1_000_000
SHARED_ROWS, SHARES = 4000, 4  # so many mixed rows go to the workers, in at least so many batches


@dataclass(frozen=True)
class Mixer:
    predict: Predict
    owners: ndarray  # each column's input, since a category has several columns
    pool: Pool = field(default_factory=Pool)

    @property
    def inputs(self) -> int:
        return int(self.owners.max()) + 1

    def __call__(self, x: ndarray, background: ndarray, masks: ndarray) -> ndarray:
        """(rows, background rows, coalitions), in batches that do not depend on how many workers there are.

        `background` broadcasts to (rows, background rows, columns), and `masks` to (rows, background rows, coalitions,
        inputs). A mask is true where the row's own value is used.
        """
        background = np.broadcast_to(background, (len(x), *background.shape[-2:]))
        masks = np.broadcast_to(masks, (*background.shape[:2], *masks.shape[-2:]))
        mixed_rows = math.prod(masks.shape[:-1])
        is_shared = mixed_rows >= SHARED_ROWS
        count = min(len(x), max(SHARES if is_shared else 1, mixed_rows * len(self.owners) // BATCH_CELLS))
        batches = list(zip(*(np.array_split(part, count) for part in (x, background, masks)), strict=True))
        pool = self.pool if is_shared else Pool()
        found = dict(pool.run(partial(_predict_batch, self.predict, self.owners), batches))
        return np.concatenate([found[number] for number in range(count)])


def _predict_batch(predict: Predict, owners: ndarray, batch: tuple[ndarray, ...]) -> ndarray:
    """The rows are mixed in the worker, since they are many times the size of their parts."""
    x, background, masks = batch
    mixed = np.where(masks.take(owners, axis=-1), x[:, None, None], background[:, :, None])
    return predict(mixed.reshape(-1, len(owners))).reshape(mixed.shape[:-1])
