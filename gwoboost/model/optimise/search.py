"""The wolves search a fitted model for its best inputs."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress

import numpy as np
from numpy import ndarray

from ...core.search.base import SearchSpec
from ...core.search.gwo import GreyWolf
from ...core.search.loop import search
from ...core.streams import stream
from ...data.schema import Schema
from ...data.time.series import NamedArrays
from ...messages.errors import UserError
from ..domain import ApplicabilityDomain
from ..model import Model
from .region import Region

RESTARTS = 4
WIDE = SearchSpec(population=60, iterations=15)
CLOSE = SearchSpec(population=40, iterations=10)
CLOSE_RADII = (0.5, 0.15, 0.04)  # GWO is drawn to the origin, so each closer search puts the best point there
DISTINCT = 0.15  # of some input's range
INFEASIBLE = 1e200  # any point that keeps the rules beats any that does not


Cost = Callable[[ndarray], ndarray]
"""From the goals' values, as (points, goals), to what the wolves minimise."""


@dataclass
class InputSearch:
    """A point has a coordinate in [-1, 1] for each numeric input, and then for each category."""

    model: Model
    goals: ndarray  # to minimise: each has a factor for every numeric input and then for every target
    region: Region
    within_domain: bool  # whether to stay where the training rows are
    tried: list[tuple[ndarray, ndarray, ndarray]] = field(default_factory=list)  # repaired points, values, breaches

    def best(self, count: int) -> NamedArrays:
        """For one goal: at most `count` points that differ clearly, best first."""
        self.explore(lambda values: values[:, 0], RESTARTS)
        points, values = self.feasible()
        points = points[np.argsort(values[:, 0], kind="stable")]
        picked: list[ndarray] = []
        while len(points) and len(picked) < count:
            picked.append(points[0])
            points = points[abs(points - points[0]).max(axis=1) >= 2 * DISTINCT]
        return self.frame(np.array(picked))

    def explore(self, cost: Cost, restarts: int) -> None:
        for _ in range(restarts):
            point = self._search(cost, np.zeros(self._size), 1.0, WIDE)
            self.refine(cost, point, CLOSE_RADII)

    def refine(self, cost: Cost, point: ndarray, radii: tuple[float, ...]) -> None:
        for radius in radii:
            point = self._search(cost, point, radius, CLOSE)

    def feasible(self) -> tuple[ndarray, ndarray]:
        """Every point so far that keeps the rules, and its goals' values."""
        points, values, breaches = map(np.concatenate, zip(*self.tried, strict=True))
        if breaches.all():
            raise UserError("optimise.none_supported" if self._domains else "optimise.none_found")
        return points[breaches == 0], values[breaches == 0]

    def _search(self, cost: Cost, centre: ndarray, radius: float, spec: SearchSpec) -> ndarray:
        rng = stream(self.model.seed, "optimise", len(self.tried))
        scale = radius / spec.bound * 1.1  # a little past the ends, where optima often lie
        pack = rng.uniform(-spec.bound, spec.bound, (spec.population, len(centre)))
        pack[0] = 0

        def fitness(positions: ndarray) -> ndarray:
            values, breach = self._try(centre + scale * positions)
            return np.where(breach > 0, INFEASIBLE * (2 + breach), cost(values))

        best = centre + scale * search(GreyWolf, fitness, pack, spec, rng).position
        return self._points(self.frame(best[None]))[0]

    def _try(self, points: ndarray) -> tuple[ndarray, ndarray]:
        region = self.region
        rows = np.arange(len(points))
        frame = self.frame(points)
        parts = zip(self.model.targets, self._needed, strict=True)
        predicted = [part.predict(frame, rows) if needed else np.zeros(len(rows)) for part, needed in parts]
        numbers = np.column_stack([*(frame[name] for name in region.names), *predicted])
        spans = region.high - region.low
        breach = region.breach(numbers, np.append(np.where(spans > 0, spans, 1), self._spreads))
        for schema, domain in self._domains:
            breach += np.maximum(domain.distance(schema.encode(frame, rows)) - 1, 0)
        values = numbers @ self.goals.T
        self.tried.append((self._points(frame), values, breach))
        return values, breach

    @property
    def _size(self) -> int:
        return len(self.region.names) + len(self.region.choices)

    @cached_property
    def _spreads(self) -> list[float]:
        """Roughly each target's, to put the rules on one scale."""
        frame = self.frame(np.random.default_rng(0).uniform(-1, 1, (50, self._size)))
        return [float(np.ptp(part.predict(frame, np.arange(50)))) or 1.0 for part in self.model.targets]

    @cached_property
    def _needed(self) -> ndarray:
        """Whether a goal or a rule names each target."""
        factors = np.array([*self.goals, *(rule.factors for rule in self.region.rules)])
        return np.count_nonzero(factors[:, len(self.region.names) :], axis=0) > 0

    @cached_property
    def _domains(self) -> list[tuple[Schema, ApplicabilityDomain]]:
        """Of the targets that are needed, or else of them all."""
        parts = list(compress(self.model.targets, self._needed)) or self.model.targets
        return [(part.schema, part.domain) for part in parts if part.domain and self.within_domain]

    def frame(self, points: ndarray) -> NamedArrays:
        region = self.region
        shares = (points.clip(-1, 1) + 1) / 2
        count = len(region.names)
        numbers = region.repaired(region.low + shares[:, :count] * (region.high - region.low))
        frame = dict(zip(region.names, numbers.T, strict=True))
        for (name, values), share in zip(region.choices.items(), shares[:, count:].T, strict=True):
            frame[name] = np.array(values, object)[np.minimum(share * len(values), len(values) - 1).astype(int)]
        return frame

    def _points(self, frame: NamedArrays) -> ndarray:
        region = self.region
        ends = zip(region.names, region.low, region.high, strict=True)
        shares = [(frame[name] - low) / (high - low or 1) for name, low, high in ends]
        for name, values in region.choices.items():
            shares.append((np.array([values.index(value) for value in frame[name]]) + 0.5) / len(values))
        return 2 * np.column_stack(shares) - 1
