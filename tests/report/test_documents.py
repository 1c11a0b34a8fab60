import re
import zipfile
from pathlib import Path

import docx
import pandas as pd
import pytest
from helpers import held_out, in_a_browser, page
from hypothesis import given
from hypothesis import strategies as st
from matplotlib import font_manager
from PIL import Image

from gwoboost.data.read.cells import split_unit
from gwoboost.report.fonts import Fonts
from gwoboost.report.naming import column
from gwoboost.report.writers.maths import word_equation
from gwoboost.report.writers.texts import tex_text

FIGURES = {"correlation", "flowchart", "network", "seeds", "predictions", "scatter", "search_and_ensemble"}
FIGURES |= {"importance", "dependence", "training"}
NASTY = r"<script>document.title='x'</script> $a_b$ & 5% \x"


pytestmark = pytest.mark.filterwarnings("error:Glyph")


@pytest.mark.office
def test_the_documents_agree_escape_users_text_and_open_in_a_browser(run, table):
    table.rename(columns={"y": NASTY}).to_csv("table.csv", index=False)
    verdict = re.search(r"For .*", run("report.figures=true", "interval=0.8", seeds=2).out)[0]
    assert {path.name for path in Path("out/figures").iterdir()} == {
        f"{n}.{k}" for n in FIGURES for k in ("png", "svg")
    }
    with Image.open("out/figures/scatter.png") as image:
        assert image.info["dpi"] == pytest.approx((300, 300), abs=0.01)
    drawn = pd.read_excel("out/results.xlsx", "fig_predictions", engine="calamine")
    assert drawn.iloc[:, 3].to_numpy() == pytest.approx(
        held_out().query("seed == 0").sort_values("actual").predicted.to_numpy()
    )

    word, tex = docx.Document("out/report.docx"), Path("out/tables.tex").read_text(encoding="utf-8")
    prose = "\n".join(paragraph.text for paragraph in word.paragraphs)
    assert verdict in prose and NASTY in verdict
    assert len(word.inline_shapes) == len(FIGURES - {"training"})
    assert len(word.tables) == tex.count(r"\toprule") + tex.count(r"\begin{equation}")
    assert page().count("<table>") == tex.count(r"\toprule") + 1  # the learners' table is for the page alone
    assert not re.search(r"gwoboost|\b(bp|search|boost|data|split|report)\.[a-z]", prose)
    assert r"\$a\_b\$ \& 5\% \textbackslash{}x" in tex
    assert "<script>" not in page() and not re.search(r'(src|href)="(?!data:|#)', page())

    probe = """<script>onload = () => document.body.dataset.seen = [document.title,
        [...document.images].filter(image => image.naturalWidth).length,
        document.documentElement.scrollWidth <= innerWidth]</script>"""
    assert f'data-seen="Experiment report: table,{len(FIGURES)},true"' in in_a_browser(page() + probe)


@pytest.mark.parametrize("installed", [True, False])
def test_chinese_figures_show_no_empty_boxes(run, table, monkeypatch, installed):
    if not installed:
        monkeypatch.setattr(font_manager, "findSystemFonts", list)
    elif not Fonts().name("温度", ""):
        pytest.skip("needs a CJK font")
    table.rename(columns={"a": "温度", "y": "强度"}).to_csv("table.csv", index=False)
    notes = run("report.figures=true", "report.dpi=72", "report.language=zh", "methods=[bp]").err
    assert notes.count("Noto Sans CJK") == (not installed)
    assert ("温度" in Path("out/figures/importance.svg").read_text(encoding="utf-8")) == installed
    assert "主要结果" in page()


def test_report_rebuilds_the_documents_without_the_table(cli, run, table):
    run(seeds=2)
    before = page()
    Path("table.csv").unlink()
    Path("out/report.html").unlink()
    cli("report", "out", "--jobs=1")
    assert page() == before


