"""Predicts rows that take some inputs from one row and the rest from a background row, as every explanation does."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import numpy as np
from numpy import ndarray

from ..core.learner import Predict
from ..runtime.pools import Pool

BATCH_CELLS = 1_000_000
MASK_CELLS = 2**26
SHARED_ROWS, SHARES = 4000, 4  # so many mixed rows go to the workers, in at least so many batches


@dataclass(frozen=True, kw_only=True)
class Mixer:
    predict: Predict
    owners: ndarray  # each column's input, since a category has several columns
    pool: Pool = field(default_factory=Pool)

    @property
    def inputs(self) -> int:
        return int(self.owners.max()) + 1

    def __call__(self, x: ndarray, background: ndarray, masks: ndarray) -> ndarray:
        """(rows, background rows, coalitions).

        `background` broadcasts to (rows, background rows, columns), and `masks` to (rows, background rows, coalitions,
        inputs). A mask is true where the row's own value is used.
        """
        background = np.broadcast_to(background, (len(x), *background.shape[-2:]))
        masks = np.broadcast_to(masks, (*background.shape[:2], *masks.shape[-2:]))
        task = partial(_predict_batch, self.predict, self.owners)
        return self._in_batches(task, (x, background, masks), math.prod(masks.shape[:-1]), len(self.owners))

    def walks(self, x: ndarray, background: ndarray, turns: ndarray) -> ndarray:
        """(rows, background rows, inputs + 1): from a background row to the row, as each input joins in its turn."""
        return np.dstack([self(x, background, turns[:, :, None] < steps) for steps in self._steps(turns.size)])

    def swaps(self, x: ndarray, donors: ndarray) -> ndarray:
        """(rows, inputs + 1): each row as it is, and then with each input alone taken from its donor."""
        swapped_at = np.arange(1, self.inputs + 1)
        return np.hstack([self(x, donors[:, None], swapped_at != steps)[:, 0] for steps in self._steps(x.size)])

    def _steps(self, cells_a_step: int) -> list[ndarray]:
        """From 0 to the number of inputs, in parts, since the masks grow with the square of that."""
        steps = np.arange(self.inputs + 1)[:, None]
        return np.array_split(steps, min(len(steps), 1 + len(steps) * cells_a_step // MASK_CELLS))

    def _in_batches(self, task: Callable, parts: tuple[ndarray, ...], mixed_rows: int, width: int) -> ndarray:
        """Which do not depend on how many workers there are."""
        is_shared = mixed_rows >= SHARED_ROWS
        count = min(len(parts[0]), max(SHARES if is_shared else 1, mixed_rows * width // BATCH_CELLS))
        batches = list(zip(*(np.array_split(part, count) for part in parts), strict=True))
        return np.concatenate((self.pool if is_shared else Pool()).map(task, batches))


def _predict_batch(predict: Predict, owners: ndarray, batch: tuple[ndarray, ...]) -> ndarray:
    """The rows are mixed in the worker, since they are many times the size of their parts."""
    x, background, masks = batch
    mixed = np.where(masks.take(owners, axis=-1), x[:, None, None], background[:, :, None])
    return predict(mixed.reshape(-1, len(owners))).reshape(mixed.shape[:-1])
