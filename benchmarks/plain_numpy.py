"""The speed baseline: the classic recipe in plain float64 NumPy, in one process, as a careful user would port it.

    python benchmarks/plain_numpy.py TABLE.csv

The table has a header row, numbers only, and the target last. Prints test errors and the search's epochs as JSON.
"""

import argparse
import json
from collections.abc import Callable

import numpy as np
from numpy import ndarray
from numpy.random import Generator

HIDDEN, BOUND, LEARNERS = 12, 1.5, 15
work = {"epochs": 0}


def forward(w: ndarray, x: ndarray) -> tuple[ndarray, ndarray]:
    """Predictions and hidden activations; x carries a last column of ones."""
    cut = HIDDEN * x.shape[1]
    z = np.tanh(x @ w[:cut].reshape(HIDDEN, -1).T)
    return z @ w[cut:-1] + w[-1], z


def mse(w: ndarray, x: ndarray, y: ndarray) -> float:
    return np.mean((forward(w, x)[0] - y) ** 2)


def train(w: ndarray, x: ndarray, y: ndarray, order: ndarray, epochs: int) -> ndarray:
    """Levenberg-Marquardt; the first 15% of `order` decides when to stop."""
    held, fitted = np.split(order, [round(0.15 * len(y))])
    xv, yv, x, y = x[held], y[held], x[fitted], y[fitted]
    n, mu, fails = len(y), 1e-3, 0
    best, best_error, error = w, mse(w, xv, yv), mse(w, x, y)
    for _ in range(epochs):
        out, z = forward(w, x)
        slope = (1 - z**2) * w[-HIDDEN - 1 : -1]
        jac = np.hstack([(slope[:, :, None] * x[:, None, :]).reshape(n, -1), z, np.ones((n, 1))])
        a, c = jac.T @ jac / n, jac.T @ (y - out) / n
        while mu <= 1e10:
            trial = w + np.linalg.solve(a + mu * np.eye(len(w)), c)
            trial_error = mse(trial, x, y)
            if trial_error < error:
                break
            mu *= 10
        else:
            break
        w, error, mu = trial, trial_error, max(mu / 10, 1e-12)
        work["epochs"] += 1
        held_error = mse(w, xv, yv)
        if held_error < best_error:
            best, best_error, fails = w, held_error, 0
        else:
            fails += 1
        if fails == 6 or error <= 1e-5:
            break
    return best


def grey_wolf(
    fitness: Callable[[ndarray], float], size: int, population: int, iterations: int, rng: Generator
) -> ndarray:
    pack = rng.uniform(-BOUND, BOUND, (population, size))
    leaders, scores = np.empty((0, size)), np.empty(0)
    for t in range(iterations + 1):
        scores = np.r_[scores, [fitness(w) for w in pack]]
        top = np.argsort(scores)[:3]
        leaders, scores = np.r_[leaders, pack][top], scores[top]
        a = 2 - 2 * t / iterations
        r1, r2 = rng.random((2, 3, population, size))
        pulls = leaders[:, None] - a * (2 * r1 - 1) * np.abs(2 * r2 * leaders[:, None] - pack)
        pack = np.clip(pulls.mean(axis=0), -BOUND, BOUND)
    return leaders[0]


def adaboost(start: ndarray, x: ndarray, y: ndarray, x_new: ndarray, rng: Generator) -> ndarray:
    """AdaBoost.R2 with the linear loss; returns the weighted median on x_new."""
    n = len(y)
    weights, votes, outputs = np.full(n, 1 / n), [], []
    for _ in range(LEARNERS):
        rows = rng.choice(n, n, p=weights)
        w = train(start, x[rows], y[rows], rng.permutation(n), 100)
        loss = np.abs(forward(w, x)[0] - y)
        loss /= loss.max()
        rate = weights @ loss
        if rate >= 0.5:
            continue
        beta = rate / (1 - rate)
        votes.append(-np.log(beta))
        outputs.append(forward(w, x_new)[0])
        weights *= beta ** (1 - loss)
        weights /= weights.sum()
    outputs = np.array(outputs)
    order = np.argsort(outputs, axis=0)
    middle = (np.cumsum(np.array(votes)[order], axis=0) >= sum(votes) / 2).argmax(axis=0)
    return np.take_along_axis(outputs, order, axis=0)[middle, np.arange(len(x_new))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--population", type=int, default=30)
    parser.add_argument("--iterations", type=int, default=50)
    args = parser.parse_args()
    rng = np.random.default_rng(args.seed)

    table = rng.permutation(np.loadtxt(args.table, delimiter=",", skiprows=1))
    n = round(0.8 * len(table))
    table = table[:, np.ptp(table[:n], axis=0) > 0]
    half_range = np.ptp(table[:n], axis=0) / 2
    scaled = (table - table[:n].min(axis=0)) / half_range - 1
    x, x_test = np.split(np.c_[scaled[:, :-1], np.ones(len(table))], [n])
    y, y_test = np.split(scaled[:, -1], [n])

    size, order = HIDDEN * (x.shape[1] + 1) + 1, rng.permutation(n)
    alpha = grey_wolf(lambda w: mse(train(w, x, y, order, 30), x, y), size, args.population, args.iterations, rng)
    epochs = work["epochs"]
    predictions = {
        "bp": forward(train(rng.uniform(-1, 1, size), x, y, order, 100), x_test)[0],
        "gwo-bp": forward(train(alpha, x, y, order, 100), x_test)[0],
        "gwo-bp-adaboost": adaboost(alpha, x, y, x_test, rng),
    }
    rmse = {k: np.sqrt(np.mean((p - y_test) ** 2)) * half_range[-1] for k, p in predictions.items()}
    print(json.dumps({"test_rmse": rmse, "epochs": epochs}))


if __name__ == "__main__":
    main()
