import numpy as np
import pytest
from helpers import problem

from gwoboost.core.network import Network


def test_forward_pass_matches_a_scalar_loop():
    network, data, w = problem(5, (2,), inputs=2)
    for (a, b, _), output in zip(data.x, network.predict(w, data.x)):
        first, second = np.tanh(w[0] * a + w[1] * b + w[2]), np.tanh(w[3] * a + w[4] * b + w[5])
        assert output == pytest.approx(w[6] * first + w[7] * second + w[8])


def test_nguyen_widrow_spreads_the_units():
    network = Network(6, (12,), "tanh")
    layer = network.layers(network.nguyen_widrow(np.random.default_rng(0)))[0]
    assert np.linalg.norm(layer[:, :-1], axis=1) == pytest.approx(2.118, abs=1e-3)
    assert abs(layer[:, -1]) == pytest.approx(2.118 * abs(np.linspace(-1, 1, 12)), abs=1e-3)
