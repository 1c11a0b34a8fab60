"""A feed-forward network with one linear output, over a flat weight vector.

Each layer is a (units, inputs + 1) matrix whose last column is the bias, and every input matrix
carries a last column of ones. Arithmetic follows the dtype of the inputs.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy import ndarray

from .activations import ACTIVATIONS

BLOCK_ROWS = 4096  # a block's signals stay in cache, and memory does not grow with rows × weights


@dataclass(frozen=True)
class Network:
    inputs: int
    hidden: tuple[int, ...]
    activation: str

    @cached_property
    def shapes(self) -> list[tuple[int, int]]:
        return [(units, below + 1) for below, units in pairwise((self.inputs, *self.hidden, 1))]

    @cached_property
    def size(self) -> int:
        return sum(units * below for units, below in self.shapes)

    def layers(self, weights: ndarray) -> list[ndarray]:
        """Views of `weights`, one matrix a layer."""
        layers = []
        start = 0
        for units, below in self.shapes:
            layers.append(weights[start : start + units * below].reshape(units, below))
            start += units * below
        return layers

    def small_start(self, rng: np.random.Generator) -> ndarray:
        """Uniform in ±1/√inputs, which keeps the signals of wide layers in scale."""
        return np.concatenate([rng.uniform(-1, 1, units * below) / below**0.5 for units, below in self.shapes])

    def nguyen_widrow(self, rng: np.random.Generator) -> ndarray:
        """Nguyen & Widrow 1990: spread the units' active regions over inputs in [-1, 1]."""
        active_reach = ACTIVATIONS[self.activation].active_reach
        if not active_reach:
            return self.small_start(rng)
        weights = rng.uniform(-1, 1, self.size)
        logistic = self.activation == "logistic"
        for depth, layer in enumerate(self.layers(weights)[:-1]):
            slopes, bias = layer[:, :-1], layer[:, -1]
            units, inputs = slopes.shape
            reach = active_reach * 0.7 * units ** (1 / inputs)
            slopes *= reach / np.linalg.norm(slopes, axis=1, keepdims=True)
            bias[:] = reach * np.linspace(-1, 1, units) * np.sign(slopes[:, 0]) if units > 1 else 0
            if logistic and depth:  # the layer below gives [0, 1]
                bias -= slopes.sum(axis=1)
                slopes *= 2
        return weights

    def predict(self, weights: ndarray, x: ndarray) -> ndarray:
        layers = self.layers(weights.astype(x.dtype, copy=False))
        blocks = (x[start : start + BLOCK_ROWS].T for start in range(0, len(x), BLOCK_ROWS))
        return np.concatenate([Pass(self, block).forward(layers) for block in blocks])

    def predict_from_sums(self, weights: ndarray, sums: ndarray) -> ndarray:
        """Given what reaches the first hidden layer's units, which is overwritten: (rows, units)."""
        ACTIVATIONS[self.activation].apply(sums)
        rest = Network(self.hidden[0], self.hidden[1:], self.activation)
        return rest.predict(weights[-rest.size :], np.column_stack([sums, np.ones(len(sums))]))


class Pass:
    """Forward and backward passes over fixed rows, in buffers that are reused. Rows are columns here."""

    def __init__(self, network: Network, x: ndarray) -> None:
        self.network = network
        self._activate = ACTIVATIONS[network.activation].apply
        self._slope = ACTIVATIONS[network.activation].slope
        self.signals = [x, *(np.ones((units + 1, x.shape[1]), x.dtype) for units in network.hidden)]
        self._outputs = [signal[:-1] for signal in self.signals[1:]]
        self._deltas = [np.empty_like(output) for output in self._outputs]

    def forward(self, layers: list[ndarray]) -> ndarray:
        for layer, below, output in zip(layers, self.signals, self._outputs, strict=False):
            self._activate(np.dot(layer, below, out=output))
        return np.dot(layers[-1][0], self.signals[-1])

    def backward(self, layers: list[ndarray], scale: ndarray | None) -> list[ndarray]:
        """For each hidden layer, scale × ∂output/∂(unit's input) at the last forward pass: (units, rows)."""
        above = None
        for layer, output, delta in zip(layers[:0:-1], self._outputs[::-1], self._deltas[::-1], strict=True):
            self._slope(output, delta)
            if above is not None:
                delta *= np.dot(layer[:, :-1].T, above)
            else:
                delta *= layer[:, :-1].T
                if scale is not None:
                    delta *= scale
            above = delta
        return self._deltas

    def pull_back(self, layers: list[ndarray], vector: ndarray, out: list[ndarray]) -> None:
        """Back-propagation: write Jᵀ·vector into the layer views `out`."""
        for delta, below, target in zip(self.backward(layers, vector), self.signals, out, strict=False):
            np.dot(delta, below.T, out=target)
        np.dot(self.signals[-1], vector, out=out[-1][0])
