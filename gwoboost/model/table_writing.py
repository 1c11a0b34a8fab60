"""`gwoboost predict`: a table's rows, in order, with the predictions beside them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import chain, count, islice
from pathlib import Path
from typing import Any

import numpy as np

from ..data.read.cells import EMPTY, MISSING, NUMBER, WORD
from ..data.read.table import Table, concerning, read_table
from ..data.spec import DataSpec
from ..messages.errors import UserError, listing
from ..runtime.sheets import EXCEL_ROWS, guard, write_csv, write_workbook
from .applying import Prediction
from .records import Model

_CODE = re.compile(r"\s*(0\d+|\d{16,})\s*")  # as a number it would lose digits


@dataclass(frozen=True)
class Written:
    path: Path
    rows: int
    notes: list[str]


def predict_file(model: Model, spec: DataSpec, out: Path | None, steps: int) -> Written:
    out = _destination(spec.path, out)
    table = _with_stand_ins(read_table(spec, list(spec.features or model.columns)), model, spec.features)
    rows = _rows_to_write(table, model)
    if not model.series.lags:  # in a series, a blank or summary row must stay out of the history
        notes = [note for note in table.notes if not note.startswith("Skipped") or len(rows) == len(table.rows)]
        table = replace(table, rows=rows, columns=[replace(c, rows=rows) for c in table.columns], notes=notes)
    if spec.day_first is not None:
        model = replace(model, series=replace(model.series, day_first=spec.day_first))
    result = model.predict_table(table, steps)
    added = len(result.remarks) - len(table.rows)
    # Where each predicted row goes among the written ones; those in between are not part of the table.
    places = np.r_[table.rows - rows[0], len(rows) + np.arange(added)]
    extra = {}
    for name, values in _new_columns(model, result).items():
        cells = np.full(len(rows) + added, "not a row of the table" if name == "note" else "", object)
        cells[places] = np.where(values == values, values.astype(object), "")
        while table.named(name):
            name += "_new"
        extra[name] = cells.tolist()
    header = [column.name for column in table.columns] + list(extra)
    as_workbook = out.suffix.lower() == ".xlsx"
    own = chain(_own_cells(table, rows, as_workbook), _added_cells(table, model, result, added))
    lines = (cells + list(more) for cells, more in zip(own, zip(*extra.values())))
    if not as_workbook:
        write_csv(out, header, lines)
    elif len(rows) + added < EXCEL_ROWS:
        write_workbook(out, {"predictions": chain([header], lines)})
    else:
        raise UserError(f"A sheet holds at most {EXCEL_ROWS - 1:,} rows. Write a CSV file with -o.")
    return Written(out, len(rows) + added, table.notes + result.notes + _summary(table, result, model))


def _destination(source: Path, out: Path | None) -> Path:
    if out is None:
        suffix = ".xlsx" if source.suffix.lower().startswith((".xls", ".ods")) else ".csv"
        names = (f"{source.stem}_predicted{f'_{number}' * (number > 1)}{suffix}" for number in count(1))
        return next(source.parent / name for name in names if not (source.parent / name).exists())
    if out.suffix.lower() not in (".xlsx", ".csv"):
        raise UserError(f"-o {out}: end the name in .xlsx or .csv.")
    if out.exists() and source.exists() and out.samefile(source):
        raise UserError(
            f"-o {out} is the table itself, whose other sheets and formatting would be lost. Give another name."
        )
    return out


def _with_stand_ins(table: Table, model: Model, names: tuple[str, ...] | None) -> Table:
    if names is None:
        lettered = [f"The inputs are columns {listing(model.features)}, as in training; data.features chooses others."]
        return replace(table, notes=table.notes + lettered) if model.lettered and model.features else table
    with concerning(table.source):
        columns = table.select(names, "data.features")
        if len(columns) != len(model.features):
            raise UserError(f"data.features must name one column for each of {listing(model.features)}, in order.")
    return replace(table, aliases={name: column.name for name, column in zip(model.features, columns)})


def _rows_to_write(table: Table, model: Model) -> np.ndarray:
    """From under the header and its units to the first blank row under the table's last."""
    kinds, first = table.grid.kinds, table.rows[0]
    inputs = [column.index for name in model.features if (column := table.named(name))]
    while table.header is not None and first - 1 > table.header and kinds[first - 1].any():
        if (kinds[first - 1, inputs] == WORD).any() and not (kinds[first - 1, inputs] == NUMBER).any():
            break
        first -= 1
    below = kinds[table.rows[-1] + 1 :].any(axis=1)
    return np.arange(first, table.rows[-1] + 1 + np.argmin(np.r_[below, False]))


