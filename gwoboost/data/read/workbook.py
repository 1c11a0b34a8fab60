"""Excel workbooks, old and new."""

import re
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum

from ...messages.errors import UserError
from ...messages.values import listing, say, suggest
from .cells import NUMBER, column_index, decimal_mark, key
from .grid import Grid, check_grid_size
from .spec import ReadSpec

MAX_UNPACKED = 1500 * 2**20
_FILLED_COLUMN = re.compile(rb' r="([A-Z]{1,3})\d+"[^>/]*>')
_FILLED_ROW = re.compile(rb' r="[A-Z]{1,3}(\d+)"[^>/]*>')


def read_workbook(spec: ReadSpec) -> Grid:
    try:
        merged = _survey_package(spec.path) if zipfile.is_zipfile(spec.path) else True
        with spec.path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)  # by content: an .xls is often an .xlsx renamed
        names = [sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        if spec.sheet is not None:
            return _read_sheet(book, _named(spec.sheet, names), spec.decimal, merged)
        grids = [_read_sheet(book, name, spec.decimal, merged) for name in names]
    except (CalamineError, zipfile.BadZipFile, zipfile.zlib.error, EOFError) as error:  # type: ignore[attr-defined]
        raise UserError("reading.bad_workbook", cause=str(error)) from None
    rows = [int((grid.kinds == NUMBER).any(axis=1).sum()) for grid in grids]
    if not any(rows):
        raise UserError("reading.no_sheet_of_numbers")
    tables = [grid for grid, count in zip(grids, rows, strict=True) if count >= 10 or count * 5 > max(rows)]
    if len(tables) > 1:
        raise UserError("reading.which_sheet", sheets=listing(grid.sheet for grid in tables), first=tables[0].sheet)
    others = [grid.sheet for grid in grids if grid is not tables[0] and grid.kinds.any()]
    note = say("reading.other_sheets", sheet=tables[0].sheet, others=listing(others))
    return replace(tables[0], notes=(note,) if others else ())


def _named(wanted: str, names: list[str]) -> str:
    choices = {str(number): name for number, name in enumerate(names, 1)} | {key(name): name for name in names}
    if key(wanted) not in choices:
        raise UserError("reading.no_sheet", name=wanted, hint=suggest(wanted, names))
    return choices[key(wanted)]


def _read_sheet(book: CalamineWorkbook, name: str, decimal: str | None, merged: bool) -> Grid:
    sheet = book.get_sheet_by_name(name, load_merged_cells=merged)
    rows = sheet.to_python(skip_empty_area=False)
    cells = np.array(rows, object).reshape(len(rows), len(rows[0]) if rows else 0)
    for (top, left), (bottom, right) in (sheet.merged_cell_ranges or []) if merged else []:
        if left == right:  # a value merged down a column belongs to each of its rows
            cells[top : bottom + 1, left : left + 1] = cells[top : top + 1, left : left + 1]
    shown = decimal_mark(cells[:200].ravel().tolist())
    return replace(Grid.of_cells(cells, decimal or shown), sheet=name, shown_decimal=shown)


def _survey_package(path: Path) -> bool:
    """Whether any cells are merged. The reader allocates every cell out to the farthest, so that is checked too."""
    merged = False
    with zipfile.ZipFile(path) as package:
        if (size := sum(entry.file_size for entry in package.infolist())) > MAX_UNPACKED:
            raise UserError("reading.unpacks_too_large", size=size >> 20, limit=MAX_UNPACKED >> 20)
        for entry in package.namelist():
            if "worksheets/" in entry and entry.endswith(".xml"):
                columns, rows = set(), 0
                with package.open(entry) as sheet:
                    while chunk := sheet.read(2**22):
                        merged = merged or b"mergeCell" in chunk
                        columns.update(_FILLED_COLUMN.findall(chunk))
                        last = _FILLED_ROW.findall(chunk[-2000:]) or _FILLED_ROW.findall(chunk)
                        rows = max([rows, *map(int, last)])
                        check_grid_size(rows, max((column_index(c.decode()) + 1 for c in columns), default=0))
    return merged
