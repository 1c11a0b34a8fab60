"""What the commands do, from settings to a finished folder. The Python `compare` is the same path."""

import shutil
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from ..config.schema import Chosen, checked, dump, override, read_source, resolve
from ..data.split import split_kind
from ..experiment.folder import RunFolder, claim_folder
from ..experiment.prepare import opening_notes, prepare
from ..experiment.results import Results
from ..experiment.runner import Listener, run_seeds
from ..experiment.runs import newest_finished
from ..experiment.sweep import Sweep
from ..experiment.trial import Experiment
from ..fit.settings import Optimisers
from ..messages.errors import UserError
from ..report.charts import sweep_chart
from ..report.documents import draw
from ..report.findings import diagnosis
from ..report.fonts import Fonts
from ..report.publish import publish
from ..report.tables import frame_rows, write_csv_files
from ..report.words import Words
from ..runtime.files import write_text
from ..runtime.pools import Pool, local_pool
from ..runtime.sheets import csv_cells, write_csv
from .init import example_config


def compare(
    source: str | PathLike[str],
    seeds: int = 20,
    *,
    settings: Mapping[str, Any] | None = None,
    optimisers: Optimisers | None = None,
    jobs: int | None = None,
    out: str | PathLike[str] | None = None,
) -> Results:
    """`gwoboost compare` from Python. `settings` holds dotted keys; `optimisers` adds your own by name.

    The result has `metrics`, `summary` and `tests` as DataFrames, and `folder.path`.
    """
    chosen = read_source(Path(source))
    for key, value in (settings or {}).items():
        chosen = override(chosen, checked(key, value, "settings"))
    with local_pool(jobs) as pool:
        return start(chosen, seeds, Path(out) if out else None, pool, Listener(), optimisers)


def latest_settings(listener: Listener) -> Chosen:
    """Only the keys that the user set, so that another recipe can supply the rest."""
    if path := newest_finished():
        listener.note(f"Repeating the newest finished run, {path}.")
        return RunFolder.open(path).chosen
    listener.note("There is no finished run under runs/ yet, so this is the bundled Boston example.")
    return read_source(example_config("boston"))


def start(
    chosen: Chosen, count: int, out: Path | None, pool: Pool, listener: Listener, optimisers: Optimisers | None = None
) -> Results:
    config = resolve(chosen)
    seeds = list(range(config.seed, config.seed + count))
    experiment = prepare(config, seeds, optimisers)
    dataset, notes = experiment.dataset, opening_notes(experiment)
    for note in notes:
        listener.note(note)
    with _new_folder(out, config.name) as path:
        folder = RunFolder.start(
            path,
            config,
            chosen,
            seeds=seeds,
            tables=list(dataset.hashed_readings()),
            features=dataset.features,
            categorical=sorted(dataset.categorical),
            cycles=dataset.series.cycles,
            targets=dataset.targets,
            split=split_kind(dataset, config.split)[0],
            notes=notes,
        )
        return _finish(folder, experiment, pool, listener)


def resume(path: Path, pool: Pool, listener: Listener) -> Results:
    folder, experiment = RunFolder.open(path), None
    folder.refuse_edited_config()
    if folder.missing_seeds:
        experiment = prepare(folder.config, folder.seeds)
        for then, now in zip(folder.record["tables"], experiment.dataset.hashed_readings()):
            if then["sha256"] != now["sha256"]:
                raise UserError(
                    f"{now['path']} has changed since the run began. Put the old file back, or start a new run."
                )
    listener.note(f"{len(folder.seeds) - len(folder.missing_seeds)} of {len(folder.seeds)} seeds are already saved.")
    return _finish(folder, experiment, pool, listener)


def report(path: Path, changes: Chosen, pool: Pool, listener: Listener) -> Results:
    folder = RunFolder.open(path)
    folder.refuse_edited_config()
    if other := [key for key in changes if not key.startswith("report.")]:
        raise UserError(f"{other[0]} would need new training. `report` takes only report.language and report.figures.")
    spec = replace(folder.config.report, **{key.removeprefix("report."): value for key, value in changes.items()})
    return _write_up(Results(folder, replace(folder.config, report=spec)), pool, listener)


@contextmanager
def _new_folder(out: Path | None, name: str) -> Iterator[Path]:
    """Bad input that only training reveals leaves no folder, unless a result has been saved in it."""
    existed = bool(out and out.exists())
    path = claim_folder(out, name)
    try:
        yield path
    except UserError:
        if not any(path.glob("trials/seed-*")) and not any(path.glob("sweep.csv")):
            shutil.rmtree(path, ignore_errors=True)
            if existed:
                path.mkdir(exist_ok=True)
        raise


def _finish(folder: RunFolder, experiment: Experiment | None, pool: Pool, listener: Listener) -> Results:
    began, again = time.perf_counter(), f"gwoboost resume {_quoted(folder.path)}"
    try:
        if experiment:
            run_seeds(experiment, folder, pool, listener)
            folder.record["timings"] = {"training_seconds": time.perf_counter() - began}
        return _write_up(Results(folder, folder.config), pool, listener)
    except KeyboardInterrupt:
        listener.note(f"Interrupted. Finished seeds are saved; to go on, run: {again}")
        raise
    except UserError as error:
        saved = len(folder.missing_seeds) < len(folder.seeds)
        raise UserError(f"{error}\nFinished seeds are saved; to go on, run: {again}" if saved else str(error)) from None


def _quoted(path: Path) -> str:
    return f'"{path}"' if " " in str(path) else str(path)


def _write_up(results: Results, pool: Pool, listener: Listener) -> Results:
    listener.results(results)
    began, folder = time.perf_counter(), results.folder
    write_csv_files(results)
    warnings = publish(results, Pool() if pool.remote else pool)  # a cluster cannot write to this disk
    for warning in warnings:
        listener.note(warning)
    warnings += [note for note in folder.record["notes"] if "Warning:" in note] + diagnosis(results, Words("en"))
    timings = {"report_seconds": time.perf_counter() - began} | folder.record.get("timings", {})
    folder.update(status="finished", warnings=warnings, timings=timings, searches=results.search_work())
    return results


def sweep(
    chosen: Chosen, grid: Sequence[Chosen], folds: int, out: Path | None, pool: Pool, listener: Listener
) -> tuple[pd.DataFrame, Path]:
    config = resolve(chosen)
    experiment = prepare(config, [config.seed])
    scoring = Sweep(experiment, chosen, list(grid), folds)
    for note in opening_notes(experiment):
        listener.note(note)
    folds = len(scoring.folds) // len(experiment.dataset.samples)
    listener.note(f"Scoring {config.main} by {folds}-fold cross-validation inside the training rows.")
    with _new_folder(out, f"{config.name}-sweep") as path:
        table = scoring.run(pool, listener)
        if table.iloc[:, -3].duplicated().any():
            listener.note(f"Warning: some settings score exactly alike, so a swept key has no effect on {config.main}.")
        header, *rows = frame_rows(table)
        write_csv(path / "sweep.csv", header, csv_cells(rows))
        # Another split would test on the rows that chose these settings.
        best = {"split.seed": config.seed} | override(chosen, grid[int(table["rank"].argmin())])
        write_text(path / "best.yaml", dump(best, path))
        draw(sweep_chart(table, Words(config.report.language), Fonts()), path)
    return table, path
