"""AdaBoost.R2 (Drucker 1997) and AdaBoost.RT (Solomatine & Shrestha 2004)."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, Literal

import numpy as np
from annotated_types import Ge, Gt, Le, MinLen
from numpy import ndarray

lazy from ..stored.trials import Round

MIN_ERROR_RATE = 1e-10
INDEPENDENT_BATCH = 8  # learners whose rows are held in memory at once


@dataclass(frozen=True)
class BoostSpec:
    rule: Literal["r2", "rt"] = "r2"
    learners: Annotated[int, Ge(1), Le(1000)] | Literal["auto"] = 15
    loss: Literal["linear", "square", "exponential"] = "linear"
    combine: Literal["median", "mean"] = "median"
    threshold: Annotated[float, Gt(0)] = 0.1
    power: Annotated[float, Gt(0), Le(10)] = 2.0
    rate: Annotated[float, Gt(0), Le(2)] = 1.0
    together: Annotated[int, Ge(1), Le(1000)] = 1  # learners that train on the same weights, and so can do so at once
    sampling: Literal["resample", "weights"] = "resample"
    members: Annotated[tuple[dict[str, Any], ...], MinLen(1)] | None = None


def reweigh(spec: BoostSpec, weights: ndarray, y: ndarray, predicted: ndarray) -> tuple[float, float, ndarray]:
    """One round's error rate and vote, and the next distribution over rows."""
    error = abs(predicted - y)
    if spec.rule == "rt":
        # The floor keeps a target of zero from being a miss whatever is predicted.
        loss = (error > spec.threshold * np.maximum(abs(y), 0.01 * abs(y).mean())).astype(float)
    else:
        loss = np.minimum(error / (error[weights > 0].max() or 1), 1)
        loss = {"linear": loss, "square": loss**2, "exponential": 1 - np.exp(-loss)}[spec.loss]
    rate = min(float(weights @ loss), 1.0)
    if spec.rule == "rt":
        beta = max(rate, MIN_ERROR_RATE) ** spec.power
    elif 0 < rate < 0.5:
        beta = rate / (1 - rate)
    else:  # Drucker stops at 0.5; we give that learner no vote and go on
        return rate, float(rate == 0), weights
    weights = weights * beta ** (spec.rate * (1 - loss))
    return rate, spec.rate * math.log(1 / beta), weights / weights.sum()


def boost(
    learn: Callable[[range, ndarray], list[ndarray]], y: ndarray, learners: int, spec: BoostSpec, adaptive: bool
) -> list[Round]:
    """`learn(numbers, weights)` trains those learners and returns each one's predictions of `y`.

    Without `adaptive`, the rows keep equal weights and the learners get equal votes.
    """
    weights = np.full(len(y), 1 / len(y))
    rounds = []
    step = spec.together if adaptive else max(spec.together, INDEPENDENT_BATCH)
    for first in range(0, learners, step):
        spread = {"largest_weight": float(weights.max()), "effective_rows": 1 / float(weights @ weights)}
        for predicted in learn(range(first, min(learners, first + step)), weights):
            rate, vote, following = reweigh(spec, weights, y, predicted)
            rounds.append(Round(error_rate=rate, vote=vote if adaptive else 1.0, **spread))
            if adaptive:
                weights = following
                if rate == 0:
                    return rounds
    return rounds


def combine(outputs: ndarray, votes: ndarray, how: str) -> ndarray:
    """The weighted mean or median of (learners, rows) outputs. If no learner has a vote, all count alike."""
    votes = votes if votes.any() else np.ones(len(votes))
    if how == "mean" or len(votes) == 1:
        return (votes / votes.sum()) @ outputs
    order = np.argsort(outputs, axis=0)
    middle = (np.cumsum(votes[order], axis=0) >= votes.sum() / 2).argmax(axis=0)
    rows = np.arange(outputs.shape[1])
    return outputs[order[middle, rows], rows]
