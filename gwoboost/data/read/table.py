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
from .cells import NUMBER, WORD, key, label
from .dates import DAY, looks_like_date, numbers_as_times, parse_times
from .grid import Grid, Index
from .layout import Layout
from .matlab import read_matlab
from .spec import ReadSpec
from .text import read_text

MAX_FILE, MAX_CATEGORIES = 2**30, 50
_ID_NAME = re.compile(
    r"(.*[ _])?(id|no\.?|index|idx)|#|.*((序|编|组|样本|试验|实验|学|工|单)号|编码)|序列|unnamed: 0|row ?names?"
)
_DATE_NAME = re.compile(r"(year|month|time|(.*[ _])?date|年|年份|年度|年月|月份|.*日期|时间) ?([(/\[].*)?")
_REMARK_NAME = re.compile(r"remarks?|notes?|comments?|备注|说明|注释")
_NEARLY_NUMBER = re.compile(r"[<>≤≥~≈]?\s*-?\d+[.,]\d+\s*\D{0,8}")  # 5.1kg, <0.05, or 1,234 read neither way


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    index: int
    grid: Grid
    rows: ndarray

    def _take(self, values: ndarray) -> ndarray:
        unbroken = len(self.rows) and self.rows[-1] - self.rows[0] + 1 == len(self.rows)
        return values[self.rows[0] : self.rows[-1] + 1] if unbroken else values[self.rows]

    @cached_property
    def kinds(self) -> ndarray:
        return self._take(self.grid.kinds[:, self.index])

    @cached_property
    def numbers(self) -> ndarray:
        return self._take(self.grid.numbers[:, self.index])

    @cached_property
    def texts(self) -> ndarray:
        """Every value as text, and "" where there is none."""
        texts = np.full(len(self.rows), "", object)
        numbers, words = self.kinds == NUMBER, self.kinds == WORD
        texts[numbers] = [label(number) for number in self.numbers[numbers]]
        if words.any():
            texts[words] = [str(cell).strip() for cell in self.grid.objects[self.index][self.rows[words]].tolist()]
        return texts

    @cached_property
    def categories(self) -> ndarray:
        codes, distinct = pd.factorize(self.texts)
        return np.array([key(text) for text in distinct], object)[codes]

    def times(self, day_first: bool | None) -> ndarray:
        if (self.kinds == WORD).sum() * 2 <= (self.kinds == NUMBER).sum():
            self.refuse_words()
            if self._holds_excel_days:
                return np.datetime64("1899-12-30", "s") + (self.numbers * DAY).round().astype("timedelta64[s]")
            return numbers_as_times(self.numbers)
        return parse_times(self.texts, day_first, self.address)

    @property
    def _holds_excel_days(self) -> bool:
        """A date that has lost its format shows as days since 1900."""
        named = key(self.name) in ("date", "datetime", "日期")
        return named and not ((self.numbers < 15_000) | (self.numbers > 75_000)).any()

    @cached_property
    def kind(self) -> str:
        """number, category, or one of the kinds that are no feature by default."""
        numbers, words = int((self.kinds == NUMBER).sum()), np.flatnonzero(self.kinds == WORD)
        if not numbers and not len(words):
            return "empty"
        if numbers >= len(words):
            return "date" if self._holds_excel_days else self._numeric_kind()
        if _REMARK_NAME.fullmatch(key(self.name)):
            return "free_text"
        sample = [self.grid.text(row, self.index) for row in self.rows[words[:: len(words) // 50 + 1]]]
        if 2 * sum(map(looks_like_date, sample)) > len(sample):
            return "date"
        if 2 * sum(bool(_NEARLY_NUMBER.fullmatch(text)) for text in sample) > len(sample):
            return "number"
        many = len(set(self.texts[:1000])) > 10 * MAX_CATEGORIES
        if not many and len(set(self.categories) - {""}) <= min(MAX_CATEGORIES, len(words) / 2):
            return "category"
        return "number" if numbers > 2 * len(set(sample)) else "free_text"  # many readings, and "not detected"

    def _numeric_kind(self) -> str:
        values = self.numbers[self.kinds == NUMBER]
        if len(values) < 3:
            return "number"
        named = _DATE_NAME.fullmatch(key(self.name))
        if (named or values.min() > 1e7) and numbers_as_times(values).dtype.kind == "M":
            return "date"
        if (values[:20] % 1).any() or (values % 1).any():
            return "number"
        if named and values.min() >= 1800 and values.max() < 2200 and len(np.unique(values)) == len(values):
            return "date"
        first = not self.grid.kinds[self.rows[0], : self.index].any()
        counting = np.mean(np.diff(values) == 1) >= 0.8 and (first or values[0] in (0, 1))
        shuffled_count = first and len(values) >= 20 and values.min() in (0, 1) and np.ptp(values) == len(values) - 1
        distinct = 0.8 if self.named_as_id else 1  # a typed ID may repeat by mistake
        if (counting or shuffled_count or self.named_as_id) and len(np.unique(values)) >= distinct * len(values):
            return "running_id"
        return "number"

    @property
    def named_as_id(self) -> bool:
        return bool(_ID_NAME.fullmatch(key(self.name))) and self.name != "NO"  # NO is nitric oxide

    @property
    def present(self) -> ndarray:
        return (self.kinds == NUMBER) | (self.kinds == WORD)

    @property
    def letters(self) -> str:
        return self.grid.column_letters(self.index)

    def address(self, position: Index) -> str:
        return self.grid.address(self.rows[position], self.index)

    def refuse_words(self) -> None:
        words = np.flatnonzero(self.kinds == WORD)
        if len(words):
            text = self.grid.text(self.rows[words[0]], self.index)
            others = say("reading.more_words", count=len(words) - 1) if len(words) > 1 else ""
            comma = say("reading.comma_meant") if "," in text else ""
            raise UserError(
                "reading.not_a_number",
                cell=self.address(words[0]),
                name=self.name,
                text=text[:60],
                others=others,
                comma=comma,
            )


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
    def of_frame(cls, frame: pd.DataFrame) -> "Table":
        grid, rows = Grid.of_frame(frame), np.arange(len(frame))
        columns = [Column(str(name), j, grid, rows) for j, name in enumerate(frame.columns)]
        return cls(say("reading.the_table"), grid, rows, columns, -1, [])

    @property
    def cells(self) -> str:
        top = self.rows[0] if self.header is None or self.grid.variables else self.header
        return self.grid.span([top, self.rows[-1]], [self.columns[0].index, self.columns[-1].index])

    @cached_property
    def _by_key(self) -> dict[str, Column]:
        return {key(column.name): column for column in self.columns}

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

    def select(self, names: tuple[str, ...], setting: str) -> list[Column]:
        """Each name may be a column's name, a .mat variable or a column's letters."""
        chosen: list[Column] = []
        for name in names:
            found = [column] if (column := self.named(name)) else []
            found = found or [c for c in self.columns if key(self.grid.variables.get(c.index, "\0")) == key(name)]
            found = found or [c for c in self.columns if c.letters == name.strip().upper()]
            if not found:
                raise UserError("reading.no_column", name=name, key=setting, hint=suggest(name, self._by_name))
            chosen += found
        return list(dict.fromkeys(chosen))


def read_table(spec: ReadSpec, expected: list[str]) -> Table:
    """`expected` holds the column names that the caller will ask for; they help to find the header."""
    with concerning(spec.path):
        grid = _read_grid(spec, expected)
        grid = grid.crop(spec.cells) if spec.cells else grid
        grid = grid.transpose() if spec.transpose and not grid.variables else grid
        layout = Layout.of(grid, spec.header, expected)
        names = {j: name or grid.column_letters(j) for j, name in layout.names.items()}
        repeated = [name for name, count in Counter(names.values()).items() if count > 1]
        if repeated and len(names) <= max(names) - min(names):
            raise UserError("reading.side_by_side", name=repeated[0])
        names = {j: f"{name} ({grid.column_letters(j)})" if name in repeated else name for j, name in names.items()}
        notes = [say("reading.repeated_name", name=name) for name in repeated]
        columns = [Column(name, j, grid, layout.rows) for j, name in names.items()]
        return Table(str(spec.path), grid, layout.rows, columns, layout.header, layout.notes + notes)


def _read_grid(spec: ReadSpec, expected: list[str]) -> Grid:
    path = spec.path
    require_file(path)
    if path.stat().st_size > MAX_FILE:
        raise UserError("reading.file_too_large", megabytes=MAX_FILE >> 20)
    if path.suffix.lower() == ".mat":
        return read_matlab(spec, expected)
    with path.open("rb") as file:
        packed = file.read(4) in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
    if packed or path.suffix.lower() == ".xlsx":  # instruments often name a text file .xls
        from .workbook import read_workbook

        return read_workbook(spec)
    return read_text(spec)
