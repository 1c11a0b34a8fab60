"""The usable samples of one target."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy import ndarray

from .fingerprints import fingerprints
from .series import Frame
from .timeline import Timeline


@dataclass(frozen=True)
class Samples:
    target: str
    inputs: Frame
    y: ndarray
    rows: ndarray  # numbered as the user sees them
    times: ndarray | None
    latest: ndarray  # with lags: the target's last known value when each row is predicted
    groups: ndarray | None  # the labels in data.group
    places: ndarray  # in the timeline, which is that of the last table read
    timeline: Timeline

    def __len__(self) -> int:
        return len(self.y)

    @cached_property
    def twins(self) -> ndarray:
        """A number that rows with identical inputs share."""
        return fingerprints(self.inputs.values())

    def row_marks(self, precision: str = "float64") -> ndarray:
        return fingerprints([*self.inputs.values(), self.y], precision)

    def followed_by(self, other: "Samples") -> "Samples":
        def joined(name: str) -> Any:
            first, second = getattr(self, name), getattr(other, name)
            return None if first is None or second is None else np.concatenate([first, second])

        inputs = {name: np.concatenate([values, other.inputs[name]]) for name, values in self.inputs.items()}
        parts = {name: joined(name) for name in ("y", "rows", "times", "latest", "groups", "places")}
        return Samples(self.target, inputs, **parts, timeline=other.timeline)
