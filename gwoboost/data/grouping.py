"""The one place that decides which rows may be separated."""

import numpy as np
import pandas as pd
from numpy import ndarray

from ..core.splitters.base import Splitter
from ..core.splitters.grouped import Grouped
from ..core.splitters.ordered import Ordered
from ..core.splitters.shuffled import Shuffled
from ..messages.values import Message, listing, say
from .dataset import Dataset
from .samples import Samples
from .spec import SplitSpec


def split_kind(dataset: Dataset, spec: SplitSpec) -> tuple[str, Message]:
    """random or chronological, and why."""
    series = dataset.series
    if spec.kind != "auto":
        return spec.kind, say("split.as_set")
    if series.lags:
        return "chronological", say("split.has_lags")
    if dataset.samples[0].groups is not None:
        return "random", say("split.has_groups")
    if series.time:
        return "chronological", say("split.has_time", name=listing(series.time))
    return "random", say("split.no_time")


def splitter_for(dataset: Dataset, samples: Samples, spec: SplitSpec) -> Splitter:
    twins = samples.twins if spec.twins == "together" and not dataset.series.lags else None
    if split_kind(dataset, spec)[0] == "chronological":
        return Ordered.by(_moments(samples, twins), dataset.series.horizon - 1)
    return unordered_splitter(len(samples), [labels for labels in (twins, samples.groups) if labels is not None])


def unordered_splitter(rows: int, labellings: list[ndarray]) -> Splitter:
    """Rows that share a label in any of the labellings stay together."""
    codes = [pd.factorize(labels)[0] for labels in labellings]
    codes = [labels for labels in codes if labels.max() + 1 < rows]
    if not codes:
        return Shuffled(rows)
    return Grouped.by(codes[0] if len(codes) == 1 else _linked(*codes))


def _linked(first: ndarray, second: ndarray) -> ndarray:
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    size = first.max() + second.max() + 2
    links = coo_array((np.ones(len(first)), (first, first.max() + 1 + second)), shape=(size, size))
    return connected_components(links, directed=False)[1][first]


def _moments(samples: Samples, twins: ndarray | None) -> ndarray:
    """Time order comes first, so only twins that follow one another can be kept together."""
    new = np.ones(len(samples), bool)
    for labels in (samples.times, twins):
        if labels is not None:
            new[1:] &= labels[1:] != labels[:-1]
    return new.cumsum()
