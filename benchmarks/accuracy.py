"""Test RMSE of `recipe: tuned`, its controls and three tree ensembles, on a folder of tables.

    python benchmarks/accuracy.py FOLDER [--splits 20] [--large-splits 5]

Each CSV file has a header row, numbers only, and the target last. The splits are the 90/10 ones of
Hernández-Lobato & Adams (2015). Needs `pip install catboost xgboost scikit-learn`.
"""

import argparse
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from measuring import markdown
from scoring import TREES, errors

from gwoboost.runtime.pools import local_pool

METHODS = ["bp", "gwo-bp", "random-bp-adaboost", "gwo-bp-average", "gwo-bp-adaboost", *TREES]
LARGE, FLOOR = 3000, 0.33  # a ratio under the floor counts as the floor, so one easy table cannot carry the mean


def score(task: tuple[Path, int, list[str]]) -> dict[str, float]:
    path, split, methods = task
    table = np.loadtxt(path, delimiter=",", skiprows=1)
    rng, rows = np.random.RandomState(1), len(table)
    order = [rng.choice(rows, rows, replace=False) for _ in range(split + 1)][-1]
    train, test = np.split(table[order], [round(0.9 * rows)])
    return errors(methods, train, test, split)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--splits", type=int, default=20)
    parser.add_argument("--large-splits", type=int, default=5, help=f"for tables of over {LARGE} rows")
    parser.add_argument("--methods", nargs="+", default=METHODS)
    parser.add_argument("--save", type=Path, help="a CSV file for every split's errors")
    args = parser.parse_args()
    tasks = [
        (path, split, args.methods)
        for path in sorted(args.folder.glob("*.csv"))
        for split in range(args.large_splits if len(pd.read_csv(path)) > LARGE else args.splits)
    ]
    rows = []
    with local_pool(None) as pool:
        for number, found in pool.run(score, tasks):
            rows.append({"table": tasks[number][0].stem, "split": tasks[number][1], **found})
            print(rows[-1], file=sys.stderr, flush=True)
    every = pd.DataFrame(rows).set_index(["table", "split"]).sort_index()
    if args.save:
        every.to_csv(args.save)
    means = every.groupby("table").mean()
    print(markdown(means.T))
    if "catboost" in means:
        ratios = means.div(means["catboost"], axis=0).drop(columns="catboost").T
        floored = np.exp(np.log(ratios.clip(lower=FLOOR)).mean(axis=1))
        print(markdown(ratios.assign(geometric_mean=floored, won=(ratios < 1).sum(axis=1), worst=ratios.max(axis=1))))


if __name__ == "__main__":
    main()
