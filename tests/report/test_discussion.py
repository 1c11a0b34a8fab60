"""The report's sentences, against the numbers in the CSV files."""

import re

import docx
import numpy as np
import pandas as pd
import pytest
from helpers import SMALL_FIGURES, held_out, hourly, made_up, read

pytestmark = pytest.mark.office


def prose(folder="out"):
    paragraphs = docx.Document(f"{folder}/report.docx").paragraphs
    return "\n".join(paragraph.text for paragraph in paragraphs).replace("\xa0", " ")


def table_with(heading):
    tables = ([[cell.text for cell in row.cells] for row in t.rows] for t in docx.Document("out/report.docx").tables)
    header, *rows = next(table for table in tables if heading in table[0])
    return pd.DataFrame(rows, columns=header).set_index(header[0])


def mean_errors(part="test"):
    return read("out/metrics.csv").query("part == @part").groupby("method").rmse.mean()


def test_a_main_method_that_loses_is_said_to(run):
    frame = made_up(120)
    frame.assign(y=frame.a - 3 * frame.b + frame.y / 50).to_csv("table.csv", index=False)
    run("methods=[linear, bp]", "recipe=classic", "bp.trainer=gd", "bp.rate=0.1", seeds=4)
    errors = mean_errors()
    gap = 100 * (errors.bp / errors.linear - 1)
    assert f"Its RMSE is {gap:.1f}% higher than that of linear regression" in prose() and "ranks 2 of 2" in prose()
    assert "In no run is it lower than that of linear regression" in prose()
    assert f"{gap:.1f}% higher than that of linear regression, a significant difference" in prose()
    assert table_with("BP is").loc["Linear regression", "BP is"] == "worse"


def test_the_leading_inputs_and_their_directions_are_those_of_the_truth(run):
    frame = made_up(200)
    frame.assign(y=frame.a - 3 * frame.b + 0.4 * frame.c**2).to_csv("table.csv", index=False)
    run("methods=[bp]")
    assert "most influential inputs are b and a," in prose() and "The prediction rises with a." in prose()
    assert "falls as b increases" in prose() and "The effect of c is not monotonic" in prose()
    assert abs(float(re.search(r"lowest where c is about (\S+),", prose())[1].replace("−", "-"))) < 0.15


def test_a_network_that_learns_its_rows_by_heart_is_called_overfitted(run):
    made_up(50, noise=1).to_csv("table.csv", index=False)
    run("methods=[bp]", "recipe=classic", "bp.validation=0", "bp.hidden=20")
    assert "points to overfitting" in prose() and "The model overfits" in prose()
    train = float(re.search(r"is (\S+) in training", prose())[1].replace("−", "-"))
    assert train == pytest.approx(mean_errors("train").bp, rel=0.01)


def test_the_ablation_tests_each_step_from_its_parent(run, table):
    variants = "optimisers={T: {start: tent}, TL: {start: tent, levy: true}}"
    run(variants, "recipe=classic", "methods=[linear, bp, gwo-bp, T-bp, TL-bp, TL-bp-adaboost]", seeds=3)
    steps = table_with("Reference")
    assert steps.Reference.tolist() == ["—", "BP", "GWO-BP", "GWO-BP", "TL-BP"]
    ticks = steps[["GWO", "Tent map", "Lévy flight", "AdaBoost"]] == "√"
    assert ticks.to_numpy().tolist() == np.tri(5, 4, -1, bool).tolist()
    errors = mean_errors()
    change = float(steps.loc["TL-BP", "Change in RMSE (%)"].replace("−", "-"))
    assert change == pytest.approx(100 * (errors["TL-bp"] / errors["gwo-bp"] - 1), abs=0.05)
    plain = read("out/tests.csv").query("a in ['TL-bp', 'gwo-bp'] and b in ['TL-bp', 'gwo-bp']")
    assert float(steps.loc["TL-BP", "Adjusted p"]) >= plain.p.iloc[0] - 0.0005

    seconds = read("out/timings.csv").pivot(index="seed", columns="method", values="seconds")
    assert list(read("out/timings.csv")) == ["method", "target", "seed", "seconds"] and (seconds > 0).all(axis=None)
    assert seconds["TL-bp-adaboost"].sum() > 0.5 * seconds["TL-bp"].sum()  # each pays for the search that they share


