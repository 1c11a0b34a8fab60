from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import held_out, hourly, made_up, read, same_tables, same_weights
from scipy import stats

from gwoboost import load_model


def test_folds_test_every_row_once_pool_their_predictions_and_use_the_corrected_test(run, table):
    run("split.folds=4", "methods=[bp, linear]", seeds=2)
    rows = read("out/predictions.csv").query("part == 'test'").eval("square = (predicted - actual) ** 2")
    assert all(sorted(found) == list(range(2, 82)) for _, found in rows.groupby(["method", "seed"]).row)
    pooled = rows.groupby(["method", "seed"]).square.mean() ** 0.5
    reported = read("out/metrics.csv").query("part == 'test'").set_index(["method", "seed"]).rmse
    assert reported.to_dict() == pytest.approx(pooled.to_dict())
    by_fold = rows.pivot_table(index=["seed", "fold"], columns="method", values="square") ** 0.5
    pairs = by_fold.bp - by_fold.linear
    t = pairs.mean() / np.sqrt((1 / 8 + 1 / 3) * pairs.var())
    assert read("out/tests.csv").p[0] == pytest.approx(2 * stats.t.sf(abs(t), 7))


def test_a_folds_predictions_ignore_its_own_targets(run, table):
    run("split.folds=3", "methods=[gwo-bp-adaboost, ridge]")
    before = read("out/predictions.csv").query("part == 'test' and fold == 2")
    table.loc[before.row.unique() - 2, "y"] += 3
    table.to_csv("table.csv", index=False)
    run("split.folds=3", "methods=[gwo-bp-adaboost, ridge]", out="changed")
    assert read("changed/predictions.csv").query("part == 'test' and fold == 2").predicted.equals(before.predicted)


def test_folds_keep_groups_and_twins_whole(run):
    frame = pd.concat([made_up(30)] * 2, ignore_index=True)
    frame.assign(y=frame.y + np.arange(60) / 1000).to_csv("table.csv", index=False)
    run("split.folds=loo", "methods=[linear]")
    folds = held_out(method="linear").sort_values("row").fold.to_numpy()
    assert len(set(folds)) == 30 and (folds[:30] == folds[30:]).all()


def test_folds_of_a_series_go_forward(run):
    hourly().to_csv("table.csv", index=False)
    run("split.folds=3", "data.lags=2", "methods=[linear]")
    for _, rows in read("out/predictions.csv").groupby("fold"):
        assert rows.query("part == 'train'").row.max() < rows.query("part == 'test'").row.min()


def test_folds_resume_and_do_not_depend_on_the_workers(cli, run, table):
    run("split.folds=2", seeds=2)
    run("split.folds=2", seeds=2, jobs=2, out="again")
    assert same_tables("out", "again")
    sorted(Path("again/trials").iterdir())[2].unlink()
    Path("again/final.npz").unlink()
    cli("resume", "again", "--jobs=1")
    assert same_tables("out", "again") and same_weights(load_model("out/final.npz"), load_model("again/final.npz"))


def test_refit_sees_every_row_changes_no_score_and_says_what_its_intervals_rest_on(cli, run, table):
    run("methods=[gwo-bp]", "interval=0.8", seeds=2)
    run("methods=[gwo-bp]", "interval=0.8", "refit=true", seeds=2, out="refit")
    assert same_tables("out", "refit")
    inputs = load_model("refit/final.npz").targets[0].schema.inputs
    assert [(item.low, item.high) for item in inputs] == [(table[name].min(), table[name].max()) for name in "abc"]
    printed = cli("predict", "refit", "table.csv")
    assert "final.npz" in printed.out and "coverage is not guaranteed" in printed.err


def test_a_small_table_is_steered_to_folds(cli, run):
    made_up(42).to_csv("table.csv", index=False)
    assert "split.folds" in run("methods=[linear]").err
    cli("init", "table.csv")
    assert "folds: 5" in Path("table.yaml").read_text(encoding="utf-8")


def test_main_chooses_the_model_and_the_family_of_tests(run, table):
    run("main=bp", seeds=2)
    tests = read("out/tests.csv").dropna(subset="p_holm")
    assert load_model("out/model.npz").method == "bp" and ((tests.a == "bp") | (tests.b == "bp")).all()
