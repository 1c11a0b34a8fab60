import errno
import json
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil
import pytest
from helpers import COMPARE, SEEDS, SLOWER, record, same_tables, wait_for, write

from gwoboost import UserError
from gwoboost.experiment.folder.create import claim_folder


def alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


@pytest.mark.parametrize("how", ["kill", "ctrl-c"])
def test_an_interrupted_run_leaves_no_worker_and_resumes_to_the_same_tables(cli, run, table, how):
    if how == "ctrl-c" and sys.platform == "win32":
        pytest.skip("Windows cannot send Ctrl-C to one process")
    heeded = {} if how == "kill" else {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    process = psutil.Popen([*COMPARE, "--jobs=2", "--out=cut"], stderr=subprocess.PIPE, **heeded)
    wait_for(Path("cut/trials/seed-0.npz").exists)
    workers = process.children(recursive=True)
    process.kill() if how == "kill" else process.send_signal(signal.SIGINT)
    errors = process.communicate()[1].decode(errors="replace")
    wait_for(lambda: not any(map(alive, workers)))
    assert workers and record("cut")["status"] == "unfinished"
    if how == "ctrl-c":
        assert process.returncode == 130 and "gwoboost resume" in errors and "Traceback" not in errors
    cli("resume", "cut", "--jobs=1")
    run(SLOWER, seeds=SEEDS)
    assert same_tables("cut", "out")


def test_resume_refuses_changed_data_or_settings(cli, run, table):
    run("methods=[bp]", seeds=2)
    Path("out/trials/seed-1.npz").unlink()
    table[1:].to_csv("table.csv", index=False)
    assert "has changed" in cli("resume", "out", "--jobs=1", code=2).err
    write("out/config.yaml", Path("out/config.yaml").read_text(encoding="utf-8").replace("seed: 0", "seed: 5"))
    assert "has been edited" in cli("resume", "out", "--jobs=1", code=2).err


def test_folders_are_never_shared_or_overwritten(run, table):
    assert len({claim_folder(None, "same") for _ in range(3)}) == 3
    Path("out").mkdir()
    write("out/thesis.docx", "mine")
    assert "already holds files" in run(code=2).err
    assert [path.name for path in Path("out").iterdir()] == ["thesis.docx"]
    assert "Cannot create" in run(out="table.csv/under", code=2).err


@pytest.mark.parametrize(("name", "number"), [("results.xlsx", errno.EACCES), ("seed-1.npz", errno.ENOSPC)])
@pytest.mark.office
def test_a_locked_workbook_or_full_disk_costs_no_finished_seed(cli, run, table, monkeypatch, name, number):
    replace = Path.replace

    def failing(path, target):
        if target.name == name:
            raise OSError(number, "refused")
        return replace(path, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", failing)
        message = run("methods=[bp]", seeds=2, out="cut", code=2).err
    assert name in message and "gwoboost resume cut" in message
    assert Path("cut/trials/seed-0.npz").exists() and not list(Path("cut").rglob("*.part*"))
    cli("resume", "cut", "--jobs=1")
    run("methods=[bp]", seeds=2)
    assert same_tables("cut", "out")


def test_only_one_of_two_runs_gets_a_folder():
    claim_folder(Path("out"), "first")  # and has written nothing yet
    with pytest.raises(UserError, match="already holds"):
        claim_folder(Path("out"), "second")


def test_a_damaged_trial_is_trained_again(cli, run, table):
    run("methods=[bp]", seeds=2)
    before, file = Path("out/metrics.csv").read_bytes(), Path("out/trials/seed-1.npz")
    file.write_bytes(file.read_bytes()[:500])
    assert "gwoboost resume" in cli("report", "out", "--jobs=1", code=2).err
    assert "made again" in cli("resume", "out", "--jobs=1").err
    assert Path("out/metrics.csv").read_bytes() == before


def test_a_record_that_lacks_any_key_is_read_or_named(cli, run, table):
    run("methods=[bp]")
    whole = record()
    for key in ("format", "started", "set_keys", "settings_sha256", "seeds", "tables", "split", "messages"):
        write("out/run.json", json.dumps({name: value for name, value in whole.items() if name != key}))
        assert f"({key} is missing" in cli("resume", "out", "--jobs=1", code=2).err


def test_an_added_test_table_counts_as_an_edit(cli, run, table):
    run("methods=[bp]")
    text = Path("out/config.yaml").read_text(encoding="utf-8")
    write("out/config.yaml", text.replace("test_path: null", "test_path: ../table.csv"))
    assert "has been edited" in cli("resume", "out", "--jobs=1", code=2).err


@pytest.mark.parametrize("name", ["final.npz", "model.npz", "models/bp.npz", "data.npz"])
def test_any_damaged_archive_is_made_again(cli, run, table, name):
    run("refit=true", "methods=[bp]")
    file = Path("out", name)
    with np.load(file) as archive:
        before = archive["array0"]
    file.write_bytes(file.read_bytes()[:500])
    assert "made again" in cli("resume", "out", "--jobs=1").err
    with np.load(file) as archive:
        assert np.array_equal(archive["array0"], before)
