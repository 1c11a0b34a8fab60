from dataclasses import astuple

import numpy as np
import pytest
from scipy import stats

from gwoboost.experiment.analysis.comparisons import Evidence, compare_methods
from gwoboost.experiment.analysis.stats import holm, paired_t

VALUES = dict(zip("pqr", np.random.default_rng(0).normal([[0], [1], [0.5]], 1, (3, 9))))
BY_SEED = dict(zip("pqr", np.random.default_rng(1).normal(size=(3, 5))))


def test_each_pair_has_scipys_values_and_only_the_main_methods_are_adjusted():
    pairs = compare_methods("y", Evidence("mse", "paired-t", paired_t, VALUES, BY_SEED), main="p")
    assert [(pair.a, pair.b) for pair in pairs] == [("q", "p"), ("r", "p"), ("r", "q")]
    for pair in pairs:
        a, b = VALUES[pair.a], VALUES[pair.b]
        theirs = stats.ttest_rel(a, b)
        assert (pair.difference, pair.p) == pytest.approx(((a - b).mean(), theirs.pvalue))
        assert (pair.low, pair.high) == pytest.approx(theirs.confidence_interval())
        assert pair.p_wilcoxon == pytest.approx(stats.wilcoxon(a, b).pvalue)
        assert pair.p_seeds == pytest.approx(stats.ttest_rel(BY_SEED[pair.a], BY_SEED[pair.b]).pvalue)
    assert [pair.p_holm for pair in pairs] == pytest.approx(
        [*holm(np.array([pairs[0].p, pairs[1].p])), np.nan], nan_ok=True
    )


def test_a_pair_turned_round_is_the_pair_compared_the_other_way():
    def compared(names):
        values = {name: VALUES[name] for name in names}
        return compare_methods("y", Evidence("mse", "paired-t", paired_t, values), main="p")[0]

    assert astuple(compared("pq").turned()) == pytest.approx(astuple(compared("qp")), nan_ok=True)
