"""An experiment, and every check that can be made before training, so that bad input costs no time and no folder."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..config.schema import Config
from ..core.learner import check_network_size
from ..core.network import Network
from ..core.splitters.base import Splitter
from ..data.dataset import Dataset, Samples
from ..data.loading import load_dataset
from ..data.splitting import Split, calibration_folds, split_rows, splitter_for
from ..fit.baselines.base import Baseline
from ..fit.baselines.registry import BASELINES
from ..fit.fitter import check_method
from ..fit.settings import Optimisers
from ..fit.spaces.registry import space_for
from ..messages.errors import UserError, require
from ..messages.values import listing
from ..model.io import load_model
from ..stored.models import AlphaWolf

ALPHA_WOLF = "alpha_wolf"
MAX_PACK_CELLS = 50_000_000


class Job(NamedTuple):
    """The unit of work that is saved, and resumed."""

    seed: int
    fold: int | None = None  # from 1


@dataclass(frozen=True)
class Experiment:
    """Everything that a worker needs, so that it reads no file."""

    config: Config
    dataset: Dataset
    optimisers: Optimisers
    baselines: Mapping[str, Baseline] = field(default_factory=lambda: BASELINES)
    saved: dict[str, AlphaWolf] = field(default_factory=dict)  # from search.start_from, by target

    @cached_property
    def splitters(self) -> list[Splitter]:
        """Of each target's samples."""
        return [splitter_for(self.dataset, samples, self.config.split) for samples in self.dataset.samples]

    def splits(self, target: int, seed: int) -> Iterator[Split]:
        """One, or one for each fold."""
        return split_rows(self.dataset, target, self.splitters[target], self.config.split, seed)

    @property
    def folds(self) -> int | None:
        """The most that any target has."""
        if not self.config.split.folds:
            return None
        return max(sum(1 for _ in self.splits(target, self.config.seed)) for target in range(len(self.splitters)))


def prepare(
    config: Config,
    seeds: Sequence[int],
    optimisers: Optimisers | None = None,
    rivals: Mapping[str, Baseline] | None = None,
) -> Experiment:
    known = config.known_optimisers(optimisers)
    check_methods(config, known)
    baselines = {**BASELINES, **(rivals or {})}
    if lacking := [name for name in config.methods if name not in [*config.networks, *baselines, "persistence"]]:
        raise UserError("fit.rival_missing", name=lacking[0])
    experiment = Experiment(config, load_dataset(config.data, config.split), known, baselines)
    check_splits(experiment, seeds)
    return experiment


def check_methods(config: Config, known: Optimisers) -> None:
    for method in config.networks.values():
        check_method(method, config, known)
    if config.search.start_from and "gwo" not in config.searches:
        raise UserError("run.start_from_unused")
    for name in BASELINES.keys() & config.methods:
        if extra := BASELINES[name].extra:
            require(extra, extra, name)


def check_splits(experiment: Experiment, seeds: Sequence[int]) -> None:
    """It also loads the wolves of search.start_from, once they are known not to leak."""
    config = experiment.config
    checked = seeds[:1] if config.split.folds == "loo" else seeds  # whose seeds all have the same folds
    for number, samples in enumerate(experiment.dataset.samples):
        if config.search.start_from:
            experiment.saved[samples.target] = _saved_wolf(experiment, number, seeds)
        rows = 0
        for seed in checked:
            for split in experiment.splits(number, seed):
                rows = max(rows, len(split.train))
                if config.interval:
                    calibration_folds(split.splitter, config.interval, seed)
        check_sizes(config, samples, rows)


def check_sizes(config: Config, samples: Samples, rows: int) -> None:
    inputs = sum(len(set(values) - {""}) if values.dtype == object else 1 for values in samples.inputs.values())
    for name in BASELINES.keys() & config.methods:
        limit, cells = BASELINES[name].max_rows, BASELINES[name].max_cells
        if rows > limit or rows * inputs > cells:
            raise UserError("fit.too_many_rows", method=name, limit=limit, cells=cells, rows=rows, inputs=inputs)
    sized = config.with_designs(lambda design: design.on(rows, inputs))
    for design in [sized.bp, *sized.members] if config.networks else []:
        network = Network(inputs, design.fixed_hidden, design.activation)
        check_network_size(network, design, rows)
        searched = config.searches and "weights" in config.search.over
        if searched and network.size * config.search.population > MAX_PACK_CELLS:
            raise UserError("fit.pack_too_large", weights=network.size, limit=MAX_PACK_CELLS)


def _saved_wolf(experiment: Experiment, number: int, seeds: Sequence[int]) -> AlphaWolf:
    config = experiment.config
    samples = experiment.dataset.samples[number]
    path = config.search.start_from or ""
    part = next((part for part in load_model(path).targets if part.target == samples.target), None)
    if part is None or part.alpha is None:
        raise UserError("run.no_alpha_wolf", path=path, target=samples.target)
    wolf = part.alpha
    meaning = space_for(config.search.over).meaning(config)
    others = [key for key, value in meaning.items() if wolf.meaning.get(key, value) != value]
    if part.schema.names != list(samples.inputs):
        others.append("data.features")
    if others:
        raise UserError("run.wolf_means_other", path=path, keys=listing(others))
    marks = samples.row_marks(wolf.precision)
    for seed in seeds:
        (split,) = experiment.splits(number, seed)
        # Counting copies lets a test row through whose searched twin is still a training row.
        gone = Counter(wolf.searched_rows.tolist()) - Counter(marks[split.train].tolist())
        leaked = samples.rows[split.test][np.isin(marks[split.test], np.array(list(gone), marks.dtype))]
        if len(leaked):
            raise UserError("run.wolf_leaks", path=path, count=len(leaked), seed=seed, rows=listing(leaked, 5))
    return wolf
