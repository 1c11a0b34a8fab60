import socket
import subprocess
import sys
from pathlib import Path

from helpers import COMPARE, SEEDS, SLOWER, same_tables, wait_for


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
            sweep = [
                "sweep",
                "table.csv",
                "bp.hidden=2,3",
                "--folds=2",
                "--set=methods=bp",
                "--set=report.figures=false",
            ]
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
    monkeypatch.setattr("gwoboost.runtime.cluster.CONNECT_SECONDS", 0.3)
    with socket.socket() as ours:  # bound, so that nothing else is there, but not listening
        ours.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        assert "No Dask scheduler" in cli("compare", "table.csv", "--scheduler", address, code=2).err


def test_an_idle_scheduler_is_announced_and_a_dead_one_gets_a_message(table):
    from distributed import LocalCluster

    with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None) as cluster, Path("log").open("wb") as log:
        process = subprocess.Popen([*COMPARE, "--scheduler", cluster.scheduler_address], stderr=log)
        wait_for(lambda: b"no workers" in Path("log").read_bytes() or process.poll() is not None)
    assert process.wait(120) == 2
    assert b"stopped answering" in Path("log").read_bytes() and b"Traceback" not in Path("log").read_bytes()
