"""A model applied to a table: every row gets a prediction or a reason, and a series goes on past its end."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
from numpy import ndarray

from ..data.read.cells import WORD
from ..data.read.table import Column, Table
from ..data.series import Frame, absent, gap_notes, time_order
from ..messages.errors import UserError, listing

if TYPE_CHECKING:
    from .records import Model, TargetModel


@dataclass
class Prediction:
    """For each row of the table, then for each step that was added past its end."""

    remarks: ndarray  # why a row has no prediction, or what to know about it
    outside: ndarray  # whether an input lies outside the training range
    values: dict[str, ndarray] = field(default_factory=dict)
    recursive: dict[str, ndarray] = field(default_factory=dict)  # whether a forecast was fed back for it
    added_times: ndarray | None = None
    notes: list[str] = field(default_factory=list)

    def remark(self, rows: ndarray, text: str) -> None:
        for row in rows:
            if text not in self.remarks[row]:
                self.remarks[row] += f"; {text}" if self.remarks[row] else text


class Predictor:
    """Works on the rows in time order, followed by any added steps; `order` leads back to the table's rows."""

    def __init__(self, model: "Model", table: Table, steps: int) -> None:
        self.model, self.series, self.table = model, model.series, table
        self.columns = table.require(model.columns, model.lettered)
        self._put_in_order(steps)
        size = len(table.rows) + self.added
        self.result = result = Prediction(np.full(size, "", object), np.zeros(size, bool), notes=self.notes)
        if self.times is not None:
            result.added_times = self.times[len(self.times) - self.added :]
            result.remark(np.setdiff1d(np.arange(size), self.order), f"{self.series.time} is missing")
        values = {name: self._values(self.columns[name]) for name in model.features}
        for part in model.targets:
            result.values[part.target], result.recursive[part.target] = (np.full(size, np.nan), np.zeros(size, bool))
            y = self._values(self.columns[part.target]) if self.series.lags else np.empty(0)
            known = np.flatnonzero(~np.isnan(y))
            end = known[-1] + 1 if len(known) else len(self.order)
            self._predict(part, values, y, slice(0, end))
            self._forecast(part, values, y, end)

    def _put_in_order(self, steps: int) -> None:
        series, table = self.series, self.table
        time = self.columns.get(series.time or "")
        self.times = time.times(series.day_first) if time else None
        self.order, self.steps, self.added, self.notes = np.arange(len(table.rows)), np.empty(0, int), 0, []
        if self.times is not None and series.clock:
            if (self.times.dtype.kind == "M") == (series.clock.unit == "number"):
                raise UserError(f"{series.time} is not written as it was for training. Use the same kind of time.")
            self.order = time_order(self.times)
            self.times = self.times[self.order]
        if not len(self.order):
            raise UserError("it has no row to predict.")
        if series.lags:
            self.steps = series.steps(table, time, self.order, self.times)
            self.notes = gap_notes(series, self.steps, self.times, table.grid.row_numbers(table.rows[self.order]))
        if steps:
            self._add_steps(steps)

    def _add_steps(self, steps: int) -> None:
        series = self.series
        if not series.lags:
            raise UserError("--steps needs a model trained with data.lags, and this one has none. Leave it out.")
        present = self.columns[self.model.targets[0].target].present[self.order]
        self.added = max(0, steps - int(present[::-1].argmax()))
        if self.added and series.known_ahead:
            raise UserError(
                f"it lacks future values of {listing(series.known_ahead)}, which the model takes as known ahead. "
                "Add a row for each step with those filled in and the target blank."
            )
        if self.times is not None and series.clock:
            self.times = np.concatenate([self.times, series.clock.following(self.times[-1], self.added)])
        self.order = np.concatenate([self.order, len(self.table.rows) + np.arange(self.added)])
        self.steps = np.concatenate([self.steps, np.ones(self.added, int)])

    def _values(self, column: Column) -> ndarray:
        if column.name in self.model.categorical:
            return np.concatenate([column.categories, np.full(self.added, "", object)])[self.order]
        for row in np.flatnonzero(column.kinds == WORD):
            text = column.grid.text(column.rows[row], column.index)
            self.result.remark(np.array([row]), f"{column.address(row)} holds {text!r}, which is not a number")
        # A mistyped cell is infinite here: unusable, yet not a blank for the median to fill.
        numbers = np.where(column.kinds == WORD, np.inf, column.numbers)
        return (
            numbers
            if self.times is None and not self.added
            else np.r_[numbers, np.full(self.added, np.nan)][self.order]
        )

    def _predict(self, part: "TargetModel", values: Frame, y: ndarray, span: slice) -> ndarray:
        """Predict the rows in `span` from them and from the history before them."""
        result, start = self.result, max(0, span.start - self.series.reach)
        window = slice(start, span.stop)
        columns = {name: column[window] for name, column in values.items()}
        times = None if self.times is None else self.times[window]
        frame = self.series.inputs(columns, part.target, y[window], self.steps[start : span.stop - 1], times)
        frame = {name: column[span.start - start :] for name, column in frame.items()}
        rows = self.order[span]
        usable, any_input = np.ones(len(rows), bool), np.zeros(len(rows), bool)
        for item in part.schema.inputs:
            column, missing = frame[item.name], absent(frame[item.name])
            any_input |= ~missing
            if item.name not in values:
                result.remark(rows[missing & usable], f"too little history of {part.target}")
            else:
                result.remark(rows[missing], f"{item.name} is missing" + " and was filled" * self.model.impute)
            usable &= ~missing | (self.model.impute and item.name in values)
            if item.categories is None:
                usable &= ~np.isinf(column)
                result.outside[rows[(column < item.low) | (column > item.high)]] = True
            else:
                unseen = (item.codes(column) < 0) & ~missing
                for category in set(column[unseen]):
                    remark = f"{item.name} {category!r} was unseen in training, so an average category stands in"
                    result.remark(rows[unseen & (column == category)], remark)
        chosen = np.flatnonzero(usable & any_input)
        if len(chosen):
            result.values[part.target][rows[chosen]] = part.predict(frame, chosen)
        return result.values[part.target][rows]

    def _forecast(self, part: "TargetModel", values: Frame, y: ndarray, end: int) -> None:
        """Fill the rows after the last known target, feeding forecasts back where a lag needs one."""
        series, total = self.series, len(self.order)
        if end == total:
            return
        y, values, held = y.copy(), dict(values), []
        for name in self.model.features:
            column = values[name] = values[name].copy()
            known = np.flatnonzero(~absent(column))
            if name not in series.known_ahead and len(known) and known[-1] + series.horizon < total - 1:
                column[known[-1] + 1 :] = column[known[-1]]
                held.append(name)
        if held:
            self.notes.append(f"The table lacks future values of {listing(held)}, so the last known ones are held.")
        direct = series.horizon + series.lags[0] - 1
        for start in range(end, total, direct):
            span = slice(start, min(total, start + direct))
            y[span] = self._predict(part, values, y, span)
        ahead = self.steps[end - 1 :].cumsum()
        self.result.recursive[part.target][self.order[end:]] = ahead > (series.horizon if held else direct)
