"""Delimited text files."""

import csv
import io
import re
import warnings
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd
from charset_normalizer import from_bytes

from ...messages.errors import UserError
from .cells import EMPTY, WORD, decimal_mark, read_cell
from .grid import Grid, check_grid_size
from .spec import ReadSpec

HEAD_ROWS = 100  # read cell by cell, since titles and headers lie here; pandas reads the rest
MAX_LINE = 2**21
ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp1252"]


def decode(raw: bytes, encoding: str | None = None) -> str:
    try:
        text = raw.decode(encoding) if encoding else from_bytes(raw, cp_isolation=ENCODINGS).best()
    except (LookupError, ValueError) as error:
        raise UserError("reading.wrong_encoding", encoding=encoding, cause=str(error)) from None
    if text is None:
        raise UserError("reading.unknown_encoding")
    return str(text).removeprefix("\ufeff")


def read_text(spec: ReadSpec) -> Grid:
    stored = spec.path.read_bytes()
    raw = stored if stored.isascii() and not spec.encoding else decode(stored, spec.encoding).encode(errors="replace")
    as_stored = raw is stored or stored.endswith(raw)  # then pandas reads the file itself, on every core
    del stored
    if b"\0" in raw:
        raise UserError("reading.not_text")
    if b"\r" in raw:
        raw = raw.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    delimiter = _delimiter([line[:1000].decode(errors="ignore") for line in islice(io.BytesIO(raw), HEAD_ROWS)])
    as_stored &= delimiter not in " ，"
    if delimiter == " ":
        raw = raw.replace(b"\t", b" ")
    elif delimiter == "，":
        raw, delimiter = raw.replace("，".encode(), b","), ","

    def rows() -> Iterator[list[str]]:
        stream = io.TextIOWrapper(io.BytesIO(raw), "utf-8", newline="")
        return csv.reader(
            map(str.strip, stream) if delimiter == " " else stream, delimiter=delimiter, skipinitialspace=True
        )

    try:
        if any(len(line) > MAX_LINE for line in islice(io.BytesIO(raw), HEAD_ROWS)):
            raise UserError("reading.long_line", limit=MAX_LINE)
        head = list(islice(rows(), HEAD_ROWS))
        if spread := next((i for i, row in enumerate(head) if any(cell.count("\n") > 3 for cell in row)), None):
            raise csv.Error(f"row {spread + 1} opens a quotation mark that it does not close")
        width = max(map(len, head), default=0)
        check_grid_size(int(np.count_nonzero(np.frombuffer(raw, np.uint8) == ord("\n"))), width)
        cells = np.array([row + [""] * (width - len(row)) for row in head], object).reshape(len(head), width)
        shown = decimal_mark(cells.ravel()[-5000:].tolist())
        decimal = spec.decimal or shown or _usual_decimal(delimiter, cells)
        grid = Grid.of_cells(cells, decimal)
        if len(head) == HEAD_ROWS and width:
            with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):  # we read mixed cells
                grid = _with_tail(grid, spec.path if as_stored else io.BytesIO(raw), delimiter, decimal)
    except (csv.Error, pd.errors.ParserError) as error:
        cause = str(error).split("error: ")[-1].strip()
        raise UserError("reading.ragged", cause=cause, mark=repr(delimiter)) from None

    def with_points() -> Iterator[list[object]]:
        for row in rows():
            yield [n if "," in cell and (n := read_cell(cell, ",")[1]) == n else cell for cell in row]

    return replace(grid, written=with_points if decimal == "," else rows, delimited=True, shown_decimal=shown)


def _delimiter(lines: list[str]) -> str:
    bare = [re.sub(r'"[^"]*"', "q", line).strip(" \n") for line in lines if line.strip()]

    def most(pattern: str) -> bool:
        return sum(bool(re.search(pattern, line)) for line in bare) > len(bare) / 2

    if most(r"^(-?\d+(,\d+)?\s+)+-?\d+(,\d+)?$|^[-+\d.eE\s]+$") and most(r"\d +[-\d]"):
        return " "  # numbers set out with spaces, whatever tabs or decimal commas are among them
    if most(r"^-?\d+,\d+$") and not re.search(r"[,\d]", bare[0]):
        return ";"  # one named column with decimal commas
    # A decimal comma is on every line too, so the rarer marks go first.
    return next((mark for mark in "\t;|，, " if most(re.escape(mark))), ",")


def _usual_decimal(delimiter: str, cells: np.ndarray) -> str | None:
    """For files whose every number with a mark, like 1,234 or 1.234, could be read both ways."""
    has_commas = any("," in cell for cell in cells[len(cells) // 2 :].ravel())
    return "." if delimiter == "," else "," if delimiter == ";" and has_commas else None


def _with_tail(head: Grid, source: Path | io.BytesIO, delimiter: str, decimal: str | None) -> Grid:
    width = head.kinds.shape[1]
    worded = [int(j) for j in np.flatnonzero((head.kinds[HEAD_ROWS // 2 :] == WORD).all(axis=0))]
    frame = pd.read_csv(
        source,
        compression=None,
        sep=r"\s+" if delimiter == " " else delimiter,
        names=range(width + 1),  # the spare column shows a row that is one field too long
        index_col=False,
        skiprows=HEAD_ROWS,
        skip_blank_lines=False,
        skipinitialspace=True,
        keep_default_na=False,
        na_values=[""],
        decimal=decimal or ".",
        dtype=dict.fromkeys(worded, object),
    )
    words = {j: frame[j].to_numpy(object, na_value="") for j in worded}
    frame[worded] = np.nan
    tail = Grid.of_frame(frame, decimal)
    for j, cells in words.items():  # dates and names: too many distinct values to try each as a number
        repeats = len(set(cells[:HEAD_ROWS])) < HEAD_ROWS / 2
        tail.objects[j] = cells
        part = Grid.of_cells(cells[:, None], decimal) if repeats else None
        tail.kinds[:, j] = part.kinds[:, 0] if part else np.where(cells == "", EMPTY, WORD)
        tail.numbers[:, j] = part.numbers[:, 0] if part else np.nan
    kinds = np.zeros((HEAD_ROWS + len(frame), width + 1), np.int8, "F")
    numbers = np.empty(kinds.shape, order="F")
    kinds[:HEAD_ROWS, :width], kinds[HEAD_ROWS:] = head.kinds, tail.kinds
    numbers[:HEAD_ROWS], numbers[HEAD_ROWS:] = np.nan, tail.numbers
    numbers[:HEAD_ROWS, :width] = head.numbers
    objects = {}
    for j in {*head.objects, *tail.objects}:
        top = head.objects.get(j, np.full(HEAD_ROWS, ""))
        objects[j] = np.concatenate([top, tail.objects[j]]) if j in tail.objects else top
    return replace(head, kinds=kinds, numbers=numbers, objects=objects)
