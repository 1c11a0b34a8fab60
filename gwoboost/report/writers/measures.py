"""How wide a table is, so that every format can fit it to the page without wrapping a name or a number."""

from rich.cells import cell_len

from ...messages.markup import plain
from ..blocks import ReportTable

PAGE_CM, POINTS, SMALLEST_POINTS = 16, 9, 6
WRAPPED = 44  # characters; a longer text is prose, and may wrap
CM_A_CHARACTER_POINT = 0.0182


def column_widths(table: ReportTable) -> list[int]:
    """In characters, with a margin. A heading may wrap at a space."""
    widths = []
    for heading, *cells in zip(table.header, *table.rows, strict=True):
        texts = [*plain(str(heading)).split(" "), *(plain(str(cell)) for cell in cells)]
        widths.append(2 + min(WRAPPED, max(cell_len(text) + sum(map(str.isupper, text)) // 3 for text in texts)))
    return widths


def font_points(table: ReportTable) -> float:
    fitting = PAGE_CM / CM_A_CHARACTER_POINT / sum(column_widths(table))
    return max(SMALLEST_POINTS, min(POINTS, int(2 * fitting) / 2))
