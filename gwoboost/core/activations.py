"""The hidden units' activations, each declared once."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy import ndarray


@dataclass(frozen=True, kw_only=True)
class Activation:
    apply: Callable[[ndarray], object]  # in place
    slope: Callable[[ndarray, ndarray], object]  # from the unit's output, written into the second array
    matlab: str  # the formula, of a
    javascript: str
    aliases: tuple[str, ...] = ()
    active_reach: float | None = None  # it is nearly flat past ± this; None if it has no such region


def _logistic(a: ndarray) -> None:
    a *= 0.5  # through tanh, which cannot overflow
    np.tanh(a, out=a)
    a *= 0.5
    a += 0.5


def _elu(a: ndarray) -> None:
    below = np.minimum(a, 0)
    a -= below
    a += np.expm1(below, out=below)


ACTIVATIONS = {
    "tanh": Activation(
        apply=lambda a: np.tanh(a, out=a),
        slope=lambda z, out: np.subtract(1, np.square(z, out=out), out=out),
        matlab="tanh(a)",
        javascript="Math.tanh(a)",
        aliases=("tansig",),
        active_reach=2,
    ),
    "logistic": Activation(
        apply=_logistic,
        slope=lambda z, out: np.multiply(z, np.subtract(1, z, out=out), out=out),
        matlab="1 ./ (1 + exp(-a))",
        javascript="1 / (1 + Math.exp(-a))",
        aliases=("logsig", "sigmoid"),
        active_reach=4,
    ),
    "relu": Activation(
        apply=lambda a: np.maximum(a, np.zeros(a.shape, a.dtype), out=a),
        slope=lambda z, out: np.copyto(out, z > 0),
        matlab="max(a, 0)",
        javascript="Math.max(a, 0)",
        aliases=("poslin",),
    ),
    "elu": Activation(
        apply=_elu,
        slope=lambda z, out: np.minimum(np.add(z, 1, out=out), 1, out=out),
        matlab="max(a, 0) + exp(min(a, 0)) - 1",
        javascript="a > 0 ? a : Math.expm1(a)",
    ),
    "linear": Activation(
        apply=lambda a: a, slope=lambda z, out: out.fill(1), matlab="a", javascript="a", aliases=("purelin",)
    ),
}
if TYPE_CHECKING:
    ActivationName = str
else:
    ActivationName = Literal[tuple(ACTIVATIONS)]
