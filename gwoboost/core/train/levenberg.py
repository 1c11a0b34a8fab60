"""Levenberg-Marquardt (Hagan & Menhaj 1994) and its Bayesian regularisation (Foresee & Hagan 1997)."""

from itertools import count

import numpy as np
from numpy import ndarray

from .curvature import curvature
from .loss import Loss, penalised
from .spec import BPSpec, Epochs

MIN_GRADIENT, MIN_DAMPING, MAX_DAMPING = 1e-7, 1e-20, 1e10
FREE_EPOCHS = 5  # br infers no decay before this: from an unfitted start it would shrink every weight to zero


class LevenbergMarquardt:
    def __init__(self, loss: Loss, spec: BPSpec) -> None:
        self.loss = loss
        self.spec = spec
        self.system = curvature(loss)

    def __call__(self, weights: ndarray, rng: np.random.Generator) -> Epochs:
        # It descends β·error + α·‖w‖². Plain lm holds β at 1 and α at the weight decay.
        loss = self.loss
        system = self.system
        bayesian = self.spec.trainer == "br"
        error = loss(weights)
        mu = 0.005 if bayesian else 0.001
        alpha = self.spec.fixed_decay
        beta = 1.0
        for epoch in count():
            yield weights, error
            system.update()
            inferring = bayesian and epoch >= FREE_EPOCHS
            gamma = system.effective_weights(alpha / beta or mu) if inferring else None
            if gamma:
                alpha, beta = self._evidence(gamma, weights, error)
            decay = alpha / beta
            if not decay and 2 * float(np.linalg.norm(system.slope())) <= MIN_GRADIENT * loss.count:
                return
            cost = penalised(error, decay, weights)
            while True:
                step = system.step(weights, mu / beta, decay)
                if step is not None:
                    trial = weights + step
                    error = loss(trial)
                    if penalised(error, decay, trial) < cost:
                        break
                mu *= 10
                if mu > MAX_DAMPING:
                    return
            weights = trial
            mu = max(mu / 10, MIN_DAMPING)

    def _evidence(self, gamma: float, weights: ndarray, error: float) -> tuple[float, float]:
        """α and β given γ effective weights. A weight decay that the user set adds to the inferred one."""
        norm = float(np.dot(weights, weights))
        spare = self.loss.count - gamma
        alpha = gamma / (2 * norm) if gamma > 0 and norm > 0 else 1.0
        beta = spare / (2 * error) if spare > 0 and error > 0 else 1.0
        return alpha + self.spec.fixed_decay * beta, beta
