from contextlib import nullcontext
from dataclasses import replace
from itertools import groupby

import numpy as np
import pandas as pd
import pytest
from helpers import made_up, problem_of
from sklearn.linear_model import LinearRegression

from gwoboost import UserError
from gwoboost.config.resolving import settings_of
from gwoboost.core.learner import MAX_WEIGHTS
from gwoboost.core.network import Network
from gwoboost.core.search.registry import OPTIMISERS
from gwoboost.core.splitters.base import Fold
from gwoboost.core.splitters.ordered import Ordered
from gwoboost.core.streams import stream
from gwoboost.data.read.grid import MAX_COLUMNS
from gwoboost.fit.fitter import check_method
from gwoboost.fit.settings import Method
from gwoboost.fit.spaces.base import Score, log_helps, pick_leaders
from gwoboost.fit.spaces.designs import CHOICES, FIRST_PACK, DesignSpace
from gwoboost.fit.spaces.registry import SPACES, space_for
from gwoboost.fit.spaces.relevance import RelevanceSpace
from gwoboost.fit.spaces.weights import WeightSpace


def test_leaders_are_picked_so_that_their_errors_cancel():
    errors = np.array([[1.0, 1], [-2, -2], [np.nan, 0], [3, -3]])
    assert pick_leaders(errors, errors[0], caution=0, most=30)[:6] == [0, 1, 0, 0, 1, 0]
    assert pick_leaders(errors, errors[0], caution=0, most=2) == [0, 1, 0, 1, 3, 3, 2, 2]


def test_caution_prefers_a_steady_gain_to_a_lucky_one():
    steady, lucky, reference = np.full(4, 0.9), np.array([0, 0, 0, 1.7]), np.ones(4)
    assert [pick_leaders(np.array([steady, lucky]), reference, caution, 1)[0] for caution in (0, 2)] == [1, 0]


@pytest.mark.parametrize("kind", SPACES)
def test_a_score_depends_on_the_position_alone(kind):
    settings = settings_of(
        {
            "recipe": "classic",
            "search.over": kind.genes,
            "search.population": 4,
            "search.epochs": 3,
            "search.fitness": "validation",
        }
    )
    assert space_for(settings.search.over) is kind
    space = kind.on(problem_of(made_up()), settings)
    pack = space.first_pack(np.random.default_rng(0))
    together = [score.fitness for score in space.score(pack)]
    assert together == [space.score(position[None])[0].fitness for position in pack]
    assert len(set(together)) == 4


def test_untrained_weights_score_their_own_mse_in_the_targets_units():
    problem = problem_of(made_up())
    space = WeightSpace.on(problem, settings_of({"recipe": "classic", "search.epochs": 0}))
    position = space.first_pack(np.random.default_rng(0))[0]
    expected = np.mean((space.learner.as_ensemble(position).predict(problem.x) - problem.y) ** 2)
    assert space.score(position[None])[0].fitness == pytest.approx(expected, rel=1e-5)


def test_the_first_pack_decodes_to_the_designs_that_it_names():
    space = DesignSpace.on(problem_of(made_up()), settings_of({"recipe": "tuned"}))
    for position, named in zip(space.first_pack(np.random.default_rng(0)), FIRST_PACK):
        design = vars(space.decode(position).design)
        genes = named if named["trainer"] == "adam" else ["trainer", "bypass", "rank"]
        assert all(design[gene] == named[gene] for gene in genes)


def test_starting_weights_are_searched_only_if_they_are_listed():
    space = RelevanceSpace.on(
        problem_of(made_up()), settings_of({"search.over": ("relevance",), "bp.decay": 0.01, "bp.hidden": (8,)})
    )
    first = space.first_pack(np.random.default_rng(0))[1]
    other_weights = np.r_[-first[:20], first[20:]]
    assert len({score.fitness for score in space.score(np.array([first, other_weights]))}) == 1


def relevance_space(frame, **changes):
    return RelevanceSpace.on(
        problem_of(frame),
        settings_of(
            {"recipe": "robust", "bp.hidden": (2,), "bp.decay": 0.01} | {"search.over": RelevanceSpace.genes} | changes
        ),
    )


def test_a_wolf_pays_two_standard_errors_of_its_difference_from_the_first():
    space = relevance_space(made_up())
    first, other = space.score(space.first_pack(stream(0, "search"))[:2])
    doubt = np.std(other.errors**2 - first.errors**2) / np.sqrt(80)
    assert first.fitness == pytest.approx(np.mean(first.errors**2))
    assert other.fitness == pytest.approx(np.mean(other.errors**2) + 2 * doubt) and doubt > 0.01 * other.fitness


