"""The Gauss-Newton system (JᵀJ/n + shift·I)Δ = Jᵀe/n - decay·w, without ever holding all of J."""

from abc import ABC, abstractmethod
from functools import lru_cache, reduce

import numpy as np
from numpy import ndarray
lazy from scipy.linalg import get_blas_funcs, get_lapack_funcs

from .loss import Loss, RowBlock

CACHED_PAIRS = 2**23  # products of input pairs are kept between epochs up to this many numbers


class Curvature(ABC):
    size: int

    def __init__(self, loss: Loss) -> None:
        self.loss = loss
        self.dtype = dtype = loss.rows.x.dtype
        self._potrf, self._trtri, self._tpttr = get_lapack_funcs(("potrf", "trtri", "tpttr"), dtype=dtype)
        self._trsv = get_blas_funcs("trsv", dtype=dtype)

    @abstractmethod
    def update(self) -> None:
        """Linearise at the weights that the loss last saw."""

    @abstractmethod
    def slope(self) -> ndarray:
        """Jᵀe."""

    @abstractmethod
    def step(self, weights: ndarray, damping: float, decay: float) -> ndarray | None:
        """From the weights of the last update. None if rounding makes the system indefinite."""

    @abstractmethod
    def _matrix(self) -> ndarray:
        """A fresh Fortran-ordered array whose lower triangle is the system's."""

    def effective_weights(self, decay: float) -> float | None:
        """MacKay's γ: how many weights the data determine."""
        factor = self._factor(decay, clean=True)
        if factor is None:
            return None
        inverse = self._trtri(factor, lower=1, overwrite_c=1)[0].ravel()
        return self.size - decay * self.loss.count * float(inverse @ inverse)

    def _factor(self, shift: float, clean: bool = False) -> ndarray | None:
        """Cholesky's lower triangle. Only with `clean` is the rest zero."""
        matrix = self._matrix()
        matrix.ravel("K")[:: self.size + 1] += shift * self.loss.count
        factor, failed = self._potrf(matrix, 1, clean, 1)  # lower, and in place
        return None if failed else factor

    def _solve(self, shift: float, right: ndarray) -> ndarray | None:
        factor = self._factor(shift)
        if factor is None:
            return None
        return self._trsv(factor, self._trsv(factor, right, lower=1), lower=1, trans=1)


def curvature(loss: Loss) -> Curvature:
    return OverRows(loss) if loss.count < loss.network.size else OverWeights(loss)


