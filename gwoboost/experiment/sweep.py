"""Scores a grid of settings by cross-validation inside the training rows."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from math import prod

import numpy as np
import pandas as pd

from ..config.resolving import resolve
from ..config.schema import Config, UserSettings
from ..config.sources import override, read_sets
from ..core.metrics import rmse
from ..core.streams import stream
from ..data.splitting import Split
from ..fit.fitter import check_method
from ..fit.searching import SearchOutcome
from ..messages.errors import UserError
from ..messages.values import say
from ..runtime.pools import Pool, one_thread
from ..stored import included
from ..stored.trials import Selection
from .plan import Experiment, check_sizes
from .progress import Listener
from .trial.context import SplitContext

MAX_POINTS = 1000


def read_grid(items: Sequence[str]) -> list[UserSettings]:
    """KEY=V1,V2,... for each axis; a value may be a [list]."""
    axes: list[list[UserSettings]] = []
    for item in items:
        key, _, values = item.partition("=")
        axis = [read_sets([f"{key}={value}"]) for value in _values(values)]
        if not axis or not all(axis):
            raise UserError("run.sweep_no_values", item=item)
        if not key.startswith(("bp.", "search.", "boost.", "recipe")) or key == "search.start_from":
            raise UserError("run.cannot_sweep", key=key)
        if any(axis[0].keys() == other[0].keys() for other in axes):
            raise UserError("run.swept_twice", key=key)
        axes.append(axis)
    if (size := prod(map(len, axes))) > MAX_POINTS:
        raise UserError("run.sweep_too_large", size=size, limit=MAX_POINTS)
    return [{key: value for part in point for key, value in part.items()} for point in product(*axes)]


def _values(text: str) -> Iterator[str]:
    """4:13 stands for each whole number from 4 to 13, and 4:3:13 for every third, as in MATLAB."""
    for value in re.findall(r"\[[^]]*]|[^,，\s]+", text):
        span = re.fullmatch(r"(\d{1,9})(?:[:：]([1-9]\d{0,8}))?[:：](\d{1,9})", value)
        numbers = range(int(span[1]), int(span[3]) + 1, int(span[2] or 1)) if span else [value]
        if len(numbers) > MAX_POINTS:
            raise UserError("run.sweep_too_large", size=len(numbers), limit=MAX_POINTS)
        yield from map(str, numbers)


@dataclass(frozen=True)
class _Task:
    """One fold, and configs that differ only in boosting and so share a search."""

    target: int
    split: Split
    configs: list[Config]


def _score(experiment: Experiment, task: _Task) -> list[float]:
    samples = experiment.dataset.samples[task.target]
    held = task.split.test
    scores = []
    searches: dict[str, SearchOutcome] = {}
    selections: dict[str, Selection] = {}
    with one_thread():
        for config in task.configs:
            context = SplitContext(replace(experiment, config=config), samples, task.split, config.seed)
            context.searches, context.selections = searches, selections
            scores.append(rmse(samples.y[held], context.predict(context.fit(config.main_method), held)))
    return scores


@dataclass(frozen=True)
class Sweep:
    experiment: Experiment
    grid: list[UserSettings]
    configs: list[Config]  # of each point
    folds: list[tuple[int, Split]]  # each with its target's number

    @classmethod
    def of(cls, experiment: Experiment, settings: UserSettings, grid: list[UserSettings], count: int) -> Sweep:
        base = experiment.config
        configs = [resolve(override(settings, point)) for point in grid]
        if base.main_method not in base.networks or base.search.start_from:
            raise UserError("run.sweep_needs_network")
        folds = []
        for number, samples in enumerate(experiment.dataset.samples):
            (split,) = experiment.splits(number, base.seed)
            for fold in split.splitter.folds(count, stream(base.seed, "sweep")):
                fitted, held = fold.of(split.train)
                folds.append((number, Split(fitted, held, split.splitter.within(fold.fitted))))
            for config in configs:
                check_method(config.networks[config.main_method], config, experiment.optimisers)
                check_sizes(config, samples, len(split.train))
        return cls(experiment, grid, configs, folds)

    @property
    def metric(self) -> str:
        """Targets differ in units, so with several each error counts against its fold's spread."""
        return "relative_rmse" if len(self.experiment.dataset.samples) > 1 else "rmse"

    def run(self, pool: Pool, listener: Listener) -> included.Sweep:
        """With the points in the grid's order."""
        groups = defaultdict(list)
        for point, config in enumerate(self.configs):
            groups[config.bp, config.search].append(point)
        jobs = list(product(range(len(self.folds)), groups.values()))
        tasks = [_Task(*self.folds[fold], [self.configs[point] for point in points]) for fold, points in jobs]
        scores = np.empty((len(self.grid), len(self.folds)))
        found = pool.map(partial(_score, self.experiment), tasks, partial(listener.progress, say("progress.folds")))
        for (fold, points), errors in zip(jobs, found, strict=True):
            scores[points, fold] = errors
        metric = self.metric
        samples = self.experiment.dataset.samples
        owners = np.array([number for number, _ in self.folds])
        by_target = {each.target: _mean_and_sd(scores[:, owners == number]) for number, each in enumerate(samples)}
        if len(samples) > 1:
            scores /= [samples[number].y[split.train].std() or 1 for number, split in self.folds]
        table = pd.DataFrame(
            [{key: _shown(value) for key, value in point.items()} for point in self.grid], dtype=object
        )
        table[[f"{metric}_mean", f"{metric}_sd"]] = _mean_and_sd(scores)
        table["rank"] = table[f"{metric}_mean"].rank(method="first", na_option="bottom").astype(int)
        return included.Sweep(
            keys=list(self.grid[0]),
            metric=metric,
            points=table.to_dict("records"),
            tried=len(table),
            method=self.experiment.config.main_method,
            folds=int(np.bincount(owners).max()),
            by_target=by_target,
        )


def _mean_and_sd(scores: np.ndarray) -> np.ndarray:
    return np.column_stack([scores.mean(axis=1), scores.std(axis=1, ddof=1)])


def _shown(value: object) -> object:
    if not isinstance(value, tuple):
        return value
    return value[0] if len(value) == 1 else str(list(value))


def has_winner(config: Config, sweep: included.Sweep) -> bool:
    """Whether the config has the settings that won the sweep."""
    best = min(sweep.points, key=lambda point: point["rank"])
    settings = read_sets(f"{key}={best[key]}" for key in sweep.keys)
    return all(config.get(key) == value for key, value in settings.items())
