import re
import shutil
from pathlib import Path

import docx
import pytest
from helpers import SMALL, made_up, page

VARIANT = "optimisers={TGWO: {start: tent, schedule: cosine}}"


@pytest.mark.office
def test_other_results_join_one_document_in_a_papers_order_and_are_copied(cli, run, table):
    tiny = ("--set=search.iterations=2", "--set=report.figures=false", "--jobs=1")
    cli("functions", f"--set={VARIANT}", "--seeds=4", "--dimensions=2", *tiny, "--out=functions")
    cli("sweep", "table.csv", "bp.hidden=2,5", "--folds=2", *SMALL, "--set=methods=[bp]", "--out=tuning")
    run(VARIANT, "recipe=classic", "methods=[bp, gwo-bp, TGWO-bp]", "report.include=[functions]", seeds=2)
    made_up(30, seed=1).to_csv("lab.csv", index=False)
    cli("evaluate", "out", "lab.csv", "--out=external")
    cli("optimise", "out", "--maximise=y", "-o", "best.xlsx")
    cli("report", "out", "--set=report.include=[best.xlsx, external, tuning]", "--jobs=1")

    paragraphs = docx.Document("out/report.docx").paragraphs
    assert [each.text.partition("\u2003")[2] for each in paragraphs if each.style.name == "Heading 1"][:-1] == [
        "Data", "Methods", "Tests on benchmark functions", "Experimental setup", "Sensitivity to the parameters",
        "Results and discussion", "Ablation study", "External validation", "Interpretation of the model",
        "Optimisation of the inputs", "Summary",
    ]  # fmt: skip
    numbers = [int(re.match(r"Table (\d+)", each.text)[1]) for each in paragraphs if each.style.name == "Caption"]
    assert numbers == list(range(1, len(numbers) + 1)) and page().count("Mirjalili S, ") == 1

    before = page()
    for folder in ("functions", "tuning", "external"):
        shutil.rmtree(folder)
    Path("best.xlsx").unlink()
    cli("report", "out", "--jobs=1")
    assert page() == before


@pytest.mark.parametrize(("source", "words"), [("best.xlsx", "another model"), ("table.csv", "functions"), ("x", "x")])
def test_what_belongs_to_another_model_or_is_no_result_is_refused(cli, run, table, source, words):
    run("methods=[bp]")
    run("methods=[bp]", "seed=1", out="other")
    cli("optimise", "other", "--maximise=y", "-o", "best.xlsx")
    before = page()
    assert words in cli("report", "out", f"--set=report.include={source}", "--jobs=1", code=2).err
    assert page() == before and not Path("out/included").exists()