@pytest.mark.office
def test_a_chinese_thesis_gets_fields_styles_units_and_no_english(run, table):
    table.set_axis(["水泥/kg", "矿渣/kg", "龄期/d", "抗压强度/MPa"], axis=1).to_csv("table.csv", index=False)
    run("report.language=zh", "report.chapter=3", "methods=[linear, sparrow-bp, gwo-bp-adaboost]", seeds=2)
    word = docx.Document("out/report.docx")
    with zipfile.ZipFile("out/report.docx") as package:
        body, styles, settings = (
            package.read(f"word/{name}.xml").decode() for name in ("document", "styles", "settings")
        )
    prose = "".join(paragraph.text for paragraph in word.paragraphs if paragraph.style.name == "Body Text")
    assert "以水泥、矿渣和龄期为输入，预测抗压强度。" in prose and "2 次独立运行的均值" in prose
    assert not re.search(r"[一-鿿] [一-鿿]|\b(and|the|of|more)\b", prose)
    captions = [paragraph.text for paragraph in word.paragraphs if paragraph.style.name == "Caption"]
    assert captions[0] == "表 3-1\u2003变量的描述性统计\nTable 3-1\u2003Descriptive statistics of the variables"
    assert body.count("SEQ 表") == body.count("REF _Ref_table") == len(word.tables) - body.count("SEQ Equation")
    assert body.count("<m:oMathPara>") == body.count("SEQ Equation") > 8 and "宋体" in styles and "黑体" in styles
    assert 'w:val="15"' in settings and "ja-JP" not in settings + styles and word.core_properties.created.year > 2013
    errors = next(table for table in word.tables if [cell.text for cell in table.rows[0].cells[2:3]] == ["RMSE/MPa"])
    cells = errors.column_cells(2)[1:]
    best = min(cells, key=lambda cell: float(cell.text.split()[0]))
    assert [cell.paragraphs[0].runs[0].bold for cell in cells] == [cell is best or None for cell in cells]
    assert [cell.text for cell in errors.column_cells(0)] == ["模型", "线性回归", "SSA-BP", "GWO-BP-AdaBoost"]
    cited = set(re.findall(r"\\cite\{(.+?)}", Path("out/tables.tex").read_text(encoding="utf-8")))
    assert cited == set(re.findall(r"@\w+\{(.+),", Path("out/references.bib").read_text(encoding="utf-8")))


def test_figures_take_the_width_resolution_and_formats_asked_for(run, table):
    sets = ("report.figure_width=8", "report.dpi=127", "report.formats=[tiff, pdf, svg]", "methods=[linear]")
    run("report.figures=true", *sets)
    with Image.open("out/figures/scatter.tiff") as image:
        assert image.width == pytest.approx(400, abs=1)
    assert Path("out/figures/scatter.pdf").read_bytes().startswith(b"%PDF")
    assert ">R² = " in Path("out/figures/scatter.svg").read_text(encoding="utf-8")


def test_an_undefined_mape_is_explained_on_the_console_and_the_page(run, table):
    table.assign(y=(table.y - 5).round()).to_csv("table.csv", index=False)
    assert "MAPE is undefined" in run("methods=[linear]").out and "MAPE is undefined" in page()


@given(st.lists(st.tuples(st.floats(-1e6, 1e6).filter(lambda v: abs(v) > 0.01), st.floats(0.001, 1e4)), min_size=1))
def test_decimal_points_line_up_and_minus_signs_are_real(pairs):
    texts = column(*zip(*pairs))
    assert len({len(text.split("±")[1]) for text in texts}) == 1 and "-" not in "".join(texts)
    assert len({len(text.split(" ")[0].partition(".")[2]) for text in texts}) == 1


def test_a_sum_holds_its_term_and_no_more_in_word():
    inside, after = word_equation(r"\sum_{i=1}^{n} x_i + b").split("</m:nary>")
    assert ">x<" in inside and ">b<" in after


def test_symbols_become_tex_that_any_engine_sets():
    assert tex_text("Δ CO₂ ≤ 5℃") == r"${\Delta}$ CO\textsubscript{2} ${\leq}$ 5${^\circ}$C"


@pytest.mark.parametrize(("name", "unit"), [("成本/万元", "万元"), ("水/kg", "kg"), ("水/胶", ""), ("w/c", "")])
def test_a_unit_is_told_from_a_ratio(name, unit):
    assert split_unit(name)[1] == unit


def test_a_method_that_every_run_repeats_shows_no_spread():
    assert [text.strip() for text in column([1.5, 2.5], [1e-16, 0.25])] == ["1.500", "2.500 ± 0.250"]
