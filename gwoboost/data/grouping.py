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
from .fingerprints import fingerprints
from .samples import Samples
from .spec import SplitSpec

FEW_REPLICATES = 6  # so many identical rows may always be one specimen
FEW_LEVELS = 8  # identical rows that make over an eighth of the table are a level
CROWDED = 10  # and so are those that are this many times as many as is usual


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
    together = spec.twins == "together" and not dataset.series.lags
    if split_kind(dataset, spec)[0] == "chronological":
        return Ordered.by(_moments(samples, together), dataset.series.horizon - 1)
    if samples.groups is not None:
        return unordered_splitter(samples.groups)
    return unordered_splitter(replicates(list(samples.inputs.values()))) if together else Shuffled(len(samples))


def unordered_splitter(labels: ndarray) -> Splitter:
    """Rows that share a label stay together."""
    codes = pd.factorize(labels)[0]
    return Grouped.by(codes) if codes.max() + 1 < len(codes) else Shuffled(len(codes))


def replicates(columns: list[ndarray]) -> ndarray:
    """A number that the replicates of one specimen share: rows with identical inputs, unless those are a level.

    A level, such as a treatment or a dry day, comes again in use, so it belongs on both sides of a split.
    """
    twins = pd.factorize(fingerprints(columns))[0]
    sizes = np.bincount(twins)
    most = max(FEW_REPLICATES, min(len(twins) / FEW_LEVELS, CROWDED * np.median(sizes)))
    varying = [values for values in columns if (values != values[0]).any()]
    one_factor = len(varying) < 2 and (len(sizes) < FEW_LEVELS or varying[0].dtype == object)
    is_level = (sizes > most) | one_factor
    return np.where(is_level[twins], len(sizes) + np.arange(len(twins)), twins)


def _moments(samples: Samples, twins_together: bool) -> ndarray:
    """Time order comes first, so only a few twins in a row can be kept together. More are an input that stood still."""
    new = np.ones(len(samples), bool)
    if twins_together:
        runs = Ordered.by(samples.twins).ticks
        new[1:] = (runs[1:] != runs[:-1]) | (np.bincount(runs)[runs[1:]] > FEW_REPLICATES)
    if samples.times is not None:
        new[1:] &= samples.times[1:] != samples.times[:-1]
    return new.cumsum()
