"""The wolves search a fitted model for its best inputs."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy import ndarray

from ...core.search.base import SearchSpec
from ...core.search.gwo import GreyWolf
from ...core.search.loop import search
from ...core.streams import stream
from ...data.time.series import NamedArrays
from ...messages.errors import UserError
from ..model import Model, TargetModel
from .region import Region

RESTARTS = 4
WIDE = SearchSpec(population=60, iterations=15)
CLOSE = SearchSpec(population=40, iterations=10)
CLOSE_RADII = (0.5, 0.15, 0.04)  # GWO is drawn to the origin, so each closer search puts the best point there
DISTINCT = 0.15  # of some input's range
INFEASIBLE = 1e200  # any point that keeps the rules beats any that does not


@dataclass
class InputSearch:
    """A point has a coordinate in [-1, 1] for each numeric input, and then for each category."""

    model: Model
    target: TargetModel
    direction: int  # 1 to maximise, -1 to minimise
    region: Region
    within_domain: bool  # whether to stay where the training rows are
    tried: list[tuple[ndarray, ndarray]] = field(default_factory=list)  # repaired points, and their fitness

    def best(self, count: int) -> NamedArrays:
        """At most `count` points that differ clearly, best first."""
        size = len(self.region.names) + len(self.region.choices)
        for restart in range(RESTARTS):
            rng = stream(self.model.seed, "optimise", restart)
            point = self._search(np.zeros(size), 1.0, WIDE, rng)
            for radius in CLOSE_RADII:
                point = self._search(point, radius, CLOSE, rng)
        points, fitness = (np.concatenate(parts) for parts in zip(*self.tried, strict=True))
        if fitness.min() >= INFEASIBLE:
            raise UserError(
                "optimise.none_supported" if self.within_domain and self.target.domain else "optimise.none_found"
            )
        points = points[np.argsort(fitness, kind="stable")[: (fitness < INFEASIBLE).sum()]]
        picked: list[ndarray] = []
        while len(points) and len(picked) < count:
            picked.append(points[0])
            points = points[abs(points - points[0]).max(axis=1) >= 2 * DISTINCT]
        return self._frame(np.array(picked))

    def _search(self, centre: ndarray, radius: float, spec: SearchSpec, rng: np.random.Generator) -> ndarray:
        start = len(self.tried)
        scale = radius / spec.bound * 1.1  # a little past the ends, where optima often lie
        pack = rng.uniform(-spec.bound, spec.bound, (spec.population, len(centre)))
        pack[0] = 0
        search(GreyWolf, lambda positions: self._fitness(centre + scale * positions), pack, spec, rng)
        points, fitness = (np.concatenate(parts) for parts in zip(*self.tried[start:], strict=True))
        return points[fitness.argmin()]

    def _fitness(self, points: ndarray) -> ndarray:
        region = self.region
        rows = np.arange(len(points))
        frame = self._frame(points)
        parts = self.model.targets
        predicted = [part.predict(frame, rows) if self._matters(part) else np.zeros(len(rows)) for part in parts]
        numbers = np.column_stack([*(frame[name] for name in region.names), *predicted])
        spans = region.high - region.low
        scales = self._spreads
        breach = region.breach(numbers, np.append(np.where(spans > 0, spans, 1), scales))
        if self.within_domain and self.target.domain:
            breach += np.maximum(self.target.domain.distance(self.target.schema.encode(frame, rows)) - 1, 0)
        own = next(number for number, part in enumerate(parts) if part is self.target)
        value = -self.direction * predicted[own]
        fitness = np.where(breach > 0, INFEASIBLE * (2 + breach), value)
        self.tried.append((self._points(frame), fitness))
        return fitness

    @cached_property
    def _spreads(self) -> list[float]:
        """Roughly each target's, to put the rules on one scale."""
        size = len(self.region.names) + len(self.region.choices)
        frame = self._frame(np.random.default_rng(0).uniform(-1, 1, (50, size)))
        return [float(np.ptp(part.predict(frame, np.arange(50)))) or 1.0 for part in self.model.targets]

    def _matters(self, part: TargetModel) -> bool:
        column = len(self.region.names) + [each.target for each in self.model.targets].index(part.target)
        return part is self.target or any(rule.factors[column] for rule in self.region.rules)

    def _frame(self, points: ndarray) -> NamedArrays:
        region = self.region
        shares = (points.clip(-1, 1) + 1) / 2
        count = len(region.names)
        frame = dict(
            zip(
                region.names,
                region.repaired(region.low + shares[:, :count] * (region.high - region.low)).T,
                strict=True,
            )
        )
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
