"""What a baseline is."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from numpy import ndarray

from ...core.streams import stream
from ..problem import Problem


@dataclass(frozen=True)
class Baseline:
    name: str
    build: Callable[[int], Any]  # a scikit-learn regressor, from a random state
    max_rows: int | None = None
    learns_change: bool = True  # in a series; a line needs no such help with trends

    def fit(self, problem: Problem) -> Callable[[ndarray], ndarray]:
        state = int(stream(problem.seed, self.name).integers(2**31))
        return self.build(state).fit(problem.x, problem.y).predict
