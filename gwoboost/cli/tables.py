"""A table on the console."""

from rich import box
from rich.console import Console
from rich.table import Table

from ..report.blocks import ReportTable
from ..runtime.sheets import printable


def print_table(content: ReportTable, heading: object = None) -> None:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True, padding=(0, 1))
    for place, name in enumerate(content.header):
        table.add_column(
            printable(str(name)), justify="left" if place < content.text_columns else "right", overflow="fold"
        )
    for row in content.rows:
        table.add_row(*(printable(str(cell)) for cell in row))
    console = Console(markup=False, highlight=False, emoji=False)
    console.width = console.width if console.is_terminal else 200
    print(printable(str(heading or content.caption)), flush=True)
    console.print(table)
