"""`recipe: tuned` on awkward made-up tables: mean RMSE on 1,000 fresh rows, over five seeds.

python benchmarks/awkward.py
"""

from itertools import product

import numpy as np
import pandas as pd
from measuring import made_up, markdown
from scoring import errors

from gwoboost.runtime.pools import local_pool

ROWS = {"30 rows": 30, "50 rows, 400 features": 50, "5% outliers": 500, "linear": 500, "linear, 60 rows": 60}


def score(task: tuple[str, int]) -> dict[str, float]:
    case, seed = task
    rng, rows = np.random.default_rng(seed), ROWS[case]
    table = made_up(rows + 1000, 5, seed).to_numpy(copy=True)
    if "400" in case:  # spectra: five overlapping peaks, whose heights are the causes
        peaks = np.exp(-(((np.linspace(0, 1, 400) - rng.random((5, 1))) / 0.1) ** 2))
        table = np.c_[table[:, :-1] @ peaks + rng.normal(0, 0.05, (len(table), 400)), table[:, -1]]
    if "outliers" in case:  # in the training rows only, so the error is against the truth
        table[: rows // 20, -1] += rng.normal(0, 10, rows // 20)
    if "linear" in case:
        table[:, -1] = table[:, :-1] @ rng.normal(size=5) + rng.normal(0, 0.1, len(table))
    return errors(["bp", "gwo-bp-adaboost", "linear", "catboost"], table[:rows], table[rows:], seed)


if __name__ == "__main__":
    tasks = list(product(ROWS, range(5)))
    with local_pool(None) as pool:
        found = {tasks[number]: result for number, result in pool.run(score, tasks)}
    print(markdown(pd.DataFrame(found).T.groupby(level=0).mean().loc[list(ROWS)]))
