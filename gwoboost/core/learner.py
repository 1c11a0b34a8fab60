"""One BP network with its own view of the data, and a weighted group of them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy import ndarray

from ..messages.errors import UserError
from .boost import combine
from .folds import Fold
from .network import BLOCK_ROWS, Network
from .scaling import Encoder, TargetScale
from .train.loop import SECOND_ORDER, Training
from .train.loss import Rows
from .train.spec import BPSpec

MAX_WEIGHTS = 2_000_000
MAX_SYSTEM = 6_000  # lm and br solve a system as large as the rows or the weights, whichever are fewer


@dataclass(frozen=True)
class Member:
    encoder: Encoder
    target: TargetScale
    network: Network
    weights: ndarray


@dataclass(frozen=True)
class Ensemble:
    """Plain BP is an ensemble of one."""

    members: tuple[Member, ...]
    votes: ndarray
    combine: str

    def outputs(self, x: ndarray) -> ndarray:
        """Each member's predictions: (members, rows)."""
        outputs = np.empty((len(self.members), len(x)))
        for start in range(0, len(x), BLOCK_ROWS):
            block, encoder = x[start : start + BLOCK_ROWS], None
            for member, output in zip(self.members, outputs):
                if member.encoder is not encoder:
                    encoder, encoded = member.encoder, member.encoder.encode(block)
                raw = member.network.predict(member.weights, encoded)
                output[start : start + BLOCK_ROWS] = member.target.unscale(block, raw)
        return outputs

    def predict(self, x: ndarray) -> ndarray:
        blocks = np.array_split(x, len(x) // (4 * BLOCK_ROWS) + 1)
        return np.concatenate([combine(self.outputs(block), self.votes, self.combine) for block in blocks])

    def stages(self, outputs: ndarray) -> Iterator[ndarray]:
        """The predictions of the first member alone, of the first two, and so on."""
        return (combine(outputs[:count], self.votes[:count], self.combine) for count in range(1, len(outputs) + 1))


class Learner:
    """A design with its scaling fitted to the training rows, which it holds in float32 for speed."""

    def __init__(self, spec: BPSpec, x: ndarray, y: ndarray) -> None:
        self.spec = spec
        self.encoder, self.target = Encoder.fit(x, spec), TargetScale.fit(x, y, spec)
        self.network = Network(self.encoder.width, spec.hidden, spec.activation)
        check_size(self.network, spec, len(y))
        self.rows = Rows(self.encoder.encode(x, np.float32), self.target.scale(x, y).astype(np.float32))

    def start(self, rng: np.random.Generator) -> ndarray:
        return self.network.small_start(rng) if self.spec.start == "small" else self.network.nguyen_widrow(rng)

    def training(self, fold: Fold, weight: ndarray | None = None, spec: BPSpec | None = None) -> Training:
        rows = self.rows if weight is None else Rows(self.rows.x, self.rows.y, weight.astype(np.float32))
        whole = np.array_equal(fold[0], np.arange(len(rows)))  # then a copy would only double the memory
        return Training(self.network, spec or self.spec, rows if whole else rows[fold[0]], rows[fold[1]])

    def alone(self, weights: ndarray) -> Ensemble:
        return Ensemble((Member(self.encoder, self.target, self.network, weights),), np.ones(1), "mean")


def check_size(network: Network, spec: BPSpec, rows: int) -> None:
    described = f"bp.hidden {list(spec.hidden)} on {network.inputs:,} inputs makes {network.size:,} weights"
    if network.size > MAX_WEIGHTS:
        raise UserError(f"{described}; the limit is {MAX_WEIGHTS:,}. Use fewer hidden units or features.")
    if spec.trainer in SECOND_ORDER and min(rows, network.size) > MAX_SYSTEM:
        raise UserError(
            f"{described}. With over {MAX_SYSTEM:,} training rows, {spec.trainer} takes at most "
            f"{MAX_SYSTEM:,} weights. Set bp.trainer: adam, or use fewer hidden units or features."
        )
