import json
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from helpers import load, made_up, workbook, write
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook
from scipy.io import savemat

from gwoboost import UserError

NAMES = ["温度", "压力", "时长", "强度"]


VALUES = made_up(24).to_numpy()


ROWS = VALUES.tolist()


def numbers(path, **settings):
    (samples,) = load(path, **settings).samples
    return np.column_stack([*samples.inputs.values(), samples.y])


def lines(rows, mark=",", end="\n"):
    return "".join(mark.join(map(str, row)) + end for row in rows)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
@pytest.mark.parametrize(
    ("mark", "decimal", "end"),
    [(",", ".", "\n"), (", ", ".", "\r"), (";", ",", "\r\n"), ("\t", ",", "\t\r\n"), ("   ", ".", "\n\n")],
)
@pytest.mark.parametrize("count", [24, 160])
def test_text_files_in_every_dialect(encoding, mark, decimal, end, count):
    values = made_up(count).to_numpy()
    path = write("table.txt", lines([NAMES, *values.tolist()], mark, end).replace(".", decimal), encoding)
    assert numbers(path) == pytest.approx(values, rel=1e-14)
    assert load(path).features == NAMES[:3]


LAYOUTS = {
    "no header": ROWS,
    "title and footnote": [["表1 试验数据"], [], NAMES, *ROWS, [], ["注：2024 年测得"]],
    "units row": [NAMES, ["℃", "MPa", "h", "kN"], *ROWS],
    "offset": [[], [], *([None, None, *row] for row in [NAMES, *ROWS])],
    "running id": [["序号", *NAMES, "备注"], *([i, *row] for i, row in enumerate(ROWS, 1))],
    "labelled mean": [["样本", *NAMES], *([f"S{i}", *row] for i, row in enumerate(ROWS)), ["平均", *VALUES.mean(0)]],
    "several statistics": [
        ["样本", *NAMES],
        *([f"S{i}", *row] for i, row in enumerate(ROWS)),
        ["平均值", *VALUES.mean(0).round(2)],
        ["变异系数", 1, 2, 3, 4],
    ],
    "totals anywhere": [["地区", *NAMES], ["合 计", 9, 9, 9, 9], *([f"S{i}", *row] for i, row in enumerate(ROWS))],
    "bare extremes": [NAMES, *ROWS, [], VALUES.max(0).tolist(), VALUES.min(0).tolist()],
    "id typed twice": [["序号", *NAMES], *([max(i, 2), *row] for i, row in enumerate(ROWS, 1))],
    "bare total": [NAMES, *ROWS, VALUES.sum(0).tolist()],
    "note beside": [NAMES, [*ROWS[0], None, "max", 3.5], *ROWS[1:]],
    "scratch below": [NAMES, *ROWS, [], [], [None, 0.52]],
    "repeated header": [NAMES, *ROWS[:12], NAMES, *ROWS[12:]],
    "numbers as text": [NAMES, *([f" {value}\xa0" for value in row] for row in ROWS)],
    "rows to predict": [NAMES, *ROWS, [0.1, 0.2, 0.3], [0.3, 0.2, 0.1]],
    "error cells": [NAMES, [0.1, "#DIV/0!", 0.3, 4], *ROWS, ["N/A", 0.2, 0.3, 4]],
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("kind", ["xlsx", "csv"])
def test_a_messy_layout_reads_like_the_clean_table(layout, kind):
    rows = LAYOUTS[layout]
    text = lines([["" if cell is None else cell for cell in row] for row in rows])
    path = workbook(Sheet1=rows) if kind == "xlsx" else write("table.csv", text)
    assert numbers(path) == pytest.approx(VALUES)


def test_a_labelled_total_closing_a_long_table_is_skipped():
    rows = [[f"S{i}", *row] for i, row in enumerate(ROWS * 500)]
    assert load(write("table.csv", lines([["样本", *NAMES], *rows, ["合计", 9, 9, 9, 9]]))).own_rows == [len(rows)]


def test_what_is_skipped_is_reported_with_its_address(cli):
    rows = [[i, *row] for i, row in enumerate(ROWS, 1)]
    rows[4][2] = None
    workbook(Sheet1=[["Title"], ["No.", *NAMES], *rows])
    found = json.loads(cli("check", "table.xlsx", "--json").out)
    assert (found["rows"], found["features"], found["targets"]) == (23, NAMES[:3], NAMES[3:])
    for fact in ("A1 ('Title')", "A3:A26", "C7", "last numeric column"):
        assert fact in " ".join(found["notes"])
    assert "running ID" in cli("check", "table.xlsx").out


@pytest.mark.parametrize(
    ("sheets", "remedy", "settings"),
    [
        ({"one": [NAMES, *ROWS[:12]], "two": [NAMES, *ROWS]}, "data.sheet", {"sheet": "TWO"}),
        ({"s": [[name, *column] for name, column in zip(NAMES, VALUES.T)]}, "data.transpose", {"transpose": True}),
        ({"s": [[*row, None, *row] for row in [NAMES, *ROWS]]}, "data.cells", {"cells": "A1:D25"}),
        ({"s": [NAMES, *ROWS, [], list("wxyz"), *ROWS]}, "data.cells", {"cells": "A1:D25"}),
        ({"s": [[400, 410, 420, 430], *ROWS]}, "data.header", {"header": True}),
    ],
)
def test_an_ambiguous_layout_names_the_key_that_settles_it(sheets, remedy, settings):
    path = workbook(**sheets)
    with pytest.raises(UserError, match=remedy):
        load(path)
    assert numbers(path, **settings) == pytest.approx(VALUES)


@pytest.mark.parametrize("typo", ["1.2.3", "O.5", "5kg", "<0.01"])
@pytest.mark.parametrize("row", [1, 60, 159])
def test_one_mistyped_cell_is_an_error_that_names_it(typo, row):
    rows = made_up(160).to_numpy().tolist()
    rows[row][1] = typo
    with pytest.raises(UserError, match=f"B{row + 2} "):
        load(write("table.csv", lines([NAMES, *rows])))


@pytest.mark.parametrize(("fault", "message"), [("1,2,3,4,5", "row 150002"), ("1,x,3,4", "B150002")])
def test_a_fault_deep_in_a_file_large_enough_to_be_read_in_parts(fault, message):
    block = lines(made_up(1000).to_numpy().tolist(), end="\r\n")
    with pytest.raises(UserError, match=message):
        load(write("table.csv", f"a,b,c,y\r\n{block * 150}{fault}\r\n{block * 50}", "utf-8-sig"))


@pytest.mark.parametrize("turn", [np.asarray, np.transpose])
def test_matlab_variables_either_way_round(turn):
    savemat("table.mat", {"output": turn(VALUES[:, 3:]), "input": turn(VALUES[:, :3])})
    assert numbers("table.mat", features=("input",), target=("output",)) == pytest.approx(VALUES)
    assert numbers("table.mat") == pytest.approx(VALUES)


def test_categories_are_features_and_dates_and_free_text_are_not():
    rows = [[f"2024/1/{24 - i}", f"sample {i}", " Steel" if i % 2 else "iron", *row] for i, row in enumerate(ROWS)]
    found = load(workbook(s=[["date", "remark", "Metal", *NAMES], *rows]), target=(" 强度 ",))
    assert (found.features, found.categorical) == (["Metal", *NAMES[:3]], {"Metal"})
    assert found.samples[0].y.tolist() == VALUES[::-1, 3].tolist()


def test_unformatted_excel_dates_order_the_rows_and_remarks_are_no_feature():
    rows = [[45_315 - i, *row, "retested" if i % 2 else "ok"] for i, row in enumerate(ROWS)]
    found = load(workbook(s=[["日期", *NAMES, "备注"], *rows]))
    assert (found.features, found.samples[0].times[0]) == (NAMES[:3], np.datetime64("2024-01-01"))


@pytest.mark.parametrize("names", [["Na", "K"], ["average", "good"], ["poor", "average"]])
def test_a_category_is_not_taken_for_a_blank_or_a_summary(names):
    (samples,) = load(workbook(s=[["kind", *NAMES], *([names[i % 2], *row] for i, row in enumerate(ROWS))])).samples
    assert samples.inputs["kind"].tolist() == [name.lower() for name in names] * 12


def test_cells_merged_down_a_column_belong_to_every_row():
    book = load_workbook(workbook(s=[["因素", None, None, "强度"], [*NAMES[:3], None], *ROWS]))
    for cells in ("A1:C1", "D1:D2", "A3:A5"):
        book.active.merge_cells(cells)
    book.save("table.xlsx")
    assert load("table.xlsx").features == NAMES[:3]
    assert numbers("table.xlsx")[:4, 0].tolist() == VALUES[[0, 0, 0, 3], 0].tolist()


def test_a_repeated_name_over_units_is_still_the_header():
    assert load(workbook(s=[["T", "T", "p", "y"], ["℃", "K", "MPa", "%"], *ROWS])).targets == ["y"]


def test_a_mostly_undetected_target_is_an_error_and_not_free_text():
    rows = [[*row[:3], "未检出" if i % 3 else row[3]] for i, row in enumerate(ROWS)]
    with pytest.raises(UserError, match="D3"):
        load(workbook(s=[NAMES, *rows]))


def test_input_past_a_limit_is_refused():
    book = load_workbook(workbook(s=[NAMES, *ROWS]))
    book.active["XFD1000000"] = 1
    book.save("table.xlsx")
    with pytest.raises(UserError, match="stray cells"):
        load("table.xlsx")
    with pytest.raises(UserError, match="16,384 columns"):
        load(write("wide.csv", lines([[1.5] * 20_000] * 3)))


CELLS = st.one_of(
    st.floats(width=32),
    st.integers(-5, 2030),
    st.sampled_from(["", "", "a", "b", "NA", "1,5", "5%", "2024/1/5", "1/2/03", "平均", '"', "=1", "TRUE", "id"]),
)


@settings(max_examples=250)
@given(
    st.lists(st.lists(CELLS, max_size=5), max_size=9),
    st.integers(0, 30),
    st.sampled_from(",;\t "),
    st.sampled_from(
        [
            {},
            {"lags": 2},
            {"transpose": True},
            {"header": False},
            {"missing": "median"},
            {"time": ("A",)},
            {"unroll": True},
            {"time": ("A", "B")},
        ]
    ),
)
def test_any_grid_ends_in_usable_samples_or_a_user_error(rows, repeats, mark, settings):
    with suppress(UserError):
        (samples,) = load(write("table.csv", lines(rows + rows[1:] * repeats, mark)), **settings).samples
        assert len(samples) and np.isfinite(samples.y).all()


@given(st.sampled_from(["csv", "xlsx", "xls", "mat"]), st.integers(0, 5000), st.binary(max_size=9))
def test_any_damaged_file_ends_in_usable_samples_or_a_user_error(kind, place, junk):
    savemat("whole.mat", {"x": VALUES})
    whole = {"mat": Path("whole.mat"), "csv": write("whole.csv", lines(ROWS))}.get(kind) or workbook(s=ROWS)
    content = whole.read_bytes()
    place %= len(content)
    Path(f"damaged.{kind}").write_bytes(content[:place] + (junk + content[place + len(junk) :] if junk else b""))
    with suppress(UserError):
        assert np.isfinite(load(f"damaged.{kind}").samples[0].y).all()
