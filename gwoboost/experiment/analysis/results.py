"""A finished run's trials, gathered into tables."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import astuple, dataclass, field, fields
from functools import cached_property, partial
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray

from ...config.schema import Config
from ...core.metrics import METRICS
from ...stored.data import Description
from ...stored.trials import Outcome, TargetTrial
from ..folder.description import load_description
from ..folder.run_folder import RunFolder
from ..plan import Job
from .comparisons import Comparison, Evidence, compare_methods
from .pooling import pooled
from .stats import diebold_mariano, paired_t

PARTS = ("train", "test")
SPECTRUM_INPUTS, SPECTRUM_CORRELATION = 30, 0.9


@dataclass
class Results:
    """Only the first seed's predictions are kept, so memory does not grow with seeds × rows."""

    folder: RunFolder
    config: Config
    trials: dict[str, list[TargetTrial]] = field(default_factory=lambda: defaultdict(list))  # by target, then seed
    fits: dict[str, list[TargetTrial]] = field(default_factory=lambda: defaultdict(list))  # the same, with each fold
    jobs: dict[str, list[Job]] = field(default_factory=lambda: defaultdict(list))  # of those
    mean_errors: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))  # by target, then seed
    _row_losses: dict[tuple[str, str, str], Any] = field(default_factory=lambda: defaultdict(float))

    @classmethod
    def of(cls, folder: RunFolder, config: Config) -> Results:
        results = cls(folder, config)
        for _, group in groupby(folder.trials(), lambda trial: trial.seed):
            trials = list(group)
            for target in folder.record.targets:
                folds = {
                    Job(whole.seed, whole.fold): part
                    for whole in trials
                    for part in whole.targets
                    if part.target == target
                }
                results.jobs[target] += folds
                results.fits[target] += map(_without_rows, folds.values())
                results.mean_errors[target].append(_error_of_the_mean(list(folds.values())))
                results._add(pooled(list(folds.values())))
        return results

    def _add(self, trial: TargetTrial) -> None:
        if self.shared_test:
            for method, outcome in trial.outcomes.items():
                error = abs(outcome.predicted["test"].values - trial.parts["test"].actual)
                self._row_losses[trial.target, method, "mse"] += error**2 / len(self.seeds)
                self._row_losses[trial.target, method, "mae"] += error / len(self.seeds)
        earlier = self.trials[trial.target]
        earlier.append(_without_rows(trial) if earlier else trial)

    @property
    def seeds(self) -> list[int]:
        return self.folder.seeds

    @property
    def many_seeds(self) -> bool:
        return len(self.seeds) > 1

    @property
    def methods(self) -> tuple[str, ...]:
        return self.config.methods

    @cached_property
    def every_fit(self) -> list[TargetTrial]:
        """Of each target, seed and fold."""
        return [trial for fits in self.fits.values() for trial in fits]

    @property
    def chronological(self) -> bool:
        return self.folder.record.split == "chronological"

    @property
    def shared_test(self) -> bool:
        """Whether every seed tests on the same rows with the same training rows, apart from any random folds."""
        split = self.config.split
        return self.chronological or split.separate or (split.seed is not None and not split.folds)

    def outcomes(self) -> Iterator[tuple[str, str, int, Outcome]]:
        for target, trials in self.trials.items():
            for method in self.methods:
                for seed, trial in zip(self.seeds, trials, strict=True):
                    yield target, method, seed, trial.outcomes[method]

    def by_seed(self, target: str, method: str, metric: str, part: str = "test") -> ndarray:
        return np.array([trial.outcomes[method].metrics[part][metric] for trial in self.trials[target]])

    def mean(self, target: str, method: str, metric: str = "rmse", part: str = "test") -> float:
        return float(self.by_seed(target, method, metric, part).mean())

    @cached_property
    def description(self) -> Description | None:
        return load_description(self.folder.path)

    @cached_property
    def spectra(self) -> bool:
        """Whether the inputs are many, and each is nearly the same as the next."""
        if not self.description or len(self.description.correlated) < SPECTRUM_INPUTS:
            return False
        return bool(np.median(np.nan_to_num(self.description.correlation.diagonal(1))) > SPECTRUM_CORRELATION)

    @cached_property
    def metrics(self) -> pd.DataFrame:
        return pd.DataFrame(
            {"method": method, "target": target, "seed": seed, "part": part, **filed(metrics)}
            for target, method, seed, outcome in self.outcomes()
            for part, metrics in outcome.metrics.items()
        )

    @cached_property
    def timings(self) -> pd.DataFrame:
        """Empty for a run that recorded none."""
        return pd.DataFrame(
            {"method": method, "target": target, "seed": seed, "seconds": outcome.seconds}
            for target, method, seed, outcome in self.outcomes()
            if outcome.seconds is not None
        )

    @cached_property
    def summary(self) -> pd.DataFrame:
        return pd.DataFrame(
            self._summarised(target, method, part)
            for target in self.trials
            for method in self.methods
            for part in PARTS
        )

    def _summarised(self, target: str, method: str, part: str) -> dict[str, Any]:
        row: dict[str, Any] = {"method": method, "target": target, "part": part, "seeds": len(self.seeds)}
        for metric in filed(self.trials[target][0].outcomes[method].metrics[part]):
            values = self.by_seed(target, method, metric, part)
            row[f"{metric}_mean"] = values.mean()
            row[f"{metric}_sd"] = values.std(ddof=1) if self.many_seeds else np.nan
        if "bp" in self.methods:
            plain = self.mean(target, "bp", "rmse", part)
            row["gain_over_bp_percent"] = 100 * (1 - row["rmse_mean"] / plain) if plain else np.nan
        return row

    @cached_property
    def horizons(self) -> pd.DataFrame:
        """The backtest's errors at each step; empty without one."""
        frames = []
        for target, trials in self.trials.items():
            for seed, trial in zip(self.seeds, trials, strict=True):
                for method, sums in trial.horizons.items():
                    counts = np.where(sums.counts, sums.counts, np.nan)
                    columns = {
                        "step": trial.first_step + np.arange(len(counts)),
                        "rmse": np.sqrt(sums.squares / counts),
                        "mae": sums.absolutes / counts,
                        "mape": 100 * sums.shares / counts,
                    }
                    frames.append(pd.DataFrame({"method": method, "target": target, "seed": seed} | columns))
        return pd.concat(frames, ignore_index=True) if frames else pd.DataFrame()

    @cached_property
    def comparisons(self) -> list[Comparison]:
        if not self.many_seeds:
            return []
        return [
            pair
            for target in self.trials
            for found in self._evidence(target)
            for pair in compare_methods(target, found, self.config.main_method)
        ]

    @cached_property
    def tests(self) -> pd.DataFrame:
        return pd.DataFrame(map(astuple, self.comparisons), columns=[column.name for column in fields(Comparison)])

    def comparison(self, target: str, a: str, b: str) -> Comparison:
        """The main test of a minus b."""
        pair = next(pair for pair in self.comparisons if pair.target == target and {pair.a, pair.b} == {a, b})
        return pair if pair.a == a else pair.turned()

    def against_main(self, target: str) -> list[Comparison]:
        main = self.config.main_method
        return [self.comparison(target, main, other) for other in self.methods if other != main and self.many_seeds]

    def _evidence(self, target: str) -> Iterator[Evidence]:
        def by_seed(metric: str) -> dict[str, ndarray]:
            return {method: self.by_seed(target, method, metric) for method in self.methods}

        if not self.shared_test:
            fits = self.fits[target]
            ratio = sum(trial.sizes["test"] for trial in fits) / sum(trial.sizes["train"] for trial in fits)
            squared = "mse" if self.config.split.folds == "loo" else "rmse"  # one row's RMSE is only its MAE
            for metric in (squared, "mae"):
                errors = {
                    m: np.array([trial.outcomes[m].metrics["test"][metric] for trial in fits]) for m in self.methods
                }
                yield Evidence(metric, "nadeau-bengio", partial(paired_t, test_to_train=ratio), errors)
            return
        for metric in ("mse", "mae"):  # seeds show only training noise, so the rows are the sample
            units = self.trials[target][0].parts["test"].units
            losses = {method: _by_unit(self._row_losses[target, method, metric], units) for method in self.methods}
            if self.chronological:
                in_order = partial(diebold_mariano, horizon=self.config.data.horizon)
                yield Evidence(metric, name="diebold-mariano", test=in_order, values=losses, by_seed=by_seed(metric))
            else:
                yield Evidence(metric, name="paired-t", test=paired_t, values=losses, by_seed=by_seed(metric))

    def search_work(self) -> dict[str, dict[str, float]]:
        """Each optimiser's fits, epochs and seconds, over all seeds and targets."""
        work: dict[str, dict[str, float]] = defaultdict(lambda: {"fits": 0, "epochs": 0, "seconds": 0})
        for trial in self.every_fit:
            for optimiser, search in trial.searches.items():
                for name in work[optimiser]:
                    work[optimiser][name] += getattr(search, name)
        return dict(work)


def filed(metrics: dict[str, float]) -> dict[str, float]:
    """Those of metrics.csv and summary.csv."""
    return {name: value for name, value in metrics.items() if METRICS[name].shown != "for spectra"}


def _error_of_the_mean(folds: list[TargetTrial]) -> float:
    """The test RMSE of predicting the training rows' mean."""
    errors = np.concatenate([fold.parts["test"].actual - fold.parts["train"].actual.mean() for fold in folds])
    return float(np.sqrt(np.mean(errors**2)))


def _by_unit(losses: ndarray, units: ndarray | None) -> ndarray:
    """Rows that go together are one observation. Sums are scaled so that their mean is still that of the rows."""
    if units is None:
        return losses
    sums = np.bincount(np.unique(units, return_inverse=True)[1], losses)
    return sums * len(sums) / len(losses)


def _without_rows(trial: TargetTrial) -> TargetTrial:
    outcomes = {method: outcome.model_copy(update={"predicted": {}}) for method, outcome in trial.outcomes.items()}
    return trial.model_copy(update={"parts": {}, "outcomes": outcomes, "attribution": None})
