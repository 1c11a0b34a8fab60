"""Particle swarm (Kennedy & Eberhart 1995) with falling inertia (Shi & Eberhart 1998)."""

import numpy as np
from numpy import ndarray

from .base import Optimiser, SearchSpec


class ParticleSwarm(Optimiser):
    """`pack` holds each particle's best position so far."""

    def __init__(self, pack: ndarray, fitness: ndarray, spec: SearchSpec, rng: np.random.Generator) -> None:
        super().__init__(pack, fitness, spec, rng)
        self.positions, self.velocity = pack.copy(), np.zeros_like(pack)

    def ask(self, progress: float) -> ndarray:
        own, social = 2 * self.rng.random((2, *self.pack.shape))
        pull = own * (self.pack - self.positions) + social * (self.leaders[0] - self.positions)
        fastest = 0.2 * 2 * self.bound
        self.velocity = np.clip((0.9 - 0.5 * progress) * self.velocity + pull, -fastest, fastest)
        return self.positions + self.velocity

    def tell(self, positions: ndarray, fitness: ndarray) -> None:
        self.positions = positions
        self.keep_better(np.arange(len(positions)), positions, fitness)
