"""The run's numbers as CSV files and as the sheets of one workbook."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice, product, repeat, zip_longest
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..experiment.analysis.results import Results
from ..runtime.sheets import SheetRows, guard, write_csv
from ..stored.trials import TargetTrial
from .blocks import Chart, Panel, Trace
from .methods.network import describe_network

WORKBOOK_PREDICTIONS = 2_000  # test rows for each method and target
WORKBOOK_CORRELATIONS = 60
Record = dict[str, Any]


def small_tables(results: Results) -> dict[str, pd.DataFrame]:
    tables = {"summary": results.summary, "tests": results.tests} if results.many_seeds else {}
    tables |= {"metrics": results.metrics, "timings": results.timings}
    makers = {"members": _members, "convergence": _convergence, "selection": _selection, "importance": _importance}
    tables |= {name: pd.DataFrame(rows(results)) for name, rows in makers.items()}
    tables |= {"shap": _shap(results), "dependence": pd.DataFrame(_dependence(results)), "horizons": results.horizons}
    return {name: table for name, table in tables.items() if len(table.columns)}


def _fits(results: Results) -> Iterator[tuple[Record, TargetTrial]]:
    """Each trial, after the columns that say which it is."""
    for target, fits in results.fits.items():
        for job, trial in zip(results.jobs[target], fits, strict=True):
            yield {"target": target, "seed": job.seed} | ({"fold": job.fold} if job.fold else {}), trial


def _seeds(results: Results) -> Iterator[tuple[Record, TargetTrial]]:
    for target, trials in results.trials.items():
        for seed, trial in zip(results.seeds, trials, strict=True):
            yield {"target": target, "seed": seed}, trial


def _members(results: Results) -> Iterator[Record]:
    for method, (where, trial) in product(results.methods, _fits(results)):
        outcome = trial.outcomes[method]
        boosting = outcome.details and outcome.details.boosting
        if not (outcome.details and boosting):
            continue
        for number, (network, step) in enumerate(zip(outcome.details.networks, boosting.rounds, strict=True)):
            yield {
                "method": method,
                **where,
                "member": number + 1,
                "network": describe_network(network).text("en"),
                "vote": step.vote,
                "error_rate": step.error_rate,
                "largest_weight": step.largest_weight,
                "effective_rows": step.effective_rows,
                "test_rmse": boosting.member_rmse[number],
                "test_mae": boosting.member_mae[number],
                "ensemble_test_rmse": outcome.metrics["test"]["rmse"],
                "ensemble_test_mae": outcome.metrics["test"]["mae"],
            }


def _convergence(results: Results) -> Iterator[Record]:
    for where, trial in _fits(results):
        for optimiser, search in trial.searches.items():
            for iteration, fitness in enumerate(search.history.tolist()):
                progress = {"iteration": iteration, "evaluations": (iteration + 1) * search.settings["population"]}
                yield {"optimiser": optimiser, **where, **progress, "best_fitness": fitness}


def _selection(results: Results) -> Iterator[Record]:
    for (name, method), (where, trial) in product(results.config.networks.items(), _fits(results)):
        selection = trial.selections.get(method.optimiser or "")
        for feature, kept in selection.kept.items() if selection else ():
            yield {"method": name, **where, "feature": feature, "kept": int(kept)}


def _importance(results: Results) -> Iterator[Record]:
    for where, trial in _seeds(results):
        if found := trial.importance:
            sizes = np.full(len(found.features), np.nan) if found.shap is None else found.shap
            for feature, rise, size in zip(found.features, found.permutation, sizes, strict=True):
                yield where | {"feature": feature, "permutation": rise, "shap": size}


def _shap(results: Results) -> pd.DataFrame:
    """By position, since the user may have a column called row or base."""
    rows = []
    names: list[str] = []
    for target, (trial, *_) in results.trials.items():
        if (found := trial.attribution) and trial.importance:
            names = list(dict.fromkeys([*names, *trial.importance.features]))
            values = pd.DataFrame(found.values, columns=trial.importance.features).reindex(columns=names).to_numpy()
            rows += [[target, row, base, *own] for row, base, own in zip(found.rows, found.base, values, strict=True)]
    return pd.DataFrame(rows, columns=["target", "row", "base", *names] if rows else None)


def _dependence(results: Results) -> Iterator[Record]:
    for target, (trial, *_) in results.trials.items():
        for curve in (found for found in trial.dependences if len(found.features) == 1):
            for value, predicted in zip(curve.values[0], curve.predicted, strict=True):
                yield {"target": target, "feature": curve.features[0], "value": value, "predicted": predicted}


def _prediction_header(results: Results) -> list[str]:
    bounds = ["lower", "upper"] if results.config.interval else []
    return ["method", "target", "seed", "part", "row", "actual", "predicted", *bounds]


def _prediction_rows(trial: TargetTrial, seed: int, part: str, method: str, text: Callable = str) -> Iterator[tuple]:
    rows = trial.parts[part]
    predicted = trial.outcomes[method].predicted[part]
    columns = [rows.rows, rows.actual, predicted.values, predicted.lower, predicted.upper]
    cells: list[Iterable[Any]] = [column.tolist() for column in columns if column is not None]
    has_bounds = any(outcome.half_width is not None for outcome in trial.outcomes.values())
    if has_bounds and predicted.lower is None:
        cells += [repeat(""), repeat("")]
    return zip(*map(repeat, (text(method), text(trial.target), seed, part)), *cells, strict=False)


def write_predictions(results: Results, path: Path) -> None:
    rows = (
        (*row, whole.fold) if whole.fold else row
        for whole in results.folder.trials()
        for trial in whole.targets
        for method in trial.outcomes
        for part in trial.parts
        for row in _prediction_rows(trial, whole.seed, part, method, guard)
    )
    write_csv(path, _prediction_header(results) + (["fold"] if results.config.split.folds else []), rows)


def prediction_sheet(results: Results) -> SheetRows:
    return [_prediction_header(results)] + [
        list(row)
        for first, *_ in results.trials.values()
        for method in results.methods
        for row in islice(_prediction_rows(first, results.seeds[0], "test", method), WORKBOOK_PREDICTIONS)
    ]


def chart_sheets(charts: list[Chart]) -> dict[str, SheetRows]:
    """An X and a Y column for each trace, as Origin takes them."""
    sheets = {
        f"fig_{chart.name}": [c for p in chart.panels for t in p.traces for c in _columns(p, t)] for chart in charts
    }
    return {name: list(zip_longest(*columns)) for name, columns in sheets.items() if columns}


def _columns(panel: Panel, trace: Trace) -> Iterator[list[Any]]:
    if trace.kind in ("flow", "network", "swarm", "remark", "divider") or (
        trace.kind == "heat" and len(trace.x) > WORKBOOK_CORRELATIONS
    ):
        return
    across = {"box": "seed", "bars": "input", "means": panel.y_label}.get(trace.kind)
    name = " | ".join(filter(None, (panel.title, trace.label, panel.x_label if across else panel.y_label)))
    yield [across or panel.x_label, *trace.x.tolist()]
    if trace.kind in ("heat", "contour"):
        heads, grid = (trace.x, trace.y) if trace.z is None else (trace.y, trace.z.T)
        yield from ([head, *values] for head, values in zip(heads.tolist(), grid.tolist(), strict=True))
    elif trace.kind == "band" and trace.margin is not None:
        yield [f"{name} (lower)", *(trace.y - trace.margin).tolist()]
        yield [f"{name} (upper)", *(trace.y + trace.margin).tolist()]
    else:
        yield [name, *trace.y.tolist()]
        if trace.margin is not None:
            yield [f"{name} (SD)", *trace.margin.tolist()]
