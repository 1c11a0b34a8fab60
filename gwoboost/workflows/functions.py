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
from ..messages.errors import UserError
from ..messages.language import speaking
from ..messages.values import suggest
from ..report.blocks import ReportTable
from ..report.content import functions_document
from ..report.fonts import Fonts
from ..report.publish import Publication
from ..report.sections.benchmarks import rank_table
from ..runtime.pools import Pool, local_pool
from ..stored import archive
from ..stored.included import FILE, Result
from .arguments import DIMENSIONS, FUNCTION_RUNS

AGENTS = 30
ITERATIONS = 500


@dataclass(frozen=True)
class FunctionResults:
    folder: Path
    runs: pd.DataFrame
    summary: pd.DataFrame
    tests: pd.DataFrame
    friedman: pd.DataFrame
    table: ReportTable


def functions(
    source: str | PathLike[str] | None = None,
    seeds: int = FUNCTION_RUNS.default,
    *,
    dimensions: int = DIMENSIONS.default,
    settings: Mapping[str, Any] | None = None,
    optimisers: Optimisers | None = None,
    jobs: int | None = None,
    out: str | PathLike[str] | None = None,
) -> FunctionResults:
    """Run optimisers on 13 benchmark functions, and write their report, as `gwoboost functions` does.

    Parameters
    ----------
    source : path, optional
        A config whose optimisers to run. Without any, all the built-in ones run.
    seeds : int
        Runs of each optimiser on each function.
    dimensions : int
        Of each function.
    settings : mapping, optional
        Config keys to override, such as ``{"search.iterations": 100}``.
    optimisers : mapping, optional
        Your own `Optimiser` classes by name. GWO then runs beside them.
    jobs, out : optional
        As for `compare`.

    Returns
    -------
    FunctionResults
        With `runs`, `summary`, `tests` and `friedman` as DataFrames, and the `folder` that was written.

    Examples
    --------
    >>> found = functions(seeds=2, dimensions=5, settings={"search.iterations": 3, "methods": ["gwo-bp"]})
    >>> len(found.runs)  # 13 functions, as published and shifted
    52
    """
    FUNCTION_RUNS.check("seeds", seeds)
    DIMENSIONS.check("dimensions", dimensions)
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
    known = config.known_optimisers(own)
    added = [*config.optimisers, *(own or ())]
    listed = config.searches if "methods" in settings else []
    names = list(dict.fromkeys([*(listed or ["gwo"]), *added])) if listed or added else list(known)
    if unknown := [name for name in names if name not in known]:
        raise UserError("fit.no_optimiser", name=unknown[0], hint=suggest(unknown[0], known))
    network = config.networks.get(config.main or "")
    main = network and network.optimiser
    spec = SearchSpec(
        population=settings.get("search.population", AGENTS), iterations=settings.get("search.iterations", ITERATIONS)
    )
    runs = range(config.seed, config.seed + seeds)
    benchmark = Benchmark(
        optimisers={name: known[name] for name in names},
        main=main or (added or names[:1])[-1],
        spec=spec,
        dimensions=dimensions,
        seeds=runs,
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
        archive.save(path / FILE, Result(content=results.record))
        document = functions_document(results, config.report, fonts)
        Publication(path, document, tables, config.report).write(pool)
    for warning in fonts.warnings:
        listener.note(warning)
    return FunctionResults(
        folder=path,
        runs=results.runs,
        summary=results.summary,
        tests=results.tests,
        friedman=results.friedman,
        table=rank_table(results),
    )
