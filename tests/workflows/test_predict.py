from pathlib import Path

import numpy as np
import pytest
from helpers import SMALL_FIGURES, TUNED, held_out, made_up, read, workbook, write
from openpyxl import load_workbook
from scipy.io import savemat

from gwoboost import load_model


@pytest.mark.parametrize("recipe", [(), TUNED], ids=["classic", "tuned"])
def test_predict_reproduces_the_run_from_columns_in_any_order(cli, run, table, recipe):
    run(*recipe)
    expected = held_out()
    new = table.loc[expected.row - 2, ["c", "a", "b"]].rename(columns={"a": " A "}).assign(extra="text")
    new.to_csv("new.csv", index=False)
    assert "gwo-bp-adaboost" in cli("predict", "out/model.npz", "new.csv").out
    assert read("new_predicted.csv").predicted_y.to_numpy() == pytest.approx(expected.predicted.to_numpy(), rel=1e-12)
    assert "new_predicted_2.csv" in cli("predict", "out", "new.csv").out


def test_a_bare_name_comes_from_the_newest_run(cli, run, table):
    assert "no finished run" in cli("predict", "model.npz", "table.csv", code=2).err
    run(out="runs/b")
    run("methods=[bp]", out="runs/a")
    assert f"{Path('runs/a/model.npz')} (bp)" in cli("predict", "model.npz", "table.csv").out


def test_every_row_is_kept_with_a_prediction_or_a_reason(cli, run, table):
    table.assign(kind=["p", "q"] * 40)[["a", "b", "c", "kind", "y"]].to_csv("table.csv", index=False)
    run("methods=[bp]")
    write("new.csv", "id,a,b,c,kind\n007,0,0,0,P\n2,,0,0,q\n3,0,O.1,0,q\n,,,,\n5,9,0,0,q\n6,0,0,0,r\n")
    notes = cli("predict", "out", "new.csv").err
    result = read("new_predicted.csv")
    assert result.predicted_y.notna().tolist() == [True, False, False, False, True, True]
    assert "a is missing" in result.note[1] and "C4" in result.note[2] and "unseen" in result.note[5]
    assert "1 of 3 predicted rows lie outside" in notes
    assert "\n007," in Path("new_predicted.csv").read_text(encoding="utf-8")


def test_predict_names_missing_columns_and_never_overwrites_its_input(cli, run, table):
    run("methods=[bp]")
    table.drop(columns="b").to_csv("new.csv", index=False)
    assert "no column b" in cli("predict", "out", "new.csv", code=2).err
    assert "the table itself" in cli("predict", "out", "table.csv", "-o", "table.csv", code=2).err


def test_unusable_rows_at_the_top_and_in_the_middle_are_kept(cli, run, table):
    run("methods=[bp]")
    write("new.csv", "id,a,b,c\nS1,,,\nS2,x,y,3\nS3,0,1,0\nS4,<0.1,<0.1,low\nS5,1,0,0\nS6,0,0,1\n")
    cli("predict", "out", "new.csv")
    assert read("new_predicted.csv").predicted_y.notna().tolist() == [False, False, True, False, True, True]


def test_a_name_is_never_matched_to_a_letter_or_to_another_inputs_column(cli, run, table):
    table.set_axis(["B", "t", "T", "y"], axis=1).to_csv("table.csv", index=False)
    run("methods=[bp]")
    assert "no column t" in cli("predict", "out", write("new.csv", "B,T\n0.1,0.2\n"), code=2).err
    assert "no header" in cli("predict", "out", write("new.csv", "0.3,0.2,0.1\n"), code=2).err
    cli("predict", "out", "new.csv", "--set", "data.features=[C, B, A]")
    assert read("new_predicted.csv").predicted_y[0] == pytest.approx(load_model("out").predict([[0.1, 0.2, 0.3]])[0])


def test_units_under_stand_in_columns_are_not_a_row_to_predict(cli, run, table):
    run("methods=[bp]")
    cli("predict", "out", write("new.csv", "p,q,r\n℃,MPa,h\n0.1,0.2,0.3\n"), "--set", "data.features=[p, q, r]")
    assert read("new_predicted.csv").predicted_y.tolist() == pytest.approx(load_model("out").predict([[0.1, 0.2, 0.3]]))


def test_another_matlab_variable_can_stand_in(cli, run):
    values = made_up().to_numpy()
    savemat("table.mat", {"P_train": values[:70, :3].T, "T_train": values[:70, 3], "P_test": values[70:, :3].T})
    run("data.features=P_train", "data.target=T_train", source="table.mat")
    cli("predict", "out", "table.mat", "--set", "data.features=P_test")
    expected = load_model("out").predict(values[70:, :3])
    assert read("table_predicted.csv").predicted_T_train.to_numpy() == pytest.approx(expected)


