"""A table's rows as the user wrote them, in order, with the predictions beside them."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ...data.read.cells import EMPTY, MISSING, NUMBER, WORD
from ...data.read.dates import UTC_OFFSET
from ...data.read.table import Table
from ...data.time.columns import TimeColumns
from ...messages.errors import UserError
from ...messages.values import say
from ...runtime.sheets import EXCEL_ROWS, guard, write_csv, write_workbook
from ..model import Model
from ..predictor import interval
from .apply import Prediction

_CODE = re.compile(r"\s*(0\d+|\d{16,})\s*")  # as a number it would lose digits


def write_predictions(path: Path, table: Table, rows: np.ndarray, model: Model, result: Prediction) -> int:
    """`rows` are those of the grid to write. Returns how many were written."""
    added = len(result.outside) - len(table.rows)
    # Where each predicted row goes among the written ones; those in between are not part of the table.
    places = np.r_[table.rows - rows[0], len(rows) + np.arange(added)]
    extra = {}
    for name, values in _new_columns(model, result).items():
        cells = np.full(len(rows) + added, str(say("predict.not_in_table")) if name == "note" else "", object)
        cells[places] = np.where(values == values, values.astype(object), "")
        while table.named(name):
            name += "_new"
        extra[name] = cells.tolist()
    header = [column.name for column in table.columns] + list(extra)
    as_workbook = path.suffix.lower() == ".xlsx"
    own = chain(_own_cells(table, rows, as_workbook), _added_cells(table, model, result))
    lines = (cells + list(more) for cells, more in zip(own, zip(*extra.values(), strict=True), strict=True))
    if not as_workbook:
        write_csv(path, header, lines)
    elif len(rows) + added < EXCEL_ROWS:
        write_workbook(path, {"predictions": chain([header], lines)})
    else:
        raise UserError("predict.sheet_too_long", limit=EXCEL_ROWS - 1)
    return len(rows) + added


def rows_to_write(table: Table, model: Model) -> np.ndarray:
    """From under the header and its units to the first blank row under the table's last."""
    kinds = table.grid.kinds
    first = table.rows[0]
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
            columns[f"lower_{part.target}"], columns[f"upper_{part.target}"] = interval(values, width, part.limits)
            result.remark(np.flatnonzero(recursive), say("predict.no_interval"))
    if result.remarks:
        columns["note"] = _note_column(result)
    return columns


def _note_column(result: Prediction) -> np.ndarray:
    by_row: dict[int, dict[str, None]] = {}
    for message, rows in result.remarks:
        text = str(message)
        for row in rows.tolist():
            by_row.setdefault(row, {})[text] = None
    notes = np.full(len(result.outside), "", object)
    joint = str(say("common.semicolon"))
    for row, texts in by_row.items():
        notes[row] = guard(joint.join(texts))
    return notes


def _own_cells(table: Table, rows: np.ndarray, as_workbook: bool) -> Iterator[list[Any]]:
    """The cells as the user wrote them. Only columns that hold text need a look at each cell."""
    grid = table.grid
    indices = [column.index for column in table.columns]
    kinds = grid.kinds[rows[0] : rows[-1] + 1]
    texts = [place for place, j in enumerate(indices) if (kinds[:, j] >= MISSING).any()]
    whole = indices == list(range(len(indices)))
    width = indices[-1] + 1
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
        else:
            cells = [
                _as_csv(cell) if kind != EMPTY else "" for cell, kind in zip(cells, kinds[number, indices], strict=True)
            ]
        yield cells


def _as_csv(cell: Any) -> Any:
    """A workbook stores 7 as 7.0."""
    return int(cell) if type(cell) is float and cell.is_integer() else guard(cell)


def _added_cells(table: Table, model: Model, result: Prediction) -> Iterator[list[Any]]:
    """Each added step has its time and its group, written as the table has them."""
    timeline = result.timeline
    added = np.flatnonzero(timeline.positions >= len(table.rows))
    time = TimeColumns([column for name in model.series.time if (column := table.named(name))])
    group = table.named(model.series.group or "")
    given = np.flatnonzero(timeline.positions < len(table.rows))
    for place in added[np.argsort(timeline.positions[added])]:
        cells = {} if timeline.times is None else _time_cells(time, timeline.times[place])
        if group:
            cells[group.index] = guard(group.texts[timeline.positions[given[given.searchsorted(place) - 1]]])
        yield [cells.get(column.index, "") for column in table.columns]


def _time_cells(time: TimeColumns, moment: Any) -> dict[int, Any]:
    first = time.columns[0]
    if not isinstance(moment, np.datetime64):
        return {first.index: _as_csv(float(moment))}
    zone = UTC_OFFSET.search(first.grid.text(first.rows[-1], first.index))
    if zone:  # the clock runs in UTC
        local = pd.Timestamp(moment, tz=UTC).tz_convert(datetime.strptime(zone[1], "%z").tzinfo)
        return {first.index: local.isoformat()}
    return time.cells(pd.Timestamp(moment))
