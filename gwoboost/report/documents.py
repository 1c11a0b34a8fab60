"""The report as a web page, a Word file and LaTeX."""

import re
from base64 import b64encode
from importlib.resources import files
from pathlib import Path
from typing import Any

from rich.cells import cell_len

from ..runtime.files import atomic, write_text
from ..runtime.sheets import printable
from .blocks import Document, Heading, Paragraph, Picture, ReportTable
from .texts import tex_text

TEXT_CM = 16


def write_html(document: Document, folder: Path) -> None:
    from jinja2 import Template

    source = files(__package__).joinpath("page.html").read_text(encoding="utf-8")
    page = Template(source, autoescape=True, trim_blocks=True).render(
        document=document, picture=lambda name: b64encode((folder / "figures" / f"{name}.png").read_bytes()).decode()
    )
    write_text(folder / "report.html", page)


def write_tex(document: Document, folder: Path) -> None:
    lines = [r"% For \input. Needs \usepackage{booktabs}; Chinese text also needs ctex under XeLaTeX.", ""]
    for block in document.blocks:
        if isinstance(block, Heading):
            lines += [rf"\subsection*{{{_tex(block.text)}}}"]
        elif isinstance(block, Paragraph):
            lines += [_tex(block.text), ""]
        elif isinstance(block, ReportTable):
            header, *rows = [" & ".join(map(_tex, row)) + r" \\" for row in [block.header, *block.rows]]
            widths = _widths(block)
            columns = "".join(
                r"p{0.55\linewidth}" if width > 40 else "lr"[j >= block.text_columns] for j, width in enumerate(widths)
            )
            size = r"\scriptsize" if sum(widths) > 72 else r"\footnotesize"
            caption = re.sub(r"^\S+ \d+[.\u3000] ?", "", block.caption)  # LaTeX numbers its own tables
            lines += [r"\begin{table}[htbp]", rf"\centering{size}\setlength{{\tabcolsep}}{{3pt}}"]
            lines += [rf"\caption{{{_tex(caption)}}}", rf"\begin{{tabular}}{{{columns}}}", r"\toprule", header]
            lines += [r"\midrule", *rows, r"\bottomrule", r"\end{tabular}", r"\end{table}", ""]
    write_text(folder / "tables.tex", "\n".join(lines))


def _widths(table: ReportTable) -> list[int]:
    return [max(map(cell_len, column)) for column in zip(table.header, *table.rows, strict=True)]


def _tex(text: str) -> str:
    return tex_text(re.sub(r"(?<![\w)])-(?=\d)", "−", text))


def write_docx(document: Document, folder: Path) -> None:
    import docx
    from docx.enum.text import WD_ALIGN_PARAGRAPH
    from docx.oxml.ns import qn
    from docx.shared import Cm, Pt, RGBColor

    file = docx.Document()
    page = file.sections[0]
    page.page_width, page.page_height = Cm(21), Cm(29.7)
    page.left_margin = page.right_margin = Cm((21 - TEXT_CM) / 2)
    file.core_properties.author, file.core_properties.comments = "", ""
    for name, size in (("Normal", 10.5), ("Title", 18), ("Heading 1", 13), ("Caption", 9), ("No Spacing", 9)):
        font = file.styles[name].font
        font.name, font.size, font.color.rgb = "Times New Roman", Pt(size), RGBColor(0, 0, 0)
        fonts = file.styles[name].element.rPr.rFonts
        for theme in [attribute for attribute in fonts.attrib if "theme" in attribute.lower()]:
            del fonts.attrib[theme]
        fonts.set(qn("w:eastAsia"), "SimSun")
    file.styles["Normal"].paragraph_format.space_after = Pt(4)
    file.styles["Caption"].font.bold = False
    file.styles["Caption"].paragraph_format.space_before = Pt(8)
    file.add_heading(printable(document.title), 0)
    for block in document.blocks:
        if isinstance(block, Heading):
            file.add_heading(printable(block.text), 1)
        elif isinstance(block, Paragraph):
            file.add_paragraph(printable(block.text))
        elif isinstance(block, Picture):
            holder = file.add_paragraph()
            holder.add_run().add_picture(str(folder / "figures" / f"{block.name}.png"), width=Cm(TEXT_CM))
            holder.alignment, holder.paragraph_format.keep_with_next = WD_ALIGN_PARAGRAPH.CENTER, True
            holder.paragraph_format.space_before = Pt(10)
            file.add_paragraph(printable(block.caption), "Caption")
        else:
            file.add_paragraph(printable(block.caption), "Caption").paragraph_format.keep_with_next = True
            _three_line_table(file, block)
    with atomic(folder / "report.docx") as scratch:
        file.save(str(scratch))


def _three_line_table(file: Any, block: ReportTable) -> None:
    from docx.enum.text import WD_ALIGN_PARAGRAPH
    from docx.oxml import parse_xml
    from docx.oxml.ns import nsdecls
    from docx.shared import Cm

    rows = [block.header, *block.rows]
    table, style = file.add_table(len(rows), len(block.header)), file.styles["No Spacing"].style_id
    table.autofit = False
    margins = "".join(f'<w:{side} w:w="30" w:type="dxa"/>' for side in ("left", "right"))  # room for mean ± SD
    table._tbl.tblPr.insert_element_before(
        parse_xml(f"<w:tblCellMar {nsdecls('w')}>{margins}</w:tblCellMar>"), "w:tblLook"
    )
    widths = [2 + min(60, width) for width in _widths(block)]
    for column, width in zip(table.columns, widths, strict=True):
        column.width = Cm(TEXT_CM * width / sum(widths))
    for number, (row, texts) in enumerate(zip(table.rows, rows, strict=True)):
        rules = {"top": 12, "bottom": 6} if number == 0 else {"bottom": 12} if number == len(rows) - 1 else {}
        sides = "".join(f'<w:{side} w:val="single" w:sz="{size}" w:color="000000"/>' for side, size in rules.items())
        for place, (cell, text) in enumerate(zip(row.cells, texts, strict=True)):
            cell.width = Cm(TEXT_CM * widths[place] / sum(widths))
            paragraph = cell.paragraphs[0]
            paragraph.add_run(printable(text))
            paragraph._p.style = style  # by id: looking the style up for each cell takes most of the time
            paragraph.paragraph_format.keep_with_next = number < len(rows) - 1
            if place >= block.text_columns:
                paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT
            if sides:
                cell._tc.get_or_add_tcPr().append(parse_xml(f"<w:tcBorders {nsdecls('w')}>{sides}</w:tcBorders>"))
