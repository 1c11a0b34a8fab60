"""A search space decodes a position and scores it."""

import math
from abc import ABC, abstractmethod
from collections.abc import Hashable
from dataclasses import dataclass
from itertools import cycle, islice
from typing import Any, ClassVar, Self

import numpy as np
from numpy import ndarray

from ...core.search.base import SearchSpec
from ...core.train.spec import BPSpec
from ...messages.errors import UserError
from ..problem import Problem
from ..settings import Method, Settings

SKEWED = 0.5
TURNS = 30  # leaders picked for an ensemble, which takes them in turn


@dataclass(frozen=True)
class NetworkPlan:
    """How to make one network."""

    design: BPSpec
    start: ndarray | None = None  # None is the design's own random start
    relevance: ndarray | None = None  # a factor for each encoded input


@dataclass(frozen=True)
class Score:
    fitness: float
    epochs: int = 0
    fits: int = 1
    errors: ndarray | None = None  # on rows that were not fitted, if the space picks leaders by them


class Objective(ABC):
    """What an optimiser needs of anything that it searches. Workers get a copy, and call `score`."""

    spec: SearchSpec
    anchors: ClassVar[int] = 0  # how many of the first pack every optimiser must start with

    @abstractmethod
    def first_pack(self, rng: np.random.Generator) -> ndarray: ...

    @abstractmethod
    def score(self, positions: ndarray) -> list[Score]: ...

    @abstractmethod
    def facts(self) -> dict[str, Any]:
        """How positions are scored on these rows, for the record of the run."""

    @property
    def slow(self) -> bool:
        """Whether one position is work enough for a task of its own."""
        return False

    def identity(self, position: ndarray) -> Hashable | None:
        """Positions with the same identity are scored once. None if every position is its own."""
        return None

    def leaders(self, positions: ndarray, scores: list[Score]) -> ndarray:
        """From the positions whose scores have errors, those for an ensemble's learners."""
        return np.empty((0, 0))


class Space(Objective):
    """An objective whose positions stand for networks."""

    name: ClassVar[str]
    genes: ClassVar[tuple[str, ...]]  # what search.over may list
    bounded: ClassVar[bool] = False  # whether search.bound limits anything; otherwise it is only a scale
    equal_votes: ClassVar[bool] = False  # whether the leaders' turns stand in for AdaBoost's votes
    holds_weights: ClassVar[bool] = True  # so that a position remembers the rows that it was found on

    @classmethod
    @abstractmethod
    def on(cls, problem: Problem, settings: Settings) -> Self: ...

    @abstractmethod
    def decode(self, position: ndarray) -> NetworkPlan: ...

    @classmethod
    @abstractmethod
    def meaning(cls, settings: Settings) -> dict[str, str]:
        """The settings without which a saved position would stand for another network."""

    @classmethod
    def check(cls, settings: Settings, method: Method) -> None:
        """Refuse settings that this space cannot search."""
        if method.ensemble and settings.boost.members:
            raise unlike_members(method)

    def learners(self, best: ndarray, leaders: ndarray, count: int) -> list[NetworkPlan]:
        """A plan for each of an ensemble's learners."""
        return [self.decode(position) for position in islice(cycle(leaders), count)]


def unlike_members(method: Method) -> UserError:
    return UserError("fit.unlike_members", optimiser=method.optimiser, ensemble=method.ensemble, method=str(method))


def log_helps(y: ndarray) -> bool:
    """Whether the target has a long right tail that its logarithm lacks."""

    def skew(values: ndarray) -> float:
        return float(np.mean((values - values.mean()) ** 3) / (values.std() ** 3 or 1))

    return bool(y.min() > 0 and skew(y) > max(SKEWED, abs(skew(np.log(y)))))


def mean_square(errors: ndarray) -> ndarray:
    return (errors**2).mean(axis=-1)


def cautious_mse(errors: ndarray, reference: ndarray, caution: float) -> ndarray:
    """The MSE of each row of `errors`, plus `caution` standard errors of its difference from the reference's.

    Without that term, the best of many candidates on a small table is mostly the luckiest.
    """
    with np.errstate(all="ignore"):
        doubt = (errors**2 - reference**2).std(axis=-1) / math.sqrt(errors.shape[-1])
        return mean_square(errors) + caution * np.nan_to_num(doubt)


def pick_leaders(errors: ndarray, reference: ndarray, caution: float, most: int) -> list[int]:
    """Caruana et al. 2004: each turn goes to the candidate that most lowers the cautious MSE of the mean so far.

    `errors` is (candidates, held rows), and no candidate gets over `most` turns.
    """
    errors = np.nan_to_num(errors, nan=1e50, posinf=1e50, neginf=1e50).clip(-1e50, 1e50)
    turns: list[int] = []
    total = np.zeros(errors.shape[1])
    for turn in range(min(TURNS, most * len(errors))):
        scores = cautious_mse((total + errors) / (turn + 1), reference, caution)
        scores[np.bincount(turns, minlength=len(errors)) >= most] = np.inf
        turns.append(int(scores.argmin()))
        total += errors[turns[-1]]
    return turns
