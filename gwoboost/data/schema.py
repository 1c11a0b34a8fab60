"""From named inputs to a matrix of numbers, with categories and fill values from the training rows."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
from numpy import ndarray
lazy import pandas as pd

from .time.series import NamedArrays, absent


def needed_inputs(names: Iterable[str], features: Iterable[str], impute: bool) -> list[str]:
    """Those that nothing is filled in for. Only the table's own features ever are, and never a lag."""
    filled = set(features if impute else ())
    return [name for name in names if name not in filled]


@dataclass(frozen=True)
class Input:
    name: str
    categories: tuple[str, ...] | None
    fill: tuple[float, ...]  # for a missing value: the median, or each category's share
    low: float
    high: float
    whole: bool = False  # every value was a whole number

    @classmethod
    def fit(cls, name: str, values: ndarray) -> Input:
        values = values[~absent(values)]
        if values.dtype == object:
            shares = pd.Series(values, dtype=object).value_counts(normalize=True).sort_index()
            return cls(name, categories=tuple(shares.index), fill=tuple(shares), low=0.0, high=1.0)
        values = values if len(values) else np.zeros(1)
        return cls(
            name,
            categories=None,
            fill=(float(np.median(values)),),
            low=float(values.min()),
            high=float(values.max()),
            whole=not (values % 1).any(),
        )

    @property
    def constant(self) -> bool:
        return self.low == self.high if self.categories is None else len(self.categories) < 2

    @property
    def labels(self) -> list[str]:
        return [self.name] if self.categories is None else [f"{self.name}={c}" for c in self.categories]

    def codes(self, values: ndarray) -> ndarray:
        """-1 for a missing or unseen category."""
        return pd.Index(self.categories, dtype=object).get_indexer(pd.Index(values, dtype=object))

    def encode(self, values: ndarray) -> ndarray:
        if self.categories is None:
            return np.where(np.isnan(values), self.fill[0], values)[:, None]
        return np.vstack([np.eye(len(self.fill)), self.fill])[self.codes(values)]


@dataclass(frozen=True)
class Schema:
    """With `lags`, models learn the change from the nearest lag, and see the other lags relative to it.

    The level itself is held within its training range. So a series that trends past that range
    looks familiar, and its forecasts do not flatten out.
    """

    inputs: tuple[Input, ...]
    lags: int  # how many of the first inputs are lags

    @classmethod
    def fit(cls, frame: NamedArrays, rows: ndarray, lags: int) -> Schema:
        return cls(tuple(Input.fit(name, values[rows]) for name, values in frame.items()), lags)

    @property
    def names(self) -> list[str]:
        return [item.name for item in self.inputs]

    @property
    def labels(self) -> list[str]:
        return [label for item in self.inputs for label in item.labels]

    @property
    def slices(self) -> list[slice]:
        """Each input's columns in the matrix."""
        ends = accumulate(len(item.fill) for item in self.inputs)
        return [slice(end - len(item.fill), end) for item, end in zip(self.inputs, ends, strict=True)]

    def only(self, kept: tuple[int, ...]) -> Schema:
        return Schema(tuple(self.inputs[number] for number in kept), sum(number < self.lags for number in kept))

    def encode(self, frame: NamedArrays, rows: ndarray) -> ndarray:
        """The inputs as the user knows them, with a column for each category."""
        slices = self.slices
        x = np.empty((len(rows), slices[-1].stop), order="F")
        for item, columns in zip(self.inputs, slices, strict=True):
            x[:, columns] = item.encode(frame[item.name][rows])
        return x

    def relative(self, x: ndarray) -> tuple[ndarray, ndarray]:
        """From encoded inputs to a model's, and the level that its output is added to."""
        if not self.lags:
            return x, np.zeros(len(x))
        level = x[:, 0]
        x = x.copy(order="K")
        x[:, 1 : self.lags] -= level[:, None]
        x[:, 0] = level.clip(self.inputs[0].low, self.inputs[0].high)
        return x, level

    def matrix(self, frame: NamedArrays, rows: ndarray) -> tuple[ndarray, ndarray]:
        return self.relative(self.encode(frame, rows))
