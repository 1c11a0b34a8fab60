"""Trains one network from a plan, and notes what the training really did."""

import time
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
from numpy import ndarray

from ..core.learner import Ensemble, Learner
from ..core.splitters.base import Fold
from ..core.train.spec import BPSpec
from ..messages.errors import UserError
from ..runtime.pools import Pool
from .problem import Problem
from .spaces.base import NetworkPlan
from .spaces.weights import SHAPING
lazy from ..stored.trials import Training

CACHED_CELLS = 3_000_000


class TrainingTask(NamedTuple):
    plan: NetworkPlan
    fold: Fold
    weight: ndarray | None  # of each row in the loss
    rng: np.random.Generator


@dataclass(frozen=True)
class TrainedNetwork:
    as_ensemble: Ensemble
    curve: ndarray  # errors by epoch on the fitted and the held rows
    facts: dict[str, Any]  # the fields of its record, since a worker need not load pydantic
    seconds: float

    @property
    def record(self) -> Training:
        return Training(**self.facts)


@dataclass
class NetworkTrainer:
    """Keeps each scaling of the rows for the next network that has it, unless their copies would be large."""

    problem: Problem
    _learners: dict[tuple, Learner] = field(default_factory=dict, repr=False)

    def train_all(self, tasks: list[TrainingTask], pool: Pool) -> Iterator[tuple[int, TrainedNetwork]]:
        """Each task's number and network, as they finish. A huge table is not worth a copy in every worker."""
        if pool.size == 1 or self.problem.x.size > CACHED_CELLS:
            return enumerate(map(self.train, tasks))
        return pool.run(NetworkTrainer(self.problem).train, tasks)

    def train(self, task: TrainingTask) -> TrainedNetwork:
        began = time.perf_counter()
        plan, fold, weight, rng = task
        design = plan.design
        whole = self._learner(design)
        start = whole.start(rng) if plan.start is None else plan.start
        if len(start) != whole.network.size:
            raise UserError("fit.other_inputs")
        learner = whole
        relevance = plan.relevance
        if relevance is not None:
            learner = whole.with_relevance(relevance)
            start = whole.without_unused(start, relevance)
        spec = design
        later_epochs = design.epochs_after_sample(len(fold.fitted))
        if design.sample and later_epochs:
            sample = Fold(rng.choice(fold.fitted, design.sample, replace=False), fold.held[: design.sample])
            start = learner.training(sample, weight, design)(start, rng).weights
            spec = replace(design, epochs=later_epochs)
        trained = learner.training(fold, weight, spec)(start, rng)
        effective = replace(learner.as_applied(design), sample=design.sample if later_epochs else None)
        weights = trained.weights if relevance is None else whole.with_unused(trained.weights, relevance)
        facts = {
            "design": asdict(effective),
            "epochs": trained.epochs,
            "held_rows": len(fold.held),
            "refitted_rows": int(np.isin(fold.held, fold.fitted).sum()),
            "inputs": None if relevance is None else learner.network.inputs,
        }
        return TrainedNetwork(whole.as_ensemble(weights), trained.errors, facts, seconds=time.perf_counter() - began)

    def _learner(self, design: BPSpec) -> Learner:
        shape = tuple(getattr(design, name) for name in (*SHAPING, "start", "tame"))
        if shape not in self._learners:
            if self.problem.x.size > CACHED_CELLS or design.bins:
                self._learners.clear()  # which frees their rows before the next are made
            self._learners[shape] = Learner.of(design, self.problem.x, self.problem.y)
        return self._learners[shape]
