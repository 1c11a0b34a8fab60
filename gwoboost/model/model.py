"""A trained model: everything that prediction needs."""

from dataclasses import dataclass
from functools import cached_property

from ..core.learner import Ensemble
from ..core.limits import Limits
from ..data.schema import Input, Schema
from ..data.time.series import SeriesSpec
from ..stored.models import AlphaWolf, ReadOptions
from .domain import ApplicabilityDomain
from .predictor import Predictor


@dataclass(frozen=True)
class TargetModel:
    target: str
    schema: Schema
    ensemble: Ensemble
    limits: Limits
    half_width: float | None = None  # of the prediction interval
    alpha: AlphaWolf | None = None
    domain: ApplicabilityDomain | None = None
    measured: tuple[float, float] | None = None  # the lowest and highest training targets

    @property
    def span(self) -> float:
        """Of the training targets; 0 if that is unknown."""
        return self.measured[1] - self.measured[0] if self.measured else 0.0

    @property
    def predict(self) -> Predictor:
        return Predictor(self.schema, self.ensemble.predict, self.limits)


@dataclass(frozen=True)
class Model:
    method: str
    seed: int
    features: tuple[str, ...]
    categorical: tuple[str, ...]
    impute: bool
    lettered: bool  # the training table had no header, so the names are column letters
    series: SeriesSpec
    interval: float | None
    targets: tuple[TargetModel, ...]
    read_options: ReadOptions
    refitted: bool = False  # on every row, after scoring

    @property
    def history(self) -> list[str]:
        """The targets, if their past is an input."""
        return [part.target for part in self.targets] if self.series.lags else []

    @property
    def columns(self) -> list[str]:
        """The columns that a table to predict must have."""
        series = self.series
        time = series.time if series.lags or series.cycles else ()
        return list(dict.fromkeys([*self.features, *self.history, *time, *filter(None, [series.group])]))

    def part(self, target: str) -> TargetModel:
        return next(part for part in self.targets if part.target == target)

    def input_of(self, column: str) -> Input:
        """What training saw of a feature, or of a target's nearest lag."""
        return self._inputs[column]

    @cached_property
    def _inputs(self) -> dict[str, Input]:
        """A feature's is that of the first target to use it."""
        by_name = {item.name: item for part in reversed(self.targets) for item in part.schema.inputs}
        return by_name | {part.target: part.schema.inputs[0] for part in self.targets}