@pytest.mark.parametrize("rank", [0.0, 0.5, 1.0])
def test_the_first_wolf_has_plain_bps_settings(rank):
    space = relevance_space(made_up().assign(y=lambda rows: np.exp(2 * rows.y)), **{"bp.rank": rank})
    plan = space.decode(space.first_pack(np.random.default_rng(0))[0])
    assert (plan.design.decay, *plan.relevance) == pytest.approx((0.01, 1, 1, 1))
    assert (plan.design.rank, plan.design.log_target) == (rank, False)


def test_a_position_decodes_as_the_manual_says():
    space = relevance_space(made_up().assign(y=lambda rows: np.exp(2 * rows.y)))
    weights = np.linspace(-1, 1, 11)
    plan = space.decode(np.r_[weights, 0.05, -0.4, 0.5, 1, -1, 1, 0.1])
    assert plan.start == pytest.approx(weights / 2)
    assert plan.relevance == pytest.approx(np.exp(1.3) * np.array([0, 0.3, 0.4]) / np.sqrt(0.25 / 3))
    assert (plan.design.decay, plan.design.rank, plan.design.log_target) == (pytest.approx(np.exp(-6.5) / 80), 1, True)
    assert space.decode(np.r_[weights, 0.05, -0.08, 0, 0, 0, 0, 0]).relevance.nonzero()[0].tolist() == [1]


@pytest.mark.parametrize(
    ("target", "searched"),
    [
        (lambda y: y, False),
        (lambda y: np.exp(2 * y), True),
        (lambda y: np.exp(2 * y) - 1e5, False),
        (lambda y: 1e6 - np.exp(2 * y), False),
    ],
)
def test_the_logarithm_is_searched_only_for_a_positive_target_with_a_long_right_tail(target, searched):
    space = relevance_space(made_up().assign(y=lambda rows: target(rows.y)))
    assert ("log_target" in space.facts()["genes"]) == searched


def design_space(frame, **changes):
    return DesignSpace.on(problem_of(frame), settings_of({"search.epochs": 6} | changes))


@pytest.mark.parametrize(
    ("rows", "folds", "held"), [(149, 5, 149), (150, 3, 150), (4000, 3, 4000), (4004, 1, 1001), (9000, 1, 2000)]
)
def test_longer_tables_get_fewer_folds(rows, folds, held):
    space = design_space(made_up(rows))
    assert (len(space.folds), sum(len(fold.held) for fold in space.folds)) == (folds, held)


def test_a_design_is_scored_on_rows_that_it_was_not_fitted_to_beside_a_line():
    frame = made_up(60).assign(y=lambda rows: rows.a + np.random.default_rng(0).normal(0, 0.01, 60))
    space = design_space(frame)
    wide, narrow = space.score(space.first_pack(np.random.default_rng(0))[:2])
    assert (wide.epochs, narrow.epochs, wide.fits) == (30, 25, 5)
    doubt = np.std(wide.errors**2 - space.line_errors**2) / np.sqrt(60)
    assert wide.fitness == pytest.approx(np.mean(wide.errors**2) + 2 * doubt) and len(wide.errors) == 60
    x = frame[["a", "b", "c"]].to_numpy()
    lines = [
        LinearRegression().fit(x[fitted], frame.y[fitted]).predict(x[held]) - frame.y[held]
        for fitted, held in space.folds
    ]
    assert space.line_errors == pytest.approx(np.concatenate(lines), abs=1e-3)


@pytest.mark.parametrize(("rows", "turns"), [(100, 2), (300, 5)])
def test_the_best_design_gets_more_turns_on_more_rows(rows, turns):
    errors = np.arange(1, 21)[:, None] * np.ones(rows)
    leaders = design_space(made_up(rows)).leaders(np.arange(20), [Score(0, errors=each) for each in errors])
    assert leaders.tolist().count(0) == turns


def test_only_what_can_vary_is_said_to_be_searched():
    skewed = made_up().assign(y=lambda rows: np.exp(2 * rows.y))
    assert {"trainer", "log_target"} <= set(design_space(skewed).facts()["genes"])
    assert not {"trainer", "log_target", "hidden"} & set(
        design_space(made_up(), **{"bp.hidden": (64,)}).facts()["genes"]
    )
    assert not {"rate", "bins", "decay"} & set(design_space(made_up(), **{"bp.trainer": "br"}).facts()["genes"])


def test_a_series_starts_from_heavily_regularised_designs():
    problem = replace(problem_of(made_up()), splitter=Ordered(np.arange(80)))
    space = DesignSpace.on(problem, settings_of({}))
    assert [space.identity(each).decay for each in space.first_pack(np.random.default_rng(0))[:4]] == [1, 1, 1, 0.1]


def test_a_design_that_can_fit_has_small_held_out_errors():
    space = design_space(made_up(150), **{"search.epochs": 45})
    (score,) = space.score(space.first_pack(np.random.default_rng(0))[1:2])
    assert 0.04 < np.mean(score.errors**2) ** 0.5 < 0.12  # the noise is 0.05


