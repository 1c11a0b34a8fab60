"""Fits any method to one target's training rows, and gives something that predicts from named inputs."""

from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from importlib import import_module

import numpy as np
from numpy import ndarray

from ...core.limits import Limits
from ...core.outliers import find_slips, rows_without
from ...data.dataset import Samples
from ...data.schema import Schema
from ...data.splitting import Split
from ...fit.fitter import Fitted, Fitter
from ...fit.problem import Problem
from ...fit.searching import SearchOutcome
from ...fit.selection import select_inputs
from ...fit.settings import Method, Progress, no_progress
from ...messages.values import say
from ...model.domain import ApplicabilityDomain
from ...model.model import TargetModel
from ...model.predictor import Predictor
from ...runtime.pools import Pool
from ...runtime.timing import timed
from ...stored.trials import Calibration, Selection, Tuning
from ..plan import Experiment

OUTLINED_ROWS = 10_000


@dataclass(frozen=True)
class FittedMethod:
    predictor: Predictor | None  # None for persistence, which learns nothing
    seconds: float = 0.0
    half_width: float | None = None
    fitted: Fitted | None = None  # of a network method
    tuning: Tuning | None = None  # of a baseline
    calibration: Calibration | None = None


@dataclass
class SplitContext:
    """One target's split, on which every method is fitted."""

    experiment: Experiment
    samples: Samples
    split: Split
    seed: int
    pool: Pool = field(default_factory=Pool)
    progress: Progress = no_progress
    searches: dict[str, SearchOutcome] = field(default_factory=dict)  # by optimiser
    selections: dict[str, Selection] = field(default_factory=dict)
    _domains: dict[Schema, ApplicabilityDomain] = field(default_factory=dict)
    _fitters: dict[tuple[int, ...] | None, Fitter] = field(default_factory=dict)

    def on(self, split: Split, searches: dict[str, SearchOutcome]) -> SplitContext:
        """For other rows, with nothing kept of what was found on these but `searches`."""
        return SplitContext(self.experiment, self.samples, split, self.seed, self.pool, self.progress, searches)

    @cached_property
    def schema(self) -> Schema:
        return Schema.fit(self.samples.inputs, self.split.train, len(self.experiment.dataset.series.lags))

    def fitter(self, optimiser: str | None) -> tuple[Fitter, Schema]:
        """Under data.select each optimiser has its own inputs. Otherwise one fitter serves every method."""
        experiment = self.experiment
        selection = self._selection(optimiser) if optimiser and experiment.config.data.select else None
        kept = tuple(np.flatnonzero(list(selection.kept.values())).tolist()) if selection else None
        schema = self.schema if kept is None else self.schema.only(kept)
        if kept not in self._fitters:
            self._fitters[kept] = Fitter(
                problem=self.problem(schema, self.network_rows),
                settings=experiment.config,
                pool=self.pool,
                progress=self.progress,
                optimisers=experiment.optimisers,
                searches=self.searches,
            )
        return self._fitters[kept], schema

    def _selection(self, optimiser: str) -> Selection:
        if optimiser not in self.selections:
            schema = self.schema
            kind = self.experiment.optimisers[optimiser]
            report = partial(self.progress, say("progress.selection", optimiser=optimiser))
            level = min(1, schema.lags)  # a series' nearest lag is what its change is added to
            columns = {item.name: part for item, part in zip(schema.inputs, schema.slices, strict=True)}
            problem = self.problem(schema, self.network_rows)
            self.selections[optimiser] = select_inputs(problem, columns, level, kind, self.pool, report)
        return self.selections[optimiser]

    def problem(self, schema: Schema, kept: ndarray | None = None) -> Problem:
        """Of the training rows, or of those `kept` among them."""
        x, level = schema.matrix(self.samples.inputs, self.split.train)
        whole = Problem(x, self.samples.y[self.split.train] - level, self.split.splitter, self.seed)
        return whole if kept is None else whole.within(kept)

    @cached_property
    def slips(self) -> ndarray:
        """Each one's place among the training rows, and its column; the target is the last."""
        config = self.experiment.config
        train = self.split.train
        if not (config.bp.tame and config.networks):
            return np.empty((0, 2), int)
        return find_slips(self.schema.encode(self.samples.inputs, train), self.samples.y[train], self.schema.lags)

    @cached_property
    def network_rows(self) -> ndarray | None:
        """The training rows without slips; None if that is all of them."""
        if not len(self.slips):
            return None
        x = self.schema.encode(self.samples.inputs, self.split.train)
        return rows_without(self.slips, x, self.samples.y[self.split.train], self.schema.lags)

    @cached_property
    def limits(self) -> Limits:
        return Limits.of(self.samples.y[self.split.train])

    def fit_all(self, names: tuple[str, ...]) -> dict[str, FittedMethod]:
        """Single networks train in the background, while the searches and the ensembles go on."""
        singles = {name: method for name in names if (method := Method.parse(name)) and not method.ensemble}
        for method in sorted(singles.values(), key=lambda method: method.optimiser is not None):
            self.fitter(method.optimiser)[0].begin(method)
        fitted = {name: self.fit(name) for name in sorted(names, key=singles.__contains__)}
        return {name: fitted[name] for name in names}

    def predict(self, method: FittedMethod, rows: ndarray) -> ndarray:
        return method.predictor(self.samples.inputs, rows) if method.predictor else self.samples.latest[rows]

    def model(self, method: FittedMethod) -> TargetModel:
        assert method.fitted and method.predictor, "only a network method has a model"
        schema = method.predictor.schema
        ensemble = method.fitted.ensemble
        y = self.samples.y[self.split.train]
        measured = float(y.min()), float(y.max())
        return TargetModel(self.samples.target, schema, ensemble, self.limits, method.half_width, measured=measured)

    def saved_model(self, method: FittedMethod) -> TargetModel:
        """With the outline of the training rows, which only a model that is kept needs."""
        model = self.model(method)
        if model.schema not in self._domains:
            rows = self.split.train[:: len(self.split.train) // OUTLINED_ROWS + 1]
            self._domains[model.schema] = ApplicabilityDomain.of(model.schema.matrix(self.samples.inputs, rows)[0])
        return replace(model, domain=self._domains[model.schema])

    def fit(self, name: str) -> FittedMethod:
        if method := Method.parse(name):
            fitter, schema = self.fitter(method.optimiser)
            fitted = fitter.fit(method)
            selection = self.selections.get(method.optimiser or "")
            seconds = fitted.seconds + (selection.seconds if selection else 0)
            return FittedMethod(Predictor(schema, fitted.ensemble.predict, self.limits), seconds, fitted=fitted)
        if name == "persistence":
            return FittedMethod(None)
        baseline = self.experiment.baselines[name]
        import_module(baseline.library)  # which is no part of its cost
        schema = self.schema if baseline.learns_change else replace(self.schema, lags=0)
        stage = say("progress.baseline", method=name)
        self.progress(stage, 0, 1)
        (predict, tuning), seconds = timed(baseline.fit, self.problem(schema))
        self.progress(stage, 1, 1)
        predictor = Predictor(self.schema, predict, self.limits, baseline.learns_change)
        return FittedMethod(predictor, seconds, tuning=tuning)
