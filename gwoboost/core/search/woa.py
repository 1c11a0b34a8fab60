"""Whale optimisation algorithm (Mirjalili & Lewis 2016)."""

import numpy as np
from numpy import ndarray

from .base import Optimiser


class Whales(Optimiser):
    def ask(self, progress: float) -> ndarray:
        pack = self.pack
        best = self.leaders[0]
        rng = self.rng
        r1, r2, coin = rng.random((3, len(pack), 1))
        turn = rng.uniform(-1 - progress, 1, (len(pack), 1))
        A = (2 - 2 * progress) * (2 * r1 - 1)
        C = 2 * r2
        strangers = np.take_along_axis(pack, rng.integers(len(pack), size=pack.shape), axis=0)
        prey = np.where(abs(A) < 1, best, strangers)
        spiral = best + abs(best - pack) * np.exp(turn) * np.cos(2 * np.pi * turn)
        return np.where(coin < 0.5, spiral, prey - A * abs(C * prey - pack))