def test_the_corners_of_the_box_are_each_genes_first_and_last_choice():
    space = design_space(made_up().assign(y=lambda rows: np.exp(2 * rows.y)))
    first, last = (vars(space.identity(np.full(len(CHOICES), end))) for end in (-1.0, 1.0))
    assert all(first[gene] == values[0] for gene, values in CHOICES.items())
    assert [last[gene] for gene in ("trainer", "hidden", "log_target", "bypass", "ard")] == [
        "br",
        (12, 8),
        True,
        True,
        1,
    ]
    assert not first["log_target"] and not space.identity(np.zeros(len(CHOICES))).log_target


@pytest.mark.parametrize(("rows", "inputs", "narrow"), [(1000, 101, True), (1001, 100, True), (1001, 101, False)])
def test_narrow_networks_are_ruled_out_only_on_a_table_both_long_and_wide(rows, inputs, narrow):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(rows, inputs + 1)))
    assert ("trainer" in design_space(frame).facts()["genes"]) == narrow


@pytest.mark.parametrize("units", [1e-6, 1, 1e6])
def test_skew_is_judged_in_any_units(units):
    rng = np.random.default_rng(0)
    assert log_helps(units * rng.lognormal(0, 0.3, 500)) and not log_helps(units * rng.lognormal(0, 0.1, 500))
    assert not log_helps(units * np.r_[0, rng.lognormal(0, 0.5, 500)])


def test_a_stored_wolf_means_the_same_under_any_bound():
    usual = relevance_space(made_up())
    spaces = [usual, replace(usual, spec=replace(usual.spec, bound=2.0))]
    one, two = (space.decode(space.first_pack(np.random.default_rng(0))[5]) for space in spaces)
    assert one.start == pytest.approx(two.start) and one.relevance == pytest.approx(two.relevance)
    lowest_gain = spaces[0].decode(np.r_[np.zeros(11), 1, 1, 1, -1, 0, 0, 0])
    assert lowest_gain.relevance == pytest.approx(np.full(3, np.exp(-1.2)))


@pytest.mark.parametrize(
    ("fitness", "validation", "held"),
    [("train", 0.0, 0), ("train", 0.25, 20), ("validation", 0.0, 12), ("validation", 0.25, 20)],
)
def test_starting_weights_are_scored_on_the_rows_that_the_record_names(fitness, validation, held):
    settings = {"recipe": "classic", "search.epochs": 0, "search.fitness": fitness, "bp.validation": validation}
    problem = problem_of(made_up())
    space = WeightSpace.on(problem, settings_of(settings))
    position = space.first_pack(np.random.default_rng(0))[0]
    rows = space.fold.held if fitness == "validation" else slice(None)
    errors = space.learner.as_ensemble(position).predict(problem.x[rows]) - problem.y[rows]
    assert space.score(position[None])[0].fitness == pytest.approx(np.mean(errors**2), rel=1e-5)
    assert (len(space.fold.held), space.facts()["fitness"]) == (held, fitness)


def space_of(kind, **changes):
    settings = {"recipe": "classic", "search.over": kind.genes, "search.epochs": 2, "search.fitness": "validation"}
    return kind.on(problem_of(made_up()), settings_of(settings | changes))


@pytest.mark.parametrize(("kind", "anchors"), [(DesignSpace, 1), (WeightSpace, 0), (RelevanceSpace, 1)])
def test_unseeded_wolves_start_anywhere_in_the_box_whose_size_matters_only_for_weights(kind, anchors):
    pack = space_of(kind, **{"search.population": 3000}).first_pack(np.random.default_rng(0))[20:]
    assert np.quantile(pack, [0, 0.25, 0.75, 1]) == pytest.approx([-1.5, -0.75, 0.75, 1.5], abs=0.03)
    assert (kind.anchors, kind.bounded) == (anchors, kind is WeightSpace)


UNLIKE, ALIKE = ({"hidden": (3,)}, {"hidden": (4,)}), ({"trainer": "gd"}, {"trainer": "lm"})


@pytest.mark.parametrize(
    ("settings", "ensemble", "refusal"),
    [
        ({"recipe": "classic", "boost.members": UNLIKE}, "adaboost", "fit.unlike_members"),
        ({"recipe": "classic", "boost.members": UNLIKE}, None, None),
        ({"recipe": "classic", "boost.members": ALIKE}, "adaboost", None),
        ({"boost.members": ALIKE}, "adaboost", "fit.unlike_members"),
        ({"boost.members": ALIKE}, None, None),
        ({}, "adaboost", None),
        ({"bp.trainer": "br", "search.over": ("rate", "bins")}, None, "fit.nothing_to_search"),
        ({"bp.trainer": "br", "search.over": ("bypass",)}, None, None),
        ({"recipe": "robust", "search.fitness": "train"}, None, "fit.relevance_needs_validation"),
        ({"recipe": "robust"}, "adaboost", None),
    ],
)
def test_a_space_refuses_only_what_it_cannot_search(settings, ensemble, refusal):
    with pytest.raises(UserError) if refusal else nullcontext() as raised:
        check_method(Method("gwo", ensemble), settings_of(settings), OPTIMISERS)
    assert (raised and raised.value.message.kind) == refusal


