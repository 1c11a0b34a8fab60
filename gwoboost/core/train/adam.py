"""Mini-batch Adam (Kingma & Ba 2015) with decoupled weight decay and a cosine rate (Loshchilov & Hutter)."""

import math
from dataclasses import dataclass

import numpy as np
from numpy import ndarray

from .loss import Loss, RowBlock
from .spec import BPSpec, Epochs

FIRST, SECOND, EPSILON = 0.9, 0.99, 1e-8
SPARE_MASKS = 1024
BATCH_RANGES = {"auto": (32, 512), "large": (96, 256)}


def batch_rows(spec: BPSpec, rows: int) -> int:
    if isinstance(spec.batch, int):
        return min(rows, spec.batch)
    least, most = BATCH_RANGES[spec.batch]
    return min(rows, most, max(least, round(2.5 * rows**0.5)))


@dataclass
class Adam:
    loss: Loss
    spec: BPSpec

    def __call__(self, weights: ndarray, rng: np.random.Generator) -> Epochs:
        """An epoch's error is the mean over its batches."""
        network = self.loss.network
        rows = self.loss.rows
        spec = self.spec
        batch = batch_rows(spec, len(rows))
        batches = len(rows) // batch  # the few rows left over differ from epoch to epoch
        if spec.steps:
            batches = max(1, min(batches, spec.steps // spec.epochs))
        masks = self._masks(batch, rng)
        block = RowBlock(network, rows[:batch], self.loss.huber)
        yield weights, float(np.mean((rows.y - network.predict(weights, rows.x)) ** 2))
        weights = weights.copy()
        pull, mean, square = np.zeros((3, len(weights)), weights.dtype)
        layers, pull_layers = network.layers(weights), network.layers(pull)
        steps = 0
        while True:
            total = 0.0
            offsets = rng.integers(SPARE_MASKS, size=batches).tolist()
            order = rng.choice(len(rows), batches * batch, replace=False).reshape(batches, batch)
            for chosen, offset in zip(order, offsets, strict=True):
                drawn = rows[chosen]
                if masks is not None:
                    np.multiply(drawn.x, masks[offset : offset + batch], out=drawn.x)
                block.load(drawn)
                total += block.total(layers)
                block.pull_back(layers, block.pulled(), pull_layers)
                rate = spec.rate * (1 + math.cos(math.pi * steps / (spec.epochs * batches))) / 2
                steps += 1
                # The moments are kept as plain sums; `gain` holds their factors and bias corrections.
                gain = (1 - FIRST) / (1 - FIRST**steps) * math.sqrt((1 - SECOND**steps) / (1 - SECOND))
                mean *= FIRST
                mean += pull
                square *= SECOND
                square += np.square(pull, out=pull)
                np.sqrt(square, out=pull)
                pull += EPSILON
                np.divide(mean, pull, out=pull)
                pull *= rate * gain
                weights *= 1 - rate * spec.fixed_decay
                weights += pull
                if steps % 256 == 0:  # a dead unit's moments would decay to denormals, which are slow
                    mean += 1e-20
                    square += 1e-30
            yield weights.copy(), total / (batches * batch)

    def _masks(self, batch: int, rng: np.random.Generator) -> ndarray | None:
        """Input dropout. Each batch takes a slice of one pool, since drawing afresh would double a step's time."""
        if not self.spec.dropout:
            return None
        x = self.loss.rows.x
        masks = (rng.random((batch + SPARE_MASKS, x.shape[1]), np.float32) >= self.spec.dropout).astype(x.dtype)
        masks /= 1 - self.spec.dropout
        masks[:, -1] = 1
        return masks
