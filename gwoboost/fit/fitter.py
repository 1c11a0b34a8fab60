"""Scale → search → train → boost, for any method on one set of training rows."""

from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
from numpy import ndarray

from ..core.boost import Round, boost
from ..core.folds import Fold, hold_share, stream
from ..core.learner import Ensemble, Learner
from ..core.metrics import rmse
from ..core.search.loop import OPTIMISERS
from ..core.train.spec import BPSpec
from ..messages.errors import UserError
from ..runtime.pools import Pool
from .designs import DesignFitness, DesignSpace
from .hunt import Found, Hunt, WeightFitness
from .settings import Method, Optimisers, Progress, Settings, unheard

AUTO_LEARNERS, AUTO_SHARE = 30, 0.2


@dataclass(frozen=True)
class Fitted:
    ensemble: Ensemble
    designs: list[BPSpec]  # of each member
    curve: ndarray  # the first member's errors by epoch
    held: ndarray  # the rows that only stopped the first member's training
    rounds: list[Round] = field(default_factory=list)


@dataclass
class Fitter:
    """Methods fitted by one Fitter share its scaling, its early-stopping rows and its searches."""

    x: ndarray
    y: ndarray
    settings: Settings
    seed: int
    gap: int | None = None
    pool: Pool = field(default_factory=Pool)
    progress: Progress = unheard
    optimisers: Optimisers = field(default_factory=lambda: OPTIMISERS)
    found: dict[str, Found] = field(default_factory=dict)
    _latest: Learner | None = None

    def fit(self, method: Method) -> Fitted:
        self.settings.check(method, self.optimisers)
        found = self._search(method.optimiser) if method.optimiser else None
        if method.ensemble:
            count = self.settings.boost.learners
            count = self._best_count(method, found) if count == "auto" else count
            return self._boosted(method, found, count, np.arange(len(self.y)))
        design, start = self._plans(found, [self.settings.bp])[0]
        return self._train(design, start, self._fold(design.held_share), None, stream(self.seed, "bp"))

    def _learner(self, design: BPSpec) -> Learner:
        """Only the latest is kept, since each holds its own copy of the rows."""
        if self._latest is None or self._latest.spec != design:
            self._latest = None
            self._latest = Learner(design, self.x, self.y)
        return self._latest

    def _fold(self, share: float) -> Fold:
        return hold_share(len(self.y), share, self.gap, stream(self.seed, "validation"))

    def _space(self) -> DesignSpace:
        return DesignSpace.of(self.settings, self.x, self.y)

    def _search(self, optimiser: str) -> Found:
        if optimiser not in self.found:
            bp, spec = self.settings.bp, self.settings.search
            hunt = Hunt(
                self.optimisers[optimiser], spec, self.seed, self.pool, partial(self.progress, f"{optimiser} search")
            )
            if spec.over_weights:
                fold = self._fold(bp.held_share or (BPSpec.validation if spec.fitness == "validation" else 0))
                self.found[optimiser] = hunt.for_weights(WeightFitness(self._learner(bp), fold, spec, self.seed))
            else:
                fitness = DesignFitness.on(self.x, self.y, spec, self.gap, self.seed)
                self.found[optimiser] = hunt.for_designs(self._space(), fitness)
        return self.found[optimiser]

    def _plans(self, found: Found | None, designs: list[BPSpec]) -> list[tuple[BPSpec, ndarray | None]]:
        """The learners' designs and starting weights, to be taken in turn."""
        if found and not self.settings.search.over_weights:
            space = self._space()
            return [(space.decode(position), None) for position in found.leaders]
        return [(design, found.position if found else None) for design in designs]

    def _train(
        self, design: BPSpec, start: ndarray | None, fold: Fold, weight: ndarray | None, rng: np.random.Generator
    ) -> Fitted:
        learner = self._learner(design)
        start = learner.start(rng) if start is None else start
        if len(start) != learner.network.size:
            raise UserError("search.start_from was searched with other inputs varying. Remove it, to search afresh.")
        spec = design
        if design.sample and (epochs := design.epochs_after_sample(len(fold[0]))):
            sample = rng.choice(fold[0], design.sample, replace=False)
            start = learner.training((sample, fold[1][: design.sample]), weight)(start, rng).weights
            spec = replace(design, epochs=epochs)
        trained = learner.training(fold, weight, spec)(start, rng)
        held = np.zeros(len(self.y), bool)
        held[fold[1]], held[fold[0]] = True, False
        return Fitted(learner.alone(trained.weights), [design], trained.errors, np.flatnonzero(held))

    def _boosted(self, method: Method, found: Found | None, count: int, rows: ndarray) -> Fitted:
        spec, plans = self.settings.boost, self._plans(found, self.settings.members)
        adaptive = method.ensemble == "adaboost"
        learners: list[Fitted] = []

        def learn(number: int, weights: ndarray) -> ndarray:
            self.progress(str(method), number, count)
            (design, start), rng = plans[number % len(plans)], stream(self.seed, "learner", number)
            learners.append(self._train(design, start, *self._weighted(design, rows, weights, rng), rng))
            return learners[-1].ensemble.predict(self.x)[rows]

        rounds = boost(learn, self.y[rows], count, spec, adaptive)
        self.progress(str(method), count, count)
        if found and len(found.leaders):  # held-out error gave each leader its turns, and each turn has one vote
            rounds = [replace(round, vote=1.0) for round in rounds]
        members = tuple(learner.ensemble.members[0] for learner in learners)
        ensemble = Ensemble(members, np.array([r.vote for r in rounds]), spec.combine if adaptive else "mean")
        return replace(learners[0], ensemble=ensemble, designs=[f.designs[0] for f in learners], rounds=rounds)

    def _weighted(
        self, design: BPSpec, rows: ndarray, weights: ndarray, rng: np.random.Generator
    ) -> tuple[Fold, ndarray | None]:
        """The rows that a learner is fitted to and stopped by, and their weights in its loss."""
        fitted, held = hold_share(len(rows), design.held_share, self.gap, rng)
        if self.settings.boost.sampling == "weights":
            in_loss = np.zeros(len(self.y))
            in_loss[rows] = weights * len(rows)
            return (rows[fitted], rows[held]), in_loss
        if self.gap is None:  # as in MATLAB, the rows that stop the training come from the resample too
            drawn = rng.choice(rows, len(rows), p=weights)
            return (drawn[fitted], drawn[held]), None
        odds = weights[fitted] + 1e-300
        return (rng.choice(rows[fitted], len(fitted), p=odds / odds.sum()), rows[held]), None

    def _best_count(self, method: Method, found: Found | None) -> int:
        """Boost on most of the training rows, and see how many learners predict the rest best."""
        fitted, held = hold_share(len(self.y), AUTO_SHARE, self.gap, stream(self.seed, "learners"))
        if not len(held):
            return 1
        ensemble = self._boosted(method, found, AUTO_LEARNERS, fitted).ensemble
        stages = ensemble.stages(ensemble.outputs(self.x[held]))
        return 1 + int(np.argmin([rmse(self.y[held], predicted) for predicted in stages]))
