"""`gwoboost evaluate`."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray

from ..config.schema import ReportSpec
from ..core.metrics import measure
from ..data.columns.missing import without_codes
from ..data.read.table import Table
from ..data.spec import DataSpec
from ..experiment.analysis.results import filed
from ..experiment.folder.create import new_folder
from ..experiment.folder.locate import run_of
from ..experiment.folder.trained_rows import were_trained_on
from ..messages.errors import UserError, concerning
from ..messages.values import Message, listing, say, warn
from ..model.io import load_model, model_file
from ..model.model import Model, TargetModel
from ..model.predict.apply import Prediction
from ..model.predictor import interval
from ..report.blocks import ReportTable
from ..report.fonts import Fonts
from ..report.layout import lay_out
from ..report.publish import Publication
from ..report.sections.validation import coverage, validation_blocks, validation_table
from ..runtime.files import digest
from ..runtime.pools import Pool
from ..stored import archive
from ..stored.included import FILE, EvaluatedTarget, Evaluation, Result, Scores
from .predict import predict_rows, read_for


@dataclass(frozen=True)
class Evaluated:
    folder: Path
    table: ReportTable
    notes: list[Message]


def evaluate(path: Path, source: Path, settings: dict[str, Any], out: Path | None) -> Evaluated:
    """`path` is a model's file or a run folder, and `settings` say how to read the table."""
    file = model_file(path)
    reading = {key: value for key, value in settings.items() if key != "data.target"}
    model, table = read_for(load_model(file), source, reading)
    table = _with_target_names(model, table, settings.get("data.target"))
    notes = list(table.notes)
    predictions = [(model, predict_rows(model, table))]
    predictions += _other_networks(path, model, table, notes)
    spec = DataSpec(source, missing_values=table.columns[0].no_reading)
    with concerning(source):
        targets = {
            name: _score(name, table, actual, predictions, run_of(file))
            for name, actual in _true_values(model, table, spec, notes).items()
        }
    evaluation = Evaluation(seed=model.seed, refitted=model.refitted, interval=model.interval, targets=targets)
    fonts = Fonts()
    with new_folder(out, f"{source.stem}-evaluate") as folder:
        archive.save(folder / FILE, Result(content=evaluation, source=digest(file)))
        document = lay_out(say("label.external"), validation_blocks(evaluation, fonts, {}), ReportSpec(), fonts)
        Publication(folder, document, _tables(evaluation), ReportSpec()).write(Pool())
    return Evaluated(folder, validation_table(evaluation, str), [*notes, *_counts(evaluation), *fonts.warnings])


def _with_target_names(model: Model, table: Table, stand_ins: tuple[str, ...] | None) -> Table:
    if not stand_ins:
        return table
    names = [part.target for part in model.targets]
    with concerning(table.source):
        columns = table.select(stand_ins, "data.target")
        if len(columns) != len(names):
            raise UserError("predict.target_stand_ins", names=listing(names))
    return replace(table, aliases=table.aliases | {name: c.name for name, c in zip(names, columns, strict=True)})


def _other_networks(path: Path, main: Model, table: Table, notes: list[Message]) -> Iterator[tuple[Model, Prediction]]:
    for file in sorted(path.glob("models/*.npz"), key=lambda file: (len(file.name), file.name)):
        if file.stem != main.method:
            model = load_model(file)
            model = replace(model, series=replace(model.series, day_first=main.series.day_first))
            try:
                yield model, predict_rows(model, table)
            except UserError as error:  # under data.select, it may need a column that the main model does not
                notes.append(warn("predict.other_model_skipped", method=model.method, cause=error.message))


def _true_values(model: Model, table: Table, spec: DataSpec, notes: list[Message]) -> dict[str, ndarray]:
    inputs = [table.named(name) for name in model.features]
    values = {}
    for part in model.targets:
        column = table.named(part.target)
        if column and column not in inputs and column.present.any():
            column.refuse_words()
            values[part.target] = without_codes(column, spec, notes).numbers
    if not values:
        raise UserError("predict.no_true_values", names=listing((part.target for part in model.targets), joint="or"))
    return values


def _score(
    target: str, table: Table, actual: ndarray, predictions: list[tuple[Model, Prediction]], run: Path
) -> EvaluatedTarget:
    """Every model is scored on the same rows."""
    main, own = predictions[0]
    predicted = [prediction.values[target] for _, prediction in predictions]
    scorable = ~np.isnan(np.stack([actual, *predicted])).any(axis=0)
    if not scorable.any():
        raise UserError("predict.nothing_to_score", target=target)
    positions = own.timeline.positions
    columns = own.timeline.inputs(main.features, target) | {target: actual[positions]}
    trained = np.zeros(len(actual), bool)
    trained[positions], is_certain = were_trained_on(columns, target, run, main.refitted)
    scored = scorable & ~trained
    if not scored.any():
        raise UserError("predict.all_trained", count=int(scorable.sum()))
    return EvaluatedTarget(
        rows=table.grid.row_numbers(table.rows)[scored],
        actual=actual[scored],
        outside=int(own.outside[scored].sum()),
        trained=int((scorable & trained).sum()),
        is_certain=is_certain,
        unscored=int((~scorable).sum()),
        scores={
            model.method: _scores(model.part(target), actual[scored], prediction.values[target][scored])
            for model, prediction in predictions
        },
    )


def _scores(part: TargetModel, actual: ndarray, predicted: ndarray) -> Scores:
    lower, upper = (None, None) if part.half_width is None else interval(predicted, part.half_width, part.limits)
    span = part.span or np.nan
    return Scores(predicted=predicted, lower=lower, upper=upper, metrics=measure(actual, predicted, span, lower, upper))


def _tables(evaluation: Evaluation) -> dict[str, pd.DataFrame]:
    metrics, predictions, counts = [], [], []
    for target, part in evaluation.targets.items():
        counted = {"scored": len(part.rows), "outside": part.outside, "trained": part.trained}
        counts.append({"target": target, **counted, "unscored": part.unscored})
        for method, scores in part.scores.items():
            where = {"method": method, "target": target, "seed": evaluation.seed, "part": "test"}
            metrics.append(where | filed(scores.metrics))
            values = {"row": part.rows, "actual": part.actual, "predicted": scores.predicted}
            bounds = {} if scores.lower is None else {"lower": scores.lower, "upper": scores.upper}
            predictions.append(pd.DataFrame(where | values | bounds))
    return {"metrics": pd.DataFrame(metrics), "rows": pd.DataFrame(counts), "predictions": pd.concat(predictions)}


def _counts(evaluation: Evaluation) -> Iterator[Message]:
    for target, part in evaluation.targets.items():
        rows = len(part.rows)
        left_out = {"trained": part.trained, "unscored": part.unscored}
        yield say("predict.scored", target=target, rows=rows, share=part.outside / rows, **left_out)
        yield from coverage(evaluation, target)
    if not all(part.is_certain for part in evaluation.targets.values()):
        yield warn("predict.cannot_tell")