def _padded(count: int) -> int:
    """BLAS multiplies four columns at a time, and takes longer over a remainder than over spare columns."""
    return -(-count // 4) * 4


def _pairs(count: int) -> int:
    return _padded(count * (count + 1) // 2)


class PairProducts:
    """Products of every unordered pair of rows, in one multiplication.

    Row s·m + i of the result is row i times row (i + s) mod m.
    """

    def __init__(self, count: int, width: int, dtype: np.dtype) -> None:
        self._twice = np.empty((2, count, width), dtype)
        strides = (width * dtype.itemsize, width * dtype.itemsize, dtype.itemsize)
        self._shifted: ndarray = ndarray((count // 2 + 1, count, width), dtype, self._twice, 0, strides)
        rows = np.zeros((len(self._shifted) * count + 3, width), dtype)
        self._products, self._distinct = rows[:-3].reshape(self._shifted.shape), rows[: _pairs(count)]

    def __call__(self, rows: ndarray) -> ndarray:
        self._twice[:] = rows
        np.multiply(self._shifted, rows, out=self._products)
        return self._distinct

    @staticmethod
    def positions(count: int) -> ndarray:
        """Where the product of rows i and j is, as a symmetric matrix."""
        first = np.arange(count)[:, None]
        shift = (np.arange(count) - first) % count
        return np.minimum(shift * count + first, shift.T * count + first.T)


@lru_cache(maxsize=16)
def _gather_plan(units: int, inputs: int, size: int) -> tuple[ndarray, ndarray]:
    """Where JᵀJ's packed lower triangle, and Jᵀe, lie among the sums that OverWeights accumulates."""
    first = units * inputs
    input_pairs = _pairs(inputs)
    rest = size + 1 - first
    start = _pairs(units) * input_pairs
    plan = np.empty((size, size + 1), np.int32)
    unit_pair, input_pair = PairProducts.positions(units), PairProducts.positions(inputs)
    for unit in range(units):
        pairs = unit_pair[unit][:, None] * input_pairs + input_pair[:, None, :]
        plan[unit * inputs : (unit + 1) * inputs, :first] = pairs.reshape(inputs, first)
    plan[:, first:] = start + np.arange(size * _padded(rest)).reshape(size, -1)[:, :rest]
    upper = np.arange(size)[:, None] <= np.arange(size)
    return plan[:, :-1][upper].astype(np.intp), plan[:, -1].astype(np.intp)


class _Scratch:
    """Buffers for blocks of one width."""

    def __init__(self, loss: Loss, width: int) -> None:
        (units, inputs), dtype = loss.network.shapes[0], loss.rows.x.dtype
        self.unit_pairs = PairProducts(units, width, dtype)
        self.input_pairs = PairProducts(inputs, width, dtype)
        first = units * inputs
        size = loss.network.size
        rows = np.zeros((first + _padded(size + 1 - first), width), dtype)
        self.jacobian, self.residual, self.rest = rows[:size], rows[size], rows[first:]
        ends = np.cumsum([units * below for units, below in loss.network.shapes])
        parts = np.split(self.jacobian, ends)
        self.layers = [
            part.reshape(*shape, width) for part, shape in zip(parts, loss.network.shapes[:-1], strict=False)
        ]
        self.output = parts[-2]


class OverWeights(Curvature):
    """The weights × weights system.

    The first layer's block of JᵀJ is Σ (δ_h·δ_k)(x_i·x_j) over rows. It is symmetric in h, k and in
    i, j, so one product of pair matrices gives it in half the operations of a symmetric rank-k update.
    """

    def __init__(self, loss: Loss) -> None:
        super().__init__(loss)
        self.size = loss.network.size
        units, inputs = loss.network.shapes[0]
        rest = _padded(self.size + 1 - units * inputs)
        pairs = (_pairs(units), _pairs(inputs))
        cut = pairs[0] * pairs[1]
        self._plan, self._gradient_plan = _gather_plan(units, inputs, self.size)
        self._sums, self._part = np.empty((2, cut + self.size * rest), self.dtype)
        self._views = [(s[:cut].reshape(pairs), s[cut:].reshape(-1, rest)) for s in (self._sums, self._part)]
        self._scratch = {width: _Scratch(loss, width) for width in {len(block.y) for block in loss.blocks}}
        self._cached = []
        if pairs[1] * loss.count <= CACHED_PAIRS:
            self._cached = [self._input_pairs(block).copy() for block in loss.blocks]

    def _input_pairs(self, block: RowBlock) -> ndarray:
        return self._scratch[len(block.y)].input_pairs(block.signals[0]).T

    def update(self) -> None:
        for number, block in enumerate(self.loss.blocks):
            scratch = self._scratch[len(block.y)]
            root = None if block.pull is None else np.sqrt(block.pull)
            deltas = block.backward(self.loss.layers, root)
            for delta, below, rows in zip(deltas, block.signals, scratch.layers, strict=False):
                np.multiply(delta[:, None], below, out=rows)
            scratch.output[:] = block.signals[-1]
            scratch.residual[:] = block.residual
            if root is not None:
                scratch.output *= root
                scratch.residual *= root
            first, rest = self._views[number > 0]
            input_pairs = self._cached[number] if self._cached else self._input_pairs(block)
            np.dot(scratch.unit_pairs(deltas[0]), input_pairs, out=first)
            np.dot(scratch.jacobian, scratch.rest.T, out=rest)
            if number:
                self._sums += self._part
        self._packed = self._sums.take(self._plan, mode="wrap")  # "wrap" skips the bounds check
        self._right = self._sums.take(self._gradient_plan)

    def slope(self) -> ndarray:
        return self._right

    def _matrix(self) -> ndarray:
        return self._tpttr(self.size, self._packed, "L")[0]

    def step(self, weights: ndarray, damping: float, decay: float) -> ndarray | None:
        right = self._right - (decay * self.loss.count) * weights if decay else self._right
        return self._solve(damping + decay, right)


class OverRows(Curvature):
    """The rows × rows system, which gives the same step and is the smaller one for a wide table."""

    def __init__(self, loss: Loss) -> None:
        super().__init__(loss)
        self.size = loss.count
        (self._block,) = loss.blocks
        self._input_gram = self._block.signals[0].T @ self._block.signals[0]

    def update(self) -> None:
        block = self._block
        root = np.ones_like(block.y) if block.pull is None else np.sqrt(block.pull)
        # Trial steps overwrite the block's signals, so keep this point's.
        signals = [block.signals[0], *(signal.copy() for signal in block.signals[1:])]
        self._factors = list(zip([*block.backward(self.loss.layers, root), root[None]], signals, strict=True))
        # The copies make these general products, which beat NumPy's symmetric one at these sizes.
        self._gram = np.dot(self._factors[0][0].T.copy(), self._factors[0][0])
        self._gram *= self._input_gram
        for delta, below in self._factors[1:-1]:
            self._gram += np.dot(delta.T.copy(), delta) * np.dot(below.T.copy(), below)
        top = signals[-1] * root
        self._gram += np.dot(top.T.copy(), top)
        self._residual = root * block.residual
        self._along: ndarray | None = None  # J·weights, which every trial step of an epoch shares

    def slope(self) -> ndarray:
        return self._to_weights(self._residual)

    def _to_weights(self, vector: ndarray) -> ndarray:
        return np.concatenate([np.dot(delta * vector, below.T).ravel() for delta, below in self._factors])

    def _to_rows(self, weights: ndarray) -> ndarray:
        pairs = zip(self.loss.network.layers(weights), self._factors, strict=True)
        return reduce(np.add, ((np.dot(layer, below) * delta).sum(axis=0) for layer, (delta, below) in pairs))

    def _matrix(self) -> ndarray:
        return self._gram.copy().T

    def step(self, weights: ndarray, damping: float, decay: float) -> ndarray | None:
        shrink = decay / (damping + decay)
        right = self._residual
        if decay:
            self._along = self._to_rows(weights) if self._along is None else self._along
            right = right + shrink * self._along
        solution = self._solve(damping + decay, right)
        if solution is None:
            return None
        return self._to_weights(solution) - shrink * weights if decay else self._to_weights(solution)
