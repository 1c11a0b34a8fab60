"""The report as one web page, with its figures inside."""

from base64 import b64encode
from functools import cache
from pathlib import Path

from jinja2 import Template

from ...messages.markup import pieces
from ...runtime.files import write_text
from ..blocks import Document
from ..references import reference_list
from .maths import is_symbol, mathml, runs
from .measures import WRAPPED


def write_html(document: Document, folder: Path) -> None:
    page = _template().render(
        document=document,
        references=reference_list(document.cited, document.language),
        picture=lambda name: b64encode((folder / "figures" / f"{name}.png").read_bytes()).decode(),
        pieces=pieces,
        mathml=mathml,
        runs=runs,
        is_symbol=is_symbol,
        wrapped=WRAPPED,
    )
    write_text(folder / "report.html", page)


@cache
def _template() -> Template:
    source = Path(__file__).with_name("page.html").read_text(encoding="utf-8")
    return Template(source, autoescape=True, trim_blocks=True)
