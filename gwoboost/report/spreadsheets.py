"""The run's numbers as CSV files and as the sheets of one workbook."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice, repeat
from pathlib import Path
from typing import Any

import pandas as pd

from ..experiment.results import Results
from ..runtime.sheets import SheetRows, frame_rows, guard, write_csv
from ..stored.trials import TargetTrial
from .methods.network import describe_network

WORKBOOK_PREDICTIONS = 2_000  # test rows for each method and target
Record = dict[str, Any]


def small_tables(results: Results) -> dict[str, pd.DataFrame]:
    tables = {"summary": results.summary, "tests": results.tests} if results.many_seeds else {}
    tables["metrics"] = results.metrics
    for name, rows in {"members": _members, "convergence": _convergence, "selection": _selection}.items():
        if records := list(rows(results)):
            tables[name] = pd.DataFrame(records)
    return tables


def _members(results: Results) -> Iterator[Record]:
    for target, method, seed, outcome in results.outcomes():
        boosting = outcome.workings and outcome.workings.boosting
        if not (outcome.workings and boosting):
            continue
        for number, (network, round) in enumerate(zip(outcome.workings.networks, boosting.rounds, strict=True)):
            yield {
                "method": method,
                "target": target,
                "seed": seed,
                "member": number + 1,
                "network": describe_network(network).text("en"),
                "vote": round.vote,
                "error_rate": round.error_rate,
                "largest_weight": round.largest_weight,
                "effective_rows": round.effective_rows,
                "test_rmse": boosting.member_rmse[number],
                "test_mae": boosting.member_mae[number],
                "ensemble_test_rmse": outcome.metrics["test"]["rmse"],
                "ensemble_test_mae": outcome.metrics["test"]["mae"],
            }


def _convergence(results: Results) -> Iterator[Record]:
    for target, trials in results.trials.items():
        for seed, trial in zip(results.seeds, trials, strict=True):
            for optimiser, search in trial.searches.items():
                where = {"optimiser": optimiser, "target": target, "seed": seed}
                for iteration, fitness in enumerate(search.history.tolist()):
                    evaluations = (iteration + 1) * search.settings["population"]
                    yield where | {"iteration": iteration, "evaluations": evaluations, "best_fitness": fitness}


def _selection(results: Results) -> Iterator[Record]:
    for target, trials in results.trials.items():
        for name, method in results.config.networks.items():
            for seed, trial in zip(results.seeds, trials, strict=True):
                selection = trial.selections.get(method.optimiser or "")
                for feature, kept in selection.kept.items() if selection else ():
                    yield {"method": name, "target": target, "seed": seed, "feature": feature, "kept": int(kept)}


def _prediction_header(results: Results) -> list[str]:
    bounds = ["lower", "upper"] if results.config.interval else []
    return ["method", "target", "seed", "part", "row", "actual", "predicted", *bounds]


def _prediction_rows(trial: TargetTrial, target: str, seed: int, part: str, method: str) -> Iterator[Sequence[Any]]:
    rows, predicted = trial.parts[part], trial.outcomes[method].predicted[part]
    columns = [rows.rows, rows.actual, predicted.values, predicted.lower, predicted.upper]
    cells = [column.tolist() for column in columns if column is not None]
    return zip(*map(repeat, (method, target, seed, part)), *cells, strict=False)


def write_predictions(results: Results, path: Path) -> None:
    rows = (
        _prediction_rows(trial, guard(trial.target), whole.seed, part, method)
        for whole in results.folder.trials()
        for trial in whole.targets
        for method in trial.outcomes
        for part in trial.parts
    )
    write_csv(path, _prediction_header(results), chain.from_iterable(rows))


def workbook_sheets(results: Results, tables: dict[str, pd.DataFrame]) -> dict[str, SheetRows]:
    predictions = [
        row
        for target, (first, *_) in results.trials.items()
        for method in results.methods
        for row in islice(_prediction_rows(first, target, results.seeds[0], "test", method), WORKBOOK_PREDICTIONS)
    ]
    sheets: dict[str, SheetRows] = {name: frame_rows(table) for name, table in tables.items()}
    return sheets | {"predictions": [_prediction_header(results), *predictions]}
