"""Each trainer and optimiser on a small and a large made-up table, on one core.

python benchmarks/parts.py
"""

import time
import warnings
from typing import get_args, get_type_hints

import numpy as np
import pandas as pd
from gwoboost.fit.hunt import WeightFitness
from measuring import best_of, made_up, markdown
from numpy import ndarray
from sklearn.neural_network import MLPRegressor

from gwoboost.core.learner import Learner
from gwoboost.core.search.base import SearchSpec
from gwoboost.core.search.loop import search
from gwoboost.core.search.registry import OPTIMISERS
from gwoboost.core.splitters.shuffled import Shuffled
from gwoboost.core.train.spec import BPSpec
from gwoboost.runtime.pools import one_thread

RNG = np.random.default_rng(0)


def epoch_seconds(spec: BPSpec, x: ndarray, y: ndarray) -> float:
    learner = Learner.of(spec, x, y)
    training, start = learner.training(Shuffled(len(y)).hold_share(0, RNG)), learner.start(RNG)
    return best_of(lambda: training(start, RNG)) / training(start, RNG).epochs


def against_scikit_learn(hidden: tuple[int, ...], x: ndarray, y: ndarray) -> float:
    """The same network, batch size and steps; theirs gets float32 too."""
    ours = epoch_seconds(BPSpec(hidden, "relu", "adam", epochs=20, goal=0, batch=50), x, y)
    theirs = MLPRegressor(hidden_layer_sizes=hidden, batch_size=50, max_iter=20, n_iter_no_change=20)
    return best_of(lambda: theirs.fit(x.astype(np.float32), y.astype(np.float32))) / 20 / ours


def search_cost(name: str, x: ndarray, y: ndarray) -> tuple[float, float]:
    """Milliseconds a fit, and the per cent of the search spent outside the fits."""
    spec, learner, inside = SearchSpec(iterations=4), Learner.of(BPSpec(), x, y), []
    fitness = WeightFitness(learner, Shuffled(len(y)).hold_share(0.15, RNG), spec, 0)

    def objective(positions: ndarray) -> ndarray:
        began = time.perf_counter()
        errors = fitness(positions)[0]
        inside.append(time.perf_counter() - began)
        return np.array(errors)

    pack = RNG.uniform(-spec.bound, spec.bound, (spec.population, learner.network.size))
    whole = best_of(lambda: search(OPTIMISERS[name], objective, pack, spec, RNG), 1)
    return 1000 * whole / spec.budget, 100 * (1 - sum(inside) / whole)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    trainers, optimisers = {}, {}
    with one_thread():
        for rows in (200, 10_000):
            x, y = (table := made_up(rows, 8).to_numpy())[:, :-1], table[:, -1]
            trainers[f"{rows:,} rows"] = {
                f"`{name}`, ms an epoch": 1000 * epoch_seconds(BPSpec(trainer=name, epochs=30, goal=0), x, y)
                for name in get_args(get_type_hints(BPSpec)["trainer"])
            } | {
                f"`adam` {list(hidden)}, times faster than MLPRegressor": against_scikit_learn(hidden, x, y)
                for hidden in ((12,), (64, 64))
            }
            costs = pd.DataFrame({name: search_cost(name, x, y) for name in OPTIMISERS}).T
            optimisers |= {f"{rows:,} rows: ms a fit": costs[0], f"{rows:,} rows: overhead, %": costs[1]}
    print(markdown(pd.DataFrame(trainers)), markdown(pd.DataFrame(optimisers)), sep="\n")