def test_a_missing_value_is_filled_with_the_training_median(run, table):
    table.loc[::7, "a"] = np.nan
    table.to_csv("table.csv", index=False)
    run("data.missing=median")
    median, model = table.drop(held_out().row - 2).a.median(), load_model("out")
    assert model.predict(table) == pytest.approx(model.predict(table.fillna(median)))


@pytest.mark.office
def test_text_that_looks_like_a_formula_stays_text(cli, run, table):
    table.insert(3, "kind", ["=2+2", "+x"] * 40)
    table.rename(columns={"y": "=1+1", "a": "@a"}).to_csv("table.csv", index=False)
    run("methods=[bp, bp-adaboost]", *SMALL_FIGURES, seeds=2)
    cli("predict", "out", "table.csv", "-o", "out/p.xlsx")
    cli("predict", "out", "table.csv", "-o", "out/p.csv")
    cli("export", "out", "-o", "out/e.xlsx")
    for path in Path("out").glob("*.xlsx"):
        cells = [cell for sheet in load_workbook(path) for row in sheet.rows for cell in row]
        assert any(cell.value == "=1+1" for cell in cells) and all(cell.data_type != "f" for cell in cells)
    for path in Path("out").glob("*.csv"):
        frame = read(path)
        assert not [c for c in [*frame.columns, *frame.to_numpy().ravel()] if isinstance(c, str) and c[0] in "=+@"]


def test_a_workbook_with_a_title_is_predicted_like_a_clean_one(cli, run, table):
    run("methods=[bp]")
    workbook("new.xlsx", Sheet1=[["New samples"], [], ["a", "b", "c"], [0.1, "0.2", 0.3]])
    cli("predict", "out", "new.xlsx")
    header, row = load_workbook("new_predicted.xlsx").active.values
    assert (header[-1], row[-1]) == ("predicted_y", pytest.approx(load_model("out").predict([[0.1, 0.2, 0.3]])[0]))


@pytest.mark.parametrize("folder", ["final", "deep/er/final"])
def test_the_newest_run_may_have_gone_to_out(cli, run, table, folder):
    run("methods=[gwo-bp]", out="runs/older")
    run("methods=[bp]", out=folder)
    assert f"{Path(folder, 'model.npz')} (bp)" in cli("predict", "model.npz", "table.csv").out
    assert str(Path(folder)) in cli("compare", "--seeds=2", "--jobs=1").err


def test_a_model_remembers_its_decimal_mark_unless_the_file_shows_another(cli, run):
    rows = "".join(f"{area:,};{area * 0.3:.0f}\n".replace(",", ".") for area in range(400, 3000, 70))
    run("data.decimal=,", "data.features=[area]", "methods=[bp]", source=write("table.csv", "area;price\n" + rows))
    for text in ("area;id\n2.269;a\n", "area;id\n2269.00;a\n2.5;b\n"):
        cli("predict", "out", write("new.csv", text), "-o", "p.csv")
        assert read("p.csv").predicted_price[0] == pytest.approx(680, rel=0.05)


def test_a_model_remembers_that_samples_were_in_columns(cli, run, table):
    table.T.to_csv("turned.csv", header=False)
    run("data.transpose=true", "methods=[bp]", source="turned.csv")
    for name in ("turned.csv", "table.csv"):
        cli("predict", "out", name, "-o", "p.csv")
        assert read("p.csv").predicted_y.to_numpy() == pytest.approx(load_model("out").predict(table))


def test_a_headerless_table_with_another_leading_column_is_refused(cli, run, table):
    table.to_csv("table.csv", index=False, header=False)
    run("methods=[bp]")
    table[["a", "b", "c"]].to_csv("fits.csv", index=False, header=False)
    cli("predict", "out", "fits.csv")
    for columns in (["a", "b", "c", "y"], ["a", "b", "c"]):
        table[columns].to_csv("shifted.csv", header=False)
        assert "data.features" in cli("predict", "out", "shifted.csv", code=2).err


def test_predicting_no_row_is_an_error_that_says_why(cli, run, table):
    run("data.lags=3", "methods=[bp]")
    assert "Include the history" in cli("predict", "out", write("new.csv", "a,b,c,y\n1,1,1,\n0,0,0,\n"), code=2).err
    assert not Path("new_predicted.csv").exists()


def test_only_a_row_that_gets_a_prediction_is_said_to_be_filled(cli, run, table):
    run("data.missing=median", "methods=[bp]")
    Path("new.csv").write_text(
        "id,a,b,c\nP,0.1,0.2,0.3\nQ,,0.2,0.3\nR,,oops,0.3\nS,,,\nT,0.5,0.5,0.5\n", encoding="utf-8"
    )
    cli("predict", "out", "new.csv")
    rows = read("new_predicted.csv")
    assert rows.predicted_y.notna().tolist() == [True, True, False, False, True]
    assert rows.note.fillna("").str.contains("filled").tolist() == [False, True, False, False, False]
    assert rows.note[3] == "every input is missing"
