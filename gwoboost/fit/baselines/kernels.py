"""Support vector regression and the Gaussian process."""

from itertools import product
from typing import Any

import numpy as np
from numpy import ndarray
lazy from scipy.optimize import minimize
lazy from sklearn import svm
lazy from sklearn.gaussian_process import GaussianProcessRegressor
lazy from sklearn.gaussian_process.kernels import DotProduct, Matern
lazy from sklearn.metrics.pairwise import rbf_kernel

from ...core.evidence import LOG_NOISE, likelihood
from .base import Baseline, Grid, Holdout

SVR_STEPS_A_ROW = 300  # a large C on noisy rows would otherwise take minutes
TUNING_TOLERANCE = 0.01
KERNEL_ROWS = 400  # the most that a process's kernel is fitted to
SCALED_INPUTS = 20  # the most that get a length scale each
LOG_RELEVANCE, LOG_SLOPE = (-10.0, 4.0), (-16.0, 8.0)
LEAST_NOISE = 1e-11  # of the kernel's diagonal, which keeps it positive definite
NOISE_FLOOR = 1e-7  # of the target's variance; with less, a process follows the rounding of a precise table
GAIN_TOLERANCE = 1e-6  # the search ends when a step gains less than this share of the likelihood


def _svr(x: ndarray, y: ndarray, state: int, cost: float, gamma: float, epsilon: float) -> Any:
    return svm.SVR(C=cost, gamma=gamma, epsilon=epsilon, max_iter=SVR_STEPS_A_ROW * len(y)).fit(x, y)


def _svr_errors(rows: Holdout, state: int, cost: list[float], gamma: list[float], epsilon: list[float]) -> list[float]:
    """With one kernel matrix for each γ, and a looser tolerance. Fewer steps too would penalise a large C."""
    kernels = [(rbf_kernel(rows.x, gamma=each), rbf_kernel(rows.held_x, rows.x, each)) for each in gamma]
    limits = {"tol": TUNING_TOLERANCE, "max_iter": SVR_STEPS_A_ROW * len(rows.y)}
    return [
        rows.error(svm.SVR(kernel="precomputed", C=c, epsilon=tube, **limits).fit(fitted, rows.y).predict(held))
        for c, (fitted, held), tube in product(cost, kernels, epsilon)
    ]


def _svr_grid(rows: int, inputs: int) -> Grid:
    costs = [cost for cost in (1, 10, 100, 1000) if cost == 1 or cost * rows <= 500_000]
    gammas = [float(f"{share / inputs:.2g}") for share in (0.001, 0.01, 0.1, 1, 3)]
    return {"cost": costs, "gamma": gammas, "epsilon": [0.01, 0.1]}


def _process(x: ndarray, y: ndarray, state: int, scales: int) -> Any:
    """A Matérn 5/2 kernel, a linear one and noise, fitted by their marginal likelihood."""
    inputs = x.shape[1]
    rows = np.random.default_rng(state).permutation(len(y))[:KERNEL_ROWS]
    start = np.log([*[inputs**-0.5] * scales, 0.1, 0.1 / inputs])
    bounds = [LOG_RELEVANCE] * scales + [(np.log(LEAST_NOISE), LOG_NOISE[1]), LOG_SLOPE]
    sample = x[rows], y[rows], x[rows] @ x[rows].T
    found = minimize(_cost, start, sample, "L-BFGS-B", jac=True, bounds=bounds, options={"ftol": GAIN_TOLERANCE})
    *relevances, noise, slope = np.exp(found.x)
    kernel = Matern(1 / np.array(relevances), nu=2.5) + slope * DotProduct(0)
    noise = max(noise, LEAST_NOISE * (1 + slope * inputs))
    return GaussianProcessRegressor(kernel, alpha=noise, optimizer=None).fit(x, y)


def _cost(logs: ndarray, x: ndarray, y: ndarray, products: ndarray) -> tuple[float, ndarray]:
    """scikit-learn's own gradient needs an array of rows × rows × inputs, and takes ten times as long."""
    *relevances, noise, slope = np.exp(logs)
    rest = noise * np.eye(len(y)) + slope * products
    value, by_relevance, by_kernel, by_signal = likelihood(x * relevances, y, rest, least_signal=NOISE_FLOOR / noise)
    by_relevance = by_relevance if len(relevances) > 1 else by_relevance.sum()
    by_noise = noise * by_kernel.trace() - by_signal
    return value, np.r_[by_relevance, by_noise, slope * np.vdot(by_kernel, products)]


def _process_grid(rows: int, inputs: int) -> Grid:
    return {"scales": [1, inputs] if 1 < inputs <= SCALED_INPUTS else [1]}


SVR = Baseline(
    name="svr",
    fit_with=_svr,
    grid=_svr_grid,
    score_grid=_svr_errors,
    max_rows=50_000,
    max_cells=5_000_000,
    tuning_rows=600,
    library="sklearn.svm",
)
GAUSSIAN_PROCESS = Baseline(
    name="gaussian-process",
    fit_with=_process,
    grid=_process_grid,
    max_rows=10_000,
    max_cells=5_000_000,
    tuning_rows=200,
    library="sklearn.gaussian_process",
)
