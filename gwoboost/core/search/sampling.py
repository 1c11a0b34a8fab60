"""Uniform random sampling: the control that shows what a cleverer search adds."""

from numpy import ndarray

from .base import Optimiser


class RandomSampling(Optimiser):
    def ask(self, progress: float) -> ndarray:
        return self.rng.uniform(-self.bound, self.bound, self.pack.shape)
