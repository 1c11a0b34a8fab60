"""What a baseline is, and how it tunes itself."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
from numpy import ndarray

from ...core.streams import stream
from ...stored.trials import Tuning
from ..problem import Problem

Predict = Callable[[ndarray], ndarray]
Grid = dict[str, list[Any]]


@dataclass(frozen=True)
class Baseline:
    name: str
    fit_with: Callable[..., Predict]  # (x, y, random state, **one point of the grid)
    grid: Callable[[int, int], Grid]  # for so many rows and inputs
    max_rows: int
    max_cells: int = 50_000_000
    tuning_rows: int = 2000
    learns_change: bool = True  # in a series; a line needs no such help with trends
    extra: str | None = None  # the module, and the extra that installs it

    def fit(self, problem: Problem) -> tuple[Predict, Tuning]:
        """By cross-validation inside the training rows, with the run's splitter."""
        rng = stream(problem.seed, self.name)
        state = int(rng.integers(2**31))
        grid = self.grid(*problem.x.shape)
        points = [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]
        sample = problem.within(problem.splitter.thin(self.tuning_rows, rng))
        folds = [fold for fold in sample.splitter.folds(5 if len(sample.y) < 150 else 3, rng) if len(fold.fitted) > 2]

        def error(point: dict[str, Any]) -> float:
            fits = ((self.fit_with(sample.x[fitted], sample.y[fitted], state, **point), held) for fitted, held in folds)
            return sum(float(((predict(sample.x[held]) - sample.y[held]) ** 2).sum()) for predict, held in fits)

        with warnings.catch_warnings(action="ignore"):  # a poor point of the grid need not converge
            chosen = points[np.nan_to_num([*map(error, points)], nan=np.inf).argmin() if len(points) > 1 else 0]
            predict = self.fit_with(problem.x, problem.y, state, **chosen)
        return predict, Tuning(grid=grid, chosen=chosen, folds=len(folds), rows=len(sample.y))


def standardised(model: Any, x: ndarray, y: ndarray) -> Predict:
    """Fits a scikit-learn model to standardised inputs and target."""
    x_centre = x.mean(axis=0)
    x_spread = np.where(np.ptp(x, axis=0) > 0, x.std(axis=0), 1)
    y_centre = y.mean()
    y_spread = y.std() or 1
    model.fit((x - x_centre) / x_spread, (y - y_centre) / y_spread)
    return lambda new: y_centre + y_spread * model.predict((new - x_centre) / x_spread).ravel().astype(float)
