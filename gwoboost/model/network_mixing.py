"""Mixes rows inside the networks, in time that grows with the inputs and not with their square.

A first layer's sums and the bypass each add up one term for every input. So a row that differs from another in one
input needs only that term again.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy import ndarray
lazy from scipy.sparse import coo_array

from ..core.boost import combine
from ..core.learner import Ensemble
from ..core.limits import Limits
from .mixing import Mixer


@dataclass(frozen=True, kw_only=True)
class NetworkMixer(Mixer):
    """Not for a series, whose lags are seen relative to each other."""

    ensemble: Ensemble
    limits: Limits

    def walks(self, x: ndarray, background: ndarray, turns: ndarray) -> ndarray:
        starts = np.tile(background, (len(x), 1))
        ends = np.repeat(x, len(background), axis=0)
        found = self._changed(starts, ends, 1 + turns.reshape(len(starts), -1), cumulative=True)
        return found.reshape(len(x), len(background), -1)

    def swaps(self, x: ndarray, donors: ndarray) -> ndarray:
        return self._changed(x, donors, np.tile(1 + np.arange(self.inputs), (len(x), 1)), cumulative=False)

    def _changed(self, starts: ndarray, ends: ndarray, steps: ndarray, cumulative: bool) -> ndarray:
        """(rows, inputs + 1), where each input goes from its start to its end at its step."""
        units = max(member.network.hidden[0] for member in self.ensemble.members)
        task = partial(_predict_changes, self.ensemble, cumulative)
        batches = (starts, ends, steps[:, self.owners])
        return self.limits.clip(self._in_batches(task, batches, steps.size + len(steps), units))


def _predict_changes(ensemble: Ensemble, cumulative: bool, batch: tuple[ndarray, ...]) -> ndarray:
    starts, ends, steps = batch  # each (rows, columns)
    count = steps.max() + 1
    places = steps + count * np.arange(len(steps))[:, None]  # among the rows × steps

    def sums(before: ndarray, after: ndarray, columns: ndarray, weights: ndarray) -> ndarray:
        """(rows × steps, units). Each value depends on one of the `columns`, and any after those is constant."""
        changes = (after - before)[:, : len(columns)]
        at = places[:, columns].ravel(), np.tile(np.arange(len(columns)), len(before))
        terms = coo_array((changes.ravel(), at), shape=(count * len(before), len(weights))) @ weights
        terms = terms.reshape(len(before), count, -1)
        return np.concatenate((terms.cumsum(axis=1) if cumulative else terms) + (before @ weights)[:, None])

    encoded = {key: (encoder.encode(starts), encoder.encode(ends)) for key, encoder in ensemble.encoders.items()}
    outputs = []
    for member in ensemble.members:
        target = member.target
        first = member.network.layers(member.weights)[0].T.astype(float)
        first_sums = sums(*encoded[id(member.encoder)], member.encoder.sources, first)
        line = sums(target.seen(starts), target.seen(ends), np.arange(len(target.bypass)), target.bypass[:, None])
        outputs.append(target.with_line(line[:, 0], member.network.predict_from_sums(member.weights, first_sums)))
    return combine(np.array(outputs), ensemble.votes, ensemble.combine).reshape(len(starts), count)
