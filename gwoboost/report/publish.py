"""Writes the figures, the workbook and the documents, side by side where there are workers."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from ..experiment.results import Results
from ..messages.errors import UserError
from ..runtime.pools import Pool
from ..runtime.sheets import write_workbook
from .charts import all_charts, chart_rows
from .content import compose
from .documents import attempt, draw, write_docx, write_html, write_tex
from .fonts import NO_FONT, Fonts
from .tables import workbook_sheets
from .words import Words


def publish(results: Results, pool: Pool) -> list[str]:
    """Returns warnings. A file that cannot be written, such as one open in Excel, holds up none of the others."""
    folder: Path = results.folder.path
    say, fonts = Words(results.config.report.language), Fonts()
    by_target = all_charts(results, say, fonts) if results.config.report.figures else {}
    charts = [chart for charts in by_target.values() for chart in charts]
    sheets = workbook_sheets(results) | {f"fig_{chart.name}": list(chart_rows(chart)) for chart in charts}
    document = compose(results, by_target, say)
    first: list[Callable[[], None]] = [partial(write_workbook, folder / "results.xlsx", sheets)]
    first += [partial(draw, chart, folder / "figures") for chart in charts]
    then: list[Callable[[], None]] = [partial(write, document, folder) for write in (write_docx, write_html, write_tex)]
    failures = []
    for batch in [first, then] if charts else [[*first, *then]]:  # documents embed the figures
        failures += [failure for _, failure in pool.run(attempt, batch) if failure]
    if failures:
        raise UserError(failures[0])
    return [NO_FONT] if fonts.lacking else []
