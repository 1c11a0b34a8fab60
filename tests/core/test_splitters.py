import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from gwoboost.core.splitters.grouped import Grouped
from gwoboost.core.splitters.ordered import Ordered
from gwoboost.core.splitters.shuffled import Shuffled

LABELS = (
    st.lists(st.integers(0, 14), min_size=12, max_size=60).filter(lambda labels: len(set(labels)) > 5).map(np.array)
)


def every_fold(splitter):
    rng, weights = np.random.default_rng(0), np.full(len(splitter), 1 / len(splitter))
    folds = [splitter.hold_share(0.15, rng), splitter.resample(weights, 0.15, rng), *splitter.folds(5, rng)]
    return [fold for fold in folds if len(fold.held)]


@given(st.integers(12, 80), st.integers(0, 4))
def test_every_holdout_lies_a_gap_after_its_fitted_rows(rows, gap):
    for fitted, held in every_fold(Ordered(np.arange(rows), gap)):
        assert fitted.max() + gap < held.min()


@given(LABELS)
def test_rows_of_one_moment_stay_together_in_time_order(moments):
    moments = np.sort(moments)
    for fitted, held in every_fold(Ordered.by(moments)):
        assert moments[fitted].max() < moments[held].min()


@given(LABELS)
def test_no_group_is_on_both_sides_at_any_depth(labels):
    outer = Grouped.by(labels)
    for fitted, held in every_fold(outer):
        assert not set(labels[fitted]) & set(labels[held])
    rows = outer.hold_out(1, np.random.default_rng(1)).fitted
    for fold in every_fold(outer.within(rows)):
        assert not set(labels[rows][fold.fitted]) & set(labels[rows][fold.held])


@given(LABELS, st.integers(2, 70))
def test_unordered_folds_hold_every_row_once(labels, count):
    for splitter in (Shuffled(len(labels)), Grouped.by(labels)):
        folds = splitter.folds(count, np.random.default_rng(0))
        assert sorted(np.concatenate([fold.held for fold in folds])) == list(range(len(labels)))
        assert all(len(fold.fitted) + len(fold.held) == len(labels) for fold in folds)


def test_a_count_of_rows_is_met_exactly_where_small_groups_allow():
    splitter = Grouped.by(np.r_[np.arange(40), np.repeat(np.arange(40, 50), 3)])
    assert {len(splitter.hold_out(14, np.random.default_rng(seed)).held) for seed in range(20)} == {14}
