"""How much the main method leans on each input."""

import numpy as np

from ..core.metrics import rmse
from ..core.streams import stream
from ..model.predictor import Predictor
from ..stored.trials import Importance
from .methods import Bench

PREDICTED_ROWS, FEWEST_ROWS = 20_000, 20


def importance_of(bench: Bench, predictor: Predictor) -> Importance:
    """The rise in test RMSE when one input, as the user knows it, takes the values of random training rows."""
    schema, rng = predictor.schema, stream(bench.seed, "importance")
    count = max(FEWEST_ROWS, PREDICTED_ROWS // len(schema.inputs))
    rows = np.resize(rng.permutation(bench.split.test), count)
    x = schema.encode(bench.samples.inputs, rows)
    donors = schema.encode(bench.samples.inputs, rng.choice(bench.split.train, count))
    error, rises = rmse(bench.samples.y[rows], predictor.of_encoded(x)), []
    for columns in schema.slices:
        shuffled = x.copy()
        shuffled[:, columns] = donors[:, columns]
        rises.append(rmse(bench.samples.y[rows], predictor.of_encoded(shuffled)) - error)
    return Importance(features=tuple(item.name for item in schema.inputs), error=error, permutation=np.array(rises))
