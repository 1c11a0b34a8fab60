"""A model applied to a table: every row gets a prediction or a reason, and a series goes on past its end."""

from dataclasses import dataclass, field

import numpy as np
from numpy import ndarray

from ..data.read.cells import WORD
from ..data.read.table import Column, Table
from ..data.series import Frame, absent, gap_notes, time_order
from ..messages.errors import UserError, concerning
from ..messages.values import Message, listing, say
from .records import Model, TargetModel


@dataclass
class Prediction:
    """For each row of the table, then for each step that was added past its end."""

    outside: ndarray  # whether an input lies outside the training range
    remarks: list[tuple[Message, ndarray]] = field(default_factory=list)  # what to know, and about which rows
    values: dict[str, ndarray] = field(default_factory=dict)
    recursive: dict[str, ndarray] = field(default_factory=dict)  # whether a forecast was fed back for it
    added_times: ndarray | None = None
    notes: list[Message] = field(default_factory=list)

    def remark(self, rows: ndarray, message: Message) -> None:
        if len(rows):
            self.remarks.append((message, rows))


def apply_model(model: Model, table: Table, steps: int = 0) -> Prediction:
    with concerning(table.source):
        return _Application(model, table).run(steps)


@dataclass
class _Application:
    """Works on the rows in time order, followed by any added steps; `order` leads back to the table's rows."""

    model: Model
    table: Table

    def run(self, steps: int) -> Prediction:
        model, table = self.model, self.table
        self.series, self.columns = model.series, table.require(model.columns, model.lettered)
        self._put_in_order(steps)
        size = len(table.rows) + self.added
        self.result = result = Prediction(np.zeros(size, bool), notes=self.notes)
        if self.times is not None:
            result.added_times = self.times[len(self.times) - self.added :]
            result.remark(np.setdiff1d(np.arange(size), self.order), say("predict.missing", name=self.series.time))
        values = {name: self._values(self.columns[name]) for name in model.features}
        for part in model.targets:
            result.values[part.target], result.recursive[part.target] = (np.full(size, np.nan), np.zeros(size, bool))
            y = self._values(self.columns[part.target]) if self.series.lags else np.empty(0)
            known = np.flatnonzero(~np.isnan(y))
            end = known[-1] + 1 if len(known) else len(self.order)
            self._predict(part, values, y, slice(0, end))
            self._forecast(part, values, y, end)
        return result

    def _put_in_order(self, steps: int) -> None:
        series, table = self.series, self.table
        time = self.columns.get(series.time or "")
        self.times = time.times(series.day_first) if time else None
        self.order, self.steps, self.added, self.notes = np.arange(len(table.rows)), np.empty(0, int), 0, []
        if self.times is not None and series.clock:
            if (self.times.dtype.kind == "M") == (series.clock.unit == "number"):
                raise UserError("predict.other_kind_of_time", name=series.time)
            self.order = time_order(self.times)
            self.times = self.times[self.order]
        if not len(self.order):
            raise UserError("predict.no_rows")
        if series.lags:
            self.steps = series.steps(table, time, self.order, self.times)
            self.notes = gap_notes(series, self.steps, self.times, table.grid.row_numbers(table.rows[self.order]))
        if steps:
            self._add_steps(steps)

    def _add_steps(self, steps: int) -> None:
        series = self.series
        if not series.lags:
            raise UserError("predict.steps_need_lags")
        present = self.columns[self.model.targets[0].target].present[self.order]
        self.added = max(0, steps - int(present[::-1].argmax()))
        if self.added and series.known_ahead:
            raise UserError("predict.lacks_future", names=listing(series.known_ahead))
        if self.times is not None and series.clock:
            self.times = np.concatenate([self.times, series.clock.following(self.times[-1], self.added)])
        self.order = np.concatenate([self.order, len(self.table.rows) + np.arange(self.added)])
        self.steps = np.concatenate([self.steps, np.ones(self.added, int)])

    def _values(self, column: Column) -> ndarray:
        if column.name in self.model.categorical:
            return np.concatenate([column.categories, np.full(self.added, "", object)])[self.order]
        for row in np.flatnonzero(column.kinds == WORD):
            text = column.grid.text(column.rows[row], column.index)
            self.result.remark(np.array([row]), say("predict.word", cell=column.address(row), text=text))
        # A mistyped cell is infinite here: unusable, yet not a blank for the median to fill.
        numbers = np.where(column.kinds == WORD, np.inf, column.numbers)
        return (
            numbers
            if self.times is None and not self.added
            else np.r_[numbers, np.full(self.added, np.nan)][self.order]
        )

    def _predict(self, part: TargetModel, values: Frame, y: ndarray, span: slice) -> ndarray:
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
                result.remark(rows[missing & usable], say("predict.no_history", target=part.target))
            else:
                result.remark(
                    rows[missing], say("predict.filled" if self.model.impute else "predict.missing", name=item.name)
                )
            usable &= ~missing | (self.model.impute and item.name in values)
            if item.categories is None:
                usable &= ~np.isinf(column)
                result.outside[rows[(column < item.low) | (column > item.high)]] = True
            else:
                unseen = (item.codes(column) < 0) & ~missing
                for category in set(column[unseen]):
                    remark = say("predict.unseen", name=item.name, value=category)
                    result.remark(rows[unseen & (column == category)], remark)
        chosen = np.flatnonzero(usable & any_input)
        if len(chosen):
            result.values[part.target][rows[chosen]] = part.predict(frame, chosen)
        return result.values[part.target][rows]

    def _forecast(self, part: TargetModel, values: Frame, y: ndarray, end: int) -> None:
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
            self.notes.append(say("predict.held", names=listing(held)))
        direct = series.horizon + series.lags[0] - 1
        for start in range(end, total, direct):
            span = slice(start, min(total, start + direct))
            y[span] = self._predict(part, values, y, span)
        ahead = self.steps[end - 1 :].cumsum()
        self.result.recursive[part.target][self.order[end:]] = ahead > (series.horizon if held else direct)
