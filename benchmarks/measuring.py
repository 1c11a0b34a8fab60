"""What the benchmarks share: timing a process or a call, made-up tables, and printing."""

import os
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd


@dataclass(frozen=True)
class Timed:
    seconds: float
    megabytes: float  # the peak of the largest process
    output: str


def process(*command: object) -> Timed:
    """From start to exit. Linux and macOS only, since it asks the kernel for the peak memory."""
    with tempfile.TemporaryFile("w+", encoding="utf-8") as out, tempfile.TemporaryFile("w+", encoding="utf-8") as err:
        began = time.perf_counter()
        child = subprocess.Popen(list(map(str, command)), stdout=out, stderr=err)
        _, status, usage = os.wait4(child.pid, 0)
        seconds, child.returncode = time.perf_counter() - began, status
        out.seek(0)
        err.seek(0)
        if status:
            sys.exit(f"{command} failed:\n{err.read()}")
        return Timed(seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10), out.read())


def gwoboost(*arguments: object, sets: tuple[str, ...] = ()) -> Timed:
    return process(sys.executable, "-m", "gwoboost", *arguments, *(f"--set={item}" for item in sets))


def best_of(call: Callable[[], object], repeats: int = 3) -> float:
    return min(timeit.repeat(call, number=1, repeat=repeats))


def made_up(rows: int, features: int, seed: int = 0) -> pd.DataFrame:
    """A smooth function of the first three columns, with noise."""
    rng = np.random.default_rng(seed)
    x = rng.uniform(-1, 1, (rows, features))
    y = np.sin(3 * x[:, 0]) + x[:, 1] * x[:, 2] + rng.normal(0, 0.1, rows)
    return pd.DataFrame(x).add_prefix("x").assign(y=y).round(5)


def markdown(table: pd.DataFrame) -> str:
    def cell(value: object) -> str:
        return (f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.3g}") if isinstance(value, float) else str(value)

    lines = [["", *table.columns], ["---"] * (table.shape[1] + 1), *table.itertuples()]
    return "".join(f"| {' | '.join(map(cell, line))} |\n" for line in lines)
