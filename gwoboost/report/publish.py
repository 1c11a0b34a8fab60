"""Writes the tables, the figures and the documents, side by side where there are workers."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import pandas as pd

from ..config.schema import ReportSpec
from ..experiment.analysis.results import Results
from ..experiment.folder.overwrite import own_output, rewriting
from ..messages.errors import UserError
from ..messages.values import Message, say
from ..runtime.pools import Pool
from ..runtime.sheets import SheetRows, frame_rows, write_frame, write_workbook
from .blocks import Chart, Document
from .content import compose
from .fonts import Fonts
from .spreadsheets import chart_sheets, prediction_sheet, small_tables, write_predictions
from .writers import tasks

Task = Callable[[], None]
SHEET_ROWS = 100_000  # the CSV files have every row
DOCUMENTS = ("report.docx", "report.html", "tables.tex", "references.bib", "results.xlsx")


@dataclass(frozen=True)
class Publication:
    folder: Path
    document: Document
    tables: dict[str, pd.DataFrame]
    spec: ReportSpec
    more_sheets: dict[str, SheetRows] = field(default_factory=dict)

    @property
    def paths(self) -> list[Path]:
        figures = [path for chart in self.document.charts for path in self._figure_paths(chart)]
        return [self.folder / name for name in [*(f"{name}.csv" for name in self.tables), *DOCUMENTS]] + figures

    def write(self, pool: Pool) -> None:
        """A file that cannot be written, such as one open in Excel, holds up none of the others."""
        charts = self.document.charts
        spec = self.spec
        sheets = {name: frame_rows(table[:SHEET_ROWS]) for name, table in self.tables.items()} | self.more_sheets
        first: list[Task] = [partial(write_workbook, self.folder / "results.xlsx", sheets | chart_sheets(charts))]
        first += [
            partial(tasks.figure, chart, self._figure_paths(chart), spec.figure_width, spec.dpi, self.document.fonts)
            for chart in sorted(charts, key=lambda chart: -len(chart.panels))
        ]
        then: list[Task] = [partial(write, self.document, self.folder) for write in (tasks.word, tasks.page_and_latex)]
        for name, table in self.tables.items():
            write_frame(self.folder / f"{name}.csv", table)
        # Documents embed the figures. Without any, this process is done before a worker has loaded its libraries.
        pool = pool if charts else Pool()
        if failures := [failure for batch in (first, then) for failure in pool.map(tasks.attempt, batch) if failure]:
            raise failures[0]

    def _figure_paths(self, chart: Chart) -> list[Path]:
        """The documents need the PNG."""
        return [self.folder / "figures" / f"{chart.name}.{suffix}" for suffix in {"png", *self.spec.formats}]


def publish(results: Results, pool: Pool, force: bool) -> list[Message]:
    """Returns warnings."""
    folder = results.folder.path
    spec = results.config.report
    fonts = Fonts(spec.figures)
    sheets = {"predictions": prediction_sheet(results)}
    publication = Publication(
        folder, document=compose(results, fonts), tables=small_tables(results), spec=spec, more_sheets=sheets
    )
    with rewriting(results.folder, [*publication.paths, folder / "predictions.csv"], force):
        write_predictions(results, folder / "predictions.csv")
        publication.write(pool)
    return fonts.warnings


def draw_beside(table: Path, chart: Chart, fonts: Fonts, command: str, force: bool) -> list[Message]:
    """The table is written already, so a failure here is only a warning."""
    path = table.with_suffix(".png")
    try:
        with own_output(path, command, force):
            draw(chart, [path], ReportSpec(), fonts.files)
    except UserError as error:
        return [replace(error.message, level="warning")]
    return [*fonts.warnings, say("console.drew", path=path)]


def draw(chart: Chart, paths: list[Path], spec: ReportSpec, fonts: list[str]) -> None:
    tasks.figure(chart, paths, spec.figure_width, spec.dpi, fonts)
