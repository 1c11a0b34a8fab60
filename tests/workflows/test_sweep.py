from pathlib import Path

from helpers import SMALL, held_out, read

from gwoboost import load_model
from gwoboost.experiment.sweep import read_grid


def test_sweep_picks_from_training_rows_alone(cli, run, table):
    arguments = ["sweep", "table.csv", "bp.hidden=1,6", "boost.learners=1,3", "--folds=2", *SMALL]
    cli(*arguments, "--out=first")
    cli("run", "first/best.yaml", "--jobs=1", "--out=out")
    assert load_model("out").targets[0].ensemble.members[0].network.hidden == (6,)
    table.loc[held_out().row - 2] *= 9
    table.to_csv("table.csv", index=False)
    cli(*arguments, "--out=second")
    assert read("first/sweep.csv").equals(read("second/sweep.csv")) and len(read("first/sweep.csv")) == 4
    assert "made on another table" in cli("run", "first/best.yaml", code=2).err
    cli("compare", "second/best.yaml", "--seeds=3", "--jobs=1", "--out=seeds")
    assert set(held_out("seeds").row) == set(held_out().row)  # no seed tests on a row that the sweep saw
    assert set(read("seeds/tests.csv").test) == {"paired-t"}
    assert Path("first/sweep.png").read_bytes().startswith(b"\x89PNG")


def test_a_sweep_of_a_saved_config_still_pins_its_split(cli, run, table):
    run("methods=[bp]", "seed=4")
    cli("sweep", "out/config.yaml", "bp.hidden=2,3", "--folds=2", "--jobs=1", "--out=swept")
    cli("compare", "swept/best.yaml", "--seeds=3", "--jobs=1", "--out=seeds")
    assert set(held_out("seeds", "bp").row) == set(held_out(method="bp").row)


def test_a_range_stands_for_its_whole_numbers():
    assert [point["boost.learners"] for point in read_grid(["boost.learners=4:6,10:5:20"])] == [4, 5, 6, 10, 15, 20]
