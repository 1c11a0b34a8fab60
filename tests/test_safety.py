"""Nothing is lost when a run is interrupted, a disk fills up or a worker dies."""

import errno
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from helpers import GWOBOOST, QUICK, record, write

from gwoboost.experiment.folder import claim_folder

SEEDS = 12
SLOWER = "search.iterations=12"
COMPARE = [*GWOBOOST, "compare", "table.csv", f"--seeds={SEEDS}", *(f"--set={item}" for item in (*QUICK, SLOWER))]


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def same_tables(first, second):
    names = ("metrics.csv", "predictions.csv", "summary.csv", "tests.csv")
    return all(Path(first, name).read_bytes() == Path(second, name).read_bytes() for name in names)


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
    run(seeds=2)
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
def test_a_locked_workbook_or_full_disk_costs_no_finished_seed(cli, run, table, monkeypatch, name, number):
    replace = Path.replace

    def failing(path, target):
        if target.name == name:
            raise OSError(number, "refused")
        return replace(path, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", failing)
        message = run(seeds=2, out="cut", code=2).err
    assert name in message and "gwoboost resume cut" in message
    assert Path("cut/trials/seed-0.npz").exists() and not list(Path("cut").rglob("*.part*"))
    cli("resume", "cut", "--jobs=1")
    run(seeds=2)
    assert same_tables("cut", "out")


def test_a_cluster_gives_the_local_results_even_if_a_worker_is_killed(cli, run, table):
    from distributed import Client, LocalCluster

    Path("elsewhere").mkdir()  # the workers cannot see the table
    with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None) as cluster, Client(cluster) as client:
        address = cluster.scheduler_address
        worker = [sys.executable, "-m", "dask", "worker", address, "--host=127.0.0.1", "--nthreads=1"]
        workers = [subprocess.Popen([*worker, "--no-nanny", "--no-dashboard"], cwd="elsewhere") for _ in range(2)]
        try:
            client.wait_for_workers(2, timeout=120)
            process = subprocess.Popen([*COMPARE, "--scheduler", address, "--out=far"])
            wait_for(lambda: any(Path("far").glob("trials/seed-*")) or process.poll() is not None)
            workers[0].kill()
            assert process.wait(120) == 0
            sweep = ["sweep", "table.csv", "bp.hidden=2,3", "--set=methods=bp"]
            cli(*sweep, "--scheduler", address, "--out=far-sweep")
        finally:
            for process in workers:
                process.kill()
                process.wait()
    run(SLOWER, seeds=SEEDS)
    cli(*sweep, "--jobs=1", "--out=sweep")
    assert same_tables("far", "out")
    assert Path("far-sweep/sweep.csv").read_bytes() == Path("sweep/sweep.csv").read_bytes()


def test_an_unreachable_scheduler_gets_a_message(cli, table, monkeypatch):
    monkeypatch.setattr("gwoboost.runtime.pools.CONNECT_SECONDS", 0.3)
    with socket.socket() as ours:  # bound, so that nothing else is there, but not listening
        ours.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        assert "No Dask scheduler" in cli("compare", "table.csv", "--scheduler", address, code=2).err
