r"""The report as LaTeX to \input, and its papers as BibTeX."""

from collections.abc import Iterator
from pathlib import Path

from ...messages.markup import pieces
from ...runtime.files import write_text
from ..blocks import UNNUMBERED, Block, Document, Equation, Heading, Label, Paragraph, Picture, ReportTable, Text
from ..references import papers
from .measures import PAGE_CM, WRAPPED, column_widths, font_points
from .texts import tex_text

PREAMBLE = r"""% For \input. Needs \usepackage{booktabs,graphicx}; Chinese text also needs ctex under XeLaTeX.
% The papers are in references.bib: \bibliography{references}.
"""


def write_tex(document: Document, folder: Path) -> None:
    lines = [line for block in document.blocks for line in [*_block(block, document), ""]]
    write_text(folder / "tables.tex", "\n".join([PREAMBLE, *lines]))
    write_text(folder / "references.bib", "\n".join(papers()[key].source for key in document.cited))


def _rich(text: Text, label: Label = UNNUMBERED) -> str:
    forms = {"cite": r"~\cite{%s}", "math": "$%s$", "reference": rf"{label.word.strip()}~\ref{{{label.anchor}%s}}"}
    return "".join(forms[kind] % content if kind in forms else tex_text(content) for kind, content in pieces(str(text)))


def _block(block: Block, document: Document) -> Iterator[str]:
    if isinstance(block, Heading):
        yield rf"\{'sub' * block.level}section{'' if block.numbered else '*'}{{{_rich(block.text)}}}"
    elif isinstance(block, Paragraph):
        yield _rich(block.text, block.refers_to)
    elif isinstance(block, Equation):
        yield rf"\begin{{equation}}{block.tex}\end{{equation}}"
    elif isinstance(block, ReportTable | Picture):
        caption = rf"\caption{{{_rich(block.caption.title)}}}\label{{{block.label.anchor}}}"
        yield rf"\begin{{{block.label.kind}}}[!htbp]\centering"
        if isinstance(block, Picture):
            size = rf"width={min(1, document.figure_width / PAGE_CM):.2f}\linewidth,height=0.8\textheight"
            yield from (rf"\includegraphics[{size},keepaspectratio]{{figures/{block.chart.name}}}", caption)
        else:
            yield from (caption, *_tabular(block))
        if block.caption.note:
            yield rf"\par\smallskip{{\footnotesize {_rich(block.caption.note)}}}"
        yield rf"\end{{{block.label.kind}}}"


def _tabular(table: ReportTable) -> Iterator[str]:
    columns = "".join(
        r"p{0.5\linewidth}" if width > WRAPPED else "lr"[place >= table.text_columns]
        for place, width in enumerate(column_widths(table))
    )
    lines = []
    for number, row in enumerate([table.header, *table.rows], -1):
        cells = (rf"\textbf{{{_rich(c)}}}" if (number, j) in table.bold else _rich(c) for j, c in enumerate(row))
        lines.append(" & ".join(cells) + r" \\")
    yield rf"{{\fontsize{{{font_points(table):g}}}{{11}}\selectfont\setlength{{\tabcolsep}}{{3pt}}"
    yield r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"
    yield from (rf"\begin{{tabular}}{{{columns}}}", r"\toprule", lines[0], r"\midrule", *lines[1:], r"\bottomrule")
    yield r"\end{tabular}}}"
