"""Day-ahead load: the default's test RMSE over that of the better of ridge regression and persistence.

    python benchmarks/series.py TABLE.csv TARGET [TARGET ...] [--starts 0 85 170 260]

The table is hourly, with the time first. Every other column that is no target is taken as known ahead. Each window has
100 days from one of the starts, and its last fifth is tested.
"""

import argparse
import tempfile
from itertools import product
from pathlib import Path

import pandas as pd
from measuring import markdown

import gwoboost

DAYS, HORIZON = 100, 24
LAGS = [1, 2, 3, 25, 145]  # a day, two days and a week before


def ratio(window: pd.DataFrame, target: str, known: list[str]) -> float:
    time = window.columns[0]
    settings = {"data.time": time, "data.target": target, "data.lags": LAGS, "data.horizon": HORIZON}
    settings |= {"data.known_ahead": known, "methods": ["ridge", "gwo-bp-adaboost"], "report.figures": False}
    with tempfile.TemporaryDirectory() as folder:
        window[[time, *known, target]].to_csv(table := Path(folder, "window.csv"), index=False)
        metrics = gwoboost.compare(table, 1, settings=settings, out=Path(folder, "run")).metrics
    errors = metrics.query("part == 'test'").set_index("method").rmse
    return errors["gwo-bp-adaboost"] / min(errors["ridge"], errors["persistence"])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("table")
    parser.add_argument("targets", nargs="+")
    parser.add_argument("--starts", type=int, nargs="+", default=[0, 85, 170, 260], help="in days")
    args = parser.parse_args()
    frame = pd.read_csv(args.table)
    known = [name for name in frame.columns[1:] if name not in args.targets]
    found = {
        (target, f"day {start}"): ratio(frame[24 * start : 24 * (start + DAYS)], target, known)
        for target, start in product(args.targets, args.starts)
    }
    print(markdown(pd.Series(found).unstack()))
