"""Fits any method to one target's training rows, and gives something that predicts from named inputs."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

import numpy as np
from numpy import ndarray

from ..core.signs import kept_sign
from ..data.samples import Samples
from ..data.schema import Schema
from ..data.split import Split
from ..fit.baselines.base import Tuned
from ..fit.baselines.registry import BASELINES
from ..fit.fitter import Fitted, Fitter
from ..fit.problem import Problem
from ..fit.searching import Catch
from ..fit.selection import Selection, select_inputs
from ..fit.settings import Method, Progress, unheard
from ..messages.values import say
from ..model.predictor import Predictor
from ..model.records import TargetModel
from ..model.support import Support
from ..runtime.pools import Pool
from .plan import Experiment

OUTLINED_ROWS = 10_000


@dataclass(frozen=True)
class FittedMethod:
    predictor: Predictor | None  # None for persistence, which learns nothing
    half_width: float | None = None
    fitted: Fitted | None = None  # of a network method
    tuned: Tuned | None = None  # of a baseline


def conformal_width(errors: ndarray, level: float) -> float:
    """Split conformal: the ⌈(m + 1)·level⌉-th smallest of m calibration errors."""
    return float(np.sort(abs(errors))[math.ceil(round((len(errors) + 1) * level, 9)) - 1])


@dataclass
class Bench:
    """One target's split, on which every method is fitted."""

    experiment: Experiment
    samples: Samples
    split: Split
    seed: int
    pool: Pool = field(default_factory=Pool)
    progress: Progress = unheard
    catches: dict[str, Catch] = field(default_factory=dict)  # by optimiser
    selections: dict[str, Selection] = field(default_factory=dict)
    _supports: dict[Schema, Support] = field(default_factory=dict)
    _fitters: dict[tuple[int, ...] | None, Fitter] = field(default_factory=dict)

    @cached_property
    def schema(self) -> Schema:
        return Schema.fit(self.samples.inputs, self.split.train, len(self.experiment.dataset.series.lags))

    def fitter(self, optimiser: str | None) -> tuple[Fitter, Schema]:
        """Under data.select each optimiser has its own inputs. Otherwise one fitter serves every method."""
        experiment = self.experiment
        selection = self._selection(optimiser) if optimiser and experiment.config.data.select else None
        kept = selection.kept if selection else None
        schema = self.schema if kept is None else self.schema.only(kept)
        if kept not in self._fitters:
            shared = (experiment.config, self.pool, self.progress, experiment.optimisers, self.catches)
            self._fitters[kept] = Fitter(self.problem(schema), *shared)
        return self._fitters[kept], schema

    def _selection(self, optimiser: str) -> Selection:
        if optimiser not in self.selections:
            schema, kind = self.schema, self.experiment.optimisers[optimiser]
            report = partial(self.progress, say("progress.selection", optimiser=optimiser))
            level = min(1, schema.lags)  # a series' nearest lag is what its change is added to
            self.selections[optimiser] = select_inputs(
                self.problem(schema), schema.slices, level, kind, self.pool, report
            )
        return self.selections[optimiser]

    def problem(self, schema: Schema) -> Problem:
        x, level = schema.matrix(self.samples.inputs, self.split.train)
        return Problem(x, self.samples.y[self.split.train] - level, self.split.splitter, self.seed)

    @cached_property
    def sign(self) -> int:
        return kept_sign(self.samples.y[self.split.train], self.split.splitter.kind == "chronological")

    def fit_all(self, names: tuple[str, ...]) -> dict[str, FittedMethod]:
        """Single networks train in the background, while the searches and the ensembles go on."""
        singles = {name: method for name in names if (method := Method.parse(name)) and not method.ensemble}
        for method in sorted(singles.values(), key=lambda method: method.optimiser is not None):
            self.fitter(method.optimiser)[0].begin(method)
        fitted = {name: self.fit(name) for name in sorted(names, key=singles.__contains__)}
        return {name: fitted[name] for name in names}

    def fit(self, name: str) -> FittedMethod:
        method, rows = self._uncalibrated(name), self.split.calibration
        level = self.experiment.config.interval
        if level and len(rows):
            return replace(method, half_width=conformal_width(self.predict(method, rows) - self.samples.y[rows], level))
        return method

    def predict(self, method: FittedMethod, rows: ndarray) -> ndarray:
        return method.predictor(self.samples.inputs, rows) if method.predictor else self.samples.latest[rows]

    def model(self, method: FittedMethod) -> TargetModel | None:
        if not (method.fitted and method.predictor):
            return None
        schema, ensemble = method.predictor.schema, method.fitted.ensemble
        return TargetModel(self.samples.target, schema, ensemble, method.half_width, sign=self.sign)

    def saved_model(self, method: FittedMethod) -> TargetModel | None:
        """With the outline of the training rows, which only a model that is kept needs."""
        model = self.model(method)
        if model and model.schema not in self._supports:
            rows = self.split.train[:: len(self.split.train) // OUTLINED_ROWS + 1]
            self._supports[model.schema] = Support.of(model.schema.matrix(self.samples.inputs, rows)[0])
        return model and replace(model, support=self._supports[model.schema])

    def _uncalibrated(self, name: str) -> FittedMethod:
        if method := Method.parse(name):
            fitter, schema = self.fitter(method.optimiser)
            fitted = fitter.fit(method)
            return FittedMethod(Predictor(schema, fitted.ensemble.predict, self.sign), fitted=fitted)
        if name == "persistence":
            return FittedMethod(None)
        baseline = BASELINES[name]
        tuned = baseline.fit(self.problem(self.schema if baseline.learns_change else replace(self.schema, lags=0)))
        return FittedMethod(Predictor(self.schema, tuned.predict, self.sign, baseline.learns_change), tuned=tuned)
