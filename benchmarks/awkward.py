"""Made-up tables of awkward kinds: RMSE on fresh rows, as the mean of five seeds.

python benchmarks/awkward.py
"""

from itertools import product

import numpy as np
import pandas as pd
from measuring import made_up, markdown
from scoring import predictions

from gwoboost.core.metrics import rmse
from gwoboost.runtime.pools import local_pool

METHODS = [f"{recipe}:gwo-bp-adaboost" for recipe in ("auto", "robust", "classic")] + ["catboost", "ridge"]
ROWS = {"trend": 40, "spectra": 50, "wild input": 60, "wild target": 60, "heavy tail": 80, "linear": 60}


def table_of(case: str, seed: int) -> np.ndarray:
    """The training rows come first. Wild cells are among them only, so the error is against the truth."""
    rng, rows = np.random.default_rng(seed), ROWS[case]
    table = made_up(rows + (10 if case == "trend" else 1000), 5, seed).to_numpy(copy=True)
    if case == "trend":  # 40 years, and the next ten
        table[:, 0] = np.arange(len(table))
        table[:, -1] = 100 + 12 * table[:, 0] + rng.normal(0, 5, len(table))
    elif case == "spectra":  # five overlapping peaks on 400 wavelengths, whose heights are the causes
        peaks = np.exp(-(((np.linspace(0, 1, 400) - rng.random((5, 1))) / 0.1) ** 2))
        table = np.c_[table[:, :-1] @ peaks + rng.normal(0, 0.05, (len(table), 400)), table[:, -1]]
    elif case.startswith("wild"):
        table[5, 0 if case == "wild input" else -1] = 1000
    elif case == "heavy tail":
        table[:, -1] = np.exp(2 * table[:, 0] + rng.normal(size=len(table)))
    else:
        table[:, -1] = table[:, :-1] @ rng.normal(size=5) + rng.normal(0, 0.1, len(table))
    return table


def score(task: tuple[str, int]) -> dict[str, float]:
    train, test = np.split(table_of(*task), [ROWS[task[0]]])
    found = predictions(METHODS, train, test[:, :-1], task[1]) | {"the mean": train[:, -1].mean()}
    return {name: rmse(test[:, -1], values) for name, values in found.items()}


if __name__ == "__main__":
    tasks = list(product(ROWS, range(5)))
    with local_pool(None) as pool:
        found = {tasks[number]: result for number, result in pool.run(score, tasks)}
    print(markdown(pd.DataFrame(found).T.groupby(level=0).mean().loc[list(ROWS)]))
