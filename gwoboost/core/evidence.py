"""How much each input matters, by automatic relevance determination (MacKay 1994; Rasmussen & Williams 2006).

The relevances maximise the evidence of a Gaussian process. They scale a network's inputs, and it predicts nothing.
"""

from typing import NamedTuple

import numpy as np
from numpy import ndarray
lazy from scipy.linalg import lapack
lazy from scipy.optimize import minimize

MOST_STEPS = 20
PRIOR_SD = 1.2  # of a log relevance, about their mean
UNLIKELY = 1e10  # finite, so that a line search can step back from it
LOG_NOISE = (-9.0, 3.0)  # as a share of the signal's variance


def relevances(x: ndarray, y: ndarray) -> ndarray:
    """Of a few rows of standardised inputs."""
    rows = np.unique(x, axis=0, return_index=True)[1]  # a twin would explain itself
    table = np.column_stack([x, y])[rows]
    x, y = table[:, :-1], table[:, -1]
    inputs = x.shape[1]
    if inputs < 2 or not np.ptp(y):
        return np.ones(inputs)
    y[:] = (y - y.mean()) / y.std()
    start = np.r_[np.full(inputs, -1 - np.log(inputs) / 2), -2.0]
    bounds = [(-12.0, 3.0)] * inputs + [LOG_NOISE]
    found = minimize(cost, start, (x, y), "L-BFGS-B", jac=True, bounds=bounds, options={"maxfun": MOST_STEPS})
    return np.exp(found.x[:-1])


def cost(logs: ndarray, x: ndarray, y: ndarray) -> tuple[float, ndarray]:
    """The negative log posterior and its gradient. `logs` holds the log relevances, and then the log noise."""
    noise = np.exp(logs[-1])
    value, by_relevance, by_kernel, _ = likelihood(x * np.exp(logs[:-1]), y, noise * np.eye(len(y)))
    spread = (logs[:-1] - logs[:-1].mean()) / PRIOR_SD
    return value + spread @ spread / 2, np.append(by_relevance + spread / PRIOR_SD, noise * by_kernel.trace())


class Likelihood(NamedTuple):
    """The negative log evidence, and its gradients."""

    value: float
    by_scale: ndarray  # by the logarithm of each input's scale
    by_kernel: ndarray  # by the kernel's entries
    by_signal: float  # by the logarithm of the signal variance; 0 unless that is at its least


def likelihood(scaled: ndarray, y: ndarray, rest: ndarray, least_signal: float = 0.0) -> Likelihood:
    """Of a Matérn kernel plus `rest`, at the best signal variance that is no less than `least_signal`."""
    rows = len(y)
    distance = _distances(scaled)
    factor, failed = lapack.dpotrf(_of_distance(distance.copy()) + rest, lower=1)
    if failed or not y.any():
        return Likelihood(UNLIKELY, np.zeros(scaled.shape[1]), np.zeros_like(rest), 0.0)
    lower, _ = lapack.dpotri(factor, lower=1)
    inverse = lower + np.tril(lower, -1).T
    solved = inverse @ y
    squares = max(solved @ y, rows * least_signal)  # rows × the signal variance
    by_signal = rows / 2 * (1 - solved @ y / squares)
    value = rows / 2 * np.log(squares) - by_signal + np.log(factor.diagonal()).sum()
    by_kernel = (inverse - rows / squares * np.outer(solved, solved)) / 2
    by_square = by_kernel * (1 + distance) * np.exp(-distance) * (-5 / 6)  # of each pair's distance, in scaled inputs
    by_scale = 4 * (by_square.sum(axis=1) @ scaled**2 - (scaled * (by_square @ scaled)).sum(axis=0))
    return Likelihood(float(value), by_scale, by_kernel, by_signal)


def matern(x: ndarray) -> ndarray:
    """The Matérn 5/2 kernel between the rows."""
    return _of_distance(_distances(x))


def _distances(x: ndarray) -> ndarray:
    """Times √5."""
    squares = 5 * np.einsum("ij,ij->i", x, x)
    found = np.dot(x, -10 * x.T)
    found += squares
    found += squares[:, None]
    return np.sqrt(np.abs(found, out=found), out=found)


def _of_distance(distance: ndarray) -> ndarray:
    """It overwrites its argument."""
    kernel = distance / 3
    kernel += 1
    kernel *= distance
    kernel += 1
    kernel *= np.exp(np.negative(distance, out=distance), out=distance)
    return kernel
