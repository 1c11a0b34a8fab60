"""The rows that a run's saved models were trained on, as far as its folder can tell."""

from pathlib import Path

import numpy as np
import pandas as pd
from numpy import ndarray

from ...data.fingerprints import fingerprints
from ...data.time.series import NamedArrays
from ...data.twins import FEWEST_INPUTS, near_pairs, roundings
from .description import load_description
from .run_folder import RunFolder

SAME_RESULT = 0.001  # of the target's range


def were_trained_on(columns: NamedArrays, target: str, run: Path, refitted: bool) -> tuple[ndarray, bool]:
    """Which rows of `columns` repeat a training row, and whether every training row was there to compare."""
    description = load_description(run) if (run / "run.json").is_file() else None
    names = [name for name in columns if description and name in description.columns]
    if not description or target not in names or len(names) < 2:
        return np.zeros(len(columns[target]), bool), False
    known = dict(zip(description.columns, description.values.T, strict=True))
    for name, counts in description.categories.items():
        known[name] = np.array([*counts, ""], object)[known[name].astype(int)]
    trained = ~np.isnan(known[target])
    count = next(each.count for each in description.statistics if each.name == target)
    if not refitted:
        folder = RunFolder.open(run)
        rows = next(part for part in folder.trial(folder.jobs[0]).targets if part.target == target).parts["train"].rows
        trained &= np.isin(description.rows, rows)
        trained[folder.record.tables[0].rows :] = False  # a separate test table numbers its rows afresh
        count = len(rows)
    old = {name: known[name][trained] for name in names}
    new = {name: columns[name] for name in names}
    repeated = np.isin(fingerprints(new.values()), fingerprints(old.values())) | _rounded_copies(new, old, target)
    return repeated, bool(trained.sum() >= count)


def _rounded_copies(new: NamedArrays, old: NamedArrays, target: str) -> ndarray:
    """Rows with a training row's inputs and its result, up to rounding. A copy of such a row's copy is none."""
    count = len(new[target])
    copied = np.zeros(count, bool)
    inputs = [np.concatenate([new[name], old[name]]) for name in old if name != target]
    if sum(values.dtype != object for values in inputs) < FEWEST_INPUTS or not len(old[target]):
        return copied
    results = np.nan_to_num(np.concatenate([new[target], old[target]]) / (SAME_RESULT * np.ptp(old[target])))

    def mark(points: ndarray, rows: ndarray, others: ndarray) -> None:
        found, _ = near_pairs(np.column_stack([points, results]), rows[rows < count], others[others >= count])
        copied[found] = True

    every = np.arange(len(results))
    mark(2 * pd.factorize(fingerprints(inputs))[0], every, every)  # where only the result was rounded
    for coarse, fine, points in roundings(inputs):
        mark(points, coarse, fine)
        mark(points, fine, coarse)
    return copied
