"""Where the training rows lie, as an outline that holds none of them.

The rows are halved along their longest direction into a few cells. A cell bounds each column, and also what is left of
a column that the others largely determine, as a mix's water is by its solids. So independent columns give a plain box.
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy import ndarray

MOST_COLUMNS, COMPONENTS = 40, 10  # a wider table is outlined in its leading components
CELL_ROWS, ROWS_A_COLUMN, HALVINGS = 30, 5, 4
DETERMINED = 0.6  # what is left of a column, as a share of its SD
MARGIN = 1.1  # on a column's range in a cell, since a sample falls short of its ends
THINNEST = 0.02  # half-width, in SDs of the whole column
LEAST_LIMIT, CHECKS = 1.3, 4


@dataclass(frozen=True)
class Support:
    centre: ndarray
    basis: ndarray  # (columns, dimensions): to standardised columns, or to components
    directions: ndarray  # (cells, dimensions, bounds), scaled so that each bound is ±1 about its middle
    middles: ndarray  # (cells, bounds)
    limit: float  # the distance that fresh rows like the training ones seldom pass

    @classmethod
    def of(cls, x: ndarray) -> "Support":
        checks = np.random.default_rng(0).permutation(len(x)) % CHECKS
        fresh = [cls._outlining(x[checks != k]).distance(x[checks == k]) for k in range(min(CHECKS, len(x)))]
        limit = np.quantile(np.concatenate(fresh), 0.98, method="lower")
        return replace(cls._outlining(x), limit=max(LEAST_LIMIT, float(limit)))

    @classmethod
    def _outlining(cls, x: ndarray) -> "Support":
        centre, spread = x.mean(axis=0), np.where(np.ptp(x, axis=0) > 0, x.std(axis=0), np.inf)
        axes = np.eye(x.shape[1]) if x.shape[1] <= MOST_COLUMNS else _components((x - centre) / spread)
        basis = axes / spread[:, None]
        directions, middles = zip(*map(_bounds, _cells((x - centre) @ basis, HALVINGS)), strict=True)
        return cls(centre, basis, np.array(directions), np.array(middles), LEAST_LIMIT)

    def distance(self, x: ndarray) -> ndarray:
        """At most 1 inside the outline, which every training row is."""
        z, nearest = (x - self.centre) @ self.basis, np.full(len(x), np.inf)
        for directions, middles in zip(self.directions, self.middles, strict=True):
            offsets = z @ directions
            offsets -= middles
            np.minimum(nearest, np.abs(offsets, out=offsets).max(axis=1), out=nearest)
        return nearest


def _components(z: ndarray) -> ndarray:
    return np.linalg.svd(z[:: len(z) // 500 + 1], full_matrices=False)[2][:COMPONENTS].T


def _cells(z: ndarray, halvings: int) -> list[ndarray]:
    if not halvings or len(z) < 2 * max(CELL_ROWS, ROWS_A_COLUMN * z.shape[1]):
        return [z]
    along = z @ np.linalg.eigh(np.atleast_2d(np.cov(z.T)))[1][:, -1]
    return [cell for half in np.array_split(z[np.argsort(along)], 2) for cell in _cells(half, halvings - 1)]


def _bounds(z: ndarray) -> tuple[ndarray, ndarray]:
    rows, columns = z.shape
    covariance = np.atleast_2d(np.cov(z.T)) + THINNEST**2 * np.eye(columns)
    precision = np.linalg.inv(covariance)
    unexplained = (rows - 1) / max(rows - columns, 1e-9) / (precision.diagonal() * covariance.diagonal())
    directions = np.hstack([np.eye(columns), precision / precision.diagonal() * (unexplained < DETERMINED**2)])
    along = z @ directions
    low, high = along.min(axis=0), along.max(axis=0)
    half = np.maximum((high - low) / 2 * np.repeat([MARGIN, 1], columns), THINNEST)
    return directions / half, (high + low) / 2 / half
