import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from helpers import ROOT, TUNED, held_out, made_up, read, workbook, write
from openpyxl import load_workbook
from scipy.io import loadmat, savemat

from gwoboost import UserError, load_model

STORED = ROOT / "tests" / "format1"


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
    table.assign(kind=["p", "q"] * 40).to_csv("table.csv", index=False)
    run()
    write("new.csv", "id,a,b,c,kind\n007,0,0,0,P\n2,,0,0,q\n3,0,O.1,0,q\n,,,,\n5,9,0,0,q\n6,0,0,0,r\n")
    notes = cli("predict", "out", "new.csv").err
    result = read("new_predicted.csv")
    assert result.predicted_y.notna().tolist() == [True, False, False, False, True, True]
    assert "a is missing" in result.note[1] and "C4" in result.note[2] and "unseen" in result.note[5]
    assert "1 of 3 predicted rows lie outside" in notes
    assert "\n007," in Path("new_predicted.csv").read_text(encoding="utf-8")


def test_predict_names_missing_columns_and_never_overwrites_its_input(cli, run, table):
    run()
    table.drop(columns="b").to_csv("new.csv", index=False)
    assert "no column b" in cli("predict", "out", "new.csv", code=2).err
    assert "the table itself" in cli("predict", "out", "table.csv", "-o", "table.csv", code=2).err


def test_unusable_rows_at_the_top_and_in_the_middle_are_kept(cli, run, table):
    run()
    write("new.csv", "id,a,b,c\nS1,,,\nS2,x,y,3\nS3,0,1,0\nS4,<0.1,<0.1,low\nS5,1,0,0\nS6,0,0,1\n")
    cli("predict", "out", "new.csv")
    assert read("new_predicted.csv").predicted_y.notna().tolist() == [False, False, True, False, True, True]


def test_a_name_is_never_matched_to_a_letter_or_to_another_inputs_column(cli, run, table):
    table.set_axis(["B", "t", "T", "y"], axis=1).to_csv("table.csv", index=False)
    run()
    assert "no column t" in cli("predict", "out", write("new.csv", "B,T\n0.1,0.2\n"), code=2).err
    assert "no header" in cli("predict", "out", write("new.csv", "0.3,0.2,0.1\n"), code=2).err
    cli("predict", "out", "new.csv", "--set", "data.features=[C, B, A]")
    assert read("new_predicted.csv").predicted_y[0] == pytest.approx(load_model("out").predict([[0.1, 0.2, 0.3]])[0])


def test_units_under_stand_in_columns_are_not_a_row_to_predict(cli, run, table):
    run()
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


def test_text_that_looks_like_a_formula_stays_text(cli, run, table):
    table.rename(columns={"y": "=1+1", "a": "@a"}).assign(kind=["=2+2", "+x"] * 40).to_csv("table.csv", index=False)
    run("methods=[bp, bp-adaboost]", "report.figures=true", seeds=2)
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
    run()
    workbook("new.xlsx", Sheet1=[["New samples"], [], ["a", "b", "c"], [0.1, "0.2", 0.3]])
    cli("predict", "out", "new.xlsx")
    header, row = load_workbook("new_predicted.xlsx").active.values
    assert (header[-1], row[-1]) == ("predicted_y", pytest.approx(load_model("out").predict([[0.1, 0.2, 0.3]])[0]))


