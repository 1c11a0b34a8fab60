"""The verdict, from numbers made for the purpose."""

from math import nan
from types import SimpleNamespace

import numpy as np
import pytest

from gwoboost.experiment.analysis.comparisons import Comparison
from gwoboost.report.verdict import fruitless_searches, same_models, verdict

MAIN = "gwo-bp"


def pair(other, difference, p_holm, p_seeds=nan):
    return Comparison(
        a=MAIN, b=other, target="y", metric="rmse", difference=difference, low=nan, high=nan,
        p=0.001, p_holm=p_holm, p_wilcoxon=0.001, p_seeds=p_seeds, test="nadeau-bengio",
    )  # fmt: skip


def said(errors, *pairs, mean_error=100, r2=0.9, test_rows=20, interval=None, chronological=False):
    seeds = [0, 1] if pairs else [0]
    scores = {"r2": r2, "coverage": 0.875, "width": 3.0}
    results = SimpleNamespace(
        config=SimpleNamespace(main_method=MAIN, networks={}, interval=interval),
        trials={"y": [SimpleNamespace(sizes={"test": test_rows})]},
        fits={"y": [SimpleNamespace(searches={})]},
        methods=list(errors),
        seeds=seeds,
        many_seeds=bool(pairs),
        chronological=chronological,
        comparisons=list(pairs),
        mean_errors={"y": [mean_error]},
        against_main=lambda target: list(pairs),
        mean=lambda target, method, metric="rmse": scores.get(metric, errors[method]),
        by_seed=lambda target, method, metric: np.array([scores.get(metric, errors[method])]),
    )
    return [str(sentence) for sentence in verdict(results)]


@pytest.mark.parametrize(
    ("p_holm", "p_seeds", "better"),
    [
        (0.049, nan, True),
        (0.05, nan, False),
        (0.2, 0.001, False),
        (0.01, 0.05, False),
        (0.01, 0.049, True),
        (nan, nan, False),
    ],
)
def test_better_takes_holms_p_and_the_seeds_agreement(p_holm, p_seeds, better):
    sentence = said({"bp": 4, MAIN: 3}, pair("bp", -1, p_holm, p_seeds))[1]
    expected = (
        "At the 5% level, GWO-BP is better than BP (by 25.0%)."
        if better
        else "The RMSE of GWO-BP does not differ significantly from that of BP."
    )
    assert sentence == expected


def test_each_rival_is_placed_on_its_own_side():
    errors = {"bp": 4, "svr": 2.7, "elm": 3.1, MAIN: 3}
    assert said(errors, pair("bp", -0.5, 0.01), pair("svr", 0.3, 0.01), pair("elm", -0.1, 0.5)) == [
        "For y, SVR has the lowest test RMSE, 2.700 (mean of 2 runs).",
        "At the 5% level, GWO-BP is better than BP (by 25.0%).",
        "At the 5% level, SVR (by 10.0%) is better than GWO-BP.",
        "The RMSE of GWO-BP does not differ significantly from that of ELM.",
        "The tests are Nadeau-Bengio corrected t tests over the splits, with Holm's adjustment.",
    ]


def test_one_run_claims_nothing():
    alone, caution = said({MAIN: 3})
    assert alone == "For y, GWO-BP has a test RMSE of 3.000." and caution.startswith("One run cannot show")
    assert said({"bp": 3.0001, MAIN: 3})[0] == "For y, BP and GWO-BP tie for the lowest test RMSE, 3.000."


@pytest.mark.parametrize(("mean_error", "unbeaten"), [(2.9, True), (3.0, True), (3.01, False)])
def test_failing_to_beat_the_mean_comes_first(mean_error, unbeaten):
    assert ("no method beat" in said({"bp": 4, MAIN: 3}, mean_error=mean_error)[0]) == unbeaten


@pytest.mark.parametrize(("test_rows", "cause"), [(1, "only one test row"), (2, "target is constant")])
def test_an_undefined_r2_gets_its_cause(test_rows, cause):
    assert cause in said({MAIN: 3}, r2=nan, test_rows=test_rows)[1]


@pytest.mark.parametrize("chronological", [False, True])
def test_coverage_is_given_in_percent_and_is_not_promised_for_a_series(chronological):
    sentences = said({MAIN: 3}, interval=0.9, chronological=chronological)
    assert sentences[1] == "The 90% intervals of GWO-BP cover 87.5% of the test samples, with a mean width of 3.000."
    assert ("not guaranteed" in sentences[2]) == chronological


def fitted(*trials):
    """Each trial has each method's error and each optimiser's history."""
    fits = [
        SimpleNamespace(
            outcomes={name: SimpleNamespace(metrics={"test": {"mse": error}}) for name, error in errors.items()},
            searches={name: SimpleNamespace(history=history) for name, history in histories.items()},
        )
        for errors, histories in trials
    ]
    return SimpleNamespace(fits={"y": fits}, config=SimpleNamespace(networks=trials[0][0]))


def test_methods_that_coincide_are_counted_in_larger_sets_too():
    names = ("gwo-bp", "pso-bp", "ga-bp")
    results = fitted(*((dict(zip(names, errors)), {}) for errors in [(1, 1, 2), (1, 1, 1), (1, 2, 3), (4, 4, 5)]))
    assert list(map(str, same_models(results, "y"))) == [
        "GWO-BP and PSO-BP ended up as the same model in 3 of the 4 fits.",
        "GWO-BP, PSO-BP and GA-BP ended up as the same model in 1 of the 4 fits.",
    ]


def test_only_a_search_that_moved_and_gained_nothing_is_called_fruitless():
    results = fitted(*(({}, {"gwo": history, "pso": [3]}) for history in ([3, 3, 3], [3, 3, 2], [1, 1])))
    (sentence,) = fruitless_searches(results, "y")
    assert str(sentence) == "The GWO search did not improve on its initial population in 2 of the 3 fits."
