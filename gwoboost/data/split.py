"""Training, calibration and test rows for one seed. Every method gets the same ones."""

import math
from dataclasses import dataclass

import numpy as np
from numpy import ndarray

from ..core.folds import hold_out, stream
from ..messages.errors import UserError, listing
from .dataset import Dataset, Samples
from .spec import SplitSpec

MIN_TRAINING_ROWS, CALIBRATION_SHARE = 4, 0.2


@dataclass(frozen=True)
class Split:
    train: ndarray
    calibration: ndarray
    test: ndarray
    gap: int | None  # None unless the rows are in time order


def split_kind(dataset: Dataset, spec: SplitSpec) -> tuple[str, str]:
    """random or chronological, and why."""
    series = dataset.series
    if spec.kind != "auto":
        return spec.kind, "set by split.kind"
    if series.lags:
        return "chronological", "data.lags makes this a series"
    if series.time:
        return "chronological", f"the rows are ordered by {series.time}"
    return "random", "no single date column and no lags"


def split_rows(dataset: Dataset, target: int, spec: SplitSpec, interval: float | None, seed: int) -> Split:
    samples, own = dataset.samples[target], dataset.own_rows[target]
    seed = seed if spec.seed is None else spec.seed
    gap = dataset.series.horizon - 1 if split_kind(dataset, spec)[0] == "chronological" else None
    tested = len(samples) - own if spec.test_path else int(spec.test) or max(1, round(spec.test * own))
    available = len(samples) - tested - (gap or 0)
    if available < MIN_TRAINING_ROWS:
        raise UserError(
            f"Too few rows: of {len(samples):,} usable rows, {tested:,} are for testing, and training needs at least "
            f"{MIN_TRAINING_ROWS}. Add rows or lower split.test; if each column is a sample, set data.transpose: true."
        )
    if spec.test_path:
        train, test = np.arange(available), np.arange(own, len(samples))
    else:
        train, test = hold_out(own, tested, gap, stream(seed, "split"))
    held = 0
    if interval:
        fewest = math.ceil(round(interval / (1 - interval), 9))
        held = max(fewest, round(CALIBRATION_SHARE * len(train)))
        if 2 * held > len(train) or len(train) - held - (gap or 0) < MIN_TRAINING_ROWS:
            raise UserError(
                f"Too few rows for interval: {interval}. It needs {fewest:,} calibration rows and as many again to "
                f"train on, and there are {len(train):,} training rows. Lower interval, or add rows."
            )
    fitted, calibration = hold_out(len(train), held, gap, stream(seed, "calibration"))
    if np.ptp(samples.y[train[fitted]]) == 0:
        raise UserError(
            f"The target {samples.target} is constant ({samples.y[train[0]]:g}) in the training rows, so there is "
            "nothing to learn. Set data.target to the column to predict."
        )
    return Split(train[fitted], train[calibration], test, gap)


def twin_notes(samples: Samples, split: Split) -> list[str]:
    twins = np.isin(samples.fingerprints[split.test], samples.fingerprints[split.train])
    if not twins.any():
        return []
    return [
        f"Warning: {twins.sum():,} of {len(twins):,} test rows duplicate a training row (rows "
        f"{listing(samples.rows[split.test][twins], 6)}). If they are not separate measurements, remove them: "
        "they flatter the test error."
    ]
