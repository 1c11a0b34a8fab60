import numpy as np
import pytest
from helpers import made_up
from scipy import stats

from gwoboost.core.metrics import rmse
from gwoboost.core.splitters.shuffled import Shuffled
from gwoboost.core.train.spec import BPSpec
from gwoboost.experiment.methods import conformal_width
from gwoboost.experiment.stats import diebold_mariano, holm, paired_t
from gwoboost.fit.fitter import Fitter
from gwoboost.fit.problem import Problem
from gwoboost.fit.settings import Method, Settings

DIFFERENCES = np.array([1.0, 3, 2, 5, 4, 6, -1, 0])


def test_the_paired_t_matches_scipy():
    ours, theirs = paired_t(DIFFERENCES), stats.ttest_1samp(DIFFERENCES, 0)
    assert (ours.p, ours.low, ours.high) == pytest.approx((theirs.pvalue, *theirs.confidence_interval()))


def test_nadeau_bengio_worked_example():
    # Mean 2.5 and variance 6, so SE = √((1/8 + 1/4) × 6) = 1.5.
    found = paired_t(DIFFERENCES, 0.25)
    assert (found.p, found.high) == pytest.approx((2 * stats.t.sf(2.5 / 1.5, 7), 2.5 + 1.5 * stats.t.ppf(0.975, 7)))
    assert paired_t(np.zeros(5), 0.25).p == 1


def test_diebold_mariano_worked_example():
    # γ0 = 42/8 and γ1 = 3.25/8; Harvey's factor for n = 8 and h = 2 is √(5.25/8).
    statistic = 2.5 / np.sqrt((42 + 2 * 3.25) / 64) * np.sqrt(5.25 / 8)
    assert diebold_mariano(DIFFERENCES, 2).p == pytest.approx(2 * stats.t.sf(statistic, 7))
    assert diebold_mariano(DIFFERENCES, 1).p == pytest.approx(stats.ttest_1samp(DIFFERENCES, 0).pvalue)


def test_holm_worked_example():
    assert holm(np.array([0.04, 0.01, 0.03, 0.6])) == pytest.approx([0.09, 0.04, 0.09, 0.6])


def test_conformal_width_is_the_uninterpolated_order_statistic():
    assert conformal_width(-np.arange(1.0, 20), 0.9) == 18
    assert conformal_width(np.arange(1.0, 21), 0.9) == 19


def test_two_networks_that_differ_only_in_their_stream_raise_few_false_alarms():
    settings, alarms = Settings(bp=BPSpec(hidden=(2,), epochs=4)), 0
    for study in range(100):
        values, differences = made_up(50, study).to_numpy(), []
        x, y = values[:, :-1], values[:, -1]
        for split in range(6):
            train, test = Shuffled(50).hold_share(0.2, np.random.default_rng([study, split]))
            seeds = 100 * study + 2 * split + np.arange(2)
            models = [
                Fitter(Problem(x[train], y[train], Shuffled(len(train)), seed), settings).fit(Method()).ensemble
                for seed in seeds
            ]
            differences.append(np.subtract(*(rmse(y[test], model.predict(x[test])) for model in models)))
        alarms += paired_t(np.array(differences), 0.25).p < 0.05
    assert alarms <= 5
