"""An optimiser's choice of inputs."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ..core.search.base import Optimiser, RandomSampling
from ..core.streams import stream
from ..runtime.pools import Pool
from .problem import Problem
from .searching import run_search
from .spaces.subsets import RandomSubsets, Subsets


@dataclass(frozen=True)
class Selection:
    kept: tuple[int, ...]  # the inputs' numbers
    facts: dict[str, Any]


def select_inputs(
    problem: Problem,
    slices: list[slice],
    required: int,
    kind: type[Optimiser],
    pool: Pool,
    report: Callable[[int, int], None],
) -> Selection:
    """`slices` gives each input's columns, and the first `required` inputs are always kept."""
    subsets = Subsets.on(problem, slices, required)
    searched = run_search(
        subsets, RandomSubsets if kind is RandomSampling else kind, stream(problem.seed, "selection"), pool, report
    )
    return Selection(tuple(subsets.kept(searched.position).tolist()), searched.facts)
