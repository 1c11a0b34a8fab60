"""How much the main method leans on each input."""

import numpy as np

from ..core.metrics import rmse
from ..core.streams import stream
from ..model.records import TargetModel
from ..stored.trials import Importance
from .methods import Bench

IMPORTANCE_ROWS, IMPORTANCE_CELLS = 2_000, 3_000_000


def importance_of(bench: Bench, model: TargetModel) -> Importance:
    """The rise in test RMSE when one input is shuffled. It describes the model and selects nothing."""
    (x, level), rng = model.schema.matrix(bench.samples.inputs, bench.split.test), stream(bench.seed, "importance")
    inputs = model.schema.inputs
    step = len(x) // max(20, min(IMPORTANCE_ROWS, 10 * IMPORTANCE_CELLS // (x.shape[1] * len(inputs)))) + 1
    x, actual = x[::step], (bench.samples.y[bench.split.test] - level)[::step]
    repeats = int(np.clip(IMPORTANCE_CELLS // (x.size * len(inputs)), 1, 5))
    orders = np.concatenate([rng.permutation(len(x)) for _ in range(repeats)])
    x, actual, rises = np.tile(x, (repeats, 1)), np.tile(actual, repeats), []
    base, slices = rmse(actual, model.ensemble.predict(x)), model.schema.slices
    together = max(1, IMPORTANCE_CELLS // 4 // x.size)
    for start in range(0, len(inputs), together):
        copies = np.tile(x, (len(slices[start : start + together]), 1, 1))
        for copy, columns in zip(copies, slices[start:], strict=False):
            copy[:, columns] = x[orders, columns]
        predicted = model.ensemble.predict(copies.reshape(-1, x.shape[1])).reshape(len(copies), -1)
        rises += [rmse(actual, values) - base for values in predicted]
    return Importance(features=tuple(item.name for item in inputs), error=base, permutation=np.array(rises))
