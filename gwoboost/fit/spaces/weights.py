"""The article's search: a position is a network's starting weights."""

from dataclasses import dataclass, replace
from itertools import cycle, islice
from typing import Any, Self

import numpy as np
from numpy import ndarray

from ...core.learner import Learner
from ...core.search.base import SearchSpec
from ...core.splitters.base import Fold
from ...core.streams import stream
from ...core.train.spec import BPSpec
from ..problem import Problem
from ..settings import Method, Settings
from .base import NetworkPlan, Score, Space, unlike_members

SLOW_CELLS = 200_000
SHAPING = ("hidden", "activation", "scaling", "rank", "bins", "ard", "log_target", "bypass")


@dataclass(frozen=True)
class WeightSpace(Space):
    """A position's fitness is the MSE of the network that a short training makes of it."""

    learner: Learner
    fold: Fold
    spec: SearchSpec
    members: list[BPSpec]
    seed: int

    name = "weights"
    genes = ("weights",)
    bounded = True

    @classmethod
    def on(cls, problem: Problem, settings: Settings) -> Self:
        share = settings.bp.held_share
        if not share and settings.search.fitness == "validation":
            share = BPSpec.validation
        learner = Learner.of(settings.bp, problem.x, problem.y)
        return cls(
            learner,
            fold=problem.stopping_fold(share),
            spec=settings.search,
            members=settings.members,
            seed=problem.seed,
        )

    @classmethod
    def meaning(cls, settings: Settings) -> dict[str, str]:
        return {"search.over": "weights"} | {f"bp.{name}": str(getattr(settings.bp, name)) for name in SHAPING}

    @classmethod
    def check(cls, settings: Settings, method: Method) -> None:
        shapes = {(design.hidden, design.bins) for design in [settings.bp, *settings.members]}
        if method.ensemble and len(shapes) > 1:
            raise unlike_members(method)

    @property
    def slow(self) -> bool:
        return self.learner.rows.x.size > SLOW_CELLS

    @property
    def _scores_held_rows(self) -> bool:
        return self.spec.fitness == "validation" and len(self.fold.held) > 0

    def first_pack(self, rng: np.random.Generator) -> ndarray:
        return rng.uniform(-self.spec.bound, self.spec.bound, (self.spec.population, self.learner.network.size))

    def decode(self, position: ndarray) -> NetworkPlan:
        return NetworkPlan(self.learner.spec, position)

    def learners(self, best: ndarray, leaders: ndarray, count: int) -> list[NetworkPlan]:
        return [NetworkPlan(design, best) for design in islice(cycle(self.members), count)]

    def score(self, positions: ndarray) -> list[Score]:
        learner = self.learner
        scores = []
        training = learner.training(self.fold, spec=replace(learner.spec, epochs=self.spec.epochs))
        scored = learner.rows[self.fold.held] if self._scores_held_rows else learner.rows
        rng = stream(self.seed, "fitness")
        fresh = rng.bit_generator.state
        for weights in positions:
            epochs = 0
            if self.spec.epochs:
                rng.bit_generator.state = fresh
                trained = training(weights, rng)
                weights, epochs = trained.weights, trained.epochs
            residual = learner.network.predict(weights, scored.x) - scored.y
            scores.append(Score(float(residual @ residual) / len(residual) * learner.target.spread**2, epochs))
        return scores

    def facts(self) -> dict[str, Any]:
        fitness = "validation" if self._scores_held_rows else "train"
        return {"genes": self.genes, "fitness": fitness, "rows": len(self.learner.rows)}