def test_a_series_gets_its_step_dates_and_hardest_hour(run):
    frame = hourly(480)
    frame.loc[frame.time.dt.hour == 17, "load"] += np.resize([0.3, -0.3, -0.3], 20)
    frame.to_csv("table.csv", index=False)
    run("methods=[ridge]", "data.lags=[24]", "data.known_ahead=[price]", *SMALL_FIGURES)
    first = frame.time[held_out(method="ridge").row.min() - 2]
    assert "sampling interval is 1 hour" in prose() and f"from {first:%Y-%m-%d %H:%M} to 2024-01-20 23:00" in prose()
    assert "highest at 17:00" in prose() and "best, median and worst days" in prose()


def test_two_targets_share_their_figures_and_tables(run, table):
    table.assign(z=table.a * table.b).to_csv("table.csv", index=False)
    run("data.target=[y, z]", "methods=[linear, bp]", *SMALL_FIGURES, seeds=2)
    assert len(docx.Document("out/report.docx").inline_shapes) <= 9
    assert table_with("MSE").index.tolist() == ["y", "", "z", ""]


def test_reweighting_gets_no_credit_where_all_learners_trained_at_once(run, table):
    run("boost.learners=3", "boost.together=3")
    assert "did not affect their training" in prose() and "joint effect" not in prose()
    run("boost.learners=3", "boost.together=2", out="batches")
    text = prose("batches")
    assert "in batches of up to 2" in text and "joint effect" in text


def test_rows_left_out_for_blanks_are_owned_up_to(run):
    frame = made_up(60)
    frame.loc[[5, 9], "a"] = np.nan
    frame.to_csv("table.csv", index=False)
    run("methods=[bp]")
    assert "58 samples of y" in prose() and "The table has 60 rows, of which the incomplete ones" in prose()


def test_coverage_by_hour_is_that_of_the_predictions(run):
    frame = hourly(720)
    frame.to_csv("table.csv", index=False)
    run("methods=[bp]", "data.lags=[1, 24]", "interval=0.8")
    rows = held_out(method="bp")
    shares = 100 * rows.actual.between(rows.lower, rows.upper).groupby((rows.row - 2) % 24).mean()
    assert f"from {shares.max():.0f}% at {shares.idxmax():02}:00 to {shares.min():.0f}% at" in prose()


def test_an_optimum_is_summed_up_with_its_rule_and_its_prediction(cli, run, table):
    run("methods=[bp]")
    cli("optimise", "out", "--minimise=a", "--where=y >= 5", "-o", "best.xlsx")
    cli("report", "out", "--set=report.include=best.xlsx")
    found = re.search(r"\(\d\) The inputs were searched to minimise a\. (.*)", prose())[1]
    assert re.match(r"The best inputs found under the constraint y ≥ 5 have a = .*predicted y = 5\.0", found)


@pytest.mark.parametrize(("rate", "is_even"), [(0.02, True), (1, False)])
def test_reweighting_is_called_slight_only_where_the_weights_stay_even(run, table, rate, is_even):
    run("boost.together=1", f"boost.rate={rate}")
    assert (read("out/members.csv").effective_rows.min() > 0.99 * 64) == is_even
    assert ("weights stayed nearly equal" in prose()) == is_even


@pytest.mark.parametrize(("seed", "reverses"), [(0, False), (1, True)])
def test_a_pictured_run_that_goes_against_the_means_is_pointed_out(run, seed, reverses):
    made_up(40, noise=3).to_csv("table.csv", index=False)
    run("methods=[linear, ridge]", f"seed={seed}", seeds=4)
    errors = read("out/metrics.csv").query("part == 'test'").pivot(index="seed", columns="method", values="rmse")
    gaps = errors.linear - errors.ridge
    assert ("reverse of the order" in prose()) == (gaps.iloc[0] * gaps.mean() < 0) == reverses


@pytest.mark.parametrize(("bound", "is_worse"), [(1.5, False), (4, True)])
def test_the_summary_owns_up_to_a_search_that_raised_the_error(run, table, bound, is_worse):
    run("recipe=classic", f"search.bound={bound}", "search.iterations=2", seeds=2)
    errors = mean_errors()
    assert ("the search by itself did not lower" in prose()) == (errors["gwo-bp"] > errors.bp) == is_worse
