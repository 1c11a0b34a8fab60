"""The usable samples for each target."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy import ndarray

from ..messages.errors import UserError, concerning
from ..messages.values import Message, listing, say, sentences, warn
from .fingerprints import fingerprints
from .read.grid import MAX_CELLS
from .read.spec import Habits
from .read.table import Table, read_table
from .roles import Roles, assign_roles
from .series import Frame, Series, Timeline, absent, gap_notes, time_order
from .spec import DataSpec, SplitSpec
from .times import Clock, meaningful_cycles

MAX_LISTED_CELLS = 10_000
COPY_CORRELATION = 0.999


@dataclass(frozen=True)
class Samples:
    target: str
    inputs: Frame
    y: ndarray
    rows: ndarray  # numbered as the user sees them
    times: ndarray | None
    latest: ndarray  # with lags: the target's last known value when each row is predicted
    groups: ndarray | None = None  # the labels in data.group

    def __len__(self) -> int:
        return len(self.y)

    @cached_property
    def twins(self) -> ndarray:
        """A number that rows with identical inputs share."""
        return fingerprints(self.inputs.values())

    def row_marks(self, precision: str = "float64") -> ndarray:
        return fingerprints([*self.inputs.values(), self.y], precision)

    def followed_by(self, other: "Samples") -> "Samples":
        def joined(name: str) -> Any:
            first, second = getattr(self, name), getattr(other, name)
            return None if first is None or second is None else np.concatenate([first, second])

        inputs = {name: np.concatenate([values, other.inputs[name]]) for name, values in self.inputs.items()}
        return Samples(self.target, inputs, *map(joined, ("y", "rows", "times", "latest", "groups")))


@dataclass
class Dataset:
    features: list[str]
    categorical: set[str]
    series: Series
    impute: bool
    lettered: bool  # the table has no header
    habits: Habits
    samples: list[Samples] = field(default_factory=list)  # one for each target
    own_rows: list[int] = field(default_factory=list)  # how many of those are not from split.test_path
    readings: list[dict[str, Any]] = field(default_factory=list)  # how each file was read
    notes: list[Message] = field(default_factory=list)

    @property
    def targets(self) -> list[str]:
        return [samples.target for samples in self.samples]

    def hashed_readings(self) -> Iterator[dict[str, Any]]:
        for reading in self.readings:
            with Path(reading["path"]).open("rb") as file:
                yield reading | {"sha256": hashlib.file_digest(file, "sha256").hexdigest()}


def load_dataset(spec: DataSpec, split: SplitSpec) -> Dataset:
    named = [*(spec.target or ()), *(spec.features or ())]
    table = read_table(spec, named)
    with concerning(spec.path):
        roles = assign_roles(
            table, spec, dates_order_rows=bool(spec.lags) or (split.kind != "random" and not spec.group)
        )
        times = roles.time.times(spec.day_first) if roles.time else None
        series = _series(spec, roles, times)
        if not (roles.features or series.lags or series.cycles):
            unused = [say("common.at", place=c.name, text=say(f"role.{why}")) for c, why in roles.unused.items()]
            hint = say("columns.name_a_feature", unused=listing(unused)) if unused else ""
            raise UserError("columns.no_features", target=roles.targets[0].name, hint=hint)
        dataset = Dataset(
            [c.name for c in roles.features],
            roles.categorical,
            series,
            spec.missing == "median",
            table.header is None,
            _habits(table, spec),
        )
        dataset.notes += table.notes + roles.notes
        timeline = _timeline(dataset, table, roles, times, spec)
        dataset.samples = _samples(dataset, timeline, table, roles, spec)
        dataset.own_rows = [len(samples) for samples in dataset.samples]
        dataset.notes += [note for samples in dataset.samples for note in _copies(samples, dataset)]
    if len(table.columns) > len(table.rows) and table.header is None:
        dataset.notes.append(say("reading.more_columns"))
    if split.test_path:
        _add_test_table(
            dataset, roles, timeline, replace(spec, path=split.test_path, sheet=split.test_sheet, cells=None)
        )
    return dataset


def _habits(table: Table, spec: DataSpec) -> Habits:
    letters = tuple(column.letters for column in table.columns if column.present.any()) if table.header is None else ()
    decimal = spec.decimal or ("," if table.grid.shown_decimal == "," else None)
    return Habits(decimal, spec.transpose and not table.grid.variables, spec.encoding, letters)


def _series(spec: DataSpec, roles: Roles, times: ndarray | None) -> Series:
    series = Series(None, spec.day_first, None, (), spec.lag_list, spec.horizon, roles.known_ahead)
    if roles.time is None or times is None:
        return series
    distinct = np.unique(times[time_order(times)])
    if len(distinct) < 2:
        raise UserError("series.one_time", name=roles.time.name)
    cycles = meaningful_cycles(distinct) if spec.calendar and (spec.time or spec.lags) else ()
    return replace(series, time=roles.time.name, clock=Clock.of(distinct), cycles=cycles)


def _add_test_table(dataset: Dataset, roles: Roles, past: Timeline, spec: DataSpec) -> None:
    table = read_table(spec, [*dataset.features, *dataset.targets])
    with concerning(spec.path):
        same = table.require(
            [*dataset.features, *dataset.targets, *filter(None, [dataset.series.time])], dataset.lettered
        )
        time = same.get(dataset.series.time or "")
        targets, features = ([same[name] for name in dataset.targets], [same[name] for name in dataset.features])
        unused = {c: "not_trained" for c in table.columns if c not in map(table.named, same)}
        roles = replace(
            roles,
            targets=targets,
            features=features,
            time=time,
            group=table.named(roles.group.name) if roles.group else None,
            unused=unused,
        )
        known = len(dataset.notes)
        dataset.notes += table.notes
        timeline = _timeline(dataset, table, roles, time.times(spec.day_first) if time else None, spec)
        tests = _samples(dataset, timeline.after(past, dataset.series), table, roles, spec)
        dataset.notes[known:] = [
            Message("common.at", {"place": spec.path.name, "text": note}, note.level) for note in dataset.notes[known:]
        ]
        dataset.samples = [own.followed_by(test) for own, test in zip(dataset.samples, tests, strict=True)]


def _timeline(dataset: Dataset, table: Table, roles: Roles, times: ndarray | None, spec: DataSpec) -> Timeline:
    series, notes = dataset.series, dataset.notes
    for column in [*roles.features, *roles.targets]:
        if column.name not in roles.categorical:
            column.refuse_words()
    order = np.arange(len(table.rows)) if times is None else time_order(times)
    pick = slice(None) if times is None else order
    times = None if times is None else times[order]
    steps, rows = order[:0], table.grid.row_numbers(table.rows[order])
    if series.lags:
        if len(order) * len(series.lags) > MAX_CELLS:
            raise UserError("series.too_many_lags", limit=MAX_CELLS)
        steps = series.steps(table, roles.time, order, times)
        notes += gap_notes(series, steps, times, rows)
    used = [*roles.features, *roles.targets]
    columns = {c.name: (c.categories if c.name in roles.categorical else c.numbers)[pick] for c in used}
    return Timeline(columns, rows, steps, times, roles.group.categories[pick] if roles.group else None)


def _samples(dataset: Dataset, timeline: Timeline, table: Table, roles: Roles, spec: DataSpec) -> list[Samples]:
    series, notes, steps, times = dataset.series, dataset.notes, timeline.steps, timeline.times
    blanks, every = _blank_cells(roles, spec, notes), []
    columns = {name: timeline.columns[name] for name in dataset.features}
    for target in roles.targets:
        y = timeline.columns[target.name]
        inputs = series.inputs(columns, target.name, y, steps, times)
        usable = ~np.isnan(y) & (timeline.rows > 0)
        for name, values in inputs.items():
            if not (dataset.impute and name in columns):
                usable &= ~absent(values)
        if timeline.groups is not None:
            usable &= timeline.groups != ""
        kept = np.flatnonzero(usable)
        if not len(kept):
            remedy = say("columns.fewer_lags" if series.lags else "columns.fewer_columns")
            lacks = [note for note in notes if note.kind in ("columns.blanks", "series.gaps")]
            raise UserError("columns.no_usable_row", target=target.name, remedy=remedy, causes=sentences(lacks))
        if len(kept) < len(table.rows):
            lack = say("columns.value_or_history" if series.lags else "columns.value")
            total = len(table.rows)
            notes.append(
                say("columns.rows_skipped", target=target.name, count=total - len(kept), total=total, lack=lack)
            )
        keep = slice(kept[0], kept[-1] + 1) if kept[-1] - kept[0] + 1 == len(kept) else kept  # a slice copies nothing
        rows = timeline.rows[keep]
        latest = y[:0]
        if series.lags:
            (origin,) = replace(series, lags=(1,)).inputs({}, "", y, steps, None).values()
            latest = np.where(np.isnan(origin), next(iter(inputs.values())), origin)[keep]
        inputs = {name: values[keep] for name, values in inputs.items()}
        groups = None if timeline.groups is None else timeline.groups[keep]
        every.append(
            Samples(target.name, inputs, y[keep], rows, None if times is None else times[keep], latest, groups)
        )
    dataset.readings.append(
        {
            "path": str(spec.path),
            "sheet": table.grid.sheet,
            "cells": table.cells,
            "rows": len(every[0]),
            "columns": [{"column": c.letters, "name": c.name, "role": str(roles.of(c))} for c in table.columns],
            "blank_cells": blanks,
        }
    )
    return every


def _blank_cells(roles: Roles, spec: DataSpec, notes: list[Message]) -> list[str]:
    every: list[str] = []
    for column in [*roles.features, *roles.targets, *filter(None, [roles.time, roles.group])]:
        blank = np.flatnonzero(~column.present)
        cells = [column.address(position) for position in blank[:MAX_LISTED_CELLS]]
        if cells and spec.missing == "error":
            raise UserError("columns.blanks_refused", name=column.name, cells=listing(cells))
        if cells:
            filled = spec.missing == "median" and column in roles.features
            fate = say("columns.filled" if filled else "columns.not_filled")
            notes.append(say("columns.blanks", name=column.name, count=len(blank), cells=listing(cells), fate=fate))
        every += cells
    return every[:MAX_LISTED_CELLS]


def _copies(samples: Samples, dataset: Dataset) -> list[Message]:
    """A forecast pasted beside the truth, or the target in other units, makes any model look perfect."""
    step, notes = len(samples) // 5000 + 1, []
    for name in dataset.features:
        if name not in dataset.categorical:
            x, y = samples.inputs[name][::step], samples.y[::step]
            x, y = x[~np.isnan(x)], y[~np.isnan(x)]
            with np.errstate(all="ignore"):
                r = np.corrcoef(x, y)[0, 1] if len(x) > 4 else 0
            if abs(r) >= COPY_CORRELATION:
                notes.append(warn("columns.nearly_a_copy", name=name, target=samples.target, r=r))
    return notes
