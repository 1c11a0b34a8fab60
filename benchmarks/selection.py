"""data.select on tables with useless columns added: test RMSE with 160 training rows, as the mean of five seeds.

python benchmarks/selection.py
"""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from measuring import markdown
from sklearn.datasets import make_friedman1

import gwoboost

DATA, TRAINING_ROWS, USELESS = Path(__file__).parents[1] / "data", 160, 35


def cluttered(name: str) -> pd.DataFrame:
    if name == "Friedman 1":
        x, y = make_friedman1(1000, 5, noise=1, random_state=0)
        frame = pd.DataFrame(x).add_prefix("x").assign(y=y)
    else:
        frame = pd.read_excel(DATA / name, engine="calamine") if name.endswith("xlsx") else pd.read_csv(DATA / name)
    useless = pd.DataFrame(np.random.default_rng(0).random((len(frame), USELESS))).add_prefix("useless")
    return useless.join(frame)


def measure(frame: pd.DataFrame, folder: Path) -> dict[str, float]:
    frame.to_csv(folder / "table.csv", index=False)
    methods = ["gwo-bp-adaboost", "random-bp-adaboost"]
    settings = {"split.test": len(frame) - TRAINING_ROWS, "report.figures": False, "methods": methods}
    runs = [
        gwoboost.compare(folder / "table.csv", 5, settings=settings | {"data.select": select}, out=folder / str(select))
        for select in (False, True)
    ]
    every, chosen = (run.summary.query("part == 'test'").rmse_mean.tolist() for run in runs)
    kept = pd.read_csv(folder / "True" / "selection.csv").query("method == 'gwo-bp-adaboost' and kept")
    useless = kept.feature.str.startswith("useless")
    counts = {"real inputs kept": (~useless).sum() / 5, "useless ones kept": useless.sum() / 5}
    return {"all inputs": every[0], "random selection": chosen[1], "GWO's selection": chosen[0]} | counts


if __name__ == "__main__":
    found = {}
    for name in ("Friedman 1", "concrete.xlsx", "boston.csv", "hardware.csv"):
        with tempfile.TemporaryDirectory() as scratch:
            found[name] = measure(cluttered(name), Path(scratch))
    print(markdown(pd.DataFrame(found).T))
