"""Optimisers on the benchmark functions, and the statistics of their results."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import product

import numpy as np
import pandas as pd
from numpy import ndarray
lazy from scipy.stats import friedmanchisquare, mannwhitneyu

from ..core.functions import FUNCTIONS
from ..core.search.base import SearchSpec
from ..core.search.loop import search
from ..core.streams import stream
from ..fit.settings import Optimisers, Progress
from ..messages.values import say
from ..runtime.pools import Pool
from ..stored.included import Functions
from .analysis.stats import holm
from .trial.recording import identity_of

CASE = ["function", "shifted"]


@dataclass(frozen=True)
class Benchmark:
    optimisers: Optimisers
    main: str  # the one that the others are tested against
    spec: SearchSpec
    dimensions: int
    seeds: range


@dataclass
class BenchmarkResults:
    record: Functions

    @cached_property
    def runs(self) -> pd.DataFrame:
        levels = [list(self.record.optimisers), list(FUNCTIONS), (0, 1), self.record.seeds]
        index = pd.MultiIndex.from_product(levels, names=["optimiser", *CASE, "seed"])
        return pd.DataFrame({"best": self.record.best.ravel()}, index).reset_index()

    @cached_property
    def summary(self) -> pd.DataFrame:
        table = self.runs.groupby([*CASE, "optimiser"], sort=False).best.agg(mean="mean", sd="std", best="min")
        table.insert(2, "rank", table.groupby(CASE)["mean"].rank())
        return table.reset_index()

    @cached_property
    def tests(self) -> pd.DataFrame:
        """Wilcoxon's rank-sum test of the main optimiser against each other one, Holm-adjusted in each case."""
        main = self.record.main
        rows = []
        for (function, shifted), runs in self.runs.groupby(CASE, sort=False):
            best = {name: values.to_numpy() for name, values in runs.groupby("optimiser", sort=False).best}
            found = {name: mannwhitneyu(best[main], values) for name, values in best.items() if name != main}
            adjusted = holm(np.nan_to_num([test.pvalue for test in found.values()], nan=1))
            for (other, test), p_holm in zip(found.items(), adjusted, strict=True):
                better = main if 2 * test.statistic < len(best[main]) ** 2 else other
                rows.append((main, other, function, shifted, test.pvalue, p_holm, better))
        return pd.DataFrame(rows, columns=["a", "b", *CASE, "p", "p_holm", "lower"])

    @cached_property
    def friedman(self) -> pd.DataFrame:
        """Each optimiser's mean rank over the functions, and the test's p, which needs three optimisers."""
        rows = []
        for shifted, summary in self.summary.groupby("shifted"):
            ranks = summary.pivot(index="function", columns="optimiser", values="rank")[list(self.record.optimisers)]
            with np.errstate(all="ignore"):
                p = friedmanchisquare(*ranks.to_numpy().T).pvalue if ranks.shape[1] > 2 else np.nan
            rows += [(name, shifted, rank, p) for name, rank in ranks.mean().items()]
        return pd.DataFrame(rows, columns=["optimiser", "shifted", "mean_rank", "p"])


def run_benchmark(benchmark: Benchmark, pool: Pool, progress: Progress) -> BenchmarkResults:
    cases = list(product(benchmark.optimisers, FUNCTIONS, (0, 1)))
    histories = pool.map(partial(_histories, benchmark), cases, partial(progress, say("progress.functions")))
    shape = (len(benchmark.optimisers), len(FUNCTIONS), 2, -1)
    record = Functions(
        optimisers={name: identity_of(kind, benchmark.spec) for name, kind in benchmark.optimisers.items()},
        main=benchmark.main,
        population=benchmark.spec.population,
        dimensions=benchmark.dimensions,
        seeds=list(benchmark.seeds),
        best=np.reshape([runs[:, -1] for runs in histories], shape),
        curves=np.reshape([np.median(runs, axis=0) for runs in histories], shape),
    )
    return BenchmarkResults(record)


def _histories(benchmark: Benchmark, case: tuple[str, str, int]) -> ndarray:
    """(seeds, iterations + 1). For a seed, every optimiser is offered the same first population."""
    optimiser, name, shifted = case
    function = FUNCTIONS[name]
    histories = []
    spec = replace(benchmark.spec, bound=function.bound)
    for seed in benchmark.seeds:
        rng = stream(seed, name)
        pack = rng.uniform(-spec.bound, spec.bound, (spec.population, benchmark.dimensions))
        objective = function.objective(benchmark.dimensions, bool(shifted), stream(seed, "noise"))
        with np.errstate(over="ignore"):
            histories.append(search(benchmark.optimisers[optimiser], objective, pack, spec, rng).history)
    return np.array(histories)
