import doctest
import inspect
import re
import shlex
from pathlib import Path

import pandas as pd
import pytest
from helpers import QUICK, ROOT, read, record, write

import gwoboost
from gwoboost.config.resolving import resolve
from gwoboost.config.schema import KEYS
from gwoboost.config.sources import read_sets, read_source

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def read_any(path):
    return pd.read_excel(path, engine="openpyxl") if path.suffix == ".xlsx" else read(path)


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.S)


def test_the_config_page_lists_every_key_with_its_default():
    page = (ROOT / "docs" / "config.md").read_text(encoding="utf-8")
    listed = re.findall(r"^\| `([\w.]+)` \| (.+?) \|(?: (`[^`]+`) \|(?= .* \|$))?", page, re.M)
    assert sorted(key for key, _, _ in listed) == sorted(KEYS)
    defaults = {key: usual for key, usual, _ in listed}
    for recipe, shown in (("auto", defaults), ("classic", {key: own or usual for key, usual, own in listed})):
        config = resolve({"data.path": Path(), "recipe": recipe})
        typed = read_sets(f"{key}={value.strip('`')}" for key, value in shown.items() if value[0] == "`")
        assert len(typed) >= len(KEYS) - 3 and typed.pop("recipe") == resolve({"data.path": Path()}).recipe
        assert typed == {key: config.get(key) for key in typed}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_resolve_and_configs_are_valid(page):
    for target, anchor in re.findall(r"]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        path = page.parent / target if target else page
        assert path.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
    for block in blocks(page, "yaml"):
        assert resolve(read_source(write("page.yaml", block))).data.target


@pytest.mark.parametrize("name", ["README.md", "docs/commands.md", "docs/zh.md"])
@pytest.mark.office
def test_the_manuals_commands_run(cli, monkeypatch, name):
    monkeypatch.setattr("gwoboost.model.optimise.front.POINTS", 3)
    lines = [line for block in blocks(ROOT / name, "sh") for line in block.splitlines() if line.startswith("gwoboost")]
    shorter = ["search.population=3", "search.iterations=0", "search.epochs=1", "bp.epochs=2", "bp.steps=20"]
    small = [f"--set={item}" for item in (*QUICK, *shorter)]
    extras = {"run": small, "compare": small, "functions": [*small, "--dimensions=2"], "sweep": [*small, "--folds=2"]}
    assert lines
    for line in lines:
        command, *arguments = shlex.split(re.sub(r"--seeds \d+", "--seeds 2", line), comments=True)[1:]
        extra = extras.get(command, [])
        if command == "compare" and "methods=" in line:
            extra = [*extra, "--set=methods=[ridge, bp]"]
        if command == "evaluate":  # the manual asks for another laboratory's table
            (read_any(Path("concrete.xlsx"))[:30] * 1.01).to_excel(arguments[1], index=False)
        printed = cli(command, *arguments, *extra).out
        if command == "init":
            for path in Path().glob("*.csv"):
                path.write_bytes(b"".join(path.read_bytes().splitlines(keepends=True)[:240]))
        if command == "check":
            assert "target" in printed.lower()
            continue
        named = [Path(word) for word in re.split(r"[\s,，、：。]+", printed.splitlines()[-1] + " ") if word.rstrip(".")]
        assert any(Path(str(path).rstrip(".")).exists() for path in named), f"{line} ends without naming what it wrote"
        if command in ("run", "compare"):
            seeds = read(named[-1] / "metrics.csv").seed.nunique()
            assert (record(named[-1])["status"], seeds) == ("finished", 1 if command == "run" else 2)
        if command == "predict":
            assert any(
                read_any(path).filter(like="predicted_").notna().any(axis=None) for path in named if path.is_file()
            )


@pytest.fixture
def blank_figures(monkeypatch):
    def blank(chart, paths, *looks):
        for path in paths:
            path.parent.mkdir(exist_ok=True)
            path.touch()

    monkeypatch.setattr("gwoboost.report.writers.tasks.figure", blank)


def test_the_python_examples_run(cli, capsys, blank_figures):
    cli("init", "--example", "boston")
    read("boston.csv")[::3].to_csv("boston.csv", index=False)
    write("boston.yaml", "data: {path: boston.csv}\nrecipe: classic")
    for block in blocks(ROOT / "docs" / "python.md", "python"):
        exec(block, {"__name__": "__main__"})
    assert float(capsys.readouterr().out.split()[0]) > 0.6
    curves = read("mine/convergence.csv").pivot_table(index="iteration", columns="optimiser", values="best_fitness")
    assert curves.cgwo[0] == curves.gwo[0] and curves.cgwo[5] < curves.cgwo[0] and not curves.cgwo.equals(curves.gwo)


@pytest.mark.parametrize("name", gwoboost.__all__)
def test_each_public_name_has_an_example_that_runs(cli, run, blank_figures, name):
    public = getattr(gwoboost, name)
    cli("init", "--example", "boston")
    if '"mine"' in public.__doc__:
        run("methods=[bp]", source="boston.csv", out="mine")
    test = doctest.DocTestParser().get_doctest(public.__doc__, vars(inspect.getmodule(public)), name, None, 0)
    failed, attempted = doctest.DocTestRunner().run(test)
    assert attempted and not failed
