"""How often the Diebold-Mariano test rejects a true null at the 5% level, on simulated differences in loss.

python benchmarks/diebold_mariano.py
"""

import numpy as np
import pandas as pd
from measuring import markdown
from scipy.signal import lfilter

from gwoboost.experiment.analysis.stats import LEVEL, diebold_mariano

DRAWS, BURN_IN = 4000, 100
PROCESSES = {  # the moving-average weights, the autoregressive one, and the horizon
    "Independent": ([1], 0, 1),
    "AR(1), ρ = 0.9": ([1], 0.9, 1),
    "ARMA(1, 1), 0.9 and −0.6": ([1, -0.6], 0.9, 1),
    "Six steps ahead": ([1] * 6, 0, 6),
}


def percent_rejected(rows: int, moving: list, memory: float, horizon: int) -> float:
    noise = np.random.default_rng(0).normal(size=(DRAWS, BURN_IN + rows))
    losses = lfilter(moving, [1, -memory], noise)[:, BURN_IN:]
    return 100 * float(np.mean([diebold_mariano(series, horizon).p < LEVEL for series in losses]))


if __name__ == "__main__":
    sizes = {
        rows: {name: percent_rejected(rows, *own) for name, own in PROCESSES.items()} for rows in (600, 200, 60, 20)
    }
    print(markdown(pd.DataFrame(sizes).T))
