"""The classic search, assembled from other libraries. Run it in an environment of its own:

    python -m venv peers && peers/bin/pip install mealpy scikit-learn torch torch-levenberg-marquardt
    peers/bin/python benchmarks/peers.py data/boston.csv

Each peer runs 4 of the 51 populations, and its time is scaled to all 1,530 fits. Imports and boosting are left out,
which favours the peers. Compare with the search's seconds in the run.json of `gwoboost run` on the same table.
"""

import sys
import time
import warnings
from collections.abc import Callable

import numpy as np
from numpy import ndarray

HIDDEN, POPULATION, ITERATIONS, EPOCHS = 12, 30, 3, 30
Fitness = Callable[[ndarray], float]


def scikit_learn(x: ndarray, y: ndarray) -> Fitness:
    """It has no Levenberg-Marquardt, so it gets 30 L-BFGS iterations, which fit less closely."""
    from sklearn.neural_network import MLPRegressor

    network = MLPRegressor(hidden_layer_sizes=HIDDEN, activation="tanh", solver="lbfgs", max_iter=EPOCHS)
    network.set_params(warm_start=True).fit(x, y)

    def fitness(weights: ndarray) -> float:
        first, bias, second, last = np.split(weights.copy(), np.cumsum([x.shape[1] * HIDDEN, HIDDEN, HIDDEN]))
        network.coefs_, network.intercepts_ = [first.reshape(-1, HIDDEN), second[:, None]], [bias, last]
        return float(np.mean((network.fit(x, y).predict(x) - y) ** 2))

    return fitness


def torch_levenberg_marquardt(x: ndarray, y: ndarray) -> Fitness:
    """With our stopping rule: six epochs without improvement on 15% of the rows."""
    import torch
    import torch_levenberg_marquardt as tlm

    inputs, target, held = torch.tensor(x).float(), torch.tensor(y[:, None]).float(), round(0.15 * len(y))
    network = torch.nn.Sequential(torch.nn.Linear(x.shape[1], HIDDEN), torch.nn.Tanh(), torch.nn.Linear(HIDDEN, 1))

    def errors() -> torch.Tensor:
        with torch.no_grad():
            return (network(inputs) - target) ** 2

    def fitness(weights: ndarray) -> float:
        torch.nn.utils.vector_to_parameters(torch.tensor(weights).float(), network.parameters())
        module = tlm.training.LevenbergMarquardtModule(network, tlm.loss.MSELoss(), learning_rate=1.0)
        best, fails = errors(), 0
        for _ in range(EPOCHS):
            module.training_step(inputs[held:], target[held:])
            now = errors()
            best, fails = (now, 0) if now[:held].mean() < best[:held].mean() else (best, fails + 1)
            if fails == 6:
                break
        return float(best.mean())

    return fitness


if __name__ == "__main__":
    from mealpy import GWO, FloatVar

    warnings.simplefilter("ignore")
    table = np.random.default_rng(0).permutation(np.loadtxt(sys.argv[1], delimiter=",", skiprows=1))
    table = table[: round(0.8 * len(table))]
    table = 2 * (table - table.min(axis=0)) / np.ptp(table, axis=0) - 1
    bound = np.full(HIDDEN * (table.shape[1] + 1) + 1, 1.5)
    for peer in (scikit_learn, torch_levenberg_marquardt):
        problem = {"obj_func": peer(table[:, :-1], table[:, -1]), "bounds": FloatVar(-bound, bound), "log_to": None}
        problem["obj_func"](bound / 9)  # one-off costs
        began = time.perf_counter()
        GWO.OriginalGWO(epoch=ITERATIONS, pop_size=POPULATION).solve(problem, seed=0)
        print(f"mealpy with {peer.__name__}: {(time.perf_counter() - began) * 51 / (ITERATIONS + 1):.1f} s")
