"""One seed: every method on one split. A trial holds all that the report needs."""

import math
import time
from dataclasses import asdict, dataclass, field, replace

import numpy as np
from numpy import ndarray

from ..config.schema import Config
from ..core.boost import Round
from ..core.folds import stream
from ..core.learner import Ensemble
from ..core.metrics import measure, rmse
from ..data.dataset import Dataset, Samples
from ..data.schema import Schema
from ..data.split import Split, split_rows
from ..fit.baselines import fit_baseline
from ..fit.fitter import Fitted, Fitter
from ..fit.hunt import Found
from ..fit.settings import Method, Optimisers, Progress, unheard
from ..model.records import AlphaWolf, Model, TargetModel
from ..runtime.pools import Pool, one_thread

ALPHA_WOLF = "alpha_wolf"
STAGE_ROWS, IMPORTANCE_ROWS, IMPORTANCE_CELLS = 10_000, 2_000, 3_000_000


@dataclass(frozen=True)
class Inside:
    """A network method's workings. The per-member arrays are empty for a single network."""

    designs: tuple[dict[str, object], ...]
    curve: ndarray  # the first member's errors by epoch, on the scaled target
    held: ndarray  # positions among the training rows that stopped its training
    rounds: tuple[Round, ...]
    member_rmse: ndarray  # on the test rows, against the truth
    member_mae: ndarray
    member_error: ndarray  # the members' mean absolute error on each test row
    stages: ndarray  # (members, 2): training and test RMSE of the first 1, 2, ... members


@dataclass(frozen=True)
class Outcome:
    predicted: dict[str, ndarray]  # by part: train, test
    metrics: dict[str, dict[str, float]]
    spread: float  # the SD of the training rows' predictions
    half_width: float | None
    inside: Inside | None


@dataclass(frozen=True)
class TargetTrial:
    target: str
    rows: dict[str, ndarray]  # by part
    actual: dict[str, ndarray]
    times: ndarray | None  # of the test rows
    variance: float  # of the training target
    calibration_rows: int
    outcomes: dict[str, Outcome]  # by method
    searches: dict[str, Found]  # by optimiser
    importance: dict[str, float]  # of the main method's inputs; first seed only


@dataclass(frozen=True)
class Trial:
    seed: int
    seconds: float
    targets: tuple[TargetTrial, ...]


@dataclass(frozen=True)
class Experiment:
    """Everything that a worker needs, so that it reads no file."""

    config: Config
    dataset: Dataset
    optimisers: Optimisers
    saved: dict[str, AlphaWolf] = field(default_factory=dict)  # from search.start_from, by target

    def split(self, target: int, seed: int) -> Split:
        return split_rows(self.dataset, target, self.config.split, self.config.interval, seed)

    def __call__(
        self, seed: int, pool: Pool | None = None, progress: Progress = unheard
    ) -> tuple[Trial, dict[str, Model]]:
        """The trial and, for the first seed, its models by name."""
        began, dataset = time.perf_counter(), self.dataset
        with one_thread():
            runs = [_TargetRun(self, number, seed, pool or Pool(), progress) for number in range(len(dataset.samples))]
        columns = (tuple(dataset.features), tuple(sorted(dataset.categorical)))
        shared = (*columns, dataset.impute, dataset.lettered, dataset.series, self.config.interval)
        models = {
            name: Model(name.replace(ALPHA_WOLF, "gwo-bp"), seed, *shared, tuple(r.models[name] for r in runs))
            for name in (runs[0].models if seed == self.config.seed else ())
        }
        return Trial(seed, time.perf_counter() - began, tuple(run.trial for run in runs)), models


def conformal_width(errors: ndarray, level: float) -> float:
    """Split conformal: the ⌈(m + 1)·level⌉-th smallest of m calibration errors."""
    return float(np.sort(abs(errors))[math.ceil(round((len(errors) + 1) * level, 9)) - 1])