def test_damaged_foreign_and_newer_models_get_a_message(run, table):
    run()
    whole = Path("out/model.npz").read_bytes()
    np.savez("foreign.npz", weights=np.ones(3))
    np.save("array.npy", np.ones(3))
    np.savez("newer.npz", format=2)
    for length in (0, 3, len(whole) // 2, len(whole) - 9):
        Path("cut.npz").write_bytes(whole[:length])
        for name in ("cut.npz", "foreign.npz", "array.npy", "table.csv", "out/trials/seed-0.npz"):
            with pytest.raises(UserError, match="damaged, or is not a gwoboost model"):
                load_model(name)
    with pytest.raises(UserError, match="Upgrade"):
        load_model("newer.npz")


def test_a_format_1_run_folder_still_opens(cli):
    shutil.copytree(STORED, "stored")
    expected = read("stored/expected.csv")
    for name in ("classic", "tuned"):
        assert load_model(f"stored/{name}").predict(expected) == pytest.approx(expected[name], rel=1e-9, nan_ok=True)
        metrics = read(f"stored/{name}/metrics.csv")
        Path(f"stored/{name}/metrics.csv").unlink()
        cli("report", f"stored/{name}", "--jobs=1")
        assert read(f"stored/{name}/metrics.csv").rmse.to_numpy() == pytest.approx(metrics.rmse.to_numpy())
    with np.load("stored/classic/alpha_wolf.npz", allow_pickle=False) as archive:
        assert json.loads(archive["content"].item())["method"] == "gwo-bp" and archive["position"].ndim == 1


def test_a_wide_model_fits_within_excels_columns(cli, run):
    np.savetxt("table.csv", np.random.default_rng(0).normal(size=(12, 301)), delimiter=",")
    run("methods=gwo-bp", "bp.hidden=60", "data.header=false")
    cli("export", "out/alpha_wolf.npz", "-o", "wide.xlsx")
    wolf = exported("wide.xlsx")["alpha_wolf"]
    position = np.c_[wolf["position"], wolf["position (continued)"]][0]
    assert position == pytest.approx(load_model("out/alpha_wolf.npz").targets[0].alpha.position)


def exported(path):
    """{group: {name: 2-D array}}, whichever the file type."""
    if path.endswith(".mat"):
        groups = {name: value[0, 0] for name, value in loadmat(path).items() if not name.startswith("__")}
        return {group: {name: values[name] for name in values.dtype.names} for group, values in groups.items()}
    groups = {}
    for sheet in load_workbook(path, read_only=True):
        for name, *cells in list(sheet.values)[1:]:
            groups.setdefault(sheet.title, {}).setdefault(name, []).append([c for c in cells if c is not None])
    return {group: {name: np.array(rows) for name, rows in values.items()} for group, values in groups.items()}


def member_by_formula(matrices, x):
    v = {name: matrix.ravel() for name, matrix in matrices.items()}
    h = u = 2 * (x[v["columns"] - 1] - v["x_low"]) / (v["x_high"] - v["x_low"]) - 1
    if "rank" in v:
        h = u + v["rank"] * (np.array(list(map(np.interp, u, matrices["knots"], matrices["levels"]))) - u)
    h = (h - v.get("x_centre", 0)) / v.get("x_spread", 1)
    if "ramp_low" in v:
        h = np.r_[h, ((u[v["ramp_columns"] - 1] - v["ramp_low"]) / (v["ramp_high"] - v["ramp_low"])).clip(0, 1) - 0.5]
    layers = sum(name[0] == "W" for name in v)
    for k in range(1, layers + 1):
        h = matrices[f"W{k}"] @ h + v[f"b{k}"]
        h = h if k == layers else np.tanh(h) if v["activation"][0] == "tanh" else h.clip(0)
    f = (v["y_centre"] + v["y_spread"] * h)[0] + v.get("bypass", 0 * x) @ x
    return np.exp(min(f, v["log_ceiling"][0])) if "log_ceiling" in v else f


@pytest.mark.parametrize("path", ["model.xlsx", "model.mat"])
@pytest.mark.parametrize("sets", [("bp.hidden=[4, 3]",), (*TUNED, "bp.hidden=6", "bp.log_target=true")])
def test_the_exported_numbers_alone_give_the_predictions(cli, run, table, path, sets):
    run(*sets)
    cli("export", "out", "-o", path)
    groups, new = exported(path), 1.2 * made_up(9, seed=5).to_numpy()[:, :3]
    votes = groups["model"]["votes"].ravel()
    for x, expected in zip(new, load_model("out").predict(new)):
        f = np.array([member_by_formula(groups[f"member{k + 1}"], x) for k in range(len(votes))])
        median = min(value for value in f if votes[f <= value].sum() >= votes.sum() / 2)
        found = median if groups["model"]["combine"].ravel()[0] == "median" else votes @ f / votes.sum()
        assert found == pytest.approx(expected, abs=1e-9)
