import numpy as np
import pytest
from helpers import finite_differences, fit, problem
from hypothesis import given
from hypothesis import strategies as st

from gwoboost.core.network import ACTIVATIONS
from gwoboost.core.train import loss
from gwoboost.core.train.curvature import OverRows, OverWeights, curvature
from gwoboost.core.train.loop import Training
from gwoboost.core.train.loss import Loss, TrainingRows
from gwoboost.core.train.spec import BPSpec

TRAINERS = ["lm", "br", "gd", "gdm", "gda", "gdx", "adam"]


@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize("hidden", [(1,), (4,), (4, 3)])
@pytest.mark.parametrize(("rows", "system"), [(5, OverRows), (90, OverWeights)])
@pytest.mark.parametrize(("weighted", "decay"), [(False, 0.0), (True, 0.03)])
def test_the_step_solves_the_system_of_a_finite_difference_jacobian(
    activation, hidden, rows, system, weighted, decay, monkeypatch
):
    monkeypatch.setattr(loss, "BLOCK_ROWS", 25)  # unequal blocks, as on a large table
    network, data, w = problem(rows, hidden, activation, weighted)
    jacobian = finite_differences(lambda v: network.predict(v, data.x), w)
    pulled = jacobian.T * (data.weight if weighted else 1) / rows
    matrix, slope = pulled @ jacobian, pulled @ (data.y - network.predict(w, data.x))
    error = Loss(network, data)
    found = curvature(error)
    error(w)
    assert isinstance(found, system)
    found.update()
    assert found.slope() / rows == pytest.approx(slope, abs=1e-7)
    expected = np.linalg.solve(matrix + (0.1 + decay) * np.eye(len(w)), slope - decay * w)
    assert found.step(w, 0.1, decay) == pytest.approx(expected, abs=1e-6)
    eigenvalues = np.linalg.eigvalsh(matrix)
    assert found.effective_weights(0.2) == pytest.approx(sum(eigenvalues / (eigenvalues + 0.2)), abs=1e-5)


@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize("huber", [None, 0.3])
def test_the_gradient_matches_finite_differences(activation, huber):
    network, data, w = problem(30, (4, 3), activation, weighted=True)
    error = Loss(network, data, huber)
    expected = finite_differences(error, w)
    error(w)
    assert error.gradient() == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("trainer", ["gd", "gdm"])
def test_descent_matches_its_formula(trainer):
    network, data, start = problem(30)
    error, w, step = Loss(network, data), start, None
    for _ in range(3):
        plain = -0.01 * finite_differences(error, w)
        step = plain if trainer == "gd" or step is None else 0.9 * step + 0.1 * plain
        w = w + step
    trained = Training(network, BPSpec(trainer=trainer, epochs=3), data, data[:0])(start, np.random.default_rng(0))
    assert trained.weights == pytest.approx(w, abs=1e-8)


@pytest.mark.parametrize("trainer", TRAINERS)
def test_every_trainer_fits_a_sine(trainer):
    x, between = np.linspace(-3, 3, 80)[:, None], np.linspace(-2.9, 2.9, 33)[:, None]
    slow = {"epochs": 1500, "rate": 0.05} if trainer.startswith("gd") else {"epochs": 300, "rate": 0.03}
    model = fit(x, np.sin(x[:, 0]), trainer=trainer, hidden=(8,), **slow)
    assert np.std(model.predict(between) - np.sin(between[:, 0])) < (0.01 if trainer in ("lm", "br") else 0.07)


@pytest.mark.parametrize("trainer", TRAINERS)
def test_every_trainer_follows_row_weights_and_weight_decay(trainer):
    x = np.tile(np.linspace(-1, 1, 20), 2)[:, None]
    y, weight = np.repeat([0.0, 1.0], 20), np.repeat([0.4, 1.6], 20)
    settings = {"trainer": trainer, "hidden": (2,), "epochs": 400, "rate": 0.05}
    free, decayed = (fit(x, y, weight, decay=decay, **settings) for decay in (0.0, 0.5))
    assert free.predict(x).mean() == pytest.approx(0.8, abs=0.04)  # the weighted mean
    assert np.linalg.norm(decayed.members[0].weights) < np.linalg.norm(free.members[0].weights)


def test_early_stopping_returns_the_best_held_out_weights():
    network, data, start = problem(60, (12,))  # pure noise, so it soon overfits
    trained = Training(network, BPSpec(), data[:45], data[45:])(start, np.random.default_rng(0))
    held = trained.errors[:, 1]
    assert trained.epochs == held.argmin() + 6
    assert Loss(network, data[45:])(trained.weights) == pytest.approx(held.min())


@given(st.sampled_from(TRAINERS), st.integers(2, 12), st.sampled_from([0.0, 1e-30, 1.0, 1e30]))
def test_training_always_ends_with_finite_weights(trainer, rows, size):
    network, data, start = problem(rows)
    single = TrainingRows(data.x.astype(np.float32), data.y.astype(np.float32))
    spec = BPSpec(trainer=trainer, epochs=15, rate=10)
    trained = Training(network, spec, single, single[:0])(size * start, np.random.default_rng(0))
    assert trained.epochs <= 15
    assert np.isfinite(trained.weights).all()


def test_diverged_weights_are_not_kept():
    network, data, start = problem(30)
    spec = BPSpec(trainer="gd", rate=5, decay=1e-4, epochs=10)
    error = Loss(network, data)
    assert error(Training(network, spec, data, data[:0])(start, np.random.default_rng(0)).weights) <= error(start)
