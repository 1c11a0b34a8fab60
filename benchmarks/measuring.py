"""What the benchmarks share: timing a process or a call, made-up tables, and printing."""

import subprocess
import sys
import timeit
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

NO_FIGURES = ("report.figures=false",)


@dataclass(frozen=True)
class Timed:
    seconds: float
    megabytes: float  # the peak of the largest process
    output: str


# A child's peak memory starts at its parent's, so a small process in between does the measuring.
_WATCHER = """
import resource, subprocess, sys, time
began = time.perf_counter()
subprocess.run(sys.argv[1:], check=True)
print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def process(*command: object, folder: Path | None = None) -> Timed:
    """From start to exit. Linux and macOS only, since it asks the kernel for the peak memory."""
    done = subprocess.run(
        [sys.executable, "-c", _WATCHER, *map(str, command)], capture_output=True, encoding="utf-8", cwd=folder
    )
    if done.returncode:
        sys.exit(f"{command} failed:\n{done.stderr}")
    output, seconds, peak = f". {done.stdout}".rsplit(maxsplit=2)
    return Timed(float(seconds), int(peak) / (2**20 if sys.platform == "darwin" else 2**10), output[2:])


def gwoboost(*arguments: object, sets: tuple[str, ...] = (), checkout: Path | None = None) -> Timed:
    return process(sys.executable, "-m", "gwoboost", *arguments, *(f"--set={item}" for item in sets), folder=checkout)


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
