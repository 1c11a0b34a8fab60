"""From a table and its columns' roles to the usable samples of each target."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy import ndarray

from ..messages.errors import UserError, concerning
from ..messages.values import Message, listing, say, sentences
from ..stored.models import ReadOptions
from .columns.leakage import check_copies
from .columns.missing import Blanks, without_codes
from .columns.roles import Roles, assign_roles
from .dataset import Dataset, Reading, Samples
from .read.column import Column
from .read.grid import MAX_CELLS
from .read.table import Table, read_table
from .schema import needed_inputs
from .spec import DataSpec, SplitSpec
from .time.clock import Clock, meaningful_cycles
from .time.columns import TimeColumns
from .time.series import SeriesSpec, absent
from .time.timeline import Timeline


def load_dataset(spec: DataSpec, split: SplitSpec) -> Dataset:
    carried = [*spec.known_ahead, *filter(None, [spec.group])] if spec.unroll else []
    table = read_table(spec, [*(spec.target or ()), *(spec.features or ()), *carried])
    with concerning(spec.path):
        roles = assign_roles(table, spec, split.kind)
        times = roles.time.times(spec.day_first) if roles.time else None
        series = _series(spec, roles, times)
        if not (roles.features or series.lags or series.cycles):
            unused = [say("common.at", place=c.name, text=roles.of(c)) for c in table.columns if c not in roles.targets]
            hint = say("columns.name_a_feature", unused=listing(unused)) if unused else ""
            raise UserError("columns.no_features", target=roles.targets[0].name, hint=hint)
        names = [column.name for column in roles.features]
        lettered = table.header is None
        dataset = Dataset(
            features=names,
            categorical=roles.categorical,
            series=series,
            impute=spec.missing == "median",
            lettered=lettered,
            read_options=_read_options(table, spec),
        )
        dataset.notes += [*_table_notes(table, split), *roles.notes]
        timeline = _add_table(dataset, table, roles, times, spec)
        dataset.own_rows = [len(samples) for samples in dataset.samples]
        present = [name for name in names if not series.lags or name in series.known_ahead]  # a lagged copy is none
        for samples in dataset.samples:
            features = {name: samples.inputs[name] for name in present}
            dataset.notes += check_copies(features, samples.target, samples.y, listed=spec.features is not None)
    if len(table.columns) > len(table.rows) and table.header is None:
        dataset.notes.append(say("reading.more_columns"))
    if split.separate:
        _add_test_rows(dataset, roles, timeline, spec, split)
    return dataset


def _table_notes(table: Table, split: SplitSpec) -> list[Message]:
    return [note for note in table.notes if not (split.test_variables and note.kind == "reading.other_variables")]


def _read_options(table: Table, spec: DataSpec) -> ReadOptions:
    columns = tuple(column.letters for column in table.columns if column.present.any()) if table.header is None else ()
    decimal = spec.decimal or ("," if table.grid.shown_decimal == "," else None)
    return ReadOptions(
        decimal=decimal,
        transpose=spec.transpose and not table.grid.variables,
        encoding=spec.encoding,
        missing_values=spec.missing_values,
        unroll=spec.unroll,
        letters=columns,
    )


def _series(spec: DataSpec, roles: Roles, times: ndarray | None) -> SeriesSpec:
    group = roles.group.name if roles.group and spec.lags else None
    series = SeriesSpec(
        day_first=spec.day_first, lags=spec.lag_list, horizon=spec.horizon, known_ahead=roles.known_ahead, group=group
    )
    if roles.time is None or times is None:
        return series
    distinct = np.unique(times[~np.isnan(times)])
    if len(distinct) < 2 and not (spec.time or spec.lags):  # one date on every row orders nothing
        return series
    if len(distinct) < 2:
        raise UserError("series.one_time", name=listing(roles.time.names))
    wanted = spec.time or spec.lags or len(roles.time.columns) > 1  # an hour column was an input before it was time
    cycles = meaningful_cycles(distinct) if spec.calendar and wanted else ()
    return replace(series, time=roles.time.names, clock=Clock.of(distinct), cycles=cycles)


def _add_test_rows(dataset: Dataset, roles: Roles, past: Timeline, spec: DataSpec, split: SplitSpec) -> None:
    spec = replace(spec, path=split.test_path or spec.path, sheet=split.test_sheet, cells=None)
    names = [*dataset.features, *dataset.targets]
    known = len(dataset.notes)
    table = read_table(spec, list(split.test_variables or names))
    with concerning(spec.path):
        if split.test_variables:
            columns = table.select(split.test_variables, "split.test_variables")
            if len(columns) != len(names):
                raise UserError("columns.test_variables", found=len(columns), needed=len(names))
            table = replace(table, aliases={name: column.name for name, column in zip(names, columns, strict=True)})
        same = table.require([column.name for column in roles.used], dataset.lettered)
        unused = {column: "not_trained" for column in table.columns if column not in map(table.named, same)}
        time = roles.time and TimeColumns([same[name] for name in roles.time.names])
        group = roles.group and same[roles.group.name]
        targets = [same[name] for name in dataset.targets]
        features = [same[name] for name in dataset.features]
        roles = replace(roles, targets=targets, features=features, time=time, group=group, unused=unused)
        dataset.notes += _table_notes(table, split)
        _add_table(dataset, table, roles, time.times(spec.day_first) if time else None, spec, past)
    dataset.notes[known:] = [
        Message("common.at", {"place": spec.path.name, "text": note}, note.level) for note in dataset.notes[known:]
    ]


def _add_table(
    dataset: Dataset, table: Table, roles: Roles, times: ndarray | None, spec: DataSpec, past: Timeline | None = None
) -> Timeline:
    """Its samples follow any that the dataset has, whose timeline is `past`."""
    series = dataset.series
    blanks = Blanks(spec, dataset.notes)
    row_numbers = table.grid.row_numbers(table.rows)
    if len(table.rows) * len(series.lags) > MAX_CELLS:
        raise UserError("series.too_many_lags", limit=MAX_CELLS)
    columns = {column.name: _values(column, dataset, spec, past) for column in [*roles.features, *roles.targets]}
    groups = roles.group.categories if roles.group else None
    incomplete = np.zeros(len(table.rows), bool)
    features = set(roles.features)
    for column in roles.used:
        blank = absent(columns[column.name]) if column.name in columns else ~column.present
        blanks.add(column, blank, column in features)
        incomplete |= blank & (column not in roles.targets)
    for target in roles.targets:
        measured = ~np.isnan(columns[target.name])
        blanks.refuse_heavy_loss(target.name, int((incomplete & measured).sum()), int(measured.sum()))
    timeline = Timeline(
        series,
        columns,
        positions=np.arange(len(table.rows)),
        lines=table.rows,
        times=times if series.time else None,
        groups=groups,
    ).arranged()
    if roles.time:
        timeline.refuse_crowding(roles.time.columns[0].address)
    elif series.lags:
        _refuse_newest_first(timeline, dataset.features)
    dataset.notes += timeline.gap_notes(row_numbers)
    timeline = timeline.after(past) if past else timeline
    added = [_samples(dataset, timeline, target.name, row_numbers) for target in roles.targets]
    dataset.samples = (
        [own.followed_by(test) for own, test in zip(dataset.samples, added, strict=True)] if past else added
    )
    described = [(column.number, column.name, roles.of(column)) for column in table.columns]
    dataset.readings.append(
        Reading(
            path=spec.path,
            sheet=table.grid.sheet,
            encoding=table.grid.encoding,
            corners=table.corners,
            rows=len(added[0]),
            skipped=len(table.rows) - len(added[0]),
            columns=described,
            blank_cells=blanks.cells,
        )
    )
    return timeline


def _values(column: Column, dataset: Dataset, spec: DataSpec, past: Timeline | None) -> ndarray:
    if column.name in dataset.categorical:
        return column.matched(set(past.columns[column.name])) if past else column.categories
    column.refuse_words()
    return without_codes(column, spec, dataset.notes).numbers


def _refuse_newest_first(timeline: Timeline, features: list[str]) -> None:
    """Without a time column the rows are taken as oldest first, which a column that counts down belies."""
    for name in features:
        steps = np.diff(timeline.columns[name]) if timeline.columns[name].dtype != object else np.zeros(1)
        if len(steps) > 3 and steps[0] < 0 and (steps == steps[0]).all() and name not in timeline.series.known_ahead:
            raise UserError("series.counts_down", name=name)


def _samples(dataset: Dataset, timeline: Timeline, target: str, row_numbers: ndarray) -> Samples:
    series = dataset.series
    y = timeline.columns[target]
    inputs = timeline.inputs(dataset.features, target)
    usable = ~np.isnan(y) & (timeline.positions >= 0)
    for name in needed_inputs(inputs, dataset.features, dataset.impute):
        usable &= ~absent(inputs[name])
    if timeline.groups is not None:
        usable &= timeline.groups != ""
    kept = np.flatnonzero(usable)
    dataset.notes += _skipped_notes(dataset, target, len(kept), len(row_numbers))
    moments = _moments(timeline)
    keep: slice | ndarray = kept
    if series.group and moments is not None:
        keep = kept = kept[np.argsort(moments[kept], kind="stable")]
    elif kept[-1] - kept[0] + 1 == len(kept):
        keep = slice(kept[0], kept[-1] + 1)  # which copies nothing
    latest = y[:0]
    if series.lags:
        (at_origin,) = replace(series, lags=(1,)).inputs({}, "", y, timeline.steps, None).values()
        nearest_lag = next(iter(inputs.values()))
        latest = np.where(np.isnan(at_origin), nearest_lag, at_origin)[keep]
    times, groups = (None if values is None else values[keep] for values in (moments, timeline.groups))
    inputs = {name: values[keep] for name, values in inputs.items()}
    return Samples(
        target,
        inputs,
        y=y[keep],
        rows=row_numbers[timeline.positions[keep]],
        times=times,
        latest=latest,
        groups=groups,
        places=kept,
        timeline=timeline,
    )


def _moments(timeline: Timeline) -> ndarray | None:
    """Several series without a time are taken to end together."""
    if timeline.times is not None or not timeline.series.group:
        return timeline.times
    return np.concatenate([np.arange(span.start - span.stop, 0.0) for span in timeline.spans])


def _skipped_notes(dataset: Dataset, target: str, kept: int, rows: int) -> Iterator[Message]:
    lags = dataset.series.lags
    if not kept:
        causes = sentences(note for note in dataset.notes if note.kind in ("columns.blanks", "series.gaps"))
        remedy = say("columns.fewer_lags" if lags else "columns.fewer_columns")
        raise UserError("columns.no_usable_row", target=target, remedy=remedy, causes=causes)
    if kept < rows:
        lack = say("columns.value_or_history" if lags else "columns.value")
        yield say("columns.rows_skipped", target=target, count=rows - kept, total=rows, lack=lack)
