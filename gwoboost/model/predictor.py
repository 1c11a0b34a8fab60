"""Any fitted method, as something that predicts one target from named inputs."""

from dataclasses import dataclass

from numpy import ndarray

from ..core.learner import Predict
from ..core.limits import Limits
from ..data.schema import Schema
from ..data.time.series import NamedArrays


@dataclass(frozen=True)
class Predictor:
    schema: Schema
    function: Predict  # of the schema's relative inputs
    limits: Limits
    learns_change: bool = True  # in a series; otherwise it sees the lags as they are

    def __call__(self, frame: NamedArrays, rows: ndarray) -> ndarray:
        return self.of_encoded(self.schema.encode(frame, rows))

    def of_encoded(self, encoded: ndarray) -> ndarray:
        x, level = self.schema.relative(encoded)
        values = level + self.function(x) if self.learns_change else self.function(encoded)
        return self.limits.clip(values, level if self.schema.lags else None)


def interval(values: ndarray, half_width: ndarray | float, limits: Limits) -> tuple[ndarray, ndarray]:
    return limits.clip(values - half_width, values), limits.clip(values + half_width, values)
