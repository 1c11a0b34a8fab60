import numpy as np
import pytest
from helpers import made_up, read
from scipy import stats
from sklearn import metrics

from gwoboost.core.folds import hold_share
from gwoboost.core.metrics import measure, rmse
from gwoboost.core.train.spec import BPSpec
from gwoboost.experiment.stats import diebold_mariano, holm, paired_t
from gwoboost.experiment.trial import conformal_width
from gwoboost.fit.fitter import Fitter
from gwoboost.fit.settings import Method, Settings

DIFFERENCES = np.array([1.0, 3, 2, 5, 4, 6, -1, 0])


def test_metrics_match_scikit_learn_and_scipy():
    actual, predicted = np.random.default_rng(0).uniform(1, 5, (2, 30))
    assert measure(actual, predicted, 4) == pytest.approx(
        {
            "mse": metrics.mean_squared_error(actual, predicted),
            "rmse": metrics.root_mean_squared_error(actual, predicted),
            "mae": metrics.mean_absolute_error(actual, predicted),
            "r2": metrics.r2_score(actual, predicted),
            "mape": 100 * metrics.mean_absolute_percentage_error(actual, predicted),
            "mbe": predicted.mean() - actual.mean(),
            "r": stats.pearsonr(actual, predicted).statistic,
            "mse_scaled": metrics.mean_squared_error(actual / 4, predicted / 4),
        }
    )


def test_undefined_metrics_are_blank_and_never_huge():
    assert np.isnan(measure(np.array([0.0, 1]), np.array([0.1, 1]), 1)["mape"])
    assert np.isnan(measure(np.array([2.0, 2]), np.array([1.0, 3]), 1)["r2"])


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
            train, test = hold_share(50, 0.2, None, np.random.default_rng([study, split]))
            seeds = 100 * study + 2 * split + np.arange(2)
            models = [Fitter(x[train], y[train], settings, seed).fit(Method()).ensemble for seed in seeds]
            differences.append(np.subtract(*(rmse(y[test], model.predict(x[test])) for model in models)))
        alarms += paired_t(np.array(differences), 0.25).p < 0.05
    assert alarms <= 5


def test_compare_writes_the_tests_of_its_own_metrics(run, table):
    printed = run(seeds=6).out
    errors = read("out/metrics.csv").query("part == 'test'").pivot(index="seed", columns="method", values="rmse")
    tests = read("out/tests.csv").query("metric == 'rmse'")
    assert len(tests) == 3
    for test in tests.itertuples():
        pairs = errors[test.a] - errors[test.b]
        t = pairs.mean() / np.sqrt((1 / 6 + 16 / 64) * pairs.var())
        expected = pairs.mean(), 2 * stats.t.sf(abs(t), 5), stats.wilcoxon(pairs).pvalue
        assert (test.difference, test.p, test.p_wilcoxon) == pytest.approx(expected)
    assert tests.p_holm.to_numpy() == pytest.approx(holm(tests.p.to_numpy()))
    summary = read("out/summary.csv").query("part == 'test'").set_index("method")
    assert summary.rmse_sd.to_dict() == pytest.approx(errors.std().to_dict())
    assert summary.gain_over_bp_percent.to_dict() == pytest.approx(
        (100 * (1 - errors.mean() / errors.bp.mean())).to_dict()
    )
    assert "±" in printed and "Nadeau-Bengio" in printed


def test_the_verdict_names_a_baseline_that_wins(run):
    frame = made_up(200)
    frame.assign(y=frame.a + frame.b + frame.y / 100).to_csv("table.csv", index=False)
    assert "Linear is better than BP" in run("methods=[linear, bp]", "bp.trainer=gd", seeds=6).out


@pytest.mark.parametrize(
    ("setting", "name"), [("split.kind=chronological", "diebold-mariano"), ("split.test_path=test.csv", "paired-t")]
)
def test_a_shared_test_set_is_tested_over_its_rows(run, table, setting, name):
    made_up(30, seed=1).to_csv("test.csv", index=False)
    assert "seeds measure only training noise" in run(setting, "methods=[bp, linear]", seeds=3).out
    rows = read("out/predictions.csv").query("part == 'test'").eval("loss = (predicted - actual) ** 2")
    losses = rows.pivot_table(index="row", columns="method", values="loss")
    test = read("out/tests.csv").iloc[0]
    assert (test.test, test.p) == (name, pytest.approx(stats.ttest_rel(losses.bp, losses.linear).pvalue))
