"""An experiment, ready to run."""

from dataclasses import dataclass, field

from ..config.schema import Config
from ..data.dataset import Dataset
from ..data.split import Split, split_rows
from ..fit.settings import Optimisers
from ..model.records import AlphaWolf

ALPHA_WOLF = "alpha_wolf"


@dataclass(frozen=True)
class Experiment:
    """Everything that a worker needs, so that it reads no file."""

    config: Config
    dataset: Dataset
    optimisers: Optimisers
    saved: dict[str, AlphaWolf] = field(default_factory=dict)  # from search.start_from, by target

    def split(self, target: int, seed: int) -> Split:
        return split_rows(self.dataset, target, self.config.split, self.config.interval, seed)
