"""Which rows may be separated, and the training and test rows of one seed. Every method gets the same ones."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray

from ..core.splitters.base import FEWEST_FITTED, Fold, Splitter, is_near
from ..core.splitters.grouped import Grouped
from ..core.splitters.ordered import Ordered
from ..core.splitters.shuffled import Shuffled
from ..core.streams import stream
from ..messages.errors import UserError
from ..messages.values import Message, listing, say, warn
from .dataset import Dataset, Samples
from .spec import MAX_FOLDS, SplitSpec
from .twins import twin_numbers

FEW_REPLICATES = 6  # so many identical rows may always be one specimen
FEW_LEVELS = 8  # identical rows that make over an eighth of the table are a level
CROWDED = 10  # and so are those that are this many times as many as is usual
MIN_TRAINING_ROWS = 4
CALIBRATION_FOLDS = 5
ORDERED_CALIBRATION_FOLDS = 2  # of the later half, so that each reaches as far ahead as a default test set
ENOUGH_UNITS = 60  # rows or groups; no more calibration folds are fitted once so many have been held out
MIN_UNITS = 3  # one to test on, and two to tell learning from remembering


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
    """A number that the replicates of one specimen share: rows with the same inputs, unless those are a level.

    A level, such as a treatment or a dry day, comes again in use, so it belongs on both sides of a split.
    """
    twins = twin_numbers(columns)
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


@dataclass(frozen=True)
class Split:
    train: ndarray
    test: ndarray
    splitter: Splitter  # of the training rows


def split_rows(dataset: Dataset, target: int, splitter: Splitter, spec: SplitSpec, seed: int) -> Iterator[Split]:
    """One split, or one for each fold."""
    samples = dataset.samples[target]
    own = dataset.own_rows[target]
    seed = seed if spec.seed is None else spec.seed
    _refuse_few_units(splitter, own, spec)
    for train, test in _outer_folds(splitter, own, spec, stream(seed, "split")):
        if len(train) < MIN_TRAINING_ROWS <= len(samples) - len(test) and dataset.series.horizon > 1:
            raise UserError(
                "split.horizon_too_long", rows=len(samples), horizon=dataset.series.horizon, left=len(train)
            )
        if len(train) < MIN_TRAINING_ROWS:
            raise UserError("split.too_few_rows", rows=len(samples), tested=len(test), fewest=MIN_TRAINING_ROWS)
        if np.ptp(samples.y[train]) == 0:
            raise UserError("split.constant_target", target=samples.target, value=samples.y[train[0]])
        yield Split(train, test, splitter.within(train))


def _outer_folds(splitter: Splitter, own: int, spec: SplitSpec, rng: np.random.Generator) -> list[Fold]:
    if spec.separate:
        return [Fold(splitter.before(own), np.arange(own, len(splitter)))]
    if not spec.folds:
        exact = min(own, int(spec.test) or spec.test * own)
        asked = max(1, round(exact))
        fold = splitter.hold_out(asked, rng)
        if not is_near(len(fold.held), exact):
            cause = say(f"split.whole_{splitter.kind}")
            raise UserError("split.share_missed", asked=asked, rows=own, nearest=len(fold.held), cause=cause)
        return [fold]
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


def calibration_folds(splitter: Splitter, level: float, seed: int) -> list[Fold]:
    """As few as hold out about a fifth of the rows, and enough rows or groups. In time order, the latest."""
    fewest = math.ceil(round(level / (1 - level), 9))
    units = np.arange(len(splitter)) if splitter.units is None else splitter.units
    count = ORDERED_CALIBRATION_FOLDS if splitter.kind == "chronological" else CALIBRATION_FOLDS
    folds = []
    held = np.arange(0)
    for fold in reversed(splitter.folds(count, stream(seed, "calibration"))):
        if len(fold.fitted) >= FEWEST_FITTED:
            folds.append(fold)
            held = np.append(held, fold.held)
        about_a_fold = len(held) >= len(units) / (CALIBRATION_FOLDS + 1)  # folds of whole groups differ in size
        if about_a_fold and len(np.unique(units[held])) >= max(ENOUGH_UNITS, fewest):
            break
    if len(held) < fewest:
        raise UserError("split.too_few_for_interval", level=level, fewest=fewest, rows=len(held))
    return folds


def twin_notes(samples: Samples, split: Split, splitter: Splitter, spec: SplitSpec) -> Iterator[Message]:
    """What was kept together, and what could not be."""
    shuffled = splitter.kind == "random" and not spec.separate
    if shuffled and splitter.units is not None:
        kind = "split.replicates_together" if samples.groups is None else "split.groups_together"
        yield say(kind, rows=len(samples), units=splitter.units.max() + 1)
    if len(samples.latest):
        return

    def shared(labels: ndarray) -> dict[str, Any]:
        rows = samples.rows[split.test][pd.Series(labels[split.test]).isin(labels[split.train]).to_numpy()]
        return {"count": len(rows), "total": len(split.test), "rows": listing(rows, 6)} if len(rows) else {}

    if twins := shared(samples.twins):
        parted = samples.groups is None and shared(replicates(list(samples.inputs.values())))
        yield warn("split.twins", **parted) if parted else say("split.levels", **twins)
    if samples.groups is not None and (groups := shared(samples.groups)):
        yield warn("split.groups_shared", **groups)
