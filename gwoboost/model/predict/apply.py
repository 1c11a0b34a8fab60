"""A model applied to a table: every row gets a prediction or a reason, and a series goes on past its end."""

from dataclasses import dataclass, field, replace

import numpy as np
from numpy import ndarray

from ...data.columns.missing import are_codes
from ...data.read.cells import WORD
from ...data.read.column import Column
from ...data.read.table import Table
from ...data.schema import needed_inputs
from ...data.time.columns import TimeColumns
from ...data.time.series import NamedArrays, absent, blanks
from ...data.time.timeline import Timeline
from ...messages.errors import UserError, concerning
from ...messages.values import Message, listing, say
from ..model import Model, TargetModel
from .forecast import forecast


@dataclass
class Prediction:
    """For each row of the table, then for each step that was added past its end."""

    timeline: Timeline
    outside: ndarray  # whether an input lies outside the training range
    remarks: list[tuple[Message, ndarray]]  # what to know, and about which rows
    notes: list[Message]
    values: dict[str, ndarray] = field(default_factory=dict)
    recursive: dict[str, ndarray] = field(default_factory=dict)  # whether a forecast or a held value went into it

    def remark(self, rows: ndarray, message: Message) -> None:
        if len(rows) and self.remarks and self.remarks[-1][0] == message:
            self.remarks[-1] = (message, np.union1d(self.remarks[-1][1], rows))
        elif len(rows):
            self.remarks.append((message, rows))


def apply_model(model: Model, table: Table, steps: int = 0) -> Prediction:
    with concerning(table.source):
        columns = table.require(model.columns, model.lettered)
        timeline = _timeline(model, table, columns)
        notes = timeline.gap_notes(table.grid.row_numbers(table.rows))
        timeline = _extended(model, timeline, len(table.rows), steps) if steps else timeline
    size = max(len(table.rows), timeline.positions.max() + 1)
    result = Prediction(timeline, np.zeros(size, bool), [], notes)
    _remark_on_cells(model, columns, result)
    for part in model.targets:
        result.values[part.target] = np.full(size, np.nan)
        result.recursive[part.target] = np.zeros(size, bool)
        filled = _with_forecasts(model, part, result) if model.series.lags else timeline
        _predict(model, part, filled.inputs(model.features, part.target), result)
    return result


def _timeline(model: Model, table: Table, columns: dict[str, Column]) -> Timeline:
    series = model.series
    times = None
    if series.clock and series.time[0] in columns:
        times = TimeColumns([columns[name] for name in series.time]).times(series.day_first)
        if (times.dtype.kind == "M") == (series.clock.unit == "number"):
            raise UserError("predict.other_kind_of_time", name=listing(series.time))
    values = {name: _values(model, columns[name]) for name in [*model.features, *model.history]}
    groups = columns[series.group].categories if series.group else None
    timeline = Timeline(
        series, columns=values, positions=np.arange(len(table.rows)), lines=table.rows, times=times, groups=groups
    ).arranged()
    if not len(timeline.positions):
        raise UserError("predict.no_rows")
    if times is not None:
        timeline.refuse_crowding(columns[series.time[0]].address)
    return timeline


def _values(model: Model, column: Column) -> ndarray:
    item = model.input_of(column.name)
    if item.categories is not None:
        return column.matched(item.categories)
    # A mistyped cell is infinite here: unusable, yet not a blank for the median to fill.
    values = np.where(column.kinds == WORD, np.inf, column.numbers)
    if not model.read_options.missing_values:
        values[are_codes(values, item.low, item.high)] = np.nan
    return values


def _extended(model: Model, timeline: Timeline, rows: int, steps: int) -> Timeline:
    """With rows added to each series, until it has `steps` past its last known target."""
    series = model.series
    whole = timeline
    if not series.lags:
        raise UserError("predict.steps_need_lags")
    for span in timeline.spans:
        last = span.stop - 1
        unknown = np.isnan(timeline.columns[model.history[0]][span])
        count = max(0, steps - int(unknown[::-1].argmin()))
        if count and series.known_ahead:
            raise UserError("predict.lacks_future", names=listing(series.known_ahead))
        spacing = max(1, np.gcd.reduce(np.diff(timeline.lines[span]), initial=0))
        times = None
        if series.clock and timeline.times is not None:
            times = series.clock.following(timeline.times[last], count)
        whole += Timeline(
            series,
            columns={name: blanks(values, count) for name, values in timeline.columns.items()},
            positions=rows + np.arange(count),
            lines=timeline.lines[last] + spacing * np.arange(1, count + 1),
            times=times,
            groups=None if timeline.groups is None else timeline.groups[[last] * count],
        )
        rows += count
    return whole.arranged()


