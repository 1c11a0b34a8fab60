"""The run's numbers as CSV files and as one workbook."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice, repeat
from typing import Any

import pandas as pd

from ..experiment.results import Results
from ..experiment.trial import TargetTrial
from ..runtime.sheets import Rows, csv_cells, guard, write_csv
from .narrative import describe

WORKBOOK_PREDICTIONS = 2_000  # test rows for each method and target


def frame_rows(frame: pd.DataFrame) -> list[Sequence[Any]]:
    return [list(frame.columns), *frame.astype(object).to_numpy().tolist()]


def small_tables(results: Results) -> dict[str, list[Sequence[Any]]]:
    tables = {"summary": frame_rows(results.summary), "tests": frame_rows(results.tests)} if results.many_seeds else {}
    tables["metrics"] = frame_rows(results.metrics)
    header = ["method", "target", "seed", "member", "network", "vote", "error_rate", "largest_weight", "effective_rows"]
    tables["members"] = [[*header, "test_rmse", "test_mae", "ensemble_test_rmse", "ensemble_test_mae"]]
    for target, method, seed, outcome in results.outcomes():
        if inside := outcome.inside:
            whole = [outcome.metrics["test"][name] for name in ("rmse", "mae")]
            members = zip(inside.designs, inside.rounds, inside.member_rmse.tolist(), inside.member_mae.tolist())
            tables["members"] += [
                [
                    method,
                    target,
                    seed,
                    i,
                    describe(d),
                    r.vote,
                    r.error_rate,
                    r.largest_weight,
                    r.effective_rows,
                    *errors,
                    *whole,
                ]
                for i, (d, r, *errors) in enumerate(members, 1)
            ]
    tables["convergence"] = [["optimiser", "target", "seed", "iteration", "evaluations", "best_fitness"]] + [
        [optimiser, target, seed, iteration, (iteration + 1) * results.config.search.population, fitness]
        for target, trials in results.trials.items()
        for seed, trial in zip(results.seeds, trials)
        for optimiser, found in trial.searches.items()
        for iteration, fitness in enumerate(found.history.tolist())
    ]
    return {name: rows for name, rows in tables.items() if len(rows) > 1 or name == "tests"}


def _prediction_header(results: Results) -> list[str]:
    bounds = ["lower", "upper"] if results.config.interval else []
    return ["method", "target", "seed", "part", "row", "actual", "predicted", *bounds]


def _prediction_rows(trial: TargetTrial, target: str, seed: int, part: str, method: str) -> Iterator[Sequence[Any]]:
    outcome = trial.outcomes[method]
    predicted, width = outcome.predicted[part], outcome.half_width
    columns = [
        trial.rows[part],
        trial.actual[part],
        predicted,
        *([] if width is None else [predicted - width, predicted + width]),
    ]
    return zip(*map(repeat, (method, target, seed, part)), *(column.tolist() for column in columns))


def write_csv_files(results: Results) -> None:
    folder = results.folder
    for name, (header, *rows) in small_tables(results).items():
        write_csv(folder.path / f"{name}.csv", header, csv_cells(rows))
    predictions = (
        _prediction_rows(part, guard(part.target), trial.seed, rows, method)
        for trial in folder.trials()
        for part in trial.targets
        for method in part.outcomes
        for rows in part.rows
    )
    write_csv(folder.path / "predictions.csv", _prediction_header(results), chain.from_iterable(predictions))


def workbook_sheets(results: Results) -> dict[str, Rows]:
    predictions = [
        row
        for target, (first, *_) in results.trials.items()
        for method in results.methods
        for row in islice(_prediction_rows(first, target, results.seeds[0], "test", method), WORKBOOK_PREDICTIONS)
    ]
    return {**small_tables(results), "predictions": [_prediction_header(results), *predictions]}
