"""`gwoboost functions`."""

from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from ..config.resolving import resolve
from ..config.schema import UserSettings
from ..config.sources import with_settings
from ..core.search.base import SearchSpec
from ..experiment.benchmark import Benchmark, run_benchmark
from ..experiment.folder.create import new_folder
from ..experiment.progress import Listener
from ..fit.settings import Optimisers
from ..messages.errors import UserError, check_count
from ..messages.language import speaking
from ..messages.values import suggest
from ..report.benchmarks import benchmark_report, rank_tables
from ..report.blocks import ReportTable
from ..report.fonts import Fonts
from ..report.publish import Publication
from ..runtime.pools import Pool, local_pool

AGENTS, ITERATIONS = 30, 500
MAX_RUNS = MAX_DIMENSIONS = 1000


@dataclass(frozen=True)
class FunctionResults:
    folder: Path
    runs: pd.DataFrame
    summary: pd.DataFrame
    tests: pd.DataFrame
    friedman: pd.DataFrame
    tables: list[ReportTable]


def functions(
    source: str | PathLike[str] | None = None,
    seeds: int = 30,
    *,
    dimensions: int = 30,
    settings: Mapping[str, Any] | None = None,
    optimisers: Optimisers | None = None,
    jobs: int | None = None,
    out: str | PathLike[str] | None = None,
) -> FunctionResults:
    """`gwoboost functions` from Python. `optimisers` adds your own classes by name, and GWO then runs beside them."""
    check_count("seeds", seeds, 1, MAX_RUNS)
    check_count("dimensions", dimensions, 2, MAX_DIMENSIONS)
    given = with_settings(Path(source) if source else None, settings or {})
    with local_pool(jobs) as pool, speaking(given.get("report.language", "auto")):
        return run_functions(given, seeds, dimensions, Path(out) if out else None, pool, Listener(), optimisers)


def run_functions(
    settings: UserSettings,
    seeds: int,
    dimensions: int,
    out: Path | None,
    pool: Pool,
    listener: Listener,
    own: Optimisers | None = None,
) -> FunctionResults:
    config = resolve({"data.path": Path(), "name": "functions"} | settings, own or ())
    known, added = config.known_optimisers(own), [*config.optimisers, *(own or ())]
    listed = config.searches if "methods" in settings else []
    names = list(dict.fromkeys([*(listed or ["gwo"]), *added])) if listed or added else list(known)
    if unknown := [name for name in names if name not in known]:
        raise UserError("fit.no_optimiser", name=unknown[0], hint=suggest(unknown[0], known))
    main = config.networks[config.main].optimiser if config.main in config.networks and config.main else None
    spec = SearchSpec(settings.get("search.population", AGENTS), settings.get("search.iterations", ITERATIONS))
    runs = range(config.seed, config.seed + seeds)
    benchmark = Benchmark(
        {name: known[name] for name in names}, main or (added or names[:1])[-1], spec, dimensions, runs
    )
    with new_folder(out, config.name) as path:
        results = run_benchmark(benchmark, pool, listener.progress)
        tables = {
            "functions": results.runs,
            "summary": results.summary,
            "tests": results.tests,
            "friedman": results.friedman,
        }
        fonts = Fonts(config.report.figures)
        Publication(path, benchmark_report(results, config, fonts), tables, config.report).write(pool)
    for warning in fonts.warnings:
        listener.note(warning)
    return FunctionResults(path, results.runs, results.summary, results.tests, results.friedman, rank_tables(results))
