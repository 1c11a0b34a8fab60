import numpy as np
import pytest
from helpers import made_up
from scipy import stats
from scipy.signal import lfilter

from gwoboost.core.metrics import rmse
from gwoboost.core.splitters.shuffled import Shuffled
from gwoboost.core.train.spec import BPSpec
from gwoboost.experiment.analysis.stats import diebold_mariano, holm, paired_t, wilcoxon_p
from gwoboost.experiment.trial.intervals import half_width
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


@pytest.mark.parametrize(
    ("moving", "memory", "horizon", "most"),
    [([1], 0, 1, 0.07), ([1], 0.9, 1, 0.08), ([1] * 6, 0, 6, 0.07), ([1, -0.6], 0.9, 1, 0.11)],
    ids=["independent", "AR", "six steps ahead", "AR under noise"],
)
def test_diebold_mariano_keeps_its_size_under_autocorrelation(moving, memory, horizon, most):
    losses = lfilter(moving, [1, -memory], np.random.default_rng(0).normal(size=(1000, 700)))[:, 100:]
    assert np.mean([diebold_mariano(row, horizon).p < 0.05 for row in losses]) < most


def test_diebold_mariano_finds_the_known_variance_and_a_real_difference():
    losses = lfilter([1], [1, -0.8], np.random.default_rng(0).normal(size=20_000))
    found = diebold_mariano(losses + 0.2, 1)
    assert (found.high - found.mean) / 1.96 == pytest.approx(5 / np.sqrt(20_000), rel=0.12)  # σ / (1 - ρ) / √n
    assert found.p < 0.001


@pytest.mark.parametrize(
    ("rows", "memory", "horizon"), [(4, 0, 1), (12, 0.99, 1), (40, -0.5, 1), (90, 0.3, 7), (300, 0.8, 2), (900, 0, 1)]
)
def test_diebold_mariano_matches_a_scalar_loop(rows, memory, horizon):
    losses = 0.2 + lfilter([1], [1, -memory], np.random.default_rng(1).normal(size=rows))

    def covariance(values, lag):
        return sum(values[t] * values[t - lag] for t in range(lag, len(values))) / len(values)

    centred = losses - losses.mean()
    rho = covariance(centred, 1) / covariance(centred, 0)
    rho = min(rho + (1 + 3 * rho) / rows, 1 - 1 / rows)
    whitened = [centred[t] - rho * centred[t - 1] for t in range(1, rows)]
    remembered = next(k for k in range(rows) if covariance(centred, k + 1) < covariance(centred, 0) / rows**0.5)
    bandwidth = min(rows - 1, max(horizon, 3 * remembered, 1 + 4 * ((rows - 1) / 100) ** (2 / 9)))
    long_run = sum(max(0, 1 - abs(k) / bandwidth) * covariance(whitened, abs(k)) for k in range(-70, 71))
    harvey = (rows + 1 - 2 * horizon + horizon * (horizon - 1) / rows) / rows
    t = losses.mean() / np.sqrt(long_run / (1 - rho) ** 2 / rows) * harvey**0.5
    freedom = max(1, min(1.5 * rows / bandwidth, rows * (1 - rho) / (1 + rho), rows - 1))
    assert diebold_mariano(losses, horizon).p == pytest.approx(2 * stats.t.sf(abs(t), freedom))


def test_two_differences_can_be_tested_and_one_cannot():
    assert paired_t(DIFFERENCES[:2]).p == pytest.approx(stats.ttest_1samp(DIFFERENCES[:2], 0).pvalue)
    assert np.isnan(paired_t(DIFFERENCES[:1]).p)
    assert (wilcoxon_p(DIFFERENCES), wilcoxon_p(np.zeros(3))) == (stats.wilcoxon(DIFFERENCES[:-1]).pvalue, 1)


def test_the_paired_t_and_holm_keep_their_size():
    draws = np.random.default_rng(0).normal(size=(600, 4, 12))
    p = np.array([[paired_t(row).p for row in family] for family in draws])
    assert 0.035 < np.mean(p < 0.05) < 0.065
    assert np.mean([holm(family).min() < 0.05 for family in p]) < 0.07


def test_holm_worked_example():
    assert holm(np.array([0.04, 0.01, 0.03, 0.6])) == pytest.approx([0.09, 0.04, 0.09, 0.6])


def test_the_half_width_is_the_conformal_quantile_and_wider_for_a_few_groups():
    errors = np.random.default_rng(0).permutation(np.arange(1.0, 20) * (-1) ** np.arange(19))
    assert half_width(errors, 19, 0.9) == pytest.approx(18)
    assert half_width(errors, 19, 0.875) == pytest.approx(17.5)
    assert half_width(errors, 5, 0.9) == pytest.approx(18 * stats.t.ppf(0.95, 4) / stats.norm.ppf(0.95))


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
