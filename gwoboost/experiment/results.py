"""A finished run's trials, gathered into tables."""

from collections import defaultdict
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray

from ..config.schema import Config
from .folder import RunFolder
from .stats import diebold_mariano, holm, paired_t, wilcoxon_p
from .trial import Outcome, TargetTrial

TEST_COLUMNS = [
    "a",
    "b",
    "target",
    "metric",
    "difference",
    "low",
    "high",
    "p",
    "p_holm",
    "p_wilcoxon",
    "p_seeds",
    "test",
]


class Results:
    """Only the first seed's predictions are kept, so memory does not grow with seeds × rows."""

    def __init__(self, folder: RunFolder, config: Config) -> None:
        self.folder, self.config, self.seeds = folder, config, folder.seeds
        self.chronological = folder.record["split"] == "chronological"
        self.shared_test = self.chronological or config.split.test_path is not None or config.split.seed is not None
        self.trials: dict[str, list[TargetTrial]] = defaultdict(list)  # by target, then seed
        self._row_losses: dict[tuple[str, str, str], Any] = defaultdict(float)
        for trial in folder.trials():
            for part in trial.targets:
                self._add_row_losses(part)
                self.trials[part.target].append(_without_rows(part) if self.trials[part.target] else part)
        self.methods = list(part.outcomes)
        self.metrics = pd.DataFrame(
            {"method": method, "target": target, "seed": seed, "part": part, **metrics}
            for target, method, seed, outcome in self.outcomes()
            for part, metrics in outcome.metrics.items()
        )
        self.summary = self._summary()
        tests = [row for target in self.trials for row in self._tests(target)] if self.many_seeds else []
        self.tests = pd.DataFrame(tests, columns=TEST_COLUMNS)

    @property
    def many_seeds(self) -> bool:
        return len(self.seeds) > 1

    def outcomes(self) -> list[tuple[str, str, int, Outcome]]:
        return [
            (target, method, seed, trial.outcomes[method])
            for target, trials in self.trials.items()
            for method in self.methods
            for seed, trial in zip(self.seeds, trials)
        ]

    def by_seed(self, target: str, method: str, metric: str, part: str = "test") -> ndarray:
        return np.array([trial.outcomes[method].metrics[part][metric] for trial in self.trials[target]])

    def against(self, target: str, method: str) -> list[tuple[str, dict[str, Any]]]:
        """The main test of `method` minus each other method."""
        found = []
        for test in self.tests.to_dict("records"):
            if test["target"] == target and test["metric"] != "mae" and method in (test["a"], test["b"]):
                turned = {"difference": -test["difference"], "low": -test["high"], "high": -test["low"]}
                found.append((test["b"], test) if test["a"] == method else (test["a"], test | turned))
        return found

    def search_work(self) -> dict[str, dict[str, float]]:
        """Each optimiser's fits, epochs and seconds, over all seeds and targets."""
        every = [trial.searches for trials in self.trials.values() for trial in trials]
        return {
            optimiser: {
                name: sum(getattr(found[optimiser], name) for found in every) for name in ("fits", "epochs", "seconds")
            }
            for optimiser in every[0]
        }

    def _add_row_losses(self, trial: TargetTrial) -> None:
        for method, outcome in trial.outcomes.items() if self.shared_test else ():
            error = abs(outcome.predicted["test"] - trial.actual["test"])
            self._row_losses[trial.target, method, "mse"] += error**2 / len(self.seeds)
            self._row_losses[trial.target, method, "mae"] += error / len(self.seeds)

    def _summary(self) -> pd.DataFrame:
        rows = []
        for target in self.trials:
            for method in self.methods:
                for part in ("train", "test"):
                    row: dict[str, Any] = {"method": method, "target": target, "part": part, "seeds": len(self.seeds)}
                    for metric in self.metrics.columns[4:]:
                        values = self.by_seed(target, method, metric, part)
                        row[f"{metric}_mean"] = values.mean()
                        row[f"{metric}_sd"] = values.std(ddof=1) if self.many_seeds else np.nan
                    if "bp" in self.methods:
                        plain = self.by_seed(target, "bp", "rmse", part).mean()
                        row["gain_over_bp_percent"] = 100 * (1 - row["rmse_mean"] / plain) if plain else np.nan
                    rows.append(row)
        return pd.DataFrame(rows)

    def _tests(self, target: str) -> list[list[Any]]:
        """Each difference is a minus b, so a negative one favours a. Holm's family is one metric's pairs."""
        first, rows = self.trials[target][0], []
        ratio = len(first.rows["test"]) / len(first.rows["train"])
        for metric in ("mse", "mae") if self.shared_test else ("rmse", "mae"):
            family = []
            for b, a in combinations(self.methods, 2):
                over_seeds = pairs = self.by_seed(target, a, metric) - self.by_seed(target, b, metric)
                name, found, p_seeds = "nadeau-bengio", paired_t(pairs, ratio), np.nan
                if self.shared_test:  # seeds then show only training noise, so the rows are the sample
                    pairs = self._row_losses[target, a, metric] - self._row_losses[target, b, metric]
                    name, found, p_seeds = "paired-t", paired_t(pairs), paired_t(over_seeds).p
                    if self.chronological:
                        name, found = "diebold-mariano", diebold_mariano(pairs, self.config.data.horizon)
                family.append(
                    [a, b, target, metric, found.mean, found.low, found.high, found.p, wilcoxon_p(pairs), p_seeds, name]
                )
            adjusted = holm(np.array([row[7] for row in family], float))
            rows += [[*row[:8], p_holm, *row[8:]] for row, p_holm in zip(family, adjusted)]
        return rows


def _without_rows(trial: TargetTrial) -> TargetTrial:
    outcomes = {method: replace(outcome, predicted={}) for method, outcome in trial.outcomes.items()}
    return replace(trial, rows={}, actual={}, times=None, outcomes=outcomes)
