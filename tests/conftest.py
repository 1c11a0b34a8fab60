import sys
from contextlib import nullcontext
from dataclasses import dataclass

import pytest
from helpers import QUICK, made_up
from hypothesis import HealthCheck, settings

from gwoboost.cli import main
from gwoboost.runtime.pools import local_pool, one_thread

settings.register_profile(
    "quick", max_examples=40, deadline=None, derandomize=True, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


@dataclass
class Outcome:
    code: int
    out: str
    err: str


@pytest.fixture(autouse=True, scope="session")
def _own_settings(tmp_path_factory):
    with one_thread(), pytest.MonkeyPatch.context() as patch:
        patch.setenv("GWOBOOST_STATE", str(tmp_path_factory.mktemp("state")))
        patch.setenv("GWOBOOST_LANG", "en")
        patch.setenv("LOKY_MAX_CPU_COUNT", "1")  # workers take seconds to start, so a test of them gives --jobs
        patch.setattr("os.fsync", lambda _: None)
        yield


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def _office_files_only_if_marked(request, monkeypatch):
    """They take a third of a small run, and the web page and CSV files have the same content."""
    if not request.node.get_closest_marker("office"):
        monkeypatch.setattr("gwoboost.report.writers.tasks.word", lambda *_: None)
        monkeypatch.setattr("gwoboost.report.publish.write_workbook", lambda *_: None)


@pytest.fixture
def cli(capsys, monkeypatch):
    """Runs a command in this process, and checks its exit status."""

    def call(*arguments, code=0):
        monkeypatch.setattr(sys, "argv", ["gwoboost", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        outcome = Outcome(stop.value.code, *capsys.readouterr())
        assert outcome.code == code, outcome.err
        return outcome

    return call


@pytest.fixture(scope="session")
def _two_workers():
    with local_pool(2) as pool:
        yield pool


@pytest.fixture
def run(cli, request):
    """A small run of table.csv, without figures, into the folder `out`."""

    def call(*sets, source="table.csv", out="out", seeds=1, jobs=1, code=0):
        options = [f"--set={item}" for item in (*QUICK, *sets)]
        with pytest.MonkeyPatch.context() as patch:
            if jobs == 2:  # tests share these workers, which keep the folder that they started in
                pool = request.getfixturevalue("_two_workers")
                patch.setattr("gwoboost.cli.commands.local_pool", lambda _: nullcontext(pool))
            return cli("compare", source, "--seeds", seeds, "--jobs", jobs, "--out", out, *options, code=code)

    return call


@pytest.fixture
def table():
    frame = made_up()
    frame.to_csv("table.csv", index=False)
    return frame
