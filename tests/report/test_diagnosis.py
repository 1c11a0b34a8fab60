import numpy as np
import pytest
from helpers import held_out, made_up, page, record

pytestmark = pytest.mark.filterwarnings("error:Glyph")


def test_a_healthy_run_has_no_diagnosis(run):
    made_up(300).to_csv("table.csv", index=False)
    run("search.iterations=10", "search.population=8")
    assert record()["warnings"] == []


@pytest.mark.parametrize(
    ("sets", "fault"),
    [
        (["bp.decay=10"], "collapsed"),
        (["search.iterations=6", "search.epochs=0", "search.bound=1e-12"], "stalled"),
        (["boost.rule=rt", "boost.threshold=0.5", "bp.hidden=1"], "weight rose above 0.3"),
        (["boost.rule=rt", "boost.threshold=1e-9"], "no vote"),
        (["methods=[bp]", "bp.validation=0", "bp.hidden=40", "data.target=noise"], "wide gap"),
    ],
)
def test_each_failure_is_diagnosed(run, table, sets, fault):
    table.loc[7, "y"] = 15
    table.insert(0, "noise", np.random.default_rng(1).normal(size=80))
    table.to_csv("table.csv", index=False)
    assert fault in run("recipe=classic", *sets).err
    assert fault in page()


def test_inputs_outside_the_training_range_are_named_and_not_called_overfitting(run, table):
    run("methods=[bp]", out="first")
    row = held_out("first", "bp").row.iloc[0]
    table.loc[row - 2, ["b", "y"]] = 40, 45
    table.to_csv("table.csv", index=False)
    notes = run("methods=[bp]").err
    assert f"B{row} (b = 40)" in notes and "overfitting" not in notes


def test_every_network_is_diagnosed_without_advice_that_it_already_follows(run, table):
    notes = run("recipe=classic", "bp.decay=10").err
    assert "BP, GWO-BP and GWO-BP-AdaBoost: the predictions have collapsed" in notes and "trainer: lm" not in notes


def test_boosting_that_multiplies_the_error_is_named(run, table):
    members = "boost.members=[{trainer: gd, epochs: 1}]"
    assert "boosting made the test error" in run("recipe=classic", "methods=[bp, bp-adaboost]", members).err
