"""One BP network with its own view of the data, and a weighted group of them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy import ndarray

from ..messages.errors import UserError
from ..messages.values import say
from .boost import combine
from .network import BLOCK_ROWS, Network
from .scaling import Encoder, TargetScale
from .splitters.base import Fold
from .train.loop import Training
from .train.loss import TrainingRows
from .train.spec import SECOND_ORDER, BPSpec

Predict = Callable[[ndarray], ndarray]
BLOCK_CELLS = 2**16  # of one layer, which then stay in cache
MAX_WEIGHTS = 2_500_000  # which fits every searched design on the widest table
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

    @classmethod
    def of(cls, members: Sequence[Member], votes: ndarray, combine: str) -> Ensemble:
        """Members that were trained or loaded apart share equal encoders again, so that each encodes the rows once."""
        encoders: dict[tuple[bytes, ...], Encoder] = {}

        def shared(encoder: Encoder) -> Encoder:
            return encoders.setdefault(tuple(np.asarray(part).tobytes() for part in vars(encoder).values()), encoder)

        return cls(tuple(replace(member, encoder=shared(member.encoder)) for member in members), votes, combine)

    @property
    def encoders(self) -> dict[int, Encoder]:
        """By identity, since members often share one."""
        return {id(member.encoder): member.encoder for member in self.members}

    def outputs(self, x: ndarray) -> ndarray:
        """Each member's predictions: (members, rows)."""
        outputs = np.empty((len(self.members), len(x)))
        widest = max(max(member.network.inputs, *member.network.hidden) for member in self.members)
        step = int(np.clip(BLOCK_CELLS // widest, 256, BLOCK_ROWS))
        encoders = self.encoders
        for start in range(0, len(x), step):
            block = x[start : start + step]
            encoded = {key: encoder.encode(block) for key, encoder in encoders.items()}
            for member, output in zip(self.members, outputs, strict=True):
                raw = member.network.predict(member.weights, encoded[id(member.encoder)])
                output[start : start + step] = member.target.unscale(block, raw)
        return outputs

    def predict(self, x: ndarray) -> ndarray:
        blocks = np.array_split(x, len(x) // (4 * BLOCK_ROWS) + 1)
        return np.concatenate([combine(self.outputs(block), self.votes, self.combine) for block in blocks])

    def stages(self, outputs: ndarray) -> Iterator[ndarray]:
        """The predictions of the first member alone, of the first two, and so on."""
        return (combine(outputs[:count], self.votes[:count], self.combine) for count in range(1, len(outputs) + 1))


@dataclass(frozen=True)
class Learner:
    """A design with its scaling fitted to the training rows, which it holds in float32 for speed."""

    spec: BPSpec
    encoder: Encoder
    target: TargetScale
    network: Network
    rows: TrainingRows

    @classmethod
    def of(cls, spec: BPSpec, x: ndarray, y: ndarray, sample: tuple[ndarray, ndarray] | None = None) -> Learner:
        """With a `sample` of x and y, it is scaled by all the rows and holds only those."""
        encoder = Encoder.fit(x, spec).with_ard(x, y, spec.ard)
        target = TargetScale.fit(x, y, spec)
        network = Network(encoder.width, spec.fixed_hidden, spec.activation)
        check_network_size(network, spec, len(y))
        x, y = sample or (x, y)
        rows = TrainingRows(encoder.encode(x, np.float32), target.scale(x, y).astype(np.float32))
        return cls(spec, encoder, target, network, rows)

    def start(self, rng: np.random.Generator) -> ndarray:
        return self.network.small_start(rng) if self.spec.start == "small" else self.network.nguyen_widrow(rng)

    def training(self, fold: Fold, weight: ndarray | None = None, spec: BPSpec | None = None) -> Training:
        rows = self.rows if weight is None else TrainingRows(self.rows.x, self.rows.y, weight.astype(np.float32))
        fitted, held = fold
        whole = np.array_equal(fitted, np.arange(len(rows)))  # then a copy would only double the memory
        return Training(self.network, spec or self.spec, rows if whole else rows[fitted], rows[held])

    def with_relevance(self, relevance: ndarray) -> Learner:
        """With each input multiplied by its relevance, and without those that have none, which makes it faster."""
        kept = np.flatnonzero(relevance)
        x = self.rows.x[:, [*kept, -1]] * np.append(relevance[kept], 1).astype(np.float32)
        return replace(self, network=replace(self.network, inputs=len(kept)), rows=TrainingRows(x, self.rows.y))

    def without_unused(self, weights: ndarray, relevance: ndarray) -> ndarray:
        """From this learner's weights to those of `with_relevance`."""
        first = self.network.layers(weights)[0]
        return np.concatenate([first[:, np.append(relevance > 0, True)].ravel(), weights[first.size :]])

    def with_unused(self, weights: ndarray, relevance: ndarray) -> ndarray:
        """Back again, with the relevances folded into the first layer."""
        kept = np.append(relevance > 0, True)
        first = np.zeros(self.network.shapes[0])
        size = len(first) * kept.sum()
        first[:, kept] = weights[:size].reshape(len(first), -1)
        return np.concatenate([(first * np.append(relevance, 1)).ravel(), weights[size:]])

    def as_applied(self, design: BPSpec) -> BPSpec:
        """Without what these rows ruled out: the logarithm of a target that is not positive, or some of the bins."""
        bins = np.bincount(self.encoder.ramp_columns).max(initial=0)
        return replace(design, log_target=self.target.log, bins=int(bins))

    def as_ensemble(self, weights: ndarray) -> Ensemble:
        return Ensemble((Member(self.encoder, self.target, self.network, weights),), np.ones(1), "mean")


def check_network_size(network: Network, spec: BPSpec, rows: int) -> None:
    size = say("fit.size", hidden=str(list(spec.fixed_hidden)), inputs=network.inputs, weights=network.size)
    if network.size > MAX_WEIGHTS:
        raise UserError("fit.too_many_weights", size=size, limit=MAX_WEIGHTS)
    if spec.trainer in SECOND_ORDER and min(rows, network.size) > MAX_SYSTEM:
        raise UserError("fit.system_too_large", size=size, limit=MAX_SYSTEM, trainer=spec.trainer)
