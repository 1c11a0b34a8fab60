"""From format 2 to format 3. Each function takes what a format-2 file holds, as plain data."""

import numpy as np

from .format1 import Plain

PSO_CONSTANTS = {"last_inertia": 0.4, "speed": 0.2}


def model(old: Plain) -> Plain:
    return old | {"targets": [_with_limits(target) for target in old["targets"]]}


def trial(old: Plain) -> Plain:
    for target in old["targets"]:
        target["decay_chosen"] = False
        for outcome in target["outcomes"].values():
            for part, metrics in outcome["metrics"].items():
                metrics["rpd"] = _rpd(metrics["r2"], target["sizes"][part])
        for search in target["searches"].values():
            search["constants"] = PSO_CONSTANTS if search["algorithm"] == "pso" else {}
    return model(old)


def _rpd(r2: float, rows: int) -> float:
    with np.errstate(divide="ignore", invalid="ignore"):
        return float(np.sqrt(np.divide(rows, (rows - 1) * (1 - r2))))


def _with_limits(target: Plain) -> Plain:
    """Predictions kept to the sign of the training targets."""
    return target | {"limits": {1: {"floor": 0.0}, -1: {"ceiling": 0.0}, 0: {}}[target.get("sign", 0)]}
