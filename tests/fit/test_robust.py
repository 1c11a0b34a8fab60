"""The other recipes on the tables that break the classic one."""

import numpy as np
import pandas as pd
import pytest
from helpers import fitter, made_up

from gwoboost.core.metrics import rmse
from gwoboost.fit.settings import Method

WHOLE = Method("gwo", "adaboost")


def error(train, test, method=WHOLE, recipe="robust"):
    fitted = fitter(train, {"recipe": recipe}).fit(method)
    return rmse(test.iloc[:, -1].to_numpy(), fitted.ensemble.predict(test.iloc[:, :-1].to_numpy(float)))


@pytest.mark.parametrize("recipe", ["auto", "robust"])
def test_it_follows_a_trend_past_the_training_range(recipe):
    rng, years = np.random.default_rng(0), np.arange(60.0)
    frame = pd.DataFrame({"year": years, "rain": rng.normal(size=60), "y": 100 + 12 * years + rng.normal(0, 5, 60)})
    assert error(frame[:32], frame[32:], recipe=recipe) < 10


def test_the_wolves_beat_plain_bp_on_a_curved_target_and_stay_near_a_line_on_a_straight_one():
    train, test = made_up(120), made_up(500, seed=1)
    assert error(train, test, Method("gwo")) < 0.9 * error(train, test, Method())
    straight = made_up(530).assign(y=lambda f: f.a - 2 * f.b + np.random.default_rng(1).normal(0, 0.3, 530))
    assert error(straight[:30], straight[30:]) < 0.38


@pytest.mark.parametrize("recipe", ["auto", "robust"])
@pytest.mark.parametrize("column", ["a", "y"])
def test_one_wild_training_cell_does_little_harm(column, recipe):
    train, test = made_up(60), made_up(500, seed=1)
    train.loc[5, column] = 1e5
    assert error(train, test, recipe=recipe) < 0.5 * test.y.std()


def test_a_heavy_tailed_target_is_predicted_better_than_by_its_mean():
    frame = made_up(2080).assign(y=lambda f: np.exp(2 * f.a + np.random.default_rng(1).normal(size=2080)))
    assert error(frame[:80], frame[80:]) < rmse(frame.y[80:].to_numpy(), frame.y[:80].mean())


def test_an_input_without_relevance_has_no_weight_in_the_saved_network():
    fitted = fitter(made_up(150).assign(c=lambda f: f.c.round()), {"recipe": "robust"}).fit(WHOLE)
    for network, member in zip(fitted.networks, fitted.ensemble.members):
        assert member.network.layers(member.weights)[0][:, :-1].any(axis=0).sum() == network.record.inputs
    assert len({member.weights.tobytes() for member in fitted.ensemble.members}) == len(fitted.networks)


def test_no_two_of_sixty_averaged_learners_are_the_same():
    settings = {"recipe": "robust", "boost.learners": 60, "bp.epochs": 3, "search.epochs": 2}
    members = fitter(made_up(40), settings).fit(Method("gwo", "average")).ensemble.members
    assert len({member.weights.tobytes() for member in members}) == 60
