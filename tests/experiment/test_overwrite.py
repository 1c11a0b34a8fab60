"""The user's own work is never replaced without --force."""

import os
import shutil
from pathlib import Path

import pytest
from helpers import ROOT, write


@pytest.mark.parametrize("command", [["predict", "out", "table.csv"], ["export", "out"]])
def test_an_output_replaces_only_its_own_earlier_self(cli, run, table, command):
    run("methods=[bp]")
    table.to_excel("lab.xlsx")
    before = Path("lab.xlsx").read_bytes()
    assert "--force" in cli(*command, "-o", "lab.xlsx", code=2).err
    assert Path("lab.xlsx").read_bytes() == before
    cli(*command, "-o", "lab.xlsx", "--force")
    cli(*command, "-o", "lab.xlsx")
    table.to_excel("lab.xlsx")
    cli(*command, "-o", "lab.xlsx", code=2)


@pytest.mark.parametrize("command", ["report", "resume"])
@pytest.mark.office
def test_an_edited_report_is_kept(cli, run, table, command):
    run("methods=[bp]")
    cli(command, "out", "--jobs=1")
    write("out/report.docx", "my thesis")
    assert "report.docx has been edited" in cli(command, "out", "--jobs=1", code=2).err
    assert Path("out/report.docx").read_bytes() == b"my thesis"
    cli(command, "out", "--jobs=1", "--force")
    assert Path("out/report.docx").read_bytes().startswith(b"PK")


@pytest.mark.office
def test_a_format_1_report_is_judged_by_its_time_and_set_aside(cli):
    shutil.copytree(ROOT / "tests" / "format1" / "series", "old")
    written = Path("old/run.json").stat().st_mtime
    os.utime(write("old/report.docx", "my thesis"), (written + 60, written + 60))
    cli("report", "old", "--jobs=1", code=2)
    os.utime("old/report.docx", (written, written))
    cli("report", "old", "--jobs=1")
    assert Path("old/earlier/report.docx").read_bytes() == b"my thesis"
