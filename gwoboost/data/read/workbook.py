"""Excel workbooks, old and new."""

import zipfile
import zlib
from dataclasses import replace

import numpy as np
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from ...messages.errors import UserError
from ...messages.values import listing, say, suggest
from ...runtime.files import quoted
from .cells import NUMBER, decimal_mark, key
from .grid import Grid
from .package import SheetSurvey, survey_package
from .spec import ReadSpec


def read_workbook(spec: ReadSpec, zipped: bool) -> Grid:
    try:
        surveys = survey_package(spec.path) if zipped else {}
        with spec.path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)  # by content: an .xls is often an .xlsx renamed
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        hidden = [sheet.name for sheet in sheets if sheet.visible != SheetVisibleEnum.Visible]
        names = [sheet.name for sheet in sheets]
        wanted = [name for name in names if name not in hidden] if spec.sheet is None else [_named(spec.sheet, names)]
        grids = [_read_sheet(book, name, spec.decimal, surveys.get(name, SheetSurvey(merged=True))) for name in wanted]
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise UserError("reading.bad_workbook", cause=str(error)) from None
    grid = grids[0] if spec.sheet is not None else _the_table(grids, hidden)
    return replace(grid, other_sheets=tuple(name for name in names if name not in [grid.sheet, *hidden]))


def _the_table(grids: list[Grid], hidden: list[str]) -> Grid:
    rows = [int((grid.kinds == NUMBER).any(axis=1).sum()) or len(grid.uncalculated) for grid in grids]
    if not any(rows):
        raise UserError("reading.only_hidden" if hidden else "reading.no_sheet_of_numbers", sheets=listing(hidden))
    tables = [grid for grid, count in zip(grids, rows, strict=True) if count >= 10 or count * 5 > max(rows)]
    if len(tables) > 1:
        sheets = listing((grid.sheet for grid in tables), most=40)
        raise UserError("reading.which_sheet", sheets=sheets, first=quoted(tables[0].sheet))
    others: list[object] = [grid.sheet for grid in grids if grid is not tables[0] and grid.kinds.any()]
    others += [say("reading.hidden_sheet", name=name) for name in hidden]
    note = say("reading.other_sheets", sheet=tables[0].sheet, others=listing(others))
    return replace(tables[0], notes=(note,) if others else ())


def _named(wanted: str, names: list[str]) -> str:
    choices = {str(number): name for number, name in enumerate(names, 1)} | {key(name): name for name in names}
    if key(wanted) not in choices:
        raise UserError("reading.no_sheet", name=wanted, hint=suggest(wanted, names))
    return choices[key(wanted)]


def _read_sheet(book: CalamineWorkbook, name: str, decimal: str | None, survey: SheetSurvey) -> Grid:
    sheet = book.get_sheet_by_name(name, load_merged_cells=survey.merged)
    rows = sheet.to_python(skip_empty_area=False)
    cells = np.array(rows, object).reshape(len(rows), len(rows[0]) if rows else 0)
    for (top, left), (bottom, right) in (sheet.merged_cell_ranges or []) if survey.merged else []:
        if left == right:  # a value merged down a column belongs to each of its rows
            cells[top : bottom + 1, left : left + 1] = cells[top : top + 1, left : left + 1]
    shown = decimal_mark(cells[:200].ravel().tolist())
    return replace(
        Grid.of_cells(cells, decimal or shown),
        sheet=name,
        shown_decimal=shown,
        hidden=frozenset(survey.hidden),
        uncalculated=tuple(survey.uncalculated),
    )