def _remark_on_cells(model: Model, columns: dict[str, Column], result: Prediction) -> None:
    unplaced = np.delete(np.arange(len(result.outside)), result.timeline.positions)
    placing = [*model.series.time, *filter(None, [model.series.group])]
    result.remark(unplaced, say("predict.missing", name=listing(placing, joint="or")))
    for name in result.timeline.columns.keys() - set(model.categorical):
        column = columns[name]
        for row in np.flatnonzero(column.kinds == WORD):
            text = column.grid.text(column.rows[row], column.index)
            result.remark(np.array([row]), say("predict.word", cell=column.address(row), text=text))


def _with_forecasts(model: Model, part: TargetModel, result: Prediction) -> Timeline:
    """The rows after each series' last known target, filled with forecasts and with the other inputs held."""
    timeline = result.timeline
    series = model.series
    ticks = series.ticks(timeline.steps)
    y = timeline.columns[part.target]
    spans = [span for span in timeline.spans if np.isnan(y[span.stop - 1]) and not np.isnan(y[span]).all()]
    if not spans:
        return timeline

    def last_known(values: ndarray) -> ndarray:
        return np.array([span.stop - 1 - absent(values[span])[::-1].argmin() for span in spans])

    origins = last_known(y)
    ends = np.array([span.stop for span in spans])
    known_to = {name: last_known(timeline.columns[name]) for name in model.features if name not in series.known_ahead}
    known_for = {name: ticks[rows] - ticks[origins] for name, rows in known_to.items()}
    held = [name for name, rows in known_to.items() if (rows + series.horizon < ends - 1).any()]
    steps = int((ticks[ends - 1] - ticks[origins]).max())
    needed = needed_inputs(part.schema.names, model.features, model.impute)
    forecasts = forecast(part.predict, timeline, part.target, needed, origins, steps, known_for)
    columns = {name: values.copy() for name, values in timeline.columns.items()}
    direct = series.horizon if held else series.horizon + series.lags[0] - 1
    for number, (origin, end) in enumerate(zip(origins, ends, strict=True)):
        ahead = ticks[origin + 1 : end] - ticks[origin]
        columns[part.target][origin + 1 : end] = forecasts[number, ahead - 1]
        result.recursive[part.target][timeline.positions[origin + 1 : end]] = ahead > direct
        for name in held:
            columns[name][known_to[name][number] : end] = columns[name][known_to[name][number]]
    if held and (note := say("predict.held", names=listing(held))) not in result.notes:
        result.notes.append(note)
    return replace(timeline, columns=columns)


def _predict(model: Model, part: TargetModel, frame: NamedArrays, result: Prediction) -> None:
    rows = result.timeline.positions
    usable = np.ones(len(rows), bool)
    any_input = np.zeros(len(rows), bool)
    features = set(model.features)
    for item in part.schema.inputs:
        column = frame[item.name]
        missing = absent(column)
        is_feature = item.name in features
        any_input |= ~missing
        if is_feature:
            lagged = model.series.lags and item.name not in model.series.known_ahead
            if not model.impute:
                result.remark(
                    rows[missing], say("predict.missing_earlier" if lagged else "predict.missing", name=item.name)
                )
        else:
            result.remark(rows[missing & usable], say("predict.no_history", target=part.target))
        usable &= ~missing | (model.impute and is_feature)
        if item.categories is None:
            usable &= ~np.isinf(column)
            result.outside[rows[(column < item.low) | (column > item.high)]] = True
    chosen = np.flatnonzero(usable & any_input)
    result.remark(rows[usable & ~any_input], say("predict.no_inputs"))
    _remark_on_stand_ins(part, frame, chosen, result)
    if len(chosen):
        encoded = part.schema.encode(frame, chosen)
        result.values[part.target][rows[chosen]] = part.predict.of_encoded(encoded)
        if part.domain:
            strange = part.domain.distance(part.schema.relative(encoded)[0]) > part.domain.limit
            result.remark(rows[chosen][strange & ~result.outside[rows[chosen]]], say("predict.unlike"))


def _remark_on_stand_ins(part: TargetModel, frame: NamedArrays, chosen: ndarray, result: Prediction) -> None:
    """For the `chosen` rows, which get a prediction."""
    rows = result.timeline.positions[chosen]
    for item in part.schema.inputs:
        column = frame[item.name][chosen]
        missing = absent(column)
        result.remark(rows[missing], say("predict.filled", name=item.name))
        if item.categories is not None:
            for category in sorted(set(column[(item.codes(column) < 0) & ~missing])):
                result.remark(rows[column == category], say("predict.unseen", name=item.name, value=category))
