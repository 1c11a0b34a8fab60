import numpy as np
import pytest
from helpers import page, read
from scipy import stats

import gwoboost
from gwoboost.core.functions import FUNCTIONS
from gwoboost.core.search.base import SearchSpec
from gwoboost.core.search.loop import search
from gwoboost.core.search.variants import Variant
from gwoboost.experiment.benchmark import BenchmarkResults
from gwoboost.report.sections.benchmarks import findings
from gwoboost.stored.included import Functions, Identity

OPTIMA = {"rosenbrock": 1, "step": -0.5, "schwefel_2_26": 420.9687, "penalized_1": -1, "penalized_2": 1}


def best_of(kind, name, seed, spec, shifted=False):
    function, rng = FUNCTIONS[name], np.random.default_rng(seed)
    spec = SearchSpec(*spec, function.bound)
    pack = rng.uniform(-spec.bound, spec.bound, (spec.population, 30))
    return search(kind, function.objective(30, shifted, rng), pack, spec, rng).history


@pytest.mark.parametrize("name", FUNCTIONS)
def test_each_function_has_its_published_minimum(name):
    value = FUNCTIONS[name].objective(30, False, np.random.default_rng(0))(np.full((1, 30), float(OPTIMA.get(name, 0))))
    assert value[0] == pytest.approx(-12569.487 * (name == "schwefel_2_26"), abs=1 if name == "quartic" else 1e-3)


@pytest.mark.parametrize(("name", "published"), [("rosenbrock", 26.8), ("step", 0.817), ("ackley", 1.06e-13)])
def test_gwo_agrees_with_mirjalili_in_order_of_magnitude(name, published):
    mean = np.mean([best_of(gwoboost.GreyWolf, name, seed, (30, 500))[-1] for seed in range(3)])
    assert abs(np.log10(mean / published)) < 1


@pytest.mark.parametrize(
    "change",
    [{"start": "tent"}, {"start": "logistic"}, {"start": "opposition"}, {"schedule": "cosine"},
     {"schedule": "quadratic"}, {"leaders": "weighted"}, {"levy": True}],
)  # fmt: skip
def test_each_variant_differs_from_gwo_and_converges_on_the_same_budget(change):
    plain, same, varied = (
        best_of(kind, "sphere", 0, (10, 60), shifted=True)
        for kind in (gwoboost.GreyWolf, Variant().optimiser("Same"), Variant(**change).optimiser("Varied"))
    )
    assert np.array_equal(plain, same) and not np.array_equal(plain, varied)
    assert len(varied) == 61 and varied[-1] < varied[0] / 3


def test_a_users_class_keeps_its_capitals_its_first_pack_and_is_tested_against_gwo():
    class Central(gwoboost.GreyWolf):
        @classmethod
        def first_pack(cls, pack, bound, rng):
            return pack * 0

    settings = {"search.iterations": 3, "report.figures": False}
    gwoboost.functions(seeds=4, dimensions=5, settings=settings, optimisers={"MyGWO": Central}, jobs=1, out="out")
    runs = read("out/functions.csv")
    assert list(runs) == ["optimiser", "function", "shifted", "seed", "best"] and len(runs) == 2 * 13 * 2 * 4
    best = runs.query("function == 'sphere'").groupby(["shifted", "optimiser"]).best.agg(list)
    assert max(best[0, "MyGWO"]) == 0 < min(best[1, "MyGWO"]) and "MyGWO" in page()
    p = read("out/tests.csv").query("function == 'sphere' and shifted == 1").p.item()
    assert p == pytest.approx(stats.mannwhitneyu(best[1, "MyGWO"], best[1, "gwo"]).pvalue)


def test_the_command_runs_every_built_in_optimiser_by_default(cli):
    cli("functions", "--seeds=2", "--set=search.iterations=2", "--set=report.figures=false", "--jobs=1", "--out=out")
    ranks = read("out/friedman.csv")
    assert ranks.optimiser.nunique() == 7 and ranks.mean_rank.mean() == pytest.approx(4)


def test_a_summary_gives_the_record_against_gwo_and_names_whoever_else_wins_somewhere():
    best = np.tile(np.arange(8.0), (3, 13, 2, 1))
    best[0] += 100  # GWO loses everywhere
    best[1, 4, 1] -= 100  # and PSO wins on one shifted function
    optimisers = {name: Identity(algorithm=name) for name in ("gwo", "pso", "ga")}
    record = Functions(
        optimisers=optimisers, main="ga", population=3, dimensions=2, seeds=list(range(8)), best=best, curves=best
    )
    *_, against_gwo, others = map(str, findings(BenchmarkResults(record)))
    assert against_gwo.startswith("Against GWO, GA is significantly better on 13 of the original")
    assert others == "PSO is significantly better than GA on at least one function."
