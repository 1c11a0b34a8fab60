import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from openpyxl import Workbook

ROOT = Path(__file__).parents[1]
GWOBOOST = [sys.executable, "-m", "gwoboost"]
QUICK = ("search.population=4", "search.iterations=2", "search.epochs=4", "boost.learners=3", "report.figures=false")
TUNED = ("recipe=tuned", "bp.epochs=8", "search.iterations=1")


def made_up(rows=80, seed=0, noise=0.05):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.uniform(-1, 1, (rows, 3)), columns=["a", "b", "c"])
    return frame.assign(y=5 + np.sin(2 * frame.a) + frame.b * frame.c + rng.normal(0, noise, rows)).round(4)


def read(path):
    return pd.read_csv(path, encoding="utf-8-sig")


def record(folder="out"):
    return json.loads(Path(folder, "run.json").read_text(encoding="utf-8"))


def write(path, text, encoding="utf-8"):
    Path(path).write_bytes(text.encode(encoding))
    return Path(path)


def workbook(path="table.xlsx", **sheets):
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return Path(path)


def held_out(folder="out", method="gwo-bp-adaboost"):
    """The test rows of predictions.csv."""
    return read(Path(folder, "predictions.csv")).query("part == 'test' and method == @method")


def weights(model):
    return [
        array for part in model.targets for m in part.ensemble.members for array in (m.weights, part.ensemble.votes)
    ]


def same_weights(first, second):
    return all(np.array_equal(a, b) for a, b in zip(weights(first), weights(second), strict=True))
