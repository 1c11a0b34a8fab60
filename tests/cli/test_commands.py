import os
import re
import subprocess
import sys

import pandas as pd
import pytest
from helpers import GWOBOOST, SMALL, made_up

from gwoboost.cli.commands import TRAINING_MODULES, app


@pytest.mark.parametrize("command", [command.callback.__name__ for command in app.registered_commands])
def test_help_shows_an_example(cli, command):
    assert re.search(f"(Example: |示例：)gwoboost {command}", cli(command, "--help").out)


@pytest.mark.parametrize("flag", ["--help", "--version"])
def test_help_and_version_load_no_heavy_library(flag):
    done = subprocess.run([sys.executable, "-X", "importtime", *GWOBOOST[1:], flag], capture_output=True, check=True)
    assert b"gwoboost" in done.stdout
    assert not re.search(rb"\| +(pandas|scipy|numpy)\r?$", done.stderr, re.M)


def test_workers_that_train_and_explain_load_no_heavy_library():
    modules = ", ".join([*TRAINING_MODULES, "gwoboost.model.predictor", "gwoboost.model.network_mixing"])
    code = f"import sys, {modules}; print(sorted({{'pandas', 'pydantic'}} & sys.modules.keys()))"
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b"[]"


@pytest.mark.parametrize("encoding", ["gbk", "cp1252"])
def test_a_legacy_console_does_not_crash(encoding):
    pd.DataFrame(made_up().to_numpy(), columns=["温度", "µ", "c", "强度²"]).to_csv("table.csv", index=False)
    environment = os.environ | {"PYTHONIOENCODING": encoding}
    done = subprocess.run(
        [*GWOBOOST, "run", "table.csv", *SMALL, "--set=methods=[bp]"], capture_output=True, env=environment
    )
    assert done.returncode == 0 and b"R?" not in done.stdout
    assert ("强度2" if encoding == "gbk" else "R²") in done.stdout.decode(encoding)


def test_help_is_in_the_systems_language():
    environment = os.environ | {"GWOBOOST_LANG": "zh", "PYTHONIOENCODING": "utf-8"}
    done = subprocess.run([*GWOBOOST, "optimise", "--help"], capture_output=True, env=environment, check=True)
    assert "线性约束" in done.stdout.decode()


@pytest.mark.parametrize("command", ["run", "predict", "resume", "optimise"])
def test_a_missing_argument_is_named(cli, command):
    assert "Missing argument" in cli(command, code=2).err