class _TargetRun:
    def __init__(self, experiment: Experiment, number: int, seed: int, pool: Pool, progress: Progress) -> None:
        self.config = config = experiment.config
        self.samples: Samples = experiment.dataset.samples[number]
        samples, split, self.seed = self.samples, experiment.split(number, seed), seed
        self.parts = {"train": split.train, "test": split.test, "calibration": split.calibration}
        self.schema = Schema.fit(samples.inputs, split.train, len(experiment.dataset.series.lags))
        self.seen = self._matrices(self.schema)
        x, level = self.seen["train"]
        fitter = Fitter(
            x, samples.y[split.train] - level, config, seed, split.gap, pool, progress, experiment.optimisers
        )
        searched_rows = samples.fingerprints[split.train]
        if saved := experiment.saved.get(samples.target):
            fitter.found["gwo"] = Found(saved.position, saved.leaders, np.empty(0), 0, 0, 0.0)
            searched_rows = saved.searched_rows

        self.models: dict[str, TargetModel] = {}
        outcomes = {
            name: self._network(name, fitter.fit(config.networks[name]))
            if name in config.networks
            else self._baseline(name)
            for name in config.methods
        }
        importance = {}
        if seed == config.seed and config.main in self.models:
            importance = self._importance(self.models[config.main])
        if seed == config.seed and (found := fitter.found.get("gwo")):
            if "gwo-bp" not in self.models:
                self._network(ALPHA_WOLF, fitter.fit(Method("gwo")))
            wolf = AlphaWolf(found.position, config.position_meaning, found.leaders, searched_rows)
            self.models[ALPHA_WOLF] = replace(self.models.get("gwo-bp") or self.models[ALPHA_WOLF], alpha=wolf)
        self.trial = TargetTrial(
            samples.target,
            {part: samples.rows[self.parts[part]] for part in ("train", "test")},
            {part: samples.y[self.parts[part]] for part in ("train", "test")},
            None if samples.times is None or split.gap is None else samples.times[split.test],
            float(samples.y[split.train].var()),
            len(split.calibration),
            outcomes,
            fitter.found,
            importance,
        )

    def _matrices(self, schema: Schema) -> dict[str, tuple[ndarray, ndarray]]:
        return {part: schema.matrix(self.samples.inputs, rows) for part, rows in self.parts.items() if len(rows)}

    def _outcome(self, predicted: dict[str, ndarray], inside: Inside | None = None) -> Outcome:
        actual = {part: self.samples.y[rows] for part, rows in self.parts.items()}
        width = None
        if self.config.interval:
            width = conformal_width(predicted.pop("calibration") - actual["calibration"], self.config.interval)
        metrics = {
            part: measure(actual[part], values, float(np.ptp(actual["train"]))) for part, values in predicted.items()
        }
        for part in metrics if width is not None else ():
            metrics[part] |= {
                "coverage": float(np.mean(abs(predicted[part] - actual[part]) <= width)),
                "width": 2 * (width or 0),
            }
        return Outcome(predicted, metrics, float(predicted["train"].std()), width, inside)

    def _baseline(self, name: str) -> Outcome:
        if name == "persistence":
            return self._outcome({part: self.samples.latest[self.parts[part]] for part in self.seen})
        # A line needs no help with trends.
        seen = self._matrices(replace(self.schema, lags=0)) if name == "linear" else self.seen
        x, level = seen["train"]
        predict = fit_baseline(name, x, self.samples.y[self.parts["train"]] - level, self.seed)
        return self._outcome({part: level + predict(x) for part, (x, level) in seen.items()})

    def _network(self, name: str, fitted: Fitted) -> Outcome:
        ensemble, designs = fitted.ensemble, tuple(asdict(design) for design in fitted.designs)
        members = self._members(ensemble) if fitted.rounds else (np.empty(0),) * 4
        inside = Inside(designs, fitted.curve, fitted.held, tuple(fitted.rounds), *members)
        outcome = self._outcome({part: level + ensemble.predict(x) for part, (x, level) in self.seen.items()}, inside)
        self.models[name] = TargetModel(self.samples.target, self.schema, ensemble, outcome.half_width)
        return outcome

    def _members(self, ensemble: Ensemble) -> tuple[ndarray, ndarray, ndarray, ndarray]:
        stages = []
        for part in ("train", "test"):
            (x, level), step = (self.seen[part], len(self.parts[part]) // STAGE_ROWS + 1 if part == "train" else 1)
            actual, outputs = (self.samples.y[self.parts[part]] - level)[::step], ensemble.outputs(x[::step])
            stages.append([rmse(actual, predicted) for predicted in ensemble.stages(outputs)])
        errors = abs(outputs - actual)
        return np.sqrt((errors**2).mean(axis=1)), errors.mean(axis=1), errors.mean(axis=0), np.array(stages).T

    def _importance(self, model: TargetModel) -> dict[str, float]:
        """The rise in test RMSE when one input is shuffled. It describes the model and selects nothing."""
        (x, level), rng = self.seen["test"], stream(self.seed, "importance")
        inputs = model.schema.inputs
        step = len(x) // max(20, min(IMPORTANCE_ROWS, 10 * IMPORTANCE_CELLS // (x.shape[1] * len(inputs)))) + 1
        x, actual = x[::step], (self.samples.y[self.parts["test"]] - level)[::step]
        repeats = int(np.clip(IMPORTANCE_CELLS // (x.size * len(inputs)), 1, 5))
        orders = np.concatenate([rng.permutation(len(x)) for _ in range(repeats)])
        x, actual, rises = np.tile(x, (repeats, 1)), np.tile(actual, repeats), []
        base, slices = rmse(actual, model.ensemble.predict(x)), model.schema.slices
        together = max(1, IMPORTANCE_CELLS // 4 // x.size)
        for start in range(0, len(inputs), together):
            copies = np.tile(x, (len(slices[start : start + together]), 1, 1))
            for copy, columns in zip(copies, slices[start:]):
                copy[:, columns] = x[orders, columns]
            predicted = model.ensemble.predict(copies.reshape(-1, x.shape[1])).reshape(len(copies), -1)
            rises += [rmse(actual, values) - base for values in predicted]
        return {item.name: rise for item, rise in zip(inputs, rises)}
