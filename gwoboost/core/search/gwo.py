"""Grey wolf optimiser (Mirjalili, Mirjalili & Lewis 2014). The leaders are the best three ever seen."""

from numpy import ndarray

from .base import Optimiser


class GreyWolf(Optimiser):
    """GWO, with the attributes of `Optimiser`. To change one part, override `convergence`, `blend` or `first_pack`.

    Examples
    --------
    >>> class CubicWolves(GreyWolf):
    ...     def convergence(self, progress):
    ...         return 2 * (1 - progress**3)
    """

    def convergence(self, progress: float) -> float:
        """The paper's a, from 2 toward 0."""
        return 2 - 2 * progress

    def blend(self, pulls: ndarray) -> ndarray:
        """Each wolf's next position, from where the three leaders pull it: (3, wolves, dimensions)."""
        return pulls.mean(axis=0)

    def ask(self, progress: float) -> ndarray:
        a = self.convergence(progress)
        leaders = self.leaders[:, None]
        r1, r2 = self.rng.random((2, 3, *self.pack.shape))
        return self.blend(leaders - a * (2 * r1 - 1) * abs(2 * r2 * leaders - self.pack))
