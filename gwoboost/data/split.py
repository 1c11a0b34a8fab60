"""Training, calibration and test rows for one seed. Every method gets the same ones."""

import math
from dataclasses import dataclass

import numpy as np
from numpy import ndarray

from ..core.splitters.base import Fold, Splitter
from ..core.splitters.ordered import Ordered
from ..core.splitters.shuffled import Shuffled
from ..core.streams import stream
from ..messages.errors import UserError
from ..messages.values import Message, listing, say, warn
from .dataset import Dataset, Samples
from .spec import SplitSpec

MIN_TRAINING_ROWS, CALIBRATION_SHARE = 4, 0.2


@dataclass(frozen=True)
class Split:
    train: ndarray
    calibration: ndarray
    test: ndarray
    splitter: Splitter  # of the training rows


def split_kind(dataset: Dataset, spec: SplitSpec) -> tuple[str, Message]:
    """random or chronological, and why."""
    series = dataset.series
    if spec.kind != "auto":
        return spec.kind, say("split.as_set")
    if series.lags:
        return "chronological", say("split.has_lags")
    if series.time:
        return "chronological", say("split.has_time", name=series.time)
    return "random", say("split.no_time")


def splitter_for(dataset: Dataset, samples: Samples, spec: SplitSpec) -> Splitter:
    """The one place that decides which rows may be separated."""
    if split_kind(dataset, spec)[0] == "chronological":
        return Ordered(np.arange(len(samples)), dataset.series.horizon - 1)
    return Shuffled(len(samples))


def split_rows(dataset: Dataset, target: int, spec: SplitSpec, interval: float | None, seed: int) -> Split:
    samples, own = dataset.samples[target], dataset.own_rows[target]
    seed = seed if spec.seed is None else spec.seed
    splitter = splitter_for(dataset, samples, spec)
    if spec.test_path:
        train, test = Fold(np.arange(own - dataset.series.horizon + 1), np.arange(own, len(samples)))
    else:
        wanted = int(spec.test) or max(1, round(spec.test * own))
        train, test = splitter.hold_out(min(wanted, own), stream(seed, "split"))
    if len(train) < MIN_TRAINING_ROWS:
        raise UserError("split.too_few_rows", rows=len(samples), tested=len(test), fewest=MIN_TRAINING_ROWS)
    train, calibration = _calibration_fold(splitter.within(train), interval, seed).of(train)
    if np.ptp(samples.y[train]) == 0:
        raise UserError("split.constant_target", target=samples.target, value=samples.y[train[0]])
    return Split(train, calibration, test, splitter.within(train))


def _calibration_fold(splitter: Splitter, interval: float | None, seed: int) -> Fold:
    if not interval:
        return splitter.hold_none()
    rows, fewest = len(splitter), math.ceil(round(interval / (1 - interval), 9))
    wanted = max(fewest, round(CALIBRATION_SHARE * rows))
    fold = splitter.hold_out(min(wanted, rows), stream(seed, "calibration"))
    if 2 * wanted > rows or len(fold.fitted) < MIN_TRAINING_ROWS:
        raise UserError("split.too_few_for_interval", level=interval, fewest=fewest, rows=rows)
    return fold


def twin_notes(samples: Samples, split: Split) -> list[Message]:
    twins = np.isin(samples.fingerprints[split.test], samples.fingerprints[split.train])
    if not twins.any():
        return []
    return [warn("split.twins", count=twins.sum(), total=len(twins), rows=listing(samples.rows[split.test][twins], 6))]