def _new_columns(model: Model, result: Prediction) -> dict[str, np.ndarray]:
    columns = {}
    for part in model.targets:
        columns[f"predicted_{part.target}"] = values = result.values[part.target]
        if part.half_width is not None:
            recursive = result.recursive[part.target]
            width = np.where(recursive, np.nan, part.half_width)
            columns |= {f"lower_{part.target}": values - width, f"upper_{part.target}": values + width}
            result.remark(np.flatnonzero(recursive), "no interval: none was calibrated this far ahead")
    if result.remarks.any():
        columns["note"] = np.array([guard(remark) for remark in result.remarks], object)
    return columns


def _own_cells(table: Table, rows: np.ndarray, as_workbook: bool) -> Iterator[list[Any]]:
    """The cells as the user wrote them. Only columns that hold text need a look at each cell."""
    grid, indices = table.grid, [column.index for column in table.columns]
    kinds = grid.kinds[rows[0] : rows[-1] + 1]
    texts = [place for place, j in enumerate(indices) if (kinds[:, j] >= MISSING).any()]
    whole, width = indices == list(range(len(indices))), indices[-1] + 1
    for number, written in enumerate(islice(grid.written(), rows[0], rows[-1] + 1)):
        cells = list(written) if len(written) == width else [*written[:width], *[""] * (width - len(written))]
        cells = cells if whole else [cells[j] for j in indices]
        if as_workbook:
            for place, j in enumerate(indices):
                if kinds[number, j] == NUMBER and grid.delimited and not _CODE.fullmatch(str(cells[place])):
                    cells[place] = float(grid.numbers[rows[number], j])
        elif grid.delimited:
            for place in texts:
                cells[place] = guard(cells[place])
        else:  # a workbook stores 7 as 7.0
            cells = [
                int(c) if type(c) is float and c.is_integer() else guard(c) if k != EMPTY else ""
                for c, k in zip(cells, kinds[number, indices])
            ]
        yield cells


def _added_cells(table: Table, model: Model, result: Prediction, added: int) -> Iterator[list[Any]]:
    time = table.named(model.series.time or "")
    times: list[Any] = [""] * added if result.added_times is None else result.added_times.tolist()
    zone = time and re.search(r":\d\d([-+]\d\d:?\d\d|Z)$", table.grid.text(time.rows[-1], time.index))
    for stamp in times:
        if zone:  # the clock runs in UTC
            stamp = stamp.replace(tzinfo=UTC).astimezone(datetime.strptime(zone[1], "%z").tzinfo).isoformat()
        elif type(stamp) is float and stamp.is_integer():
            stamp = int(stamp)
        yield [stamp if column is time else "" for column in table.columns]


def _summary(table: Table, result: Prediction, model: Model) -> list[str]:
    numbers = table.grid.row_numbers(
        np.r_[table.rows, table.rows[-1] + 1 + np.arange(len(result.remarks) - len(table.rows))]
    )
    predicted = np.any([~np.isnan(values) for values in result.values.values()], axis=0)
    outside = numbers[result.outside & predicted]
    notes = [f"{len(outside):,} of {predicted.sum():,} predicted rows lie outside the training range"]
    notes[0] += f" (rows {listing(outside, 6)}); treat them with care." if len(outside) else "."
    if not predicted.all():
        notes.append(f"{(~predicted).sum():,} rows have no prediction; the note column says why.")
    noted = np.flatnonzero(result.remarks != "")
    for remark in list(dict.fromkeys(result.remarks[noted]))[:6]:
        notes.append(f"Rows {listing(numbers[noted[result.remarks[noted] == remark]], 6)}: {remark}.")
    return notes
