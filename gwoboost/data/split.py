"""Training, calibration and test rows for one seed. Every method gets the same ones."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy import ndarray

from ..core.splitters.base import Fold, Splitter
from ..core.streams import stream
from ..messages.errors import UserError
from ..messages.values import Message, listing, say, warn
from .dataset import Dataset
from .samples import Samples
from .spec import MAX_FOLDS, SplitSpec

MIN_TRAINING_ROWS, CALIBRATION_SHARE = 4, 0.2
MIN_UNITS = 3  # one to test on, and two to tell learning from remembering


@dataclass(frozen=True)
class Split:
    train: ndarray
    calibration: ndarray
    test: ndarray
    splitter: Splitter  # of the training rows


def split_rows(
    dataset: Dataset, target: int, splitter: Splitter, spec: SplitSpec, interval: float | None, seed: int
) -> Iterator[Split]:
    """One split, or one for each fold."""
    samples, own = dataset.samples[target], dataset.own_rows[target]
    seed = seed if spec.seed is None else spec.seed
    _refuse_few_units(splitter, own, spec)
    for train, test in _outer_folds(splitter, own, spec, stream(seed, "split")):
        if len(train) < MIN_TRAINING_ROWS <= len(samples) - len(test) and dataset.series.horizon > 1:
            raise UserError(
                "split.horizon_too_long", rows=len(samples), horizon=dataset.series.horizon, left=len(train)
            )
        if len(train) < MIN_TRAINING_ROWS:
            raise UserError("split.too_few_rows", rows=len(samples), tested=len(test), fewest=MIN_TRAINING_ROWS)
        train, calibration = _calibration_fold(splitter.within(train), interval, seed).of(train)
        if np.ptp(samples.y[train]) == 0:
            raise UserError("split.constant_target", target=samples.target, value=samples.y[train[0]])
        yield Split(train, calibration, test, splitter.within(train))


def _outer_folds(splitter: Splitter, own: int, spec: SplitSpec, rng: np.random.Generator) -> list[Fold]:
    if spec.separate:
        return [Fold(splitter.before(own), np.arange(own, len(splitter)))]
    if not spec.folds:
        return [splitter.hold_out(min(own, int(spec.test) or max(1, round(spec.test * own))), rng)]
    units = own if splitter.units is None else splitter.units.max() + 1
    if spec.folds == "loo" and units > MAX_FOLDS:
        raise UserError("split.too_many_folds", units=units, limit=MAX_FOLDS)
    return splitter.folds(units if spec.folds == "loo" else spec.folds, rng)


def _refuse_few_units(splitter: Splitter, rows: int, spec: SplitSpec) -> None:
    if splitter.units is None or splitter.kind == "chronological" or spec.separate or rows <= MIN_TRAINING_ROWS:
        return
    units = splitter.units.max() + 1
    if units < MIN_UNITS:
        raise UserError("split.too_few_distinct", rows=rows, units=units, fewest=MIN_UNITS)


def _calibration_fold(splitter: Splitter, interval: float | None, seed: int) -> Fold:
    if not interval:
        return splitter.hold_none()
    rows, fewest = len(splitter), math.ceil(round(interval / (1 - interval), 9))
    wanted = max(fewest, round(CALIBRATION_SHARE * rows))
    for count in range(wanted, rows // 2 + 1):  # whole groups may not fill the first count
        fold = splitter.hold_out(count, stream(seed, "calibration"))
        if len(fold.held) >= fewest and len(fold.fitted) >= MIN_TRAINING_ROWS:
            return fold
    raise UserError("split.too_few_for_interval", level=interval, fewest=fewest, rows=rows)


def twin_notes(samples: Samples, split: Split, splitter: Splitter) -> list[Message]:
    """What was kept together, and what could not be."""
    notes = []
    if splitter.units is not None and splitter.kind == "random":
        notes.append(say("split.together", rows=len(samples), units=splitter.units.max() + 1))
    for kind, labels in (("split.twins", samples.twins), ("split.groups_shared", samples.groups)):
        if labels is not None and not len(samples.latest):
            shared = pd.Series(labels[split.test]).isin(labels[split.train]).to_numpy()
            rows = listing(samples.rows[split.test][shared], 6)
            notes += [warn(kind, count=shared.sum(), total=len(shared), rows=rows)] if shared.any() else []
    return notes
