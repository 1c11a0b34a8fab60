import numpy as np
import pytest

from gwoboost.core.search.base import SearchSpec
from gwoboost.core.search.loop import search
from gwoboost.core.search.registry import OPTIMISERS


def minimise(name, objective, seed=0, dimensions=5, **settings):
    spec, rng = SearchSpec(**settings), np.random.default_rng(seed)
    pack = rng.uniform(-spec.bound, spec.bound, (spec.population, dimensions))
    return search(OPTIMISERS[name], objective, pack, spec, rng)


def shifted_bowl(x):
    return ((x - [0.9, -0.6, 0.7, -1.0, 0.5]) ** 2).sum(axis=1)


def ackley(x):
    return 20 + np.e - 20 * np.exp(-0.2 * np.sqrt((x**2).mean(axis=1))) - np.exp(np.cos(2 * np.pi * x).mean(axis=1))


def test_one_grey_wolf_move_matches_a_scalar_loop():
    pack, leaders = np.split(np.random.default_rng(0).uniform(-1, 1, (8, 4)), [5])
    wolves = OPTIMISERS["gwo"](pack, np.zeros(5), SearchSpec(), np.random.default_rng(1))
    wolves.leaders = leaders
    moved, a = wolves.ask(0.25), 1.5
    r1, r2 = np.random.default_rng(1).random((2, 3, 5, 4))
    for wolf, j in np.ndindex(5, 4):
        total = 0
        for k in range(3):
            distance = abs(2 * r2[k, wolf, j] * leaders[k, j] - pack[wolf, j])
            total += leaders[k, j] - (2 * a * r1[k, wolf, j] - a) * distance
        assert moved[wolf, j] == pytest.approx(total / 3)


@pytest.mark.parametrize(
    ("objective", "bound", "published"), [(lambda x: (x**2).sum(axis=1), 100, 1e-25), (ackley, 32, 1e-12)]
)
def test_grey_wolves_reach_the_published_values(objective, bound, published):
    for seed in range(3):
        assert minimise("gwo", objective, seed, 30, iterations=500, bound=bound).history[-1] < published


def test_the_swarm_is_as_good_as_the_one_that_the_wolves_were_published_against():
    found = [minimise("pso", lambda x: (x**2).sum(axis=1), seed, 30, iterations=500, bound=100) for seed in range(5)]
    assert np.mean([each.history[-1] for each in found]) < 3 * 1.4e-4


@pytest.mark.parametrize("name", [name for name in OPTIMISERS if name != "random"])
def test_beats_random_sampling_on_a_shifted_bowl(name):
    def typical(optimiser):
        return np.median([minimise(optimiser, shifted_bowl, seed).history[-1] for seed in range(11)])

    assert typical(name) < typical("random")


@pytest.mark.parametrize("name", OPTIMISERS)
@pytest.mark.parametrize(("population", "iterations"), [(3, 0), (3, 7), (11, 5)])
def test_every_optimiser_spends_the_same_budget_inside_the_box(name, population, iterations):
    seen = []

    def objective(positions):
        seen.extend(positions.copy())
        return np.where(positions[:, 0] < -1, np.nan, shifted_bowl(positions))  # some networks diverge

    found = minimise(name, objective, population=population, iterations=iterations)
    seen = np.array(seen)
    assert len(seen) == population * (iterations + 1)
    assert abs(seen).max() <= 1.5
    assert len(found.history) == iterations + 1
    assert found.history[-1] == shifted_bowl(found.position[None])[0] == shifted_bowl(seen[seen[:, 0] >= -1]).min()
