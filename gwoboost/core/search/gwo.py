"""Grey wolf optimiser (Mirjalili, Mirjalili & Lewis 2014). The leaders are the best three ever seen."""

from numpy import ndarray

from .base import Optimiser


class GreyWolf(Optimiser):
    def ask(self, progress: float) -> ndarray:
        a = 2 - 2 * progress
        leaders = self.leaders[:, None]
        r1, r2 = self.rng.random((2, 3, *self.pack.shape))
        pulls = leaders - a * (2 * r1 - 1) * abs(2 * r2 * leaders - self.pack)  # (3, wolves, dimensions)
        return pulls.mean(axis=0)
