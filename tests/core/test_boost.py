from math import log

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.ensemble import AdaBoostRegressor

from gwoboost.core.boost import BoostSpec, boost, combine, reweigh

EQUAL = np.full(4, 0.25)


def test_r2_worked_example():
    # Losses 0, 1/4, 1/4 and 1, so ε = 3/8 and β = 3/5.
    rate, vote, weights = reweigh(BoostSpec(), EQUAL, np.zeros(4), np.array([0.0, 1, -1, 4]))
    expected = np.array([0.6, 0.6**0.75, 0.6**0.75, 1])
    assert (rate, vote) == pytest.approx((0.375, log(5 / 3)))
    assert weights == pytest.approx(expected / expected.sum())


def test_rt_worked_example():
    # Only the last row is over 10% out, so ε = 1/4 and β = 1/16.
    y, predicted = np.array([10.0, 20, 100, -50]), np.array([10.5, 19, 109, -56])
    rate, vote, weights = reweigh(BoostSpec(rule="rt"), EQUAL, y, predicted)
    assert (rate, vote) == pytest.approx((0.25, log(16)))
    assert weights == pytest.approx(np.array([1, 1, 1, 16]) / 19)


@pytest.mark.parametrize("loss", ["linear", "square", "exponential"])
def test_r2_matches_scikit_learn_given_the_same_learners(loss):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(100, 2))
    y = x[:, 0] ** 2 + x[:, 1]
    theirs = AdaBoostRegressor(n_estimators=6, loss=loss, learning_rate=0.7, random_state=0).fit(x, y)
    outputs = np.array([tree.predict(x) for tree in theirs.estimators_])
    rounds = boost(lambda numbers, _: outputs[numbers], y, 6, BoostSpec(loss=loss, rate=0.7), adaptive=True)
    votes = np.array([round.vote for round in rounds])
    assert votes == pytest.approx(theirs.estimator_weights_)
    assert combine(outputs, votes, "median") == pytest.approx(theirs.predict(x))


def test_a_weak_learner_gets_no_vote_and_a_perfect_one_ends_the_boosting():
    outputs = [np.array([1.0, 1, 1, 0]), np.zeros(4), np.ones(4)]
    rounds = boost(lambda numbers, _: np.array(outputs)[numbers], np.zeros(4), 3, BoostSpec(), adaptive=True)
    assert [(round.vote, round.largest_weight) for round in rounds] == [(0, 0.25), (1, 0.25)]


def test_the_average_control_neither_reweighs_nor_votes():
    rounds = boost(
        lambda numbers, _: [np.array([0.0, 0, 1, 9]) for _ in numbers], np.zeros(4), 3, BoostSpec(), adaptive=False
    )
    assert [(round.vote, round.largest_weight) for round in rounds] == [(1, 0.25)] * 3


def test_the_weighted_mean_counts_all_alike_if_none_has_a_vote():
    outputs = np.array([[1.0], [5.0]])
    assert combine(outputs, np.array([3.0, 1]), "mean") == [2]
    assert combine(outputs, np.zeros(2), "mean") == [3]


@given(arrays(float, (6, 5), elements=st.floats(-1e6, 1e6)), st.sampled_from(["r2", "rt"]))
def test_weights_stay_a_distribution_and_the_output_stays_among_the_learners(values, rule):
    y, outputs = values[0], values[1:]

    def learn(numbers, weights):
        assert weights.min() >= 0 and weights.sum() == pytest.approx(1)
        return outputs[numbers]

    votes = np.array([round.vote for round in boost(learn, y, 5, BoostSpec(rule=rule), adaptive=True)])
    assert np.isfinite(votes).all() and votes.min() >= 0
    assert (combine(outputs[: len(votes)], votes, "median") == outputs).any(axis=0).all()


def test_learners_trained_together_share_weights_and_then_update_them_in_turn():
    rng, seen = np.random.default_rng(0), {1: [], 2: []}
    y, outputs = np.zeros(30), rng.normal(size=(5, 30)) ** 3

    def rounds(together):
        def learn(numbers, weights):
            seen[together].append(weights)
            return outputs[numbers]

        return boost(learn, y, 5, BoostSpec(together=together, rate=0.1), adaptive=True)

    assert [round.vote for round in rounds(2)] == [round.vote for round in rounds(1)]
    assert np.array_equal(seen[2], seen[1][::2])


def test_rt_counts_the_threshold_itself_as_a_hit_and_floors_a_target_of_zero():
    y = np.array([0.0, 0, 200, 200])  # the floor is 1% of their mean
    rate, _, weights = reweigh(BoostSpec(rule="rt", threshold=0.5), EQUAL, y, np.array([0.49, 0.51, 300, 301]))
    assert rate == 0.5 and weights == pytest.approx([0.1, 0.4, 0.1, 0.4])


def test_r2_ignores_rows_without_weight_and_gives_no_vote_at_one_half():
    weights, predicted = np.array([0.25, 0.25, 0.5, 0]), np.array([1.0, 0, 0, 9])
    assert reweigh(BoostSpec(), weights, np.zeros(4), predicted)[0] == 0.25
    rate, vote, following = reweigh(BoostSpec(), EQUAL, np.zeros(4), np.array([1.0, 1, 0, 0]))
    assert (rate, vote) == (0.5, 0) and following is EQUAL


def test_each_round_records_how_many_rows_its_weights_are_worth():
    first, second = boost(lambda _, __: [np.array([0.0, 1, -1, 4])], np.zeros(4), 2, BoostSpec(), adaptive=True)
    weights = np.array([0.6, 0.6**0.75, 0.6**0.75, 1])
    assert (first.effective_rows, second.effective_rows) == pytest.approx((4, weights.sum() ** 2 / (weights @ weights)))


def test_the_weighted_median_takes_the_lower_of_two_equal_halves():
    assert combine(np.array([[5.0], [1.0]]), np.ones(2), "median") == [1]
