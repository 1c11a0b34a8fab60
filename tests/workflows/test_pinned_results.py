"""Fixed-seed results. A change that moves one changes users' numbers, and belongs in the changelog."""

import pytest
from helpers import read

RT = ["boost.rule=rt", "boost.threshold=0.02", "boost.learners=auto", "interval=0.8", "search.fitness=validation"]
OPTIMISERS = ["methods=[igwo-bp, pso-bp, ga-bp, woa-bp, sparrow-bp, random-bp-average, linear]"]
PINNED = [
    ("classic", [], [0.14201, 0.1358, 0.15256]),
    ("classic", RT, [0.14201, 0.11421, 0.12313]),
    ("classic", ["data.lags=2", "data.horizon=2"], [1.6369, 0.83516, 1.6585, 1.3381]),
    ("classic", OPTIMISERS, [0.10302, 0.11037, 0.1184, 0.1297, 0.15317, 0.082818, 0.29876]),
    ("robust", [], [0.19068, 0.16479, 0.15523]),
    ("robust", ["data.lags=2", "split.folds=2", "methods=[gwo-bp-adaboost]"], [0.90031, 1.2502]),
    ("tuned", ["boost.together=1"], [0.17333, 0.20032, 0.12367]),
    ("auto", ["search.population=8"], [0.12304, 0.2629, 0.10275]),
    ("auto", ["data.lags=2", "methods=[gwo-bp-adaboost]"], [0.91548, 1.3073]),
]


@pytest.mark.parametrize(("recipe", "sets", "expected"), PINNED)
def test_a_fixed_seed_gives_the_released_errors(run, table, recipe, sets, expected):
    run(f"recipe={recipe}", "bp.epochs=6", "search.iterations=2", *sets)
    errors = read("out/metrics.csv").query("part == 'test'").rmse
    assert errors.tolist() == pytest.approx(expected, rel=2e-3)  # processors differ in their rounding
