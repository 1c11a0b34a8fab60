import shutil
from pathlib import Path

import pandas as pd
import pytest
from helpers import held_out, hourly, made_up, read
from sklearn import metrics


def test_it_scores_what_predict_predicts_with_every_saved_network(cli, run, table):
    run("interval=0.8", "methods=[bp, bp-adaboost]")
    fresh = made_up(50, seed=1)
    fresh.loc[:4, "a"] = 3
    fresh.loc[5, "y"] = None
    fresh[["y", "c", "b", "a"]].to_csv("fresh.csv", index=False)
    assert "gwoboost evaluate" in cli("predict", "out", "fresh.csv").err
    assert "scored 49 rows" in cli("evaluate", "out", "fresh.csv", "--out=scored").out

    predicted = read("fresh_predicted.csv").dropna(subset="y")
    own = read("scored/predictions.csv").query("method == 'bp-adaboost'")
    assert own.predicted.tolist() == pytest.approx(predicted.predicted_y.tolist(), rel=1e-12)
    assert own.row.tolist() == (predicted.index + 2).tolist()
    scores = read("scored/metrics.csv").set_index("method")
    assert list(read("scored/metrics.csv")) == list(read("out/metrics.csv")) and "bp" in scores.index
    main = scores.loc["bp-adaboost"]
    assert main.rmse == pytest.approx(metrics.root_mean_squared_error(own.actual, own.predicted))
    assert main.r2 == pytest.approx(metrics.r2_score(own.actual, own.predicted))
    assert main.coverage == pytest.approx(own.actual.between(own.lower, own.upper).mean())
    inputs = table.drop(held_out(method="bp").row - 2)[["a", "b", "c"]]
    outside = (predicted[["a", "b", "c"]].lt(inputs.min()) | predicted[["a", "b", "c"]].gt(inputs.max())).any(axis=1)
    assert read("scored/rows.csv").outside[0] == outside.sum() >= 5
    assert Path("scored/figures/parity.png").is_file()


def test_training_rows_are_counted_and_left_out_where_the_folder_can_tell(cli, run, table):
    run("methods=[bp]")
    table[::-1].to_excel("again.xlsx", index=False)
    cli("evaluate", "out", "again.xlsx", "--out=scored")
    assert read("scored/rows.csv").loc[0, ["scored", "trained"]].tolist() == [16, 64]
    assert read("scored/metrics.csv").rmse[0] == pytest.approx(read("out/metrics.csv").rmse[1])
    shutil.copy("out/model.npz", "alone.npz")
    assert "Warning" in cli("evaluate", "alone.npz", "again.xlsx", "--out=unsure").out
    assert read("unsure/rows.csv").scored[0] == 80


def test_after_folds_every_row_of_the_table_was_trained_on(cli, run, table):
    run("methods=[bp]", "split.folds=2")
    assert "trained on" in cli("evaluate", "out", "table.csv", "--out=none", code=2).err
    assert not Path("none").exists()
    pd.concat([table, made_up(7, seed=1)]).to_csv("more.csv", index=False)
    cli("evaluate", "out", "more.csv", "--out=scored")
    assert read("scored/predictions.csv").row.tolist() == list(range(82, 89))


def test_a_series_takes_its_lags_from_rows_that_are_not_scored(cli, run):
    hourly(200).to_csv("table.csv", index=False)
    run("methods=[bp]", "data.lags=3")
    cli("evaluate", "out", "table.csv", "--out=scored")
    expected = held_out(method="bp")
    assert read("scored/predictions.csv").predicted.tolist() == pytest.approx(expected.predicted.tolist())


@pytest.mark.parametrize(("language", "words"), [("en", "true values"), ("zh", "实测值")])
def test_a_table_without_true_values_or_a_used_folder_is_refused(cli, run, table, language, words):
    run("methods=[bp]", f"report.language={language}")
    made_up(9, seed=1).drop(columns="y").to_csv("inputs.csv", index=False)
    assert words in cli("evaluate", "out", "inputs.csv", code=2).err
    before = Path("out/metrics.csv").read_bytes()
    cli("evaluate", "out", "table.csv", "--out=out", code=2)
    assert Path("out/metrics.csv").read_bytes() == before


def test_a_rounded_copy_of_a_training_row_is_left_out_but_a_mere_neighbour_is_not(cli, run):
    frame = made_up().assign(a=lambda rows: 99 * rows.a, b=lambda rows: 99 * rows.b, c=lambda rows: 99 * rows.c)
    frame.round(4).to_csv("table.csv", index=False)
    run("methods=[bp]")
    trained = frame.drop(held_out(method="bp").row - 2)
    rounded = trained.round({"a": 0, "b": 0, "c": 0})
    others = [rounded.assign(y=rounded.y + 0.01), trained.assign(a=trained.a + 0.01234)]
    pd.concat([rounded, *others]).to_csv("lab.csv", index=False)
    cli("evaluate", "out", "lab.csv", "--out=scored")
    assert read("scored/rows.csv").loc[0, ["trained", "scored"]].tolist() == [64, 128]


@pytest.mark.parametrize("rounded", [{"a": 0, "b": 0, "c": 0}, {"y": 4}], ids=["inputs", "result"])
def test_the_original_of_a_rounded_training_row_is_left_out(cli, run, rounded):
    frame = made_up().assign(a=lambda rows: 99 * rows.a, b=lambda rows: 99 * rows.b, c=lambda rows: 99 * rows.c)
    frame.round(6).round(rounded).to_csv("table.csv", index=False)
    run("methods=[bp]")
    frame.round(6).to_csv("lab.csv", index=False)
    cli("evaluate", "out", "lab.csv", "--out=scored")
    assert read("scored/rows.csv").loc[0, ["trained", "scored"]].tolist() == [64, 16]
