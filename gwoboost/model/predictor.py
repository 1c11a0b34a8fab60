"""Any fitted method, as something that predicts one target from named inputs."""

from collections.abc import Callable
from dataclasses import dataclass

from numpy import ndarray

from ..core.signs import with_sign
from ..data.schema import Schema
from ..data.series import Frame


@dataclass(frozen=True)
class Predictor:
    schema: Schema
    function: Callable[[ndarray], ndarray]  # of the schema's relative inputs
    sign: int = 0
    learns_change: bool = True  # in a series; otherwise it sees the lags as they are

    def __call__(self, frame: Frame, rows: ndarray) -> ndarray:
        return self.of_encoded(self.schema.encode(frame, rows))

    def of_encoded(self, encoded: ndarray) -> ndarray:
        x, level = self.schema.relative(encoded)
        values = level + self.function(x) if self.learns_change else self.function(encoded)
        return with_sign(values, self.sign, level)


def interval(values: ndarray, half_width: ndarray | float, sign: int) -> tuple[ndarray, ndarray]:
    return with_sign(values - half_width, sign, values), with_sign(values + half_width, sign, values)
