"""What float32 training costs on low-noise targets: median test RMSE of 10 BP networks, over the target's SD.

python benchmarks/precision.py [TABLE.csv ...]
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from measuring import made_up, markdown
from numpy import ndarray

from gwoboost.core.learner import Learner
from gwoboost.core.metrics import rmse
from gwoboost.core.splitters.shuffled import Shuffled
from gwoboost.core.train.loss import Rows
from gwoboost.core.train.spec import BPSpec
from gwoboost.runtime.pools import one_thread


def error(table: ndarray, spec: BPSpec, double: bool, seed: int) -> float:
    rng, x, y = np.random.default_rng(seed), table[:, :-1], table[:, -1]
    train, test = Shuffled(len(y)).hold_share(0.2, rng)
    learner = Learner.of(spec, x[train], y[train])
    if double:
        learner.rows = Rows(learner.encoder.encode(x[train]), learner.target.scale(x[train], y[train]))
    trained = learner.training(Shuffled(len(train)).hold_share(spec.validation, rng))(learner.start(rng), rng)
    return rmse(y[test], learner.alone(trained.weights).predict(x[test])) / y.std()


if __name__ == "__main__":
    tables = {"exact formula": made_up(1000, 3).eval("y = sin(3 * x0) + x1 * x2").to_numpy()}
    tables |= {Path(name).stem: pd.read_csv(name).to_numpy(float) for name in sys.argv[1:]}
    specs = {"defaults": BPSpec(), "goal 0, 500 epochs": BPSpec(goal=0, epochs=500)}
    with one_thread():
        found = {
            f"{name}, {label}": [
                np.median([error(table, spec, double, s) for s in range(10)]) for double in (False, True)
            ]
            for name, table in tables.items()
            for label, spec in specs.items()
        }
    print(markdown(pd.DataFrame(found, index=["float32", "float64"]).T))
