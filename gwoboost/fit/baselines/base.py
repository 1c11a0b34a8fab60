"""What a baseline is, and how it tunes itself."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy import ndarray
lazy from sklearn import config_context

from ...core.learner import Predict
from ...core.splitters.base import Fold
from ...core.streams import stream
from ...stored.trials import Tuning
from ..problem import Problem

Grid = dict[str, list[Any]]


class Holdout(NamedTuple):
    """One fold's rows, standardised by those that are fitted."""

    x: ndarray
    y: ndarray
    held_x: ndarray
    held_y: ndarray

    @classmethod
    def of(cls, problem: Problem, fold: Fold) -> Holdout:
        x, y = problem.x[fold.fitted], problem.y[fold.fitted]
        inputs, target = Scale.of(x), Scale.of(y)
        return cls(inputs(x), target(y), inputs(problem.x[fold.held]), target(problem.y[fold.held]))

    def error(self, predicted: ndarray) -> float:
        return float(((predicted - self.held_y) ** 2).sum())


class Scale(NamedTuple):
    centre: ndarray
    spread: ndarray

    @classmethod
    def of(cls, values: ndarray) -> Scale:
        return cls(values.mean(axis=0), np.where(np.ptp(values, axis=0) > 0, values.std(axis=0), 1))

    def __call__(self, values: ndarray) -> ndarray:
        return (values - self.centre) / self.spread


@dataclass(frozen=True)
class Baseline:
    name: str
    fit_with: Callable[..., Any]  # (x, y, random state, **one point of the grid) gives a model with `predict`
    grid: Callable[[int, int], Grid]  # for so many rows and inputs
    max_rows: int
    # (holdout, random state, **the grid) gives every point's error, where the points can share their work
    score_grid: Callable[..., list[float]] | None = None
    shortened: bool = False  # whether that scores them with fewer trees
    max_cells: int = 50_000_000
    tuning_rows: int = 2000
    standardises: bool = True
    learns_change: bool = True  # in a series; a line needs no such help with trends
    library: str = "sklearn.linear_model"
    extra: str | None = None  # that installs the library

    def fit(self, problem: Problem) -> tuple[Predict, Tuning]:
        """By cross-validation inside the training rows, with the run's splitter."""
        rng = stream(problem.seed, self.name)
        state = int(rng.integers(2**31))
        grid = self.grid(*problem.x.shape)
        points = _points(grid)
        sample = problem.within(problem.splitter.thin(self.tuning_rows, rng))
        folds = [fold for fold in sample.splitter.folds(5 if len(sample.y) < 150 else 3, rng) if len(fold.fitted) > 2]
        errors = np.zeros(len(points))
        # A poor point need not converge, and checking our own arguments takes longer than a small fit.
        with warnings.catch_warnings(action="ignore"):
            with config_context(assume_finite=True, skip_parameter_validation=True):
                for fold in folds if len(points) > 1 else ():
                    errors += self._errors(Holdout.of(sample, fold), state, grid)
            chosen = points[np.nan_to_num(errors, nan=np.inf).argmin()]
            predict = self._final(problem, state, chosen)
        return predict, Tuning(grid=grid, chosen=chosen, folds=len(folds), rows=len(sample.y), shortened=self.shortened)

    def _errors(self, rows: Holdout, state: int, grid: Grid) -> list[float]:
        if self.score_grid:
            return self.score_grid(rows, state, **grid)
        models = (self.fit_with(rows.x, rows.y, state, **point) for point in _points(grid))
        return [rows.error(model.predict(rows.held_x).ravel()) for model in models]

    def _final(self, problem: Problem, state: int, point: dict[str, Any]) -> Predict:
        if not self.standardises:
            return self.fit_with(problem.x, problem.y, state, **point).predict
        inputs, target = Scale.of(problem.x), Scale.of(problem.y)
        model = self.fit_with(inputs(problem.x), target(problem.y), state, **point)
        return lambda new: target.centre + target.spread * model.predict(inputs(new)).ravel().astype(float)


def _points(grid: Grid) -> list[dict[str, Any]]:
    return [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]
