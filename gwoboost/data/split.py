"""Training and test rows for one seed. Every method gets the same ones."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray

from ..core.splitters.base import Fold, Splitter, is_near
from ..core.streams import stream
from ..messages.errors import UserError
from ..messages.values import Message, listing, say, warn
from .dataset import Dataset
from .grouping import replicates
from .samples import Samples
from .spec import MAX_FOLDS, SplitSpec

MIN_TRAINING_ROWS = 4
MIN_UNITS = 3  # one to test on, and two to tell learning from remembering


@dataclass(frozen=True)
class Split:
    train: ndarray
    test: ndarray
    splitter: Splitter  # of the training rows


def split_rows(dataset: Dataset, target: int, splitter: Splitter, spec: SplitSpec, seed: int) -> Iterator[Split]:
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
