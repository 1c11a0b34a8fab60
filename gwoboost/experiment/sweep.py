"""Scores a grid of settings by cross-validation inside the training rows."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from math import prod

import numpy as np
import pandas as pd

from ..config.schema import Chosen, Config, override, read_sets, resolve
from ..core.folds import Fold, cross_folds, stream
from ..core.metrics import rmse
from ..data.schema import Schema
from ..fit.fitter import Fitter
from ..fit.hunt import Found
from ..messages.errors import UserError
from ..runtime.pools import Pool, one_thread
from .prepare import check_sizes
from .runner import Listener
from .trial import Experiment

MAX_POINTS = 1000


def read_grid(items: Sequence[str]) -> list[Chosen]:
    """KEY=V1,V2,... for each axis; a value may be a [list]."""
    axes: list[list[Chosen]] = []
    for item in items:
        key, _, values = item.partition("=")
        axis = [read_sets([f"{key}={value}"]) for value in re.findall(r"\[[^]]*]|[^,，\s]+", values)]
        if not axis or not all(axis):
            raise UserError(f"{item} gives no values to try. Write it like bp.hidden=6,8,12.")
        if not key.startswith(("bp.", "search.", "boost.", "recipe")) or key == "search.start_from":
            raise UserError(
                f"{key} cannot be swept: every setting must be scored on the same training rows. "
                "Sweep recipe or the keys under bp, search and boost."
            )
        if any(axis[0].keys() == other[0].keys() for other in axes):
            raise UserError(f"{key} is swept twice. List all its values once.")
        axes.append(axis)
    if (size := prod(map(len, axes))) > MAX_POINTS:
        raise UserError(f"The grid has {size:,} points; the limit is {MAX_POINTS:,}. Sweep fewer values.")
    return [{key: value for part in point for key, value in part.items()} for point in product(*axes)]


@dataclass(frozen=True)
class _Scorer:
    experiment: Experiment
    gap: int | None

    def __call__(self, task: tuple[int, Fold, list[Config]]) -> list[float]:
        """The RMSE on one fold of configs that differ only in boosting, and so share a search."""
        number, (fitted, held), configs = task
        experiment, samples = self.experiment, self.experiment.dataset.samples[number]
        schema = Schema.fit(samples.inputs, fitted, len(experiment.dataset.series.lags))
        (x, level), (x_held, level_held) = (schema.matrix(samples.inputs, fitted), schema.matrix(samples.inputs, held))
        found: dict[str, Found] = {}
        scores = []
        with one_thread():
            for config in configs:
                fitter = Fitter(x, samples.y[fitted] - level, config, config.seed, self.gap, found=found)
                ensemble = fitter.fit(config.networks[config.main]).ensemble
                scores.append(rmse(samples.y[held], level_held + ensemble.predict(x_held)))
        return scores


class Sweep:
    def __init__(self, experiment: Experiment, chosen: Chosen, grid: list[Chosen], folds: int) -> None:
        self.experiment, self.grid, base = experiment, grid, experiment.config
        self.configs = [resolve(override(chosen, point)) for point in grid]
        if not base.networks or base.search.start_from:
            raise UserError(
                "sweep scores a network method from a fresh search. Add one to methods, and remove search.start_from."
            )
        self.folds: list[tuple[int, Fold]] = []
        for number, samples in enumerate(experiment.dataset.samples):
            split = experiment.split(number, base.seed)
            for fitted, held in cross_folds(len(split.train), folds, split.gap, stream(base.seed, "sweep")):
                self.folds.append((number, (split.train[fitted], split.train[held])))
            for config in self.configs:
                config.check(config.networks[config.main], experiment.optimisers)
                check_sizes(config, samples, len(split.train))
        self.gap = split.gap

    def run(self, pool: Pool, listener: Listener) -> pd.DataFrame:
        """One row for each point of the grid, in its order."""
        groups = defaultdict(list)
        for point, config in enumerate(self.configs):
            groups[config.bp, config.search].append(point)
        jobs = list(product(range(len(self.folds)), groups.values()))
        tasks = [(*self.folds[fold], [self.configs[point] for point in points]) for fold, points in jobs]
        scores = np.empty((len(self.grid), len(self.folds)))
        listener.progress("folds", 0, len(tasks))
        for done, (number, errors) in enumerate(pool.run(_Scorer(self.experiment, self.gap), tasks), 1):
            scores[jobs[number][1], jobs[number][0]] = errors
            listener.progress("folds", done, len(tasks))
        metric, samples = "rmse", self.experiment.dataset.samples
        if len(samples) > 1:  # targets differ in units, so each error counts against its fold's spread
            metric = "relative_rmse"
            scores /= [samples[number].y[fitted].std() or 1 for number, (fitted, _) in self.folds]
        table = pd.DataFrame(
            [{key: _shown(value) for key, value in point.items()} for point in self.grid], dtype=object
        )
        table[f"{metric}_mean"], table[f"{metric}_sd"] = scores.mean(axis=1), scores.std(axis=1, ddof=1)
        table["rank"] = table[f"{metric}_mean"].rank(method="first", na_option="bottom").astype(int)
        return table


def _shown(value: object) -> object:
    return (value[0] if len(value) == 1 else str(list(value))) if isinstance(value, tuple) else value
