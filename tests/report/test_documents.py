import os
import re
import shutil
import subprocess
from pathlib import Path

import docx
import pandas as pd
import pytest
from helpers import held_out, page
from matplotlib import font_manager
from PIL import Image

from gwoboost.report.fonts import Fonts

FIGURES = {"predictions", "scatter", "errors", "convergence", "training", "learners", "weak", "seeds", "importance"}


NASTY = r"<script>document.title='x'</script> $a_b$ & 5% \x"


pytestmark = pytest.mark.filterwarnings("error:Glyph")


def test_the_documents_agree_escape_users_text_and_open_in_a_browser(run, table):
    table.rename(columns={"y": NASTY}).to_csv("table.csv", index=False)
    verdict = re.search(r"For .*", run("report.figures=true", "interval=0.8", seeds=2).out)[0]
    assert {path.name for path in Path("out/figures").iterdir()} == {
        f"{n}.{k}" for n in FIGURES for k in ("png", "svg")
    }
    with Image.open("out/figures/scatter.png") as image:
        assert image.info["dpi"] == pytest.approx((300, 300), abs=0.01)
    drawn = pd.read_excel("out/results.xlsx", "fig_predictions", engine="calamine")
    assert drawn.iloc[:, 3].to_numpy() == pytest.approx(held_out().query("seed == 0").predicted.to_numpy())

    word, tex = docx.Document("out/report.docx"), Path("out/tables.tex").read_text(encoding="utf-8")
    assert word.paragraphs[2].text == verdict and NASTY in verdict
    assert len(word.inline_shapes) == len(FIGURES)
    assert len(word.tables) == tex.count(r"\toprule") == page().count("<table>")
    assert r"\$a\_b\$ \& 5\% \textbackslash{}x" in tex
    assert "<script>" not in page() and not re.search(r'(src|href)="(?!data:)', page())

    browser = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if not browser:
        pytest.skip("the rest needs Chromium")
    probe = """<script>onload = () => document.body.dataset.seen = [document.title,
        [...document.images].filter(image => image.naturalWidth).length,
        document.documentElement.scrollWidth <= innerWidth]</script>"""
    Path("probed.html").write_text(page() + probe, encoding="utf-8")
    flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
    flags += ["--disable-component-update", "--disable-sync", f"--user-data-dir={Path('profile').resolve()}"]
    flags += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    command = [browser, *flags, "--dump-dom", Path("probed.html").resolve().as_uri()]
    dom = subprocess.run(command, capture_output=True, timeout=120, check=True).stdout
    assert f'data-seen="Experiment report: table,{len(FIGURES)},true"'.encode() in dom


@pytest.mark.parametrize("installed", [True, False])
def test_chinese_figures_show_no_empty_boxes(run, table, monkeypatch, installed):
    if not installed:
        monkeypatch.setattr(font_manager, "findSystemFonts", list)
    elif not Fonts().drawable("温度"):
        pytest.skip("needs a CJK font")
    table.rename(columns={"a": "温度", "y": "强度"}).to_csv("table.csv", index=False)
    notes = run("report.figures=true", "report.language=zh", "methods=[bp]").err
    assert notes.count("Noto Sans CJK") == (not installed)
    assert ("温度" in Path("out/figures/importance.svg").read_text(encoding="utf-8")) == installed
    assert "结论" in page()


def test_report_rebuilds_the_documents_without_the_table(cli, run, table):
    run(seeds=2)
    before = page()
    Path("table.csv").unlink()
    Path("out/report.html").unlink()
    cli("report", "out", "--jobs=1")
    assert page() == before