def test_a_stored_position_keeps_standing_for_the_same_design():
    """Saved wolves hold positions, so a change here needs a migration."""
    space = design_space(made_up().assign(y=lambda rows: np.exp(2 * rows.y)))

    def along(gene, trainer):
        positions = np.full((60, len(CHOICES)), trainer)
        positions[:, list(CHOICES).index(gene)] = np.linspace(-0.99, 0.99, 60)
        return [(value, len(list(run))) for value, run in groupby(vars(space.identity(p))[gene] for p in positions)]

    assert {gene: along(gene, -1.0) for gene in list(CHOICES)[1:]} == {
        "hidden": [((128,), 15), ((64, 64), 30), ((64, 64, 64), 15)],
        "activation": [("relu", 40), ("tanh", 20)],
        "rate": [(0.003, 12), (0.006, 12), (0.012, 24), (0.024, 12)],
        "decay": [(0.02, 12), (0.05, 12), (0.1, 12), (0.3, 12), (1, 12)],
        "dropout": [(0, 24), (0.03, 12), (0.1, 12), (0.2, 12)],
        "huber": [(None, 20), (0.3, 40)],
        "rank": [(0, 20), (0.5, 20), (1, 20)],
        "bins": [(0, 12), (4, 12), (12, 12), (24, 12), (128, 12)],
        "log_target": [(False, 40), (True, 20)],
        "bypass": [(False, 30), (True, 30)],
        "ard": [(0, 15), (0.5, 15), (1, 30)],
    }
    assert along("hidden", 1.0) == [((3,), 15), ((8, 8), 30), ((12, 8), 15)]
    narrow = space.identity(np.ones(len(CHOICES)))
    assert (narrow.epochs, narrow.dropout, narrow.decay, narrow.bins) == (100, 0, 0, 0)


def test_a_stored_wolfs_decay_and_rank_keep_their_ranges():
    space = relevance_space(made_up())
    designs = [space.decode(np.r_[np.zeros(15), 1, rank, 0]).design for rank in (-0.34, -0.32, 0.32, 0.34)]
    assert [design.rank for design in designs] == [0, 0.5, 0.5, 1]
    assert designs[0].decay == pytest.approx(np.exp(2.5) / 80)


def test_each_searched_wolf_leads_at_most_once_and_the_best_leads_first():
    space = relevance_space(made_up())
    scores = [Score(0, errors=size * space.plain_errors) for size in (0.9, 0.5, 0.7)]
    assert space.leaders(np.arange(3), scores).tolist() == [1, 2, 0]


def test_untrained_weights_cost_no_epochs_and_a_table_too_small_to_hold_rows_out_is_scored_whole():
    space = space_of(WeightSpace, **{"search.epochs": 0})
    assert space.score(space.first_pack(np.random.default_rng(0))[:1])[0].epochs == 0
    assert replace(space, fold=Fold(np.arange(80), np.arange(0))).facts()["fitness"] == "train"


@pytest.mark.parametrize(("rows", "bins"), [(149, [0, 0]), (150, [24, 0]), (1000, [24, 0]), (1001, [128, 0])])
def test_the_first_pack_closes_with_designs_that_suit_the_tables_length(rows, bins):
    space = design_space(made_up(rows))
    designs = [space.identity(position) for position in space.first_pack(np.random.default_rng(0))[-2:]]
    assert [design.bins for design in designs] == bins and (designs[0].trainer == "br") == (rows < 150)


def test_a_leader_that_comes_round_again_starts_afresh():
    space = relevance_space(made_up())
    pack = space.first_pack(np.random.default_rng(0))
    assert [plan.start is None for plan in space.learners(pack[0], pack[:2], 4)] == [False, False, True, True]


@pytest.mark.parametrize(("recipe", "equal"), [("auto", True), ("robust", True), ("classic", False)])
def test_only_a_search_of_starting_weights_keeps_adaboosts_votes(recipe, equal):
    assert space_for(settings_of({"recipe": recipe}).search.over).equal_votes == equal


def test_every_searched_design_fits_the_widest_table():
    assert max(Network(MAX_COLUMNS, hidden, "relu").size for hidden in CHOICES["hidden"]) <= MAX_WEIGHTS
