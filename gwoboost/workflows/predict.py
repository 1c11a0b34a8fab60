"""`gwoboost predict`."""

from dataclasses import dataclass, replace
from itertools import chain, count
from pathlib import Path
from typing import Any

import numpy as np

from ..data.read.cells import NUMBER
from ..data.read.table import Table
from ..data.spec import DataSpec
from ..experiment.folder.overwrite import own_output
from ..messages.errors import UserError
from ..messages.values import Message, listing, say
from ..model.model import Model
from ..model.predict.apply import Prediction, apply_model
from ..model.predict.match import table_for
from ..model.predict.write import rows_to_write, write_predictions
from ..runtime.files import require_suffix
lazy from ..report.fonts import Fonts
lazy from ..report.publish import draw_beside
lazy from ..report.sections.forecast import forecast_chart

READING = (
    "sheet",
    "cells",
    "header",
    "transpose",
    "encoding",
    "decimal",
    "day_first",
    "missing_values",
    "unroll",
    "features",
)
LAYOUT_OPTIONS = ("transpose", "unroll", "encoding")
SHOWN_REMARKS = 6


@dataclass(frozen=True)
class WrittenTable:
    path: Path
    rows: int
    notes: list[Message]


def predict_file(
    model: Model, source: Path, settings: dict[str, Any], out: Path | None, steps: int, force: bool
) -> WrittenTable:
    """`settings` say how to read the table."""
    out = _destination(source, out)
    with own_output(out, "predict", force):
        return _predict(*read_for(model, source, settings), out, steps, force)


def read_for(model: Model, source: Path, settings: dict[str, Any]) -> tuple[Model, Table]:
    """The table, and the model with this table's order of day and month."""
    spec = _reading(source, settings)
    if spec.day_first is None:
        spec = replace(spec, day_first=model.series.day_first)
    model = replace(model, series=replace(model.series, day_first=spec.day_first))
    return model, _read_as_in_training(model, spec, settings)


def _predict(model: Model, table: Table, out: Path, steps: int, force: bool) -> WrittenTable:
    rows = rows_to_write(table, model)
    if not model.series.lags:  # in a series, a blank or summary row must stay out of the history
        notes = [note for note in table.notes if note.kind != "reading.skipped" or len(rows) == len(table.rows)]
        table = replace(table, rows=rows, columns=[replace(c, rows=rows) for c in table.columns], notes=notes)
    result = predict_rows(model, table, steps)
    written = write_predictions(out, table, rows, model, result)
    notes = table.notes + result.notes + _summary(table, result)
    notes += [say("predict.refitted")] if model.refitted and model.interval else []
    notes += [say("predict.try_evaluate")] if not steps and _has_true_values(model, table) else []
    return WrittenTable(out, written, notes + (_draw(model, result, out, force) if model.series.lags else []))


def predict_rows(model: Model, table: Table, steps: int = 0) -> Prediction:
    """It refuses a table of which no row can be predicted."""
    result = apply_model(model, table, steps)
    if not all(np.isnan(values).all() for values in result.values.values()):
        return result
    reasons = listing({str(message): None for message, _ in result.remarks}, 4, "semicolon")
    advice = say("predict.add_history", rows=model.series.reach) if model.series.lags else say("predict.fill_inputs")
    raise UserError("predict.nothing", path=table.source, reasons=reasons, advice=advice)


def _has_true_values(model: Model, table: Table) -> bool:
    """A series always has its history, so there the last row must have one."""
    columns = [column for part in model.targets if (column := table.named(part.target))]
    return any((column.kinds[-1 if model.series.lags else 0 :] == NUMBER).any() for column in columns)


def _draw(model: Model, result: Prediction, out: Path, force: bool) -> list[Message]:
    fonts = Fonts()
    chart = forecast_chart(model, result, fonts)
    return draw_beside(out, chart, fonts, "predict", force) if chart else []


def _reading(source: Path, settings: dict[str, Any]) -> DataSpec:
    allowed = [f"data.{name}" for name in READING]
    if other := [key for key in settings if key not in [*allowed, "report.language"]]:
        raise UserError("predict.fixed_by_model", key=other[0], keys=listing(allowed))
    return DataSpec(source, **{key.removeprefix("data."): settings[key] for key in allowed if key in settings})


def _destination(source: Path, out: Path | None) -> Path:
    if out is None:
        suffix = ".xlsx" if source.suffix.lower().startswith((".xls", ".ods")) else ".csv"
        names = (f"{source.stem}_predicted{ending}{suffix}" for ending in chain([""], map("_{}".format, count(2))))
        return next(source.parent / name for name in names if not (source.parent / name).exists())
    require_suffix(out, ".xlsx", ".csv")
    if out.exists() and source.exists() and out.samefile(source):
        raise UserError("predict.onto_itself", path=out)
    return out


def _read_as_in_training(model: Model, spec: DataSpec, settings: dict[str, Any]) -> Table:
    """The training table's options stand in for --set, unless this file shows that it does not share them."""
    read_options = {name: getattr(model.read_options, name) for name in ("decimal", "missing_values", *LAYOUT_OPTIONS)}
    read_options = {name: value for name, value in read_options.items() if value and f"data.{name}" not in settings}
    try:
        table = table_for(model, replace(spec, **read_options))
    except UserError as error:
        read_options = {name: value for name, value in read_options.items() if name not in LAYOUT_OPTIONS}
        try:
            table = table_for(model, replace(spec, **read_options))
        except UserError:
            raise error from None
    if "decimal" in read_options and table.grid.shown_decimal not in (None, read_options["decimal"]):
        del read_options["decimal"]
        return table_for(model, replace(spec, **read_options))
    return table


def _summary(table: Table, result: Prediction) -> list[Message]:
    added = table.rows[-1] + 1 + np.arange(len(result.outside) - len(table.rows))
    numbers = table.grid.row_numbers(np.r_[table.rows, added])
    predicted = np.any([~np.isnan(values) for values in result.values.values()], axis=0)
    outside = numbers[result.outside & predicted]
    where = say("predict.with_care", rows=listing(outside, 6)) if len(outside) else ""
    notes = [say("predict.outside", count=len(outside), total=predicted.sum(), where=where)]
    if not predicted.all():
        notes.append(say("predict.unpredicted", count=(~predicted).sum()))
    for message, rows in result.remarks[:SHOWN_REMARKS]:
        notes.append(say("predict.about_rows", rows=listing(numbers[np.sort(rows)], 6), text=message, count=len(rows)))
    return notes
