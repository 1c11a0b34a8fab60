"""Particle swarm (Kennedy & Eberhart 1995) with falling inertia (Shi & Eberhart 1998)."""

import numpy as np
from numpy import ndarray

from .base import Optimiser, SearchSpec

# With these it matches the PSO that Mirjalili 2014 compares GWO with.
FIRST_INERTIA, LAST_INERTIA = 0.9, 0.2
SPEED = 0.03  # of the range, in one move


class ParticleSwarm(Optimiser):
    """`pack` holds each particle's best position so far."""

    def __init__(self, pack: ndarray, fitness: ndarray, spec: SearchSpec, rng: np.random.Generator) -> None:
        super().__init__(pack, fitness, spec, rng)
        self.positions = pack.copy()
        self.velocity = np.zeros_like(pack)
        self.fastest = self.constants(spec)["speed"] * 2 * self.bound

    @classmethod
    def constants(cls, spec: SearchSpec) -> dict[str, float]:
        """A short search gets a higher speed limit, so that a particle can still cross the range."""
        return {"last_inertia": LAST_INERTIA, "speed": max(SPEED, 1 / max(1, spec.iterations))}

    def ask(self, progress: float) -> ndarray:
        own, social = 2 * self.rng.random((2, *self.pack.shape))
        pull = own * (self.pack - self.positions) + social * (self.leaders[0] - self.positions)
        inertia = FIRST_INERTIA - (FIRST_INERTIA - LAST_INERTIA) * progress
        self.velocity = np.clip(inertia * self.velocity + pull, -self.fastest, self.fastest)
        return self.positions + self.velocity

    def tell(self, positions: ndarray, fitness: ndarray) -> None:
        self.positions = positions
        self.keep_better(np.arange(len(positions)), positions, fitness)
