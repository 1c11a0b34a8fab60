"""Writes the tables, the figures and the documents, side by side where there are workers."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from ..experiment.outputs import rewriting
from ..experiment.results import Results
from ..messages.errors import UserError
from ..messages.values import Message, warn
from ..runtime.pools import Pool
from ..runtime.sheets import write_frame, write_workbook
from .blocks import Chart
from .charts import all_charts, chart_rows
from .content import compose
from .documents import write_docx, write_html, write_tex
from .fonts import Fonts
from .spreadsheets import small_tables, workbook_sheets, write_predictions

Job = Callable[[], None]


def publish(results: Results, pool: Pool, force: bool) -> list[Message]:
    """Returns warnings. A file that cannot be written, such as one open in Excel, holds up none of the others."""
    folder, fonts, tables = results.folder.path, Fonts(), small_tables(results)
    by_target = all_charts(results, fonts) if results.config.report.figures else {}
    charts = [chart for charts in by_target.values() for chart in charts]
    sheets = workbook_sheets(results, tables) | {f"fig_{chart.name}": list(chart_rows(chart)) for chart in charts}
    document = compose(results, by_target)
    first: list[Job] = [partial(write_workbook, folder / "results.xlsx", sheets)]
    first += [partial(draw, chart, folder / "figures") for chart in charts]
    then: list[Job] = [partial(write, document, folder) for write in (write_docx, write_html, write_tex)]
    names = [
        *(f"{name}.csv" for name in [*tables, "predictions"]),
        "results.xlsx",
        "report.docx",
        "report.html",
        "tables.tex",
    ]
    names += [f"figures/{chart.name}.{suffix}" for chart in charts for suffix in ("png", "svg")]
    failures = []
    with rewriting(results.folder, [folder / name for name in names], force):
        for name, table in tables.items():
            write_frame(folder / f"{name}.csv", table)
        write_predictions(results, folder / "predictions.csv")
        for batch in [first, then] if charts else [[*first, *then]]:  # documents embed the figures
            failures += [failure for _, failure in pool.run(_attempt, batch) if failure]
    if failures:
        raise failures[0]
    return [warn("files.no_font")] if fonts.lacking else []


def draw(chart: Chart, folder: Path) -> None:
    """Only the process that draws pays for importing matplotlib."""
    from .drawing import save_figure

    save_figure(chart, folder)


def _attempt(job: Job) -> UserError | None:
    try:
        job()
    except UserError as error:
        return error
    return None
