import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from openpyxl import Workbook

from gwoboost import estimators
from gwoboost.config.resolving import settings_of
from gwoboost.core.learner import Learner
from gwoboost.core.network import Network
from gwoboost.core.splitters.shuffled import Shuffled
from gwoboost.core.train.loss import TrainingRows
from gwoboost.core.train.spec import BPSpec
from gwoboost.data.loading import load_dataset
from gwoboost.data.spec import DataSpec, SplitSpec
from gwoboost.fit.fitter import Fitter
from gwoboost.fit.problem import Problem

ROOT = Path(__file__).parents[1]
GWOBOOST = [sys.executable, "-m", "gwoboost"]
QUICK = (
    "search.population=4",
    "search.iterations=1",
    "search.epochs=4",
    "boost.learners=3",
    "bp.epochs=30",
    "report.figures=false",
)
SETTINGS = dict(item.split("=") for item in QUICK)
SMALL_FIGURES = ("report.figures=true", "report.dpi=72", "report.formats=[png]")
CLASSIC = ("recipe=classic",)
TUNED = ("recipe=tuned", "bp.epochs=8", "search.iterations=1")
ACTIVATIONS = {"tanh": np.tanh, "relu": lambda a: a.clip(0), "elu": lambda a: np.where(a > 0, a, np.exp(a) - 1)}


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


def problem(rows, hidden=(4,), activation="tanh", weighted=False, inputs=3):
    rng = np.random.default_rng(rows)
    network = Network(inputs, hidden, activation)
    x = np.c_[rng.uniform(-1, 1, (rows, inputs)), np.ones(rows)]
    data = TrainingRows(x, rng.normal(size=rows), rng.uniform(0.2, 2, rows) if weighted else None)
    return network, data, rng.uniform(-1, 1, network.size)


def finite_differences(function, weights):
    steps = 1e-6 * np.eye(len(weights))
    return np.array([(function(weights + step) - function(weights - step)) / 2e-6 for step in steps]).T


def fit(x, y, weight=None, **settings):
    learner, rng = Learner.of(BPSpec(**settings), x, y), np.random.default_rng(0)
    trained = learner.training((np.arange(len(y)), np.arange(0)), weight)(learner.start(rng), rng)
    return learner.as_ensemble(trained.weights)


def hourly(rows=240):
    steps, rng = np.arange(rows), np.random.default_rng(0)
    heat, price = rng.normal(size=(2, rows)).round(3)
    load = (10 + np.sin(steps * np.pi / 12) + 0.1 * price + rng.normal(0, 0.01, rows)).round(4)
    times = pd.date_range("2024-01-01", periods=rows, freq="h")
    return pd.DataFrame({"time": times, "heat": heat, "price": price, "load": load})


def page(folder="out"):
    return Path(folder, "report.html").read_text(encoding="utf-8")


SEEDS = 5
SLOWER = "search.iterations=4"
COMPARE = [*GWOBOOST, "compare", "table.csv", f"--seeds={SEEDS}", *(f"--set={item}" for item in (*QUICK, SLOWER))]


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def same_tables(first, second):
    names = ("metrics.csv", "predictions.csv", "summary.csv", "tests.csv")
    return all(Path(first, name).read_bytes() == Path(second, name).read_bytes() for name in names)


SMALL = [*(f"--set={item}" for item in QUICK), "--jobs=1"]


def problem_of(frame, seed=0):
    values = frame.to_numpy(float)
    return Problem(values[:, :-1], values[:, -1], Shuffled(len(frame)), seed)


def fitter(frame, settings, seed=0):
    """For a frame whose last column is the target."""
    values, resolved = frame.to_numpy(float), settings_of(settings)
    return Fitter(estimators.problem_of(values[:, :-1], values[:, -1], resolved, seed), resolved)


def load(path, split=None, **settings):
    return load_dataset(DataSpec(Path(path), **settings), split or SplitSpec())


def dataset(frame, **settings):
    frame.to_csv("table.csv", index=False)
    return load("table.csv", **settings)


def in_a_browser(html):
    """The page after its scripts have run."""
    browser = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if not browser:
        pytest.skip("the rest needs Chromium")
    flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
    flags += ["--disable-component-update", "--disable-sync", f"--user-data-dir={Path('profile').resolve()}"]
    flags += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    command = [browser, *flags, "--dump-dom", write("probed.html", html).resolve().as_uri()]
    return subprocess.run(command, capture_output=True, timeout=120, check=True).stdout.decode()
