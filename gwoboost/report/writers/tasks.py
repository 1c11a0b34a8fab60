"""What a worker is asked to write. Each task imports its own library, so no process loads one that it does not use."""

from collections.abc import Callable
from pathlib import Path

from ...messages.errors import UserError
from ..blocks import Chart, Document


def figure(chart: Chart, paths: list[Path], width: float, dpi: int, fonts: list[str]) -> None:
    from .drawing import save_figure

    save_figure(chart, paths, width, dpi, fonts)


def word(document: Document, folder: Path) -> None:
    from .word import write_docx

    write_docx(document, folder)


def page_and_latex(document: Document, folder: Path) -> None:
    from .latex import write_tex
    from .page import write_html

    write_html(document, folder)
    write_tex(document, folder)


def attempt(task: Callable[[], None]) -> UserError | None:
    try:
        task()
    except UserError as error:
        return error
    return None
