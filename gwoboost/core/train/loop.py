"""One loop owns stopping; a trainer only proposes the next weights."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy import ndarray

from ..network import Network
from .adam import Adam
from .descent import Descent
from .levenberg import LevenbergMarquardt
from .loss import Loss, TrainingRows, penalised
from .spec import BPSpec

TRAINERS: dict[str, Any] = {
    **dict.fromkeys(("lm", "br"), LevenbergMarquardt),
    **dict.fromkeys(("gd", "gdm", "gda", "gdx"), Descent),
    "adam": Adam,
}


@dataclass(frozen=True)
class Trained:
    weights: ndarray
    errors: ndarray  # (epochs + 1, 2): on the fitted rows and on the held rows (NaN without any)

    @property
    def epochs(self) -> int:
        return len(self.errors) - 1


class Training:
    """Trains a network on fixed rows from any number of starts, reusing its buffers."""

    def __init__(self, network: Network, spec: BPSpec, fitted: TrainingRows, held: TrainingRows) -> None:
        self.spec = spec
        self.dtype = fitted.x.dtype
        self.propose = TRAINERS[spec.trainer](Loss(network, fitted, spec.huber), spec)
        self.held_loss = Loss(network, held, spec.huber) if len(held) else None

    def __call__(self, start: ndarray, rng: np.random.Generator) -> Trained:
        spec = self.spec
        errors = []
        best = start.astype(self.dtype)
        lowest = math.inf
        fails = 0
        # These two do not descend the plain error, so without held rows their last weights are their best.
        keep_last = self.held_loss is None and spec.trainer in ("br", "adam")
        with np.errstate(all="ignore"):  # a step that overflows is rejected, or ends the training
            np.setbufsize(256)  # NumPy copies short broadcast rows through larger buffers; errstate restores it
            for weights, error in self.propose(best, rng):
                watched = self.held_loss(weights) if self.held_loss else penalised(error, spec.fixed_decay, weights)
                errors.append((error, watched if self.held_loss else math.nan))
                if not math.isfinite(error):
                    break
                if watched < lowest or keep_last:
                    best = weights
                    lowest = watched
                    fails = 0
                elif watched > lowest and self.held_loss:
                    fails += 1
                if error <= spec.goal or fails >= spec.patience or len(errors) > spec.epochs:
                    break
        return Trained(best.astype(float), np.array(errors))
