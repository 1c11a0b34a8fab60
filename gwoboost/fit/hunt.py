"""A search over starting weights or over designs, with its evaluations spread across the workers."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy import ndarray

from ..core.folds import Fold, stream
from ..core.learner import Learner
from ..core.search.loop import Optimiser, SearchSpec, search
from ..core.train.spec import BPSpec
from ..runtime.pools import Pool
from .designs import DesignFitness, DesignSpace, pick_leaders

HEAVY_CELLS = 200_000  # past this size, one fit is slow enough to be a task of its own


@dataclass(frozen=True)
class Found:
    position: ndarray
    leaders: ndarray  # of a search over designs: a position for each learner, to be taken in turn
    history: ndarray  # the best fitness by iteration, as an MSE in the target's units
    fits: int
    epochs: int
    seconds: float


@dataclass(frozen=True)
class WeightFitness:
    """A position's fitness is the MSE of the network that a short training makes of it."""

    learner: Learner
    fold: Fold
    spec: SearchSpec
    seed: int

    def __call__(self, positions: ndarray) -> tuple[list[float], int]:
        learner, errors, epochs = self.learner, [], 0
        training = learner.training(self.fold, spec=replace(learner.spec, epochs=self.spec.epochs))
        scored = learner.rows[self.fold[1]] if self.spec.fitness == "validation" and len(self.fold[1]) else learner.rows
        rng = stream(self.seed, "fitness")
        fresh = rng.bit_generator.state
        for weights in positions:
            if self.spec.epochs:
                rng.bit_generator.state = fresh
                trained = training(weights, rng)
                weights, epochs = trained.weights, epochs + trained.epochs
            residual = learner.network.predict(weights, scored.x) - scored.y
            errors.append(float(residual @ residual) / len(residual))
        return errors, epochs


class Hunt:
    def __init__(
        self, kind: type[Optimiser], spec: SearchSpec, seed: int, pool: Pool, report: Callable[[int, int], None]
    ) -> None:
        self.kind, self.spec, self.pool, self.report = kind, spec, pool, report
        self.rng = stream(seed, "search")  # every optimiser gets the same first population
        self.began, self.evaluations, self.fits, self.epochs = time.perf_counter(), 0, 0, 0
        report(0, spec.budget)

    def for_weights(self, fitness: WeightFitness) -> Found:
        spec, learner = self.spec, fitness.learner

        def objective(positions: ndarray) -> ndarray:
            chunks, scores = (self._chunks(len(positions), learner.rows.x.size > HEAVY_CELLS), np.empty(len(positions)))
            for number, (errors, epochs) in self.pool.run(fitness, [positions[chunk] for chunk in chunks]):
                scores[chunks[number]] = errors
                self._count(len(errors), len(errors), epochs)
            return scores

        pack = self.rng.uniform(-spec.bound, spec.bound, (spec.population, learner.network.size))
        searched = search(self.kind, objective, pack, spec, self.rng)
        return self._found(searched.position, np.empty((0, 0)), searched.history * learner.target.spread**2)

    def for_designs(self, space: DesignSpace, fitness: DesignFitness) -> Found:
        places: dict[BPSpec, ndarray] = {}
        errors: dict[BPSpec, ndarray] = {}  # on the held rows; a design met again is not trained again

        def objective(positions: ndarray) -> ndarray:
            designs = [space.decode(position) for position in positions]
            new = [design for design in dict.fromkeys(designs) if design not in places]
            places.update({design: positions[designs.index(design)].copy() for design in new})
            self._count(len(designs) - len(new), 0, 0)
            for number, (held_errors, epochs) in self.pool.run(fitness, new):
                errors[new[number]] = held_errors
                self._count(1, len(fitness.folds), epochs)
            return np.array([np.mean(errors[design] ** 2) for design in designs])

        searched = search(self.kind, objective, space.first_pack(self.rng), self.spec, self.rng)
        turns = pick_leaders(np.array([errors[design] for design in places]))
        return self._found(searched.position, np.array(list(places.values()))[turns], searched.history)

    def _count(self, evaluations: int, fits: int, epochs: int) -> None:
        self.evaluations += evaluations
        self.fits += fits
        self.epochs += epochs
        self.report(self.evaluations, self.spec.budget)

    def _found(self, position: ndarray, leaders: ndarray, history: ndarray) -> Found:
        return Found(position, leaders, history, self.fits, self.epochs, time.perf_counter() - self.began)

    def _chunks(self, count: int, heavy: bool) -> list[slice]:
        """Large chunks first to save messages, then small ones so that the workers finish together."""
        chunks, start, workers = [], 0, self.pool.size
        while start < count:
            size = 1 if heavy else count if workers == 1 else -(-(count - start) * 2 // (3 * workers))
            chunks.append(slice(start, start + size))
            start += size
        return chunks
