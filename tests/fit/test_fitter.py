import numpy as np
import pytest
from helpers import fitter, made_up

from gwoboost.core.metrics import rmse
from gwoboost.fit.settings import Method

TUNED = {"recipe": "tuned", "bp.epochs": 8, "search.population": 4, "search.iterations": 1, "boost.learners": 3}
CLASSIC = {"recipe": "classic", "search.population": 4, "search.iterations": 2, "boost.learners": 3}


def error(fitted, rows=300):
    fresh = made_up(rows, seed=9).to_numpy()
    return rmse(fresh[:, -1], fitted.ensemble.predict(fresh[:, :-1]))


def test_methods_share_one_search_and_start_from_its_alpha_wolf():
    fitting = fitter(made_up(), CLASSIC | {"bp.epochs": 1, "bp.goal": 1e9})  # the goal stops training at once
    single, boosted = fitting.fit(Method("gwo")), fitting.fit(Method("gwo", "adaboost"))
    (searched,) = fitting.searches.values()
    assert searched.fits == 12
    for member in (*single.ensemble.members, *boosted.ensemble.members):
        assert member.weights == pytest.approx(searched.position, abs=1e-6)


def test_the_record_counts_validation_rows_that_a_resample_also_fitted():
    fitting = fitter(made_up(400), CLASSIC | {"boost.learners": 8})
    (plain,) = fitting.fit(Method()).networks
    assert (plain.record.held_rows, plain.record.refitted_rows) == (60, 0)
    networks = fitting.fit(Method(None, "average")).networks
    share = sum(network.record.refitted_rows for network in networks) / (8 * 60)
    assert share == pytest.approx(1 - np.exp(-0.85), abs=0.07)  # the chance that 0.85 n draws include a given row


def test_the_record_drops_what_the_rows_ruled_out():
    frame = made_up().assign(y=lambda rows: rows.y - 5)
    (network,) = fitter(frame, CLASSIC | {"bp.log_target": True, "bp.sample": 1000}).fit(Method()).networks
    assert (network.record.design["log_target"], network.record.design["sample"]) == (False, None)


def test_a_key_that_is_set_is_not_searched():
    fitted = fitter(made_up(), TUNED | {"bp.hidden": (5,), "bp.activation": "logistic"}).fit(Method("gwo", "adaboost"))
    assert {(network.record.design["hidden"], network.record.design["activation"]) for network in fitted.networks} == {
        ((5,), "logistic")
    }


def test_tuned_members_get_defaults_that_suit_their_trainer():
    settings = {"recipe": "tuned", "boost.learners": 3, "boost.members": ({"trainer": "lm"},)}
    assert error(fitter(made_up(), settings).fit(Method(None, "adaboost"))) < 0.2


def test_a_network_learns_from_a_sample_and_then_from_every_row():
    settings = CLASSIC | {"bp.validation": 0.0}
    warm = fitter(made_up(1600), settings | {"bp.sample": 100}).fit(Method())
    cold = fitter(made_up(1600), settings | {"bp.epochs": 6}).fit(Method())  # the same six epochs on every row
    assert len(warm.networks[0].curve) == len(cold.networks[0].curve) == 7
    assert error(warm) < error(cold)


@pytest.mark.parametrize(("recipe", "equal"), [("auto", True), ("robust", True), ("classic", False)])
def test_only_the_classic_ensemble_keeps_adaboosts_votes(recipe, equal):
    settings = CLASSIC | {"recipe": recipe, "bp.epochs": 5, "search.epochs": 2}
    assert (fitter(made_up(), settings).fit(Method("gwo", "adaboost")).ensemble.votes == 1).all() == equal
