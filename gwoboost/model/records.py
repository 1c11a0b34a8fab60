"""A trained model: everything that prediction needs."""

from dataclasses import dataclass

from numpy import ndarray

from ..core.learner import Ensemble
from ..data.schema import Schema
from ..data.series import Frame, Series


@dataclass(frozen=True)
class AlphaWolf:
    position: ndarray
    meaning: dict[str, str]  # the settings without which the position would mean something else
    leaders: ndarray
    searched_rows: ndarray  # their fingerprints, so that a later run can refuse to test on them
    precision: str = "float32"  # of the values that were fingerprinted


@dataclass(frozen=True)
class TargetModel:
    target: str
    schema: Schema
    ensemble: Ensemble
    half_width: float | None = None  # of the prediction interval
    alpha: AlphaWolf | None = None

    def predict(self, frame: Frame, rows: ndarray) -> ndarray:
        x, level = self.schema.matrix(frame, rows)
        return level + self.ensemble.predict(x)


@dataclass(frozen=True)
class Model:
    method: str
    seed: int
    features: tuple[str, ...]
    categorical: tuple[str, ...]
    impute: bool
    lettered: bool  # the training table had no header, so the names are column letters
    series: Series
    interval: float | None
    targets: tuple[TargetModel, ...]

    @property
    def columns(self) -> list[str]:
        """The columns that a table to predict must have."""
        series = self.series
        history = [part.target for part in self.targets] if series.lags else []
        return [*self.features, *history, *([series.time] if series.time and (series.lags or series.cycles) else [])]
