"""Trains one network from a plan, and notes what the training really did."""

from dataclasses import dataclass, field, replace

import numpy as np
from numpy import ndarray

from ..core.learner import Ensemble, Learner
from ..core.splitters.base import Fold
from ..core.train.spec import BPSpec
from ..messages.errors import UserError
from .problem import Problem
from .spaces.base import Plan


@dataclass(frozen=True)
class TrainedNetwork:
    alone: Ensemble
    design: BPSpec  # as it took effect
    curve: ndarray  # errors by epoch on the fitted and the held rows
    held_rows: int  # that stopped the training
    refitted_rows: int  # of those, how many a resample also put among the fitted rows


@dataclass
class Workshop:
    """Keeps the latest scaling of the rows, since consecutive networks often share it. Each holds a copy of them."""

    problem: Problem
    _latest: Learner | None = field(default=None, repr=False)

    def train(self, plan: Plan, fold: Fold, weight: ndarray | None, rng: np.random.Generator) -> TrainedNetwork:
        design, learner = plan.design, self._learner(plan.design)
        start = learner.start(rng) if plan.start is None else plan.start
        if len(start) != learner.network.size:
            raise UserError("fit.other_inputs")
        spec, later_epochs = design, design.epochs_after_sample(len(fold.fitted))
        if design.sample and later_epochs:
            sample = Fold(rng.choice(fold.fitted, design.sample, replace=False), fold.held[: design.sample])
            start = learner.training(sample, weight, design)(start, rng).weights
            spec = replace(design, epochs=later_epochs)
        trained = learner.training(fold, weight, spec)(start, rng)
        effective = replace(learner.as_applied(design), sample=design.sample if later_epochs else None)
        refitted = int(np.isin(fold.held, fold.fitted).sum())
        return TrainedNetwork(learner.alone(trained.weights), effective, trained.errors, len(fold.held), refitted)

    def _learner(self, design: BPSpec) -> Learner:
        if self._latest is None or self._latest.spec != design:
            self._latest = None  # frees its rows before the next are made
            self._latest = Learner.of(design, self.problem.x, self.problem.y)
        return self._latest
