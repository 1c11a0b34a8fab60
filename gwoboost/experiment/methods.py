"""Fits any method to one target's training rows, and gives something that predicts from named inputs."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy import ndarray

from ..data.dataset import Samples
from ..data.schema import Schema
from ..data.split import Split
from ..fit.baselines.registry import BASELINES
from ..fit.fitter import Fitted, Fitter
from ..fit.problem import Problem
from ..fit.searching import Catch
from ..fit.settings import Method, Progress, unheard
from ..model.records import TargetModel
from ..runtime.pools import Pool
from .plan import Experiment


@dataclass(frozen=True)
class FittedMethod:
    predict: Callable[[ndarray], ndarray]  # from the numbers of some samples
    half_width: float | None
    model: TargetModel | None = None  # of a network method
    fitted: Fitted | None = None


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

    @cached_property
    def schema(self) -> Schema:
        return Schema.fit(self.samples.inputs, self.split.train, len(self.experiment.dataset.series.lags))

    @cached_property
    def fitter(self) -> Fitter:
        experiment = self.experiment
        fitter = Fitter(self.problem(self.schema), experiment.config, self.pool, self.progress, experiment.optimisers)
        if saved := experiment.saved.get(self.samples.target):
            fitter.catches["gwo"] = Catch(saved.position, saved.leaders)
        return fitter

    def problem(self, schema: Schema) -> Problem:
        x, level = schema.matrix(self.samples.inputs, self.split.train)
        return Problem(x, self.samples.y[self.split.train] - level, self.split.splitter, self.seed)

    def fit(self, name: str) -> FittedMethod:
        if method := Method.parse(name):
            return self._network(method)
        if name == "persistence":
            return self._calibrated(self.samples.latest.__getitem__)
        baseline = BASELINES[name]
        schema = self.schema if baseline.learns_change else replace(self.schema, lags=0)
        predictor = baseline.fit(self.problem(schema))

        def predict(rows: ndarray) -> ndarray:
            x, level = schema.matrix(self.samples.inputs, rows)
            return level + predictor(x)

        return self._calibrated(predict)

    def _network(self, method: Method) -> FittedMethod:
        fitted = self.fitter.fit(method)
        model = TargetModel(self.samples.target, self.schema, fitted.ensemble)
        found = self._calibrated(lambda rows: model.predict(self.samples.inputs, rows))
        return replace(found, model=replace(model, half_width=found.half_width), fitted=fitted)

    def _calibrated(self, predict: Callable[[ndarray], ndarray]) -> FittedMethod:
        level, rows = self.experiment.config.interval, self.split.calibration
        return FittedMethod(predict, conformal_width(predict(rows) - self.samples.y[rows], level) if level else None)
