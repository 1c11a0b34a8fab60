import numpy as np
import pandas as pd
import pytest
from helpers import dataset, load, made_up, read, workbook
from openpyxl import load_workbook

from gwoboost import UserError

FRAME = made_up(40)
ABC = ["a", "b", "c"]


def with_first(name, values):
    return FRAME.assign(**{name: values})[[name, *FRAME]]


@pytest.mark.parametrize(
    ("name", "values", "is_feature"),
    [
        ("Plasticity index", np.arange(40) * 7 % 41, True),
        ("temperature", np.arange(20, 60), True),
        ("day", np.arange(1, 41), True),
        ("Reynolds number", 1000 + 50 * np.arange(40), True),
        ("Sample code number", 1_000_025 + np.arange(40) ** 2, False),
        ("试件编号", np.arange(40) * 7 % 41, False),
        ("Run", np.arange(1, 41), False),
        ("y_pred", FRAME.y + 0.1 * FRAME.a, False),
        ("predictor", FRAME.a**2, True),
    ],
)
def test_a_column_is_dropped_only_if_it_is_certainly_no_variable(name, values, is_feature):
    assert dataset(with_first(name, values)).features == [name] * is_feature + ABC


@pytest.mark.parametrize(
    ("frame", "targets"),
    [
        (FRAME.assign(y预测值=FRAME.y + 0.1 * FRAME.a), ["y"]),
        (FRAME.set_axis(["x1", "x2", "Y1", "Y2"], axis=1), ["Y1", "Y2"]),
        (FRAME.set_axis(["y", "x1", "x2", "x3"], axis=1), ["y"]),
        (FRAME.set_axis(["x1", "y1", "x2", "y2"], axis=1), ["y2"]),
        (FRAME.assign(a=FRAME.a[:-4]), ["a"]),
        (FRAME.assign(y=np.arange(40) * 7 % 41).rename(columns={"y": "Air quality index"}), ["Air quality index"]),
    ],
)
def test_the_target_is_found(frame, targets):
    assert dataset(frame).targets == targets


def test_a_merged_heading_names_several_targets():
    book = load_workbook(workbook(s=[["输入", None, "输出", None], list(FRAME), *FRAME.to_numpy().tolist()]))
    book.active.merge_cells("C1:D1")
    book.save("table.xlsx")
    assert load("table.xlsx").targets == ["c", "y"]


@pytest.mark.parametrize("frame", [FRAME.rename(columns={"y": "预测值"}), FRAME.assign(a=FRAME.a[:-1])])
def test_a_doubtful_target_is_a_question(frame):
    with pytest.raises(UserError, match=r"data\.target"):
        dataset(frame)
    assert dataset(frame, target=(frame.columns[-1],)).features == ABC


@pytest.mark.parametrize(
    "copy",
    [
        (FRAME.y * 145.04).round(),
        np.log10(FRAME.y).round(3),
        (FRAME.y * 1.8 + 32).round(1),
        (FRAME.y - FRAME.a).round(4),
    ],
)
def test_a_copy_of_the_target_stops_the_run_unless_it_is_listed_or_lagged(copy):
    with pytest.raises(UserError, match=r"leak.*data\.features"):
        dataset(with_first("leak", copy))
    assert dataset(with_first("leak", copy), features=("A:D",)).features == ["leak", *ABC]
    assert dataset(with_first("leak", copy), lags=1).features == ["leak", *ABC]


def test_a_close_but_noisy_feature_is_only_warned_of():
    close = FRAME.y + np.random.default_rng(0).normal(0, 0.01, 40).round(4)
    assert [note.level for note in dataset(with_first("close", close)).notes] == ["note", "warning"]


@pytest.mark.parametrize(
    ("labels", "categories"),
    [
        (["NA", "None", "zinc", "-"], {"na", "none", "zinc", "-"}),
        (["AA", "Aa", "aa", "aa"], {"AA", "Aa", "aa"}),
        (["Steel", "steel", "iron", "IRON"], {"steel", "iron"}),
        (["Total", "Partial", "Sham", "Total"], {"total", "partial", "sham"}),
    ],
)
def test_categories_survive_training_and_a_single_row_to_predict(cli, run, labels, categories):
    frame = with_first("kind", labels * 10)
    (samples,) = dataset(frame).samples
    assert (len(samples), set(samples.inputs["kind"])) == (40, categories)
    run("methods=[bp]")
    frame[1:2].to_csv("new.csv", index=False)
    cli("predict", "out", "new.csv")
    assert "note" not in read("new_predicted.csv")


def test_codes_are_not_readings_in_training_or_in_prediction(cli, run):
    frame = FRAME.assign(a=FRAME.a.mask(FRAME.index % 20 == 3, -999))
    assert dataset(frame).own_rows == [38]
    run("methods=[bp]")
    cli("predict", "out", "table.csv")
    assert read("table_predicted.csv").predicted_y.isna().sum() == 2
    assert dataset(FRAME.assign(a=np.r_[999, np.arange(39) * 23])).own_rows == [40]
    worded = frame.assign(b=["<0.01", *FRAME.b[1:]])
    assert dataset(worded, missing_values=("-999", "<0.01")).own_rows == [37]


def test_losing_a_third_of_the_rows_is_a_question():
    frame = FRAME.assign(b=FRAME.b.where(FRAME.index % 3 == 0))
    with pytest.raises(UserError, match=r"26 of 40, mostly through b.*data\.missing"):
        dataset(frame)
    assert [dataset(frame, missing=rule).own_rows for rule in ("skip", "median")] == [[14], [40]]


@pytest.mark.parametrize("levels", [2, 5, 20])
@pytest.mark.parametrize("effect", [200, 1])
def test_a_flag_or_a_level_with_a_large_effect_is_no_copy_and_no_term_of_a_sum(levels, effect):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"t": rng.uniform(1, 10, 200).round(2), "level": rng.integers(levels, size=200)})
    frame["y"] = (frame.t + effect * frame.level + rng.normal(0, 0.05, 200)).round(2)
    assert dataset(frame).features == ["t", "level"]
