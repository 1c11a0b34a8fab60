"""An experiment, ready to run."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from ..config.schema import Config
from ..core.splitters.base import Splitter
from ..data.dataset import Dataset
from ..data.grouping import splitter_for
from ..data.split import Split, split_rows
from ..fit.settings import Optimisers
from ..model.records import AlphaWolf

ALPHA_WOLF = "alpha_wolf"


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
