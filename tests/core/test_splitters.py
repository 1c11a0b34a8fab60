import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gwoboost.core.splitters.base import is_near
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


def as_lists(*folds):
    return [(fold.fitted.tolist(), fold.held.tolist()) for fold in folds]


@pytest.mark.parametrize(
    ("rows", "share", "held"), [(40, 0.15, 6), (40, 0.001, 1), (40, 0, 0), (5, 0.9, 3), (2, 0.5, 0)]
)
@pytest.mark.parametrize(
    "kind", [Shuffled, lambda rows: Ordered(np.arange(rows)), lambda rows: Grouped(np.arange(rows))]
)
def test_a_share_is_met_and_leaves_two_rows_to_fit(kind, rows, share, held):
    fold = kind(rows).hold_share(share, np.random.default_rng(0))
    assert len(fold.held) == held and sorted([*fold.fitted, *fold.held]) == list(range(rows))


@pytest.mark.parametrize(
    ("held", "asked", "near"),
    [(25, 20, True), (15, 20, True), (26, 20, False), (14, 20, False), (2, 1, True), (3, 1, False)],
)
def test_near_is_within_a_quarter_or_one_row(held, asked, near):
    assert is_near(held, asked) == near


@pytest.mark.parametrize(
    ("sizes", "count", "held"),
    [
        ([3] * 9, 5, {6}),
        ([3] * 9, 4, {3}),
        ([10, 10, 30, 50], 20, {20}),
        ([40, 60], 20, {40}),
        ([22, 20, 58], 20, {20, 22}),
    ],
)
def test_whole_groups_come_as_near_to_the_count_as_they_can(sizes, count, held):
    splitter = Grouped(np.repeat(np.arange(len(sizes)), sizes))
    assert {len(splitter.hold_out(count, np.random.default_rng(seed)).held) for seed in range(20)} == held


def test_a_series_is_cut_at_the_nearest_moment_with_its_gap():
    splitter = Ordered.by(np.repeat([7, 8, 9, 11], 4), gap=1)
    assert as_lists(splitter.hold_out(5, np.random.default_rng(0))) == [([*range(8)], [*range(12, 16)])]
    assert as_lists(splitter.hold_out(7, np.random.default_rng(0))) == [([*range(4)], [*range(8, 16)])]
    assert as_lists(splitter.hold_out(1, np.random.default_rng(0))) == [([*range(8)], [*range(12, 16)])]
    assert splitter.before(12).tolist() == [*range(8)] and splitter.most_held() == 13
    assert splitter.units.tolist() == np.repeat(range(4), 4).tolist() and Ordered(np.arange(4)).units is None


def test_the_folds_of_a_series_are_blocks_of_its_later_half():
    assert as_lists(*Ordered(np.arange(12), gap=2).folds(2, np.random.default_rng(0))) == [
        ([*range(6)], [8, 9]),
        ([*range(8)], [10, 11]),
    ]
    assert as_lists(*Ordered(np.arange(2)).folds(5, np.random.default_rng(0))) == [([0], [1])]


@pytest.mark.parametrize(("rows", "gap", "run"), [(30, 0, 1), (600, 0, 10), (600, 23, 46), (200, 23, 20)])
def test_neighbours_in_time_are_left_out_together(rows, gap, run):
    assert Ordered(np.arange(rows), gap).neighbourhoods().tolist() == (np.arange(rows) // run).tolist()


def test_a_sample_is_the_latest_rows_of_a_series_and_otherwise_any():
    assert Ordered(np.arange(9)).thin(3, np.random.default_rng(0)).tolist() == [6, 7, 8]
    assert (
        Ordered(np.arange(2)).thin(3, np.random.default_rng(0)).tolist()
        == Shuffled(2).thin(3, np.random.default_rng(0)).tolist()
        == [0, 1]
    )
    assert len(set(Shuffled(900).thin(30, np.random.default_rng(0)))) == 30


@pytest.mark.parametrize("splitter", [Shuffled(3000), Ordered(np.arange(3000))])
def test_a_resample_follows_the_weights(splitter):
    weights = np.tile([0, 1, 3], 1000) / 4000
    assert np.bincount(splitter.resample(weights, 0, np.random.default_rng(0)).fitted % 3) / 3000 == pytest.approx(
        [0, 0.25, 0.75], abs=0.03
    )
