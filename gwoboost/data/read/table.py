"""A table: named columns, each with a kind. One reader serves training and prediction."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd
from numpy import ndarray

from ...messages.errors import UserError, concerning
from ...messages.values import Message, listing, say, suggest
from ...runtime.files import require_file
from .cells import NUMBER, key, label, letters
from .column import Column
from .grid import Grid
from .kinds import clock_hours
from .layout import Layout
from .matlab import read_matlab
from .spec import ReadSpec
from .text import read_text
from .unrolling import unrolled
lazy from .workbook import read_workbook

MAX_FILE = 2**30
ZIP = b"PK\x03\x04"
OLD_EXCEL = b"\xd0\xcf\x11\xe0"


@dataclass(frozen=True)
class Table:
    source: str | Message
    grid: Grid
    rows: ndarray  # of the grid
    columns: list[Column]
    header: int | None
    notes: list[Message]
    aliases: dict[str, str] = field(default_factory=dict)  # a model's names, and the columns that stand in for them

    @classmethod
    def of_frame(cls, frame: pd.DataFrame, missing_values: tuple[str, ...] = ()) -> Table:
        grid = Grid.of_frame(frame)
        rows = np.arange(len(frame))
        columns = [
            Column(name=str(name), index=j, grid=grid, rows=rows, no_reading=missing_values)
            for j, name in enumerate(frame.columns)
        ]
        return cls(source=say("reading.the_table"), grid=grid, rows=rows, columns=columns, header=-1, notes=[])

    @property
    def corners(self) -> tuple[tuple[int, int], tuple[int, int]]:
        top = self.rows[0] if self.header is None or self.grid.variables else self.header
        return self.grid.place(top, self.columns[0].index), self.grid.place(self.rows[-1], self.columns[-1].index)

    @cached_property
    def _by_key(self) -> dict[str, Column]:
        """A column that is headed by a time of day also answers to the number that Excel holds for it."""
        clocks = {label(clock_hours(column.name) / 24): column for column in self.columns if ":" in column.name}
        return clocks | {key(column.name): column for column in self.columns}

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    def named(self, name: str) -> Column | None:
        """An exact match first, since t and T may be two columns."""
        name = self.aliases.get(name, name)
        return self._by_name.get(name.strip()) or self._by_key.get(key(name))

    def require(self, names: list[str], lettered: bool) -> dict[str, Column]:
        """The columns that a model was trained on, under its names for them, which may be only letters."""
        if self.header is None and not (lettered or self.aliases):
            raise UserError("reading.header_expected", names=listing(names))
        exact = set(names) & set(self._by_name)  # T must not also stand in for a missing t
        matches = {name: column for name in names if (column := self.named(name))}
        found = {n: replace(c, name=n) for n, c in matches.items() if n in exact or c.name not in exact or self.aliases}
        if lacking := [name for name in names if name not in found]:
            raise UserError("reading.lacks_columns", lacking=listing(lacking), names=listing(self._by_name))
        return found

    def refuse_uncalculated(self, columns: list[Column]) -> None:
        """A program other than Excel may have written formulas without their values."""
        grid = self.grid
        indices = {column.index for column in columns}
        for row, column in grid.uncalculated:
            down, across = row - grid.top, column - grid.left
            sample, index = (across, down) if grid.transposed else (down, across)
            if index in indices and self.rows[0] <= sample <= self.rows[-1]:
                raise UserError("reading.uncalculated", cell=grid.address(sample, index))

    def select(self, names: tuple[str, ...], setting: str) -> list[Column]:
        """Each name may be a column's name or letters, a range such as A:W, several of those, or a .mat variable."""
        chosen: list[Column] = []
        for name in names:
            parts = [name] if self._meant_by(name) else re.split("[,，、]", name)
            for part in parts:
                if not (found := self._meant_by(part)):
                    raise UserError("reading.no_column", name=part, key=setting, hint=suggest(part, self._by_name))
                chosen += found
        return list(dict.fromkeys(chosen))

    def _meant_by(self, name: str) -> list[Column]:
        if column := self.named(name):
            return [column]
        if variable := [c for c in self.columns if key(self.grid.variables.get(c.index, "\0")) == key(name)]:
            return variable
        parts = re.split("[:：]", name)
        ends = [self._at_letters(end) or self._meant_by(end) for end in parts] if len(parts) == 2 else []
        if ends and all(ends):
            return [column for column in self.columns if ends[0][0].index <= column.index <= ends[1][-1].index]
        return self._at_letters(name.upper())

    def _at_letters(self, name: str) -> list[Column]:
        """Unless a column has exactly that name."""
        return [column for column in self.columns if column.letters == name.strip() and name not in self._by_name]


def read_table(spec: ReadSpec, expected: list[str]) -> Table:
    """`expected` holds the column names that the caller will ask for; they help to find the header."""
    with concerning(spec.path):
        grid = _read_grid(spec, expected)
        grid = grid.crop(spec.cells) if spec.cells else grid
        grid = grid.transpose() if spec.transpose and not grid.variables else grid
        table = _table_in(grid, spec, expected)
        if not spec.unroll:
            return table
        return _table_in(unrolled(table.columns, expected, spec.day_first), replace(spec, header=True), [])


def _table_in(grid: Grid, spec: ReadSpec, expected: list[str]) -> Table:
    if grid.uncalculated and not (grid.kinds == NUMBER).any():
        raise UserError("reading.uncalculated", cell=f"{letters(grid.uncalculated[0][1])}{grid.uncalculated[0][0] + 1}")
    layout = Layout.of(grid, spec.header, expected)
    names = {j: name or letters(grid.column_number(j)) for j, name in layout.names.items()}
    repeated = [name for name, count in Counter(names.values()).items() if count > 1]
    if repeated and len(names) <= max(names) - min(names):
        raise UserError("reading.side_by_side", name=repeated[0])
    names = {j: f"{name} ({letters(grid.column_number(j))})" if name in repeated else name for j, name in names.items()}
    notes = [say("reading.repeated_name", name=name) for name in repeated]
    over = layout.spanning_headings()
    columns = [
        Column(name, index=j, grid=grid, rows=layout.rows, no_reading=spec.missing_values, over=over.get(j, ""))
        for j, name in names.items()
    ]
    return Table(
        source=str(spec.path),
        grid=grid,
        rows=layout.rows,
        columns=columns,
        header=layout.header,
        notes=layout.notes + notes,
    )


def _read_grid(spec: ReadSpec, expected: list[str]) -> Grid:
    path = spec.path
    require_file(path)
    if path.stat().st_size > MAX_FILE:
        raise UserError("reading.file_too_large", megabytes=MAX_FILE >> 20)
    if path.suffix.lower() == ".mat":
        return read_matlab(spec, expected)
    with path.open("rb") as file:
        start = file.read(4)
    if start in (ZIP, OLD_EXCEL) or path.suffix.lower() == ".xlsx":  # instruments often name a text file .xls
        return read_workbook(spec, zipped=start == ZIP)
    return read_text(spec)
